//! Places in a program, and what can be wrong there.

use std::fmt;

/// A place in the text of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line, from 1.
    pub line: u32,
    /// The character in the line, from 1.
    pub column: u32,
}

/// Where a statement and its operands start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub start: Position,
    pub operands: [Position; 2],
}

impl Span {
    pub fn position(&self, operand: Option<usize>) -> Position {
        operand.map_or(self.start, |index| self.operands[index])
    }
}

/// A place in a program. It prints as `file:line:column` for a program that was parsed, and as
/// `element[index]` for one that was built.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The name of the file that was parsed.
    pub file: Option<Box<str>>,
    /// The place in that file.
    pub position: Option<Position>,
    /// The label of the element.
    pub element: Option<Box<str>>,
    /// The index of the instruction or datum in its element, from 0.
    pub index: Option<u32>,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.position, &self.element) {
            (Some(Position { line, column }), _) => {
                if let Some(file) = &self.file {
                    write!(formatter, "{file}:")?;
                }
                write!(formatter, "{line}:{column}")
            }
            (None, Some(element)) => {
                write!(formatter, "{}", element.escape_debug())?;
                self.index.map_or(Ok(()), |index| write!(formatter, "[{index}]"))
            }
            (None, None) => formatter.write_str(self.file.as_deref().unwrap_or("the program")),
        }
    }
}

/// One thing that is wrong with a program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
pub struct Error {
    /// Where it is.
    pub place: Place,
    /// What it is.
    pub message: String,
}

/// All that is wrong with a program: at least one error. It prints one to a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Errors(pub(crate) Vec<Error>);

impl Errors {
    /// No more errors than this are collected.
    pub const LIMIT: usize = 50;
}

impl std::ops::Deref for Errors {
    type Target = [Error];

    fn deref(&self) -> &[Error] {
        &self.0
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, error) in self.iter().enumerate() {
            write!(formatter, "{}{error}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

impl std::error::Error for Errors {}
