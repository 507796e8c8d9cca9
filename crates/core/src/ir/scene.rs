//! The scene: a program's classes and interned names.

use std::fmt;
use std::ops::Index;
use std::sync::OnceLock;

use indexmap::IndexSet;

use super::hierarchy::Lineage;
use super::interner::Interner;
use super::{
    Bootstrap, BootstrapCall, Class, ClassKind, ClassName, ClassProvider, DynamicConstant,
    DynamicConstantData, FieldSignature, JavaString, LoadError, Method, MethodHandle,
    MethodHandleData, MethodSignature, MethodType, Prototype, StringConstant, Subtypes, Symbol,
    Type,
};

/// A program: its classes, and the names, types and constants that they share.
///
/// Any number of scenes coexist, and one can be shared between threads. Interning and loading go
/// through `&self`. Indexing a scene with an interned id gives its content; an id means nothing
/// in another scene.
pub struct Scene {
    symbols: Interner<Box<str>>,
    classes: Interner<ClassEntry>,
    method_types: Interner<Prototype>,
    strings: Interner<JavaString>,
    method_handles: Interner<MethodHandleData>,
    bootstraps: Interner<BootstrapCall>,
    dynamic_constants: Interner<DynamicConstantData>,
    provider: Option<Box<dyn ClassProvider>>,
    added: IndexSet<ClassName>,
    provided: OnceLock<Vec<ClassName>>,
    /// The classes that have a lineage, so that an edit forgets them without a pass over all.
    linked: boxcar::Vec<ClassName>,
    /// The classes that [`synthetic_class`](Self::synthetic_class) has made.
    synthetic: boxcar::Vec<ClassName>,
    subtypes: OnceLock<Subtypes>,
}

struct ClassEntry {
    name: Box<str>,
    loaded: OnceLock<Box<Loaded>>,
    lineage: OnceLock<Lineage>,
}

/// A class that failed to load is a phantom with an error.
struct Loaded {
    class: Class,
    error: Option<LoadError>,
}

/// A class was added to a scene twice.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("class {0} is defined twice")]
pub struct DuplicateClass(pub String);

impl Scene {
    /// A scene without classes.
    pub fn new() -> Self {
        let scene = Self {
            symbols: Interner::default(),
            classes: Interner::default(),
            method_types: Interner::default(),
            strings: Interner::default(),
            method_handles: Interner::default(),
            bootstraps: Interner::default(),
            dynamic_constants: Interner::default(),
            provider: None,
            added: IndexSet::new(),
            provided: OnceLock::new(),
            linked: boxcar::Vec::new(),
            synthetic: boxcar::Vec::new(),
            subtypes: OnceLock::new(),
        };
        for name in Symbol::WELL_KNOWN {
            scene.symbol(name);
        }
        for name in ClassName::WELL_KNOWN {
            scene.class_name(name);
        }
        scene
    }

    /// A scene that loads its classes from `provider` as they are asked for.
    pub fn with_provider(provider: impl ClassProvider) -> Self {
        Self { provider: Some(Box::new(provider)), ..Self::new() }
    }

    /// Where the scene loads its classes from, if anywhere.
    pub fn provider(&self) -> Option<&dyn ClassProvider> {
        self.provider.as_deref()
    }

    /// Adds a class, which hides any that the provider has under its name.
    pub fn add_class(&mut self, class: Class) -> Result<(), DuplicateClass> {
        let name = class.name;
        if !self.added.insert(name) {
            return Err(DuplicateClass(self[name].to_owned()));
        }
        self.forget_hierarchy();
        self.classes.get_mut(name.index()).loaded = Box::new(Loaded { class, error: None }).into();
        Ok(())
    }

    /// The class of this name, loaded if need be. One that is missing or unreadable is a phantom.
    #[doc(alias = "getSootClass")]
    #[inline]
    pub fn class(&self, name: ClassName) -> &Class {
        &self.load(name).class
    }

    /// As [`class`](Self::class), but one that is there and cannot be read is an error. So is
    /// one whose supertypes form a cycle; they are loaded to find that out.
    pub fn try_class(&self, name: ClassName) -> Result<&Class, &LoadError> {
        let loaded = self.load(name);
        loaded.error.as_ref().or_else(|| self.cycle_error(name)).map_or(Ok(&loaded.class), Err)
    }

    /// The class of this name, which `make` gives if nothing has asked for it yet. It is for the
    /// classes that an analysis derives from others, as the JVM does for a lambda: they take part
    /// in the hierarchy, are in no list of classes, and are forgotten when the scene is edited.
    /// `make` must not ask for the class that it makes.
    pub fn synthetic_class(&self, name: ClassName, make: impl FnOnce() -> Class) -> &Class {
        let make = || {
            self.synthetic.push(name);
            Box::new(Loaded { class: make(), error: None })
        };
        &self.classes.get(name.index()).loaded.get_or_init(make).class
    }

    /// The class of this name, to edit.
    pub fn class_mut(&mut self, name: ClassName) -> &mut Class {
        self.forget_hierarchy();
        self.load(name);
        &mut self.classes.get_mut(name.index()).loaded.get_mut().expect("it is loaded").class
    }

    #[inline]
    fn load(&self, name: ClassName) -> &Loaded {
        self.classes.get(name.index()).loaded.get_or_init(|| {
            let found = self.provider.as_ref().map_or(Ok(None), |it| it.load_class(self, name));
            let (class, error) = found.map_or_else(|error| (None, Some(error)), |it| (it, None));
            Box::new(Loaded { class: class.unwrap_or_else(|| Class::phantom(name)), error })
        })
    }

    /// The names of the application classes: those added, then the provider's. The first call
    /// reads every class file, for its name; threads that make it together share that work.
    pub fn application_class_names(&self) -> impl Iterator<Item = ClassName> {
        let provided = self.provided.get().unwrap_or_else(|| {
            let names = self.provider.as_ref().map(|it| it.application_classes(self));
            self.provided.get_or_init(|| names.unwrap_or_default())
        });
        let is_application = |name: &&ClassName| self.class(**name).kind == ClassKind::Application;
        let is_visible = |name: &&ClassName| !self.added.contains(*name);
        self.added.iter().filter(is_application).chain(provided.iter().filter(is_visible)).copied()
    }

    /// Looks for an application class by a part of its name, in little time even in a large jar.
    /// If files lie at wanted paths and declare what those say, no other file is read. To get
    /// every match, filter [`application_class_names`](Self::application_class_names).
    pub fn find_application_classes(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<ClassName> {
        let provider = self.provider.as_ref().filter(|_| self.added.is_empty());
        let found = provider.map(|it| it.classes_by_path(self, &is_wanted));
        found.filter(|names| !names.is_empty()).unwrap_or_else(|| {
            self.application_class_names().filter(|&name| is_wanted(&self[name])).collect()
        })
    }

    /// The application classes, each loaded as it is reached.
    #[doc(alias = "getApplicationClasses")]
    pub fn application_classes(&self) -> impl Iterator<Item = &Class> {
        self.application_class_names().map(|name| self.class(name))
    }

    /// The methods of the application classes that have a body.
    pub fn concrete_methods(&self) -> impl Iterator<Item = &Method> {
        self.application_classes().flat_map(|class| &class.methods).filter(|it| it.has_body())
    }

    /// The names of the library classes: those added, then the provider's. It may take a while,
    /// as it lists the whole class path and the JDK.
    #[doc(alias = "getLibraryClasses")]
    pub fn library_class_names(&self) -> impl Iterator<Item = ClassName> {
        let provided = self.provider.iter().flat_map(|it| it.library_classes(self));
        let added = self.added.iter().filter(|&&it| self.class(it).kind == ClassKind::Library);
        added.copied().chain(provided.filter(|name| !self.added.contains(name)))
    }

    /// The module of the JDK that has a class of this name, such as `java.base`.
    pub fn module_of(&self, class: ClassName) -> Option<String> {
        self.provider.as_ref()?.module_of(&self[class])
    }

    /// The names of the library classes in a module of the JDK, or of those that are in none.
    pub fn module_class_names(&self, module: Option<&str>) -> Vec<ClassName> {
        let added = self.added.iter().copied().filter(|_| module.is_none());
        let added = added.filter(|&it| self.class(it).kind == ClassKind::Library);
        let provided = self.provider.iter().flat_map(|it| it.module_classes(self, module));
        added.chain(provided.filter(|name| !self.added.contains(name))).collect()
    }

    /// The subtypes of each class, among the application classes and their supertypes. The first
    /// call loads all of those. [`Subtypes::among`] takes in libraries too.
    pub fn subtypes(&self) -> &Subtypes {
        self.subtypes.get_or_init(|| Subtypes::among(self, self.application_class_names()))
    }

    /// The classes that have been asked for and are missing, sorted by name.
    #[doc(alias = "getPhantomClasses")]
    pub fn phantom_classes(&self) -> Vec<ClassName> {
        let loaded = self.classes.iter().filter_map(|entry| entry.loaded.get());
        let mut names: Vec<_> =
            loaded.filter(|it| it.class.is_phantom()).map(|it| it.class.name).collect();
        names.sort_unstable_by_key(|&name| &self[name]);
        names
    }
}

/// What is remembered of the hierarchy.
impl Scene {
    #[inline]
    pub(super) fn cached_lineage(&self, name: ClassName) -> Option<&Lineage> {
        self.classes.get(name.index()).lineage.get()
    }

    pub(super) fn cache_lineage(&self, name: ClassName, lineage: Lineage) -> &Lineage {
        self.classes.get(name.index()).lineage.get_or_init(|| {
            self.linked.push(name);
            lineage
        })
    }

    fn forget_hierarchy(&mut self) {
        self.subtypes.take();
        for name in std::mem::take(&mut self.synthetic) {
            self.classes.get_mut(name.index()).loaded.take();
        }
        for name in std::mem::take(&mut self.linked) {
            self.classes.get_mut(name.index()).lineage.take();
        }
    }
}

/// Interning.
impl Scene {
    /// The id of a field's or method's name.
    pub fn symbol(&self, text: &str) -> Symbol {
        Symbol::new(self.symbols.intern(text, |known, text| **known == **text, Box::from))
    }

    /// The id of a class's name, written with dots. It does not load the class.
    pub fn class_name(&self, text: &str) -> ClassName {
        let create = |text: &str| ClassEntry {
            name: text.into(),
            loaded: OnceLock::new(),
            lineage: OnceLock::new(),
        };
        ClassName::new(self.classes.intern(text, |known, text| *known.name == **text, create))
    }

    /// The type of instances of the class with this name.
    pub fn class_type(&self, name: &str) -> Type {
        self.class_name(name).into()
    }

    /// The id of a method's type.
    pub fn method_type(&self, parameters: &[Type], result: Type) -> MethodType {
        MethodType::new(self.method_types.intern(
            (parameters, result),
            |known, key| (&*known.parameters, known.result) == *key,
            |_| Prototype { parameters: parameters.into(), result },
        ))
    }

    /// A method's signature, from its parts.
    pub fn method_signature(
        &self,
        class: &str,
        name: &str,
        parameters: &[Type],
        result: Type,
    ) -> MethodSignature {
        let ty = self.method_type(parameters, result);
        MethodSignature { class: self.class_name(class), name: self.symbol(name), ty }
    }

    /// A field's signature, from its parts.
    pub fn field_signature(&self, class: &str, name: &str, ty: Type) -> FieldSignature {
        FieldSignature { class: self.class_name(class), name: self.symbol(name), ty }
    }

    /// The id of a string constant.
    pub fn string(&self, text: &str) -> StringConstant {
        // Modified UTF-8 differs from UTF-8 only in NUL and in four-byte characters.
        if text.bytes().all(|byte| (1..0xf0).contains(&byte)) {
            self.string_from_modified_utf8(text.as_bytes())
        } else {
            self.string_from_utf16(text.encode_utf16())
        }
    }

    /// The id of a string constant, which may hold lone surrogates.
    pub fn string_from_utf16(&self, units: impl IntoIterator<Item = u16>) -> StringConstant {
        self.string_from_modified_utf8(&JavaString::encode(units))
    }

    /// The id of a string constant in the encoding of class files, which is not checked.
    pub fn string_from_modified_utf8(&self, bytes: &[u8]) -> StringConstant {
        let create = |bytes: &[u8]| JavaString(bytes.into());
        StringConstant::new(self.strings.intern(bytes, |known, bytes| *known.0 == **bytes, create))
    }

    /// The id of a method handle.
    pub fn method_handle(&self, handle: MethodHandleData) -> MethodHandle {
        MethodHandle::new(self.method_handles.intern_owned(handle))
    }

    /// The id of a bootstrap call.
    pub fn bootstrap(&self, call: BootstrapCall) -> Bootstrap {
        Bootstrap::new(self.bootstraps.intern_owned(call))
    }

    /// The id of a dynamic constant.
    pub fn dynamic_constant(&self, constant: DynamicConstantData) -> DynamicConstant {
        DynamicConstant::new(self.dynamic_constants.intern_owned(constant))
    }
}

macro_rules! lookups {
    ($($id:ty => $content:ty: $table:ident $(.$part:ident)?;)*) => {$(
        impl Index<$id> for Scene {
            type Output = $content;

            #[inline]
            fn index(&self, id: $id) -> &$content {
                &self.$table.get(id.index())$(.$part)?
            }
        }
    )*};
}

lookups! {
    Symbol => str: symbols;
    ClassName => str: classes.name;
    MethodType => Prototype: method_types;
    StringConstant => JavaString: strings;
    MethodHandle => MethodHandleData: method_handles;
    Bootstrap => BootstrapCall: bootstraps;
    DynamicConstant => DynamicConstantData: dynamic_constants;
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").finish_non_exhaustive()
    }
}
