//! Why a method's code cannot be used.

use flowthrough_core::ir::{BodyError, MethodSignature, Scene};

use crate::classfile::Malformed;

/// A [`BodyError`] that does not know its method yet. It is one word, as every step returns one.
#[derive(Debug)]
pub(crate) struct Fault(Box<(Option<u32>, String)>);

pub(crate) type Result<T> = std::result::Result<T, Fault>;

const TOO_LARGE: &str = "the method is too large for a class file";

impl Fault {
    #[cold]
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self(Box::new((None, cause.to_string())))
    }

    /// The code would pass a limit of the class file format.
    #[cold]
    pub(crate) fn too_large() -> Self {
        Self::new(TOO_LARGE)
    }

    pub(crate) fn is_too_large(&self) -> bool {
        self.0.1 == TOO_LARGE
    }

    /// Blames the instruction at this offset, unless one is blamed already.
    #[cold]
    pub(crate) fn at(mut self, offset: impl Into<u32>) -> Self {
        self.0.0.get_or_insert(offset.into());
        self
    }

    /// The offset and the cause.
    pub(crate) fn into_parts(self) -> (Option<u32>, String) {
        *self.0
    }

    pub(crate) fn in_method(self, scene: &Scene, method: MethodSignature) -> BodyError {
        BodyError::new(scene, method, self.0.0, self.0.1)
    }
}

impl From<Malformed> for Fault {
    #[cold]
    fn from(error: Malformed) -> Self {
        Self::new(error)
    }
}
