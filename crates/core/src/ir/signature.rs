//! References to fields and methods.

use super::id::define_id;
use super::{ClassName, Symbol, Type};

/// Names a field. In a statement, the field may be one that `class` inherits.
#[doc(alias = "SootFieldRef")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldSignature {
    /// The class in which the search for the field starts.
    pub class: ClassName,
    /// The field's name.
    pub name: Symbol,
    /// The field's type.
    pub ty: Type,
}

/// Names a method. In a statement, the method may be one that `class` inherits.
#[doc(alias = "SootMethodRef")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodSignature {
    /// The class in which the search for the method starts.
    pub class: ClassName,
    /// The method's name.
    pub name: Symbol,
    /// The types of its parameters and result.
    pub ty: MethodType,
}

define_id! {
    /// An interned [`Prototype`]: `scene[method_type].parameters`.
    MethodType
}

/// The types of a method's parameters and result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prototype {
    /// The parameters' types, without `this`.
    pub parameters: Box<[Type]>,
    /// The result's type, or [`Type::VOID`].
    pub result: Type,
}
