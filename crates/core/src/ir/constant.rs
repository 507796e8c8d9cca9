//! Constants, from numbers to bootstrap calls.

use std::borrow::Cow;
use std::fmt;

use super::id::define_id;
use super::{ClassName, FieldSignature, MethodSignature, MethodType, Scene, Symbol, Type};

/// A constant operand. Equal constants are the same value, bit for bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Constant {
    /// An `int`, `boolean`, `byte`, `char` or `short`.
    Int(i32),
    /// A `long`, or a number of the textbook dialect.
    Long(i64),
    /// A `float`.
    Float(Float),
    /// A `double`.
    Double(Double),
    /// `null`
    Null,
    /// A string.
    String(StringConstant),
    /// The `Class` object of a class or array type.
    Class(Type),
    /// A `MethodType` object.
    MethodType(MethodType),
    /// A `MethodHandle` object.
    MethodHandle(MethodHandle),
    /// A value that a bootstrap method computes on first use. As that runs code, it may stand
    /// only alone on the right of an assignment, or among the arguments of a bootstrap method.
    Dynamic(DynamicConstant),
}

impl Constant {
    /// The zero of a type, which for a reference is `null`.
    pub fn zero(ty: Type) -> Self {
        match ty {
            Type::LONG | Type::WORD => Self::Long(0),
            Type::FLOAT => Self::Float(0.0.into()),
            Type::DOUBLE => Self::Double(0.0.into()),
            _ if ty.is_int_like() => Self::Int(0),
            _ => Self::Null,
        }
    }

    /// The constant's type. Every [`Constant::Int`] is an `int`.
    #[inline]
    pub fn ty(self, scene: &Scene) -> Type {
        match self {
            Self::Int(_) => Type::INT,
            Self::Long(_) => Type::LONG,
            Self::Float(_) => Type::FLOAT,
            Self::Double(_) => Type::DOUBLE,
            Self::Null => Type::NULL,
            Self::String(_) => Type::STRING,
            Self::Class(_) => ClassName::CLASS.into(),
            Self::MethodType(_) => ClassName::METHOD_TYPE.into(),
            Self::MethodHandle(_) => ClassName::METHOD_HANDLE.into(),
            Self::Dynamic(constant) => scene[constant].ty,
        }
    }

    /// Whether loading the constant resolves symbols, and so may throw.
    #[inline]
    pub fn needs_linking(self) -> bool {
        use Constant::{Class, Dynamic, MethodHandle, MethodType};
        matches!(self, Class(_) | MethodType(_) | MethodHandle(_) | Dynamic(_))
    }
}

macro_rules! float_by_bits {
    ($name:ident, $float:ty, $bits:ty) => {
        #[doc = concat!("An `", stringify!($float), "` that compares by its bits: ")]
        /// a NaN equals itself, and the two zeros differ.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name($bits);

        impl $name {
            /// The number.
            #[inline]
            pub fn get(self) -> $float {
                <$float>::from_bits(self.0)
            }
        }

        impl From<$float> for $name {
            #[inline]
            fn from(number: $float) -> Self {
                Self(number.to_bits())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.get().fmt(f)
            }
        }
    };
}

float_by_bits!(Float, f32, u32);
float_by_bits!(Double, f64, u64);

define_id! {
    /// An interned [`JavaString`]: `scene[string].to_text()`.
    StringConstant
}

/// Any sequence of UTF-16 code units, lone surrogates and NULs included.
#[derive(Clone, PartialEq, Eq)]
pub struct JavaString(pub(super) Box<[u8]>);

impl JavaString {
    /// The string as a class file holds it (JVMS 4.4.7).
    pub fn modified_utf8(&self) -> &[u8] {
        &self.0
    }

    /// The code units, as Java's `charAt` gives them.
    pub fn utf16(&self) -> impl Iterator<Item = u16> {
        let mut bytes = self.0.iter().map(|&byte| u16::from(byte));
        std::iter::from_fn(move || {
            let first = bytes.next()?;
            let mut rest = || bytes.next().unwrap_or(0) & 0x3f;
            Some(match first {
                ..0x80 => first,
                0x80..0xe0 => (first & 0x1f) << 6 | rest(),
                _ => (first & 0x0f) << 12 | rest() << 6 | rest(),
            })
        })
    }

    /// The string as Rust text, with U+FFFD for each lone surrogate.
    pub fn to_text(&self) -> Cow<'_, str> {
        match str::from_utf8(&self.0) {
            Ok(text) => text.into(),
            Err(_) => String::from_utf16_lossy(&self.utf16().collect::<Vec<_>>()).into(),
        }
    }

    /// These code units as a class file holds them.
    pub fn encode(units: impl IntoIterator<Item = u16>) -> Vec<u8> {
        let mut bytes = Vec::new();
        for unit in units {
            let six_bits = |shift: u16| 0x80 | (unit >> shift & 0x3f) as u8;
            match unit {
                1..0x80 => bytes.push(unit as u8),
                0 | 0x80..0x800 => bytes.extend([0xc0 | (unit >> 6) as u8, six_bits(0)]),
                _ => bytes.extend([0xe0 | (unit >> 12) as u8, six_bits(6), six_bits(0)]),
            }
        }
        bytes
    }
}

impl fmt::Debug for JavaString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_text().fmt(f)
    }
}

define_id! {
    /// An interned [`MethodHandleData`]: `scene[handle].kind`.
    MethodHandle
}

/// What a method handle does, and to which member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MethodHandleData {
    /// The instruction that the handle behaves like.
    pub kind: HandleKind,
    /// The field or method.
    pub member: Member,
    /// Whether the member's class is known to be an interface.
    pub on_interface: bool,
}

/// A field or a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Member {
    /// A field.
    Field(FieldSignature),
    /// A method.
    Method(MethodSignature),
}

/// The kinds of method handle, numbered as in JVMS 5.4.3.5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HandleKind {
    /// Reads an instance field.
    GetField = 1,
    /// Reads a static field.
    GetStatic,
    /// Writes an instance field.
    PutField,
    /// Writes a static field.
    PutStatic,
    /// Calls a method of a class, with dispatch.
    InvokeVirtual,
    /// Calls a static method.
    InvokeStatic,
    /// Calls an instance method without dispatch.
    InvokeSpecial,
    /// Allocates an object and calls its constructor.
    NewInvokeSpecial,
    /// Calls a method of an interface, with dispatch.
    InvokeInterface,
}

define_id! {
    /// An interned [`BootstrapCall`]: `scene[bootstrap].arguments`.
    Bootstrap
}

/// The call that links a `dynamicinvoke` or computes a dynamic constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BootstrapCall {
    /// The bootstrap method.
    pub method: MethodHandle,
    /// Its static arguments.
    pub arguments: Box<[Constant]>,
}

define_id! {
    /// An interned [`DynamicConstantData`]: `scene[constant].bootstrap`.
    DynamicConstant
}

/// How a dynamic constant is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DynamicConstantData {
    /// The name that the bootstrap method is given.
    pub name: Symbol,
    /// The constant's type.
    pub ty: Type,
    /// The call that computes it.
    pub bootstrap: Bootstrap,
}
