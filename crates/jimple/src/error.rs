//! What goes wrong in reading a file.

use std::io;
use std::path::PathBuf;

use crate::ParseError;

/// A file cannot be read as Jimple.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The file cannot be opened, or is not UTF-8.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
    /// Its text is not Jimple.
    #[error(transparent)]
    Parse(#[from] ParseError),
}
