//! Values: what statements compute with.

use super::{Bootstrap, ClassName, Constant, FieldSignature, Local, MethodSignature, Type};
use crate::comparison::Comparison;

/// An operand: a local or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Immediate {
    /// A local variable.
    Local(Local),
    /// A constant.
    Constant(Constant),
}

impl Immediate {
    /// The local, if this is one.
    #[inline]
    pub fn as_local(self) -> Option<Local> {
        match self {
            Self::Local(local) => Some(local),
            Self::Constant(_) => None,
        }
    }
}

/// What can stand on the right of an assignment. Its operands are [`Immediate`]s: values never
/// nest. The lifetime is that of the argument lists, which are borrowed from the body.
#[doc(alias = "Expr")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value<'a> {
    /// A local variable.
    Local(Local),
    /// A constant.
    Constant(Constant),
    /// `left op right`
    #[doc(alias = "BinopExpr")]
    Binary(BinaryOp, Immediate, Immediate),
    /// `op operand`
    #[doc(alias = "UnopExpr")]
    Unary(UnaryOp, Immediate),
    /// `(type) operand`: a conversion between primitives, or a checked cast.
    Cast(Type, Immediate),
    /// `operand instanceof type`
    InstanceOf(Immediate, Type),
    /// `new class`, which allocates and leaves the constructor to a later call.
    New(ClassName),
    /// `newarray (element)[length]`, with the type of the elements.
    NewArray(Type, Immediate),
    /// `newmultiarray`, with the type of the whole array and the lengths of its first dimensions.
    NewMultiArray(Type, &'a [Immediate]),
    /// A call.
    Invoke(Invoke<'a>),
    /// The content of a field or array element.
    Load(Place),
    /// `@this`, a parameter or the caught exception. Assigning one makes an identity statement.
    Binding(Binding),
}

impl Value<'_> {
    /// The value as an operand, if it is a local or a constant.
    #[inline]
    pub fn as_immediate(self) -> Option<Immediate> {
        match self {
            Self::Local(local) => Some(local.into()),
            Self::Constant(constant) => Some(constant.into()),
            _ => None,
        }
    }

    /// The operand that the value equals: a local or constant itself, or what a cast of a
    /// reference checks.
    #[inline]
    pub fn copied(self) -> Option<Immediate> {
        match self {
            Self::Cast(ty, operand) if ty.is_reference() => Some(operand),
            _ => self.as_immediate(),
        }
    }
}

/// A location on the heap.
#[doc(alias = "ConcreteRef", alias = "FieldRef")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    /// `object.<field>`
    #[doc(alias = "InstanceFieldRef")]
    InstanceField(Local, FieldSignature),
    /// `<field>`
    #[doc(alias = "StaticFieldRef")]
    StaticField(FieldSignature),
    /// `array[index]`
    #[doc(alias = "ArrayRef")]
    ArrayElement(Local, Immediate),
}

/// A value that comes from outside the body.
#[doc(alias = "IdentityRef")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    /// `@this`, of the method's class.
    #[doc(alias = "ThisRef")]
    This(Type),
    /// `@parameterN`, counted from 0, with its type.
    #[doc(alias = "ParameterRef")]
    Parameter(u32, Type),
    /// `@caughtexception`, at the start of a handler.
    #[doc(alias = "CaughtExceptionRef")]
    CaughtException,
}

/// A call.
#[doc(alias = "InvokeExpr")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Invoke<'a> {
    /// How the target is found.
    pub kind: InvokeKind,
    /// The method that the call names. A dynamic call has only a name and a type, and its class
    /// always reads [`ClassName::CALL_SITE`].
    pub method: MethodSignature,
    /// The object that is called, for virtual, interface and special calls.
    pub receiver: Option<Local>,
    /// The arguments, without the receiver.
    pub arguments: &'a [Immediate],
    /// Whether the method's class is known to be an interface, which a class file records for
    /// static and special calls too.
    pub on_interface: bool,
}

impl<'a> Invoke<'a> {
    /// A call, taken to be on an interface only if its kind says so.
    #[inline]
    pub fn new(
        kind: InvokeKind,
        method: MethodSignature,
        receiver: Option<Local>,
        arguments: &'a [Immediate],
    ) -> Self {
        Self { kind, method, receiver, arguments, on_interface: kind == InvokeKind::Interface }
    }
}

/// The five kinds of call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InvokeKind {
    /// `staticinvoke`
    Static,
    /// `virtualinvoke`
    Virtual,
    /// `interfaceinvoke`
    Interface,
    /// `specialinvoke`: a constructor, a private method or a call through `super`.
    Special,
    /// `dynamicinvoke`, linked by this bootstrap call.
    Dynamic(Bootstrap),
}

impl InvokeKind {
    /// Whether calls of this kind have a receiver.
    #[inline]
    pub fn has_receiver(self) -> bool {
        matches!(self, Self::Virtual | Self::Interface | Self::Special)
    }
}

/// An operator with two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum BinaryOp {
    /// `+`
    Add,
    /// `-`
    Sub,
    /// `*`
    Mul,
    /// `/`
    Div,
    /// `%`
    Rem,
    /// `&`
    And,
    /// `|`
    Or,
    /// `^`
    Xor,
    /// `<<`
    Shl,
    /// `>>`
    Shr,
    /// `>>>`
    Ushr,
    /// `cmp`: -1, 0 or 1 for two `long`s.
    Cmp,
    /// `cmpl`: -1, 0 or 1 for two floating-point numbers, and -1 if either is NaN.
    Cmpl,
    /// `cmpg`: as `cmpl`, but 1 if either is NaN.
    Cmpg,
    /// The condition of an `if`. In the textbook dialect it is also a value, 0 or 1.
    Compare(Comparison),
}

impl BinaryOp {
    /// How the operator is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::Shl => "<<",
            Self::Shr => ">>",
            Self::Ushr => ">>>",
            Self::Cmp => "cmp",
            Self::Cmpl => "cmpl",
            Self::Cmpg => "cmpg",
            Self::Compare(comparison) => comparison.symbol(),
        }
    }
}

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum UnaryOp {
    /// `neg`
    Neg,
    /// `lengthof`, of an array.
    Length,
    /// `!`, in the textbook dialect: 1 for 0, and otherwise 0.
    Not,
    /// `~`, in the textbook dialect.
    Complement,
}

macro_rules! conversions {
    ($($from:ty => $to:ty: $convert:expr;)*) => {$(
        impl<'a> From<$from> for $to {
            #[inline]
            fn from(value: $from) -> Self {
                $convert(value)
            }
        }
    )*};
}

conversions! {
    Local => Immediate: Self::Local;
    Constant => Immediate: Self::Constant;
    Local => Value<'a>: Self::Local;
    Constant => Value<'a>: Self::Constant;
    Place => Value<'a>: Self::Load;
    Binding => Value<'a>: Self::Binding;
    Invoke<'a> => Value<'a>: Self::Invoke;
}

impl From<Immediate> for Value<'_> {
    #[inline]
    fn from(operand: Immediate) -> Self {
        match operand {
            Immediate::Local(local) => Self::Local(local),
            Immediate::Constant(constant) => Self::Constant(constant),
        }
    }
}
