//! A fault in the text of a program, and how it is shown.

use std::fmt;

/// How many characters of a long line are shown on each side of the fault.
const CONTEXT: usize = 100;

/// Text that does not parse. It shows as the place and the cause, then the marked line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    file: Option<String>,
    line: usize,
    column: usize,
    cause: String,
    source_line: String,
}

impl ParseError {
    /// An error at this byte offset of the text.
    #[cold]
    pub fn new(text: &str, offset: usize, cause: impl fmt::Display) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let left = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let left = left.trim_start_matches('\u{feff}');
        let right = after.split(['\n', '\r']).next().unwrap_or_default();
        Self(Box::new(Details {
            file: None,
            line: breaks + 1,
            column: left.chars().count() + 1,
            cause: cause.to_string(),
            source_line: [left, right].concat(),
        }))
    }

    /// Names the file that the text came from.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file = Some(file.to_string());
        self
    }

    /// The file, if one was named.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The column, in characters and counted from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.cause
    }
}

impl fmt::Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, cause, source_line } = self;
        if let Some(file) = file {
            write!(f, "{file}:")?;
        }
        let printable = |it: char| if it.is_control() && it != '\t' { '\u{fffd}' } else { it };
        let cause: String = cause.chars().map(printable).collect();
        let skipped = (column - 1).saturating_sub(CONTEXT);
        let shown = source_line.chars().skip(skipped).take(2 * CONTEXT).map(printable);
        let blank = |it| if it == '\t' { it } else { ' ' };
        let indent: String = shown.clone().take(column - 1 - skipped).map(blank).collect();
        let (shown, gutter) = (shown.collect::<String>(), line.to_string().len());
        write!(f, "{line}:{column}: {cause}\n {line} | {shown}\n {:gutter$} | {indent}^", "")
    }
}
