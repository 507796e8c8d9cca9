//! The provider: finds a class's file by its name, and reads it.

use std::sync::Arc;

use flowthrough_core::ir::{Class, ClassKind, ClassName, ClassProvider, LoadError, Scene};
use indexmap::IndexMap;

use super::image::Image;
use super::naming::ClassEntry;
use super::problem;
use super::resource::Resource;
use crate::classfile::read_class;

type Classes = IndexMap<Box<str>, Resource, foldhash::fast::RandomState>;

/// The classes of a class path, in the order in which they are searched.
pub(super) struct Index {
    inputs: Classes,
    jdk: Option<Arc<Image>>,
    libraries: Classes,
}

impl Index {
    /// Of two classes with one name, the first counts.
    pub(super) fn new(
        inputs: Vec<ClassEntry>,
        jdk: Option<Arc<Image>>,
        libraries: Vec<ClassEntry>,
    ) -> Self {
        let by_name = |entries: Vec<ClassEntry>| {
            let mut classes = Classes::with_capacity_and_hasher(entries.len(), Default::default());
            for entry in entries {
                classes.entry(entry.name).or_insert(entry.resource);
            }
            classes
        };
        Self { inputs: by_name(inputs), jdk, libraries: by_name(libraries) }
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
        let in_jdk;
        let (resource, kind) = if let Some(resource) = self.inputs.get(text) {
            (resource, ClassKind::Application)
        } else {
            in_jdk = self.jdk.as_ref().and_then(|image| image.class(text));
            let Some(resource) = in_jdk.as_ref().or_else(|| self.libraries.get(text)) else {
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
