//! What the writer has to say about a class.

use std::fmt;

use flowthrough_core::ir::{BodyError, InvalidBody};

use crate::classfile::Malformed;
use crate::fault::Fault;

/// A class cannot be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{subject}: {cause}")]
#[non_exhaustive]
pub struct WriteError {
    /// The signature of the method or field at fault, or else the name of the class.
    pub subject: String,
    /// What is wrong.
    pub cause: String,
    /// The kind of notice that a method would have got, if it had had original code to keep.
    pub kind: NoticeKind,
}

/// A class was written, but not quite as it was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice {
    /// What happened.
    pub kind: NoticeKind,
    /// The signature of the method that it is about, or else the name of the class.
    pub subject: String,
    /// Why it happened.
    pub cause: String,
}

/// The kinds of [`Notice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoticeKind {
    /// A method keeps its original code, as its body could not be built, edited or turned into
    /// valid bytecode. That points to a fault in the input or in a pass.
    Failed,
    /// A method keeps its original code, as the new code is past a limit of the class file format.
    TooLarge,
    /// A method keeps its original code, as a frame of the new code needs a missing class.
    MissingClass,
    /// An attribute of a method's code is left out, in whole or in part, as it would be stale.
    AttributeDropped,
    /// The class has a later version than its file had, as its code needs that.
    VersionRaised,
}

impl Notice {
    /// Whether the method has the code of the input, and so none of the changes to its body.
    pub fn keeps_original_code(&self) -> bool {
        matches!(self.kind, NoticeKind::Failed | NoticeKind::TooLarge | NoticeKind::MissingClass)
    }

    /// Whether something went wrong. The other notices come up with valid inputs and passes.
    pub fn is_failure(&self) -> bool {
        self.kind == NoticeKind::Failed
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outcome = if self.keeps_original_code() { "; its original code is kept" } else { "" };
        write!(f, "{}: {}{outcome}", self.subject, self.cause)
    }
}

/// Why something cannot be written. It does not know its class or method yet.
#[derive(Clone, Debug)]
pub(super) struct Obstacle(Box<(NoticeKind, String)>);

pub(super) type Result<T> = std::result::Result<T, Obstacle>;

impl Obstacle {
    #[cold]
    pub(super) fn new(kind: NoticeKind, cause: impl ToString) -> Self {
        Self(Box::new((kind, cause.to_string())))
    }

    #[cold]
    pub(super) fn invalid(cause: impl ToString) -> Self {
        Self::new(NoticeKind::Failed, cause)
    }

    #[cold]
    pub(super) fn too_large(cause: impl ToString) -> Self {
        Self::new(NoticeKind::TooLarge, cause)
    }

    pub(super) fn kind(&self) -> NoticeKind {
        self.0.0
    }

    pub(super) fn into_notice(self, subject: impl ToString) -> Notice {
        Notice { kind: self.0.0, subject: subject.to_string(), cause: self.0.1 }
    }

    pub(super) fn into_error(self, subject: impl ToString) -> WriteError {
        WriteError { subject: subject.to_string(), cause: self.0.1, kind: self.0.0 }
    }

    /// Adds to the cause.
    #[cold]
    pub(super) fn and(mut self, more: impl fmt::Display) -> Self {
        self.0.1 += &more.to_string();
        self
    }

    fn at(offset: Option<u32>, cause: String) -> Self {
        let obstacle = Self::invalid(cause);
        match offset {
            Some(offset) => obstacle.and(format_args!(" (at offset {offset})")),
            None => obstacle,
        }
    }
}

impl From<BodyError> for Obstacle {
    fn from(error: BodyError) -> Self {
        Self::at(error.offset, error.cause)
    }
}

impl From<InvalidBody> for Obstacle {
    fn from(error: InvalidBody) -> Self {
        Self::invalid(
            error.violations.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "),
        )
    }
}

impl From<Fault> for Obstacle {
    fn from(fault: Fault) -> Self {
        if fault.is_too_large() {
            return Self::too_large(fault.into_parts().1);
        }
        let (offset, cause) = fault.into_parts();
        Self::at(offset, cause)
    }
}

impl From<Malformed> for Obstacle {
    fn from(error: Malformed) -> Self {
        Self::invalid(error)
    }
}
