//! Versions of the class file format, and what they allow.

use std::fmt;

/// The version of Java 1.1.
pub(super) const FIRST: u16 = 45;
/// The first version with stack map frames, and the lowest that is chosen for a new class.
pub(super) const FRAMES: u16 = 50;

/// What the JVM allows only from some version on, oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Feature {
    ClassLiterals,
    /// Annotations and generic signatures, which the JVM ignores in older classes.
    Metadata,
    MethodHandles,
    InterfaceCode,
    PrivateInterfaceCalls,
    DynamicConstants,
}

impl Feature {
    pub(super) fn version(self) -> u16 {
        match self {
            Self::ClassLiterals | Self::Metadata => 49,
            Self::MethodHandles => 51,
            Self::InterfaceCode => 52,
            Self::PrivateInterfaceCalls | Self::DynamicConstants => 55,
        }
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let feature = match self {
            Self::ClassLiterals => "a class literal",
            Self::Metadata => "an annotation or generic signature",
            Self::MethodHandles => "a dynamic call, method handle or method type",
            Self::InterfaceCode => "a static or default method of an interface",
            Self::PrivateInterfaceCalls => "an interface call of a private method",
            Self::DynamicConstants => "a dynamic constant",
        };
        write!(f, "{feature} needs class file version {}", self.version())
    }
}
