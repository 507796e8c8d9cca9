//! Versions of the class file format, and what they allow.

use std::fmt;

use super::notice::{Obstacle, Result};

/// The version of Java 1.1.
const FIRST: u16 = 45;
/// The first version with stack map frames, and the lowest that is chosen for a new class.
pub(super) const FRAMES: u16 = 50;

/// Refuses a version for a class whose file, if it has one, has the version `original`.
pub(super) fn check(version: u16, original: Option<u16>) -> Result<()> {
    let cause = match original {
        // The pool and the attributes that are carried over may need that version.
        Some(old) if version < old => {
            format!("its version cannot be lowered from {old} to {version}")
        }
        None if version < FIRST => format!("{version} is no class file version; Java 17 has 61"),
        _ => return Ok(()),
    };
    Err(Obstacle::invalid(cause))
}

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
    Nests,
    SealedClasses,
}

impl Feature {
    pub(super) fn version(self) -> u16 {
        match self {
            Self::ClassLiterals | Self::Metadata => 49,
            Self::MethodHandles => 51,
            Self::InterfaceCode => 52,
            Self::PrivateInterfaceCalls | Self::DynamicConstants | Self::Nests => 55,
            Self::SealedClasses => 61,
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
            Self::Nests => "a nest",
            Self::SealedClasses => "a sealed class",
        };
        write!(f, "{feature} needs class file version {}", self.version())
    }
}
