//! The edges of a call graph, one to a line, as text, JSON or DOT.
//!
//! ```
//! use flowthrough_view::calls::{Format, Writer};
//!
//! let mut writer = Writer::new(Vec::new(), Format::Text)?;
//! let [main, work] = ["main", "work"].map(|name| Format::Text.name(name));
//! writer.call(&main, &work, "static", Some(7))?;
//! assert_eq!(writer.finish()?, b"main -> work (static, line 7)\n");
//! # Ok::<(), std::io::Error>(())
//! ```

use std::io::{self, Write};

use crate::escape;

/// How calls are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `caller -> callee (kind, line 7)`
    Text,
    /// One object a line, with `caller`, `callee`, `kind` and `line`.
    Json,
    /// A strict `digraph`, which has one arrow for each pair of methods.
    Dot,
}

/// A method's name in some format. It is escaped once, and then only copied.
#[derive(Clone, Debug)]
pub struct Name(String);

impl Format {
    /// Escapes a name.
    pub fn name(self, text: &str) -> Name {
        let mut name = String::with_capacity(text.len() + 2);
        match self {
            Self::Text => name.push_str(&escape::visible(text)),
            Self::Json => escape::json(&mut name, text),
            Self::Dot => {
                name.push('"');
                escape::dot(&mut name, text);
                name.push('"');
            }
        }
        Name(name)
    }
}

/// Writes calls as they come, in many small pieces, so `W` should have a buffer.
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    format: Format,
}

impl<W: Write> Writer<W> {
    /// Writes what comes before all calls.
    pub fn new(mut out: W, format: Format) -> io::Result<Self> {
        if format == Format::Dot {
            out.write_all(b"strict digraph calls {\n  rankdir=LR;\n  node [shape=box];\n")?;
        }
        Ok(Self { out, format })
    }

    /// Writes a call. Its `kind` is a plain word.
    pub fn call(
        &mut self,
        Name(caller): &Name,
        Name(callee): &Name,
        kind: &'static str,
        line: Option<u32>,
    ) -> io::Result<()> {
        match self.format {
            Format::Text => self.put(&[caller, " -> ", callee, " (", kind])?,
            Format::Json => {
                self.put(&["{\"caller\": ", caller, ", \"callee\": ", callee])?;
                self.put(&[", \"kind\": \"", kind, "\""])?;
            }
            Format::Dot => return self.put(&["  ", caller, " -> ", callee, ";\n"]),
        }
        self.end_with(line)
    }

    /// Writes a place whose callees are unknown. Its `reason` is a plain word, and `subject` is
    /// what that is about: the method that it names, or a missing class.
    pub fn unresolved(
        &mut self,
        Name(caller): &Name,
        subject: Option<&str>,
        reason: &'static str,
        line: Option<u32>,
    ) -> io::Result<()> {
        let subject = subject.map(|it| self.format.name(it).0);
        match (self.format, subject.as_deref()) {
            (Format::Text, None) => self.put(&[caller, " (", reason])?,
            (Format::Text, Some(it)) => self.put(&[caller, " -> ", it, " (", reason])?,
            (Format::Json, it) => {
                self.put(&["{\"caller\": ", caller, ", \"subject\": ", it.unwrap_or("null")])?;
                self.put(&[", \"reason\": \"", reason, "\""])?;
            }
            (Format::Dot, _) => {
                return self.put(&["  ", caller, " -> \"", reason, "\" [style=dashed];\n"]);
            }
        }
        self.end_with(line)
    }

    /// Writes what comes after all calls, and flushes.
    pub fn finish(mut self) -> io::Result<W> {
        if self.format == Format::Dot {
            self.put(&["}\n"])?;
        }
        self.out.flush().map(|()| self.out)
    }

    fn end_with(&mut self, line: Option<u32>) -> io::Result<()> {
        let mut digits = itoa::Buffer::new();
        match (self.format, line.map(|it| digits.format(it))) {
            (Format::Json, line) => self.put(&[", \"line\": ", line.unwrap_or("null"), "}\n"]),
            (_, Some(line)) => self.put(&[", line ", line, ")\n"]),
            (_, None) => self.put(&[")\n"]),
        }
    }

    #[inline]
    fn put(&mut self, pieces: &[&str]) -> io::Result<()> {
        pieces.iter().try_for_each(|piece| self.out.write_all(piece.as_bytes()))
    }
}
