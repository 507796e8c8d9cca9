//! The provider: finds a class's file by its name, and reads it.

use std::path::PathBuf;
use std::sync::Arc;

use flowthrough_core::ir::{Class, ClassKind, ClassName, ClassProvider, LoadError, Scene};
use indexmap::IndexMap;

use super::image::Image;
use super::naming::ClassEntry;
use super::problem;
use super::resource::{Resource, Source};
use crate::classfile::read_class;

/// Each class's file, and its position among the entries that the table was made from.
type Classes = IndexMap<Box<str>, (usize, Resource), foldhash::fast::RandomState>;

/// The classes of a class path, in the order in which they are searched.
pub(super) struct Index {
    inputs: Classes,
    jdk: Option<Arc<Image>>,
    libraries: Classes,
    /// Library folders that are searched by path, each with its position among `libraries`.
    folders: Vec<(usize, PathBuf)>,
}

impl Index {
    /// Of two classes with one name, the first counts.
    pub(super) fn new(
        inputs: Vec<ClassEntry>,
        jdk: Option<Arc<Image>>,
        libraries: Vec<ClassEntry>,
        folders: Vec<(usize, PathBuf)>,
    ) -> Self {
        let by_name = |entries: Vec<ClassEntry>| {
            let mut classes = Classes::with_capacity_and_hasher(entries.len(), Default::default());
            for (position, entry) in entries.into_iter().enumerate() {
                classes.entry(entry.name).or_insert((position, entry.resource));
            }
            classes
        };
        Self { inputs: by_name(inputs), jdk, libraries: by_name(libraries), folders }
    }

    /// The file of a class in a folder that comes before any listed library that has the class.
    fn in_folders(&self, name: &str) -> Option<Resource> {
        if name.starts_with('.') || name.contains(['/', '\\', ':']) {
            return None;
        }
        let end = self.libraries.get(name).map_or(usize::MAX, |(position, _)| *position);
        let path = format!("{}.class", name.replace('.', "/"));
        let earlier = self.folders.iter().take_while(|(position, _)| *position <= end);
        let file = earlier.map(|(_, folder)| folder.join(&path)).find(|file| file.is_file())?;
        Some(Resource { path: path.into(), source: Source::File(file) })
    }
}

impl ClassProvider for Index {
    fn application_classes(&self, scene: &Scene) -> Vec<ClassName> {
        self.inputs.keys().map(|name| scene.class_name(name)).collect()
    }

    fn library_classes(&self, scene: &Scene) -> Vec<ClassName> {
        let jdk = self.jdk.iter().flat_map(|image| image.classes(None)).collect::<Vec<_>>();
        let names = jdk.iter().map(|entry| &entry.name).chain(self.libraries.keys());
        let visible = names.filter(|&name| !self.inputs.contains_key(name));
        let names: indexmap::IndexSet<_> = visible.map(|name| scene.class_name(name)).collect();
        names.into_iter().collect()
    }

    fn load_class(&self, scene: &Scene, name: ClassName) -> Result<Option<Class>, LoadError> {
        let text = &scene[name];
        let unlisted;
        let (resource, kind) = if let Some((_, resource)) = self.inputs.get(text) {
            (resource, ClassKind::Application)
        } else {
            let in_jdk = self.jdk.as_ref().and_then(|image| image.class(text));
            unlisted = in_jdk.or_else(|| self.in_folders(text));
            let Some(resource) = unlisted.as_ref().or_else(|| Some(&self.libraries.get(text)?.1))
            else {
                return Ok(None);
            };
            (resource, ClassKind::Library)
        };
        let class =
            read_class(scene, resource.read()?, kind).map_err(|it| problem(resource, it))?;
        // A misplaced file of a large input is still analysed, unless it only repeats a class.
        let declared = &scene[class.name];
        if class.name != name && (kind == ClassKind::Library || self.inputs.contains_key(declared))
        {
            return Err(problem(resource, format_args!("it declares {declared}, not {text}")));
        }
        Ok(Some(class))
    }
}
