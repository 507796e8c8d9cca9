//! The provider: finds a class's file by its name, and reads it.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

use flowthrough_core::ir::{Class, ClassKind, ClassName, ClassProvider, LoadError, Scene};
use indexmap::IndexMap;

use super::image::Image;
use super::inputs::Inputs;
use super::naming::ClassEntry;
use super::origin::Origin;
use super::problem;
use super::resource::{Resource, Source};
use crate::classfile::read_class;
use crate::lift::Workspaces;

/// Each class's file, and its position among the entries that the table was made from.
type Classes = IndexMap<Box<str>, (usize, Resource), foldhash::fast::RandomState>;

/// The classes of a class path, in the order in which they are searched.
pub(crate) struct Index {
    inputs: Inputs,
    /// The folders, archives and modules that the inputs came from.
    pub(crate) origins: Vec<Origin>,
    jdk: Option<Arc<Image>>,
    libraries: Classes,
    /// Library folders that are searched by path, each with its position among `libraries`.
    folders: Vec<(usize, PathBuf)>,
    workspaces: Arc<Workspaces>,
}

impl Index {
    /// Of two classes with one name, the first counts.
    pub(super) fn new(
        inputs: Vec<ClassEntry>,
        origins: Vec<Origin>,
        jdk: Option<Arc<Image>>,
        libraries: Vec<ClassEntry>,
        folders: Vec<(usize, PathBuf)>,
    ) -> Self {
        let mut classes = Classes::with_capacity_and_hasher(libraries.len(), Default::default());
        for (position, entry) in libraries.into_iter().enumerate() {
            classes.entry(entry.name).or_insert((position, entry.resource));
        }
        let (inputs, workspaces) = (Inputs::new(inputs), Arc::default());
        Self { inputs, origins, jdk, libraries: classes, folders, workspaces }
    }

    /// The index that a scene loads from, if it has one.
    pub(crate) fn of(scene: &Scene) -> Option<&Self> {
        (scene.provider()? as &dyn Any).downcast_ref()
    }

    /// The file that an application class is loaded from.
    pub(crate) fn input_file(&self, name: &str) -> Option<&Resource> {
        Some(&self.inputs.in_place(name).or_else(|| self.inputs.stray(name))?.resource)
    }

    /// Reads a class file that another hides, without making it a part of the scene.
    pub(crate) fn read_hidden(&self, scene: &Scene, file: &Resource) -> Result<Class, LoadError> {
        let class =
            read_class(scene, file.read()?, ClassKind::Application, self.workspaces.clone());
        let mut class = class.map_err(|cause| problem(file, cause))?;
        class.has_other_versions = true;
        Ok(class)
    }

    /// The file of a library class that comes before any in `libraries`.
    fn unlisted(&self, name: &str) -> Option<Resource> {
        self.jdk.as_ref().and_then(|image| image.class(name)).or_else(|| self.in_folders(name))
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
        let is_library =
            |name: &str| self.libraries.contains_key(name) || self.unlisted(name).is_some();
        self.inputs.names(is_library).into_iter().map(|name| scene.class_name(name)).collect()
    }

    fn classes_by_path(&self, scene: &Scene, is_wanted: &dyn Fn(&str) -> bool) -> Vec<ClassName> {
        let names: Vec<_> = self.inputs.expected_names().filter(|it| is_wanted(it)).collect();
        let checked = |name| self.inputs.in_place(name).map(|_| scene.class_name(name));
        names.into_iter().map(checked).collect::<Option<_>>().unwrap_or_default()
    }

    fn library_classes(&self, scene: &Scene) -> Vec<ClassName> {
        let jdk = self.jdk.iter().flat_map(|image| image.classes(None)).collect::<Vec<_>>();
        let names = jdk.iter().map(|entry| &entry.name).chain(self.libraries.keys());
        let visible = names.filter(|&name| self.inputs.in_place(name).is_none());
        let names: indexmap::IndexSet<_> = visible.map(|name| scene.class_name(name)).collect();
        names.into_iter().collect()
    }

    fn module_of(&self, class: &str) -> Option<String> {
        self.jdk.as_ref()?.module_of(class)
    }

    fn module_classes(&self, scene: &Scene, module: Option<&str>) -> Vec<ClassName> {
        let jdk = self.jdk.as_ref().zip(module).map(|(image, module)| image.classes(Some(module)));
        let listed =
            self.libraries.keys().filter(|it| module.is_none() && self.module_of(it).is_none());
        let names = jdk.iter().flatten().map(|entry| &entry.name).chain(listed);
        let visible = names.filter(|&name| self.inputs.in_place(name).is_none());
        visible.map(|name| scene.class_name(name)).collect()
    }

    fn load_class(&self, scene: &Scene, name: ClassName) -> Result<Option<Class>, LoadError> {
        let text = &scene[name];
        let input = self.inputs.in_place(text);
        let unlisted = if input.is_none() { self.unlisted(text) } else { None };
        let listed = || Some(&self.libraries.get(text).filter(|_| input.is_none())?.1);
        let (resource, bytes, kind) = match unlisted.as_ref().or_else(listed) {
            Some(resource) => (resource, resource.read()?, ClassKind::Library),
            None => match input.or_else(|| self.inputs.stray(text)) {
                Some(file) => (&file.resource, file.read()?, ClassKind::Application),
                None => return Ok(None),
            },
        };
        let mut class = read_class(scene, bytes, kind, self.workspaces.clone())
            .map_err(|cause| problem(resource, cause))?;
        if class.name != name {
            let declared = &scene[class.name];
            return Err(problem(resource, format_args!("it declares {declared}, not {text}")));
        }
        class.has_other_versions = self.inputs.has_several(text);
        class.root = Some(resource.root(scene, text));
        Ok(Some(class))
    }
}
