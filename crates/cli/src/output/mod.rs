//! Where results and diagnostics go.

mod file;
mod folder;
mod picture;

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};

pub(crate) use self::file::replace_file;
pub(crate) use self::folder::Folder;
pub(crate) use self::picture::Picture;
use crate::commands::Piece;

/// Takes the pieces of a run, in order.
pub(crate) trait Output: Send {
    fn write(&mut self, class: &str, piece: &Piece) -> io::Result<()>;

    fn finish(self: Box<Self>) -> io::Result<()>;

    /// Whether it writes to standard output as it goes.
    fn prints(&self) -> bool {
        false
    }
}

/// Standard output, with a text before all pieces and one after them.
pub(crate) struct Stream {
    writer: BufWriter<Stdout>,
    /// Taken when the first piece with any text comes.
    start: Option<String>,
    end: String,
}

impl Stream {
    pub(crate) fn new() -> Self {
        Self::between(String::new(), String::new())
    }

    pub(crate) fn between(start: String, end: String) -> Self {
        Self { writer: BufWriter::with_capacity(1 << 16, io::stdout()), start: Some(start), end }
    }
}

impl Output for Stream {
    fn write(&mut self, _: &str, piece: &Piece) -> io::Result<()> {
        if let Some(start) = self.start.take_if(|_| !piece.text.is_empty()) {
            self.writer.write_all(start.as_bytes())?;
        }
        self.writer.write_all(piece.text.as_bytes())
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        if self.start.is_none() {
            self.writer.write_all(self.end.as_bytes())?;
        }
        self.writer.flush()
    }

    fn prints(&self) -> bool {
        true
    }
}

/// Writes to standard error.
pub(crate) fn diagnose(severity: &str, message: impl Display) {
    // There is nowhere left to say that this failed.
    _ = io::stderr().write_all(printable(&format!("{severity}: {message}\n")).as_bytes());
}

/// Text in which names from the input cannot command the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), "\u{fffd}")
}
