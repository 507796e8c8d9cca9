//! Classes and their fields.

use super::metadata::LazyMetadata;
use super::{ClassName, Constant, FieldSignature, Method, MethodType, Modifiers, Symbol, Type};

/// A class or interface.
#[doc(alias = "SootClass")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Class {
    /// Its name.
    pub name: ClassName,
    /// Where it comes from.
    pub kind: ClassKind,
    /// Its flags.
    pub modifiers: Modifiers,
    /// Its direct superclass; `None` for `java.lang.Object` and where it is not known.
    pub superclass: Option<ClassName>,
    /// The interfaces that it directly implements or extends.
    pub interfaces: Vec<ClassName>,
    /// The fields that it declares.
    pub fields: Vec<Field>,
    /// The methods that it declares.
    pub methods: Vec<Method>,
    /// The name of the file that it was compiled from, without folders, or the path of the text
    /// that it was loaded from. The lines of its units are lines of that file.
    pub source_file: Option<Box<str>>,
    /// Whether the inputs hold other files for this class, as a multi-release jar does. The one
    /// that runs may then have other members and code than this.
    pub has_other_versions: bool,
    /// The major version of its class file, such as 61 for Java 17, if it was read from one.
    pub version: Option<u16>,
    /// The class that it names as the host of its nest, whose members share private access.
    pub nest_host: Option<ClassName>,
    /// If it is the host of a nest, the other members.
    pub nest_members: Vec<ClassName>,
    /// If it is sealed, the classes that may directly extend or implement it.
    pub permitted_subclasses: Option<Box<[ClassName]>>,
    /// The archive, folder or module in which its package lies, if it was read from one. Classes
    /// with the same root are deployed together: in one module, and by one class loader.
    pub root: Option<Symbol>,
    pub(super) metadata: LazyMetadata,
}

/// Where a class comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassKind {
    /// From the inputs: the program under analysis.
    Application,
    /// From the class path or the JDK.
    Library,
    /// Referred to but missing. Only its name is known, and for the few classes that
    /// [`ClassName`] has constants for, their place in the hierarchy.
    Phantom,
}

impl Class {
    /// An application class without members that extends `java.lang.Object`.
    pub fn new(name: ClassName) -> Self {
        Self {
            name,
            kind: ClassKind::Application,
            modifiers: Modifiers::NONE,
            superclass: (name != ClassName::OBJECT).then_some(ClassName::OBJECT),
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            source_file: None,
            has_other_versions: false,
            version: None,
            nest_host: None,
            nest_members: Vec::new(),
            permitted_subclasses: None,
            root: None,
            metadata: LazyMetadata::default(),
        }
    }

    /// Its interfaces, then its superclass.
    pub fn direct_supertypes(&self) -> impl DoubleEndedIterator<Item = ClassName> {
        self.interfaces.iter().copied().chain(self.superclass)
    }

    /// Whether the class is missing.
    #[inline]
    pub fn is_phantom(&self) -> bool {
        self.kind == ClassKind::Phantom
    }

    /// Whether it is an interface.
    #[inline]
    pub fn is_interface(&self) -> bool {
        self.modifiers.contains(Modifiers::INTERFACE)
    }

    /// The field that the class itself declares with this name and type.
    pub fn field(&self, name: Symbol, ty: Type) -> Option<&Field> {
        self.fields.iter().find(|field| (field.signature.name, field.signature.ty) == (name, ty))
    }

    /// The method that the class itself declares with this name and type.
    pub fn method(&self, name: Symbol, ty: MethodType) -> Option<&Method> {
        self.methods.iter().find(|it| (it.signature.name, it.signature.ty) == (name, ty))
    }
}

/// A field that a class declares.
#[doc(alias = "SootField")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its class, name and type.
    pub signature: FieldSignature,
    /// Its flags.
    pub modifiers: Modifiers,
    /// The value that the class file gives it, if it is a compile-time constant.
    pub constant_value: Option<Constant>,
}

impl Field {
    /// A field without a constant value.
    pub fn new(signature: FieldSignature, modifiers: Modifiers) -> Self {
        Self { signature, modifiers, constant_value: None }
    }
}
