//! What the verifier knows of a slot or of a word of the stack (JVMS 4.10.1.2).

use flowthrough_core::ir::Type;

/// A verification type. A `long` or `double` is followed by a `Top`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Top,
    Int,
    Float,
    Long,
    Double,
    Null,
    UninitializedThis,
    /// What the `new` with this index has allocated.
    Uninitialized(u32),
    Object(Type),
    /// The objects of several types that meet in a cell of a frame, whose type is chosen last; or
    /// the elements of those, `depth` dimensions down.
    Joined {
        cell: u32,
        depth: u8,
    },
}

impl Value {
    #[inline]
    pub(super) fn of(ty: Type) -> Self {
        match ty {
            Type::NULL => Self::Null,
            _ if ty.is_reference() => Self::Object(ty),
            _ if ty.is_int_like() => Self::Int,
            Type::FLOAT => Self::Float,
            Type::LONG => Self::Long,
            Type::DOUBLE => Self::Double,
            _ => Self::Top,
        }
    }

    #[inline]
    pub(super) fn is_wide(self) -> bool {
        matches!(self, Self::Long | Self::Double)
    }

    /// Whether it is `null` or an object whose constructor has been called.
    #[inline]
    pub(super) fn is_initialized(self) -> bool {
        matches!(self, Self::Null | Self::Object(_) | Self::Joined { .. })
    }

    #[inline]
    pub(super) fn is_uninitialized(self) -> bool {
        matches!(self, Self::UninitializedThis | Self::Uninitialized(_))
    }

    /// Whether it can be moved by the instructions for this type.
    #[inline]
    pub(super) fn has_kind_of(self, ty: Type) -> bool {
        if ty.is_reference() {
            self.is_initialized() || self.is_uninitialized()
        } else {
            self == Self::of(ty) && self != Self::Top
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Top => "no value, or values of different kinds",
            Self::Int => "an int",
            Self::Float => "a float",
            Self::Long => "a long",
            Self::Double => "a double",
            Self::Null | Self::Object(_) | Self::Joined { .. } => "a reference",
            Self::UninitializedThis | Self::Uninitialized(_) => {
                "an object whose constructor has not been called"
            }
        }
    }
}
