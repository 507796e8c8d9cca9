//! Annotations and generic signatures, which are read when they are first asked for.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::{Annotation, Class, ElementValue, Field, LoadError, Member, Method, Scene, Symbol};

/// What a class file says of a class, field or method beyond what the JVM needs to run it.
#[doc(alias = "Tag", alias = "Host")]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// Its annotations, visible or not.
    pub annotations: Vec<Annotation>,
    /// The annotations of each of a method's parameters, in the order of its signature. It is
    /// empty if the class file has none.
    pub parameter_annotations: Vec<Vec<Annotation>>,
    /// The default value of a method of an annotation interface.
    pub annotation_default: Option<ElementValue>,
    /// Its type with generics, as JVMS 4.7.9.1 spells it: `Ljava/util/List<TT;>;`.
    pub generic_signature: Option<Symbol>,
}

static NO_METADATA: Metadata = Metadata {
    annotations: Vec::new(),
    parameter_annotations: Vec::new(),
    annotation_default: None,
    generic_signature: None,
};

/// Reads the metadata of a class and its members when any of it is first asked for.
pub trait MetadataSource: Any + Send + Sync {
    /// The metadata of each member that has any, and under `None` that of `class` itself.
    fn read_metadata(
        &self,
        scene: &Scene,
        class: &Class,
    ) -> Vec<(Option<Member>, Result<Metadata, LoadError>)>;
}

type Table = HashMap<Option<Member>, Result<Metadata, LoadError>>;

/// A class's metadata, read or not.
#[derive(Clone, Default)]
pub(super) struct LazyMetadata {
    source: Option<Arc<dyn MetadataSource>>,
    table: OnceLock<Box<Table>>,
    /// What has been set, which hides what the source has.
    overrides: Option<Box<Table>>,
}

impl fmt::Debug for LazyMetadata {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Class {
    /// Has `source` read the metadata of the class and its members on demand, in place of all
    /// that it had. The source of a loaded class is its file, so this cuts the class off from that.
    pub fn set_metadata_source(&mut self, source: Arc<dyn MetadataSource>) {
        self.metadata = LazyMetadata { source: Some(source), ..LazyMetadata::default() };
    }

    /// The source that [`set_metadata_source`](Self::set_metadata_source) was given.
    pub fn metadata_source(&self) -> Option<&dyn MetadataSource> {
        self.metadata.source.as_deref()
    }

    /// Replaces the annotations and generic signature of a member, or for `None` of the class.
    #[doc(alias = "addTag")]
    pub fn set_metadata(&mut self, member: Option<Member>, metadata: Metadata) {
        self.metadata.overrides.get_or_insert_default().insert(member, Ok(metadata));
    }

    /// Whether [`set_metadata`](Self::set_metadata) has been called for this member.
    pub fn is_metadata_set(&self, member: Option<Member>) -> bool {
        self.metadata.overrides.as_ref().is_some_and(|it| it.contains_key(&member))
    }

    /// Its annotations and generic signature. The error says how they are damaged.
    pub fn metadata(&self, scene: &Scene) -> Result<&Metadata, LoadError> {
        self.metadata_of(scene, None)
    }

    /// The metadata of a member, or for `None` of the class. Unlike [`Method::metadata`] and
    /// [`Field::metadata`], it also serves a class that is not in the scene.
    pub fn metadata_of(
        &self,
        scene: &Scene,
        member: Option<Member>,
    ) -> Result<&Metadata, LoadError> {
        let LazyMetadata { source, table, overrides } = &self.metadata;
        let found = overrides.as_ref().and_then(|it| it.get(&member)).or_else(|| {
            let source = source.as_ref()?;
            let read = || Box::new(source.read_metadata(scene, self).into_iter().collect());
            table.get_or_init(read).get(&member)
        });
        found.map_or(Ok(&NO_METADATA), |it| it.as_ref().map_err(LoadError::clone))
    }
}

impl Field {
    /// Its annotations and generic signature. The error says how they are damaged.
    pub fn metadata<'a>(&self, scene: &'a Scene) -> Result<&'a Metadata, LoadError> {
        scene.class(self.signature.class).metadata_of(scene, Some(Member::Field(self.signature)))
    }
}

impl Method {
    /// Its annotations, those of its parameters, and its generic signature. The error says how
    /// they are damaged.
    pub fn metadata<'a>(&self, scene: &'a Scene) -> Result<&'a Metadata, LoadError> {
        scene.class(self.signature.class).metadata_of(scene, Some(Member::Method(self.signature)))
    }
}

macro_rules! shortcuts {
    ($($host:ty),*) => {$(
        impl $host {
            /// Its annotation of the interface with this name, such as `java.lang.Deprecated`.
            pub fn annotation<'a>(
                &'a self,
                scene: &'a Scene,
                name: &str,
            ) -> Result<Option<&'a Annotation>, LoadError> {
                Ok(self.metadata(scene)?.annotations.iter().find(|it| scene[it.class] == *name))
            }

            /// The text of its [`Metadata::generic_signature`], if it has one.
            #[doc(alias = "SignatureTag")]
            pub fn generic_signature<'a>(
                &self,
                scene: &'a Scene,
            ) -> Result<Option<&'a str>, LoadError> {
                Ok(self.metadata(scene)?.generic_signature.map(|text| &scene[text]))
            }
        }
    )*};
}

shortcuts!(Class, Field, Method);
