//! How a scene gets classes and bodies on demand.

use std::any::Any;

use super::{Body, Class, ClassName, Mention, Method, MethodSignature, Scene, Spot};

/// Loads classes for a [`Scene`] when they are first asked for.
pub trait ClassProvider: Any + Send + Sync {
    /// The names of the application classes, in a fixed order.
    fn application_classes(&self, scene: &Scene) -> Vec<ClassName>;

    /// The wanted application classes, as far as they can be found without listing them all. If
    /// there are none, [`Scene::find_application_classes`] goes through the whole list.
    fn classes_by_path(&self, _scene: &Scene, _is_wanted: &dyn Fn(&str) -> bool) -> Vec<ClassName> {
        Vec::new()
    }

    /// The names of the library classes that can be listed, in a fixed order.
    fn library_classes(&self, _scene: &Scene) -> Vec<ClassName> {
        Vec::new()
    }

    /// The module of the JDK that has a class of this name, if one does.
    fn module_of(&self, _class: &str) -> Option<String> {
        None
    }

    /// Those of the [`library_classes`](Self::library_classes) that are in a module, or in none.
    fn module_classes(&self, scene: &Scene, module: Option<&str>) -> Vec<ClassName> {
        let mut names = self.library_classes(scene);
        names.retain(|&name| self.module_of(&scene[name]).as_deref() == module);
        names
    }

    /// The class of this name, or `None` if there is none. It may intern names, but must not ask
    /// the scene for a class.
    fn load_class(&self, scene: &Scene, name: ClassName) -> Result<Option<Class>, LoadError>;
}

/// Builds the bodies of methods when they are first asked for.
#[doc(alias = "MethodSource")]
pub trait BodySource: Any + Send + Sync {
    /// The body of `method`; `key` is the one given to [`Method::set_body_source`].
    fn build_body(&self, scene: &Scene, method: &Method, key: u32) -> Result<Body, BodyError>;

    /// The number of bytes of the code with this key, if it is bytecode.
    fn code_size(&self, _scene: &Scene, _key: u32) -> Option<usize> {
        None
    }

    /// Appends what the code with this key mentions, if that can be found faster than by building
    /// its body, and says whether it has. After `false`, what it appended is dropped.
    fn scan_mentions(&self, _scene: &Scene, _key: u32, _into: &mut Vec<(Spot, Mention)>) -> bool {
        false
    }
}

/// A class is there but cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct LoadError {
    /// The file, or the archive and its entry; the class, if no one file is at fault.
    pub file: String,
    /// What is wrong, and where in the file.
    pub cause: String,
}

/// A method's body cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{method}{}: {cause}", offset.map(|at| format!(", offset {at}")).unwrap_or_default())]
pub struct BodyError {
    /// The method's signature, with its class.
    pub method: String,
    /// The bytecode offset at fault, if one is.
    pub offset: Option<u32>,
    /// What is wrong.
    pub cause: String,
}

impl BodyError {
    /// An error in this method.
    pub fn new(
        scene: &Scene,
        method: MethodSignature,
        offset: Option<u32>,
        cause: impl ToString,
    ) -> Self {
        Self { method: scene.display(method).to_string(), offset, cause: cause.to_string() }
    }
}
