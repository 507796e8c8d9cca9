//! Access and property flags.

use std::ops::{BitOr, BitOrAssign};

/// The flags of a class, field or method, with the bits of a class file. Some bits mean one thing
/// on a field and another on a method.
#[doc(alias = "Modifier")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers(pub u16);

macro_rules! flags {
    ($($name:ident = $bit:literal, $meaning:literal;)*) => {
        impl Modifiers {$(
            #[doc = $meaning]
            pub const $name: Self = Self($bit);
        )*}
    };
}

flags! {
    NONE = 0, "No flag.";
    PUBLIC = 0x0001, "`public`";
    PRIVATE = 0x0002, "`private`";
    PROTECTED = 0x0004, "`protected`";
    STATIC = 0x0008, "`static`";
    FINAL = 0x0010, "`final`";
    SYNCHRONIZED = 0x0020, "A `synchronized` method.";
    SUPER = 0x0020, "A class with the modern meaning of `invokespecial`.";
    VOLATILE = 0x0040, "A `volatile` field.";
    BRIDGE = 0x0040, "A bridge method.";
    TRANSIENT = 0x0080, "A `transient` field.";
    VARARGS = 0x0080, "A method with a variable number of arguments.";
    NATIVE = 0x0100, "`native`";
    INTERFACE = 0x0200, "An interface.";
    ABSTRACT = 0x0400, "`abstract`";
    STRICT = 0x0800, "`strictfp`";
    SYNTHETIC = 0x1000, "Made by a compiler.";
    ANNOTATION = 0x2000, "An annotation interface.";
    ENUM = 0x4000, "An enum class or one of its constants.";
    MODULE = 0x8000, "A module descriptor.";
}

impl Modifiers {
    /// Whether all of these flags are set.
    #[inline]
    pub fn contains(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }
}

impl BitOr for Modifiers {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Modifiers {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
