//! Why a program cannot be compiled.

use flowthrough_core::ir::{Body, Unit};

/// A program cannot be compiled. It prints as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
#[non_exhaustive]
pub struct CompileError {
    /// The source file, or else the name of the class.
    pub file: String,
    /// The line at fault, if one is.
    pub line: Option<u32>,
    /// What is wrong.
    pub cause: String,
}

/// An error that does not know its file yet.
pub(crate) struct Fault {
    line: Option<u32>,
    cause: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Fault>;

impl Fault {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    pub(crate) fn at(body: &Body, unit: Unit, cause: impl ToString) -> Self {
        Self { line: body.position(unit).line, cause: cause.to_string() }
    }

    pub(crate) fn in_file(self, file: &str) -> CompileError {
        CompileError { file: file.to_owned(), line: self.line, cause: self.cause }
    }
}
