//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// A link is followed, and what is no plain file, such as `/dev/stdout`, is written to.
pub(crate) fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let replace = || {
        if path.exists() && !path.is_file() {
            return fs::write(path, content);
        }
        let real = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let mut scratch = scratch_in(real.parent().unwrap_or(&real))?;
        scratch.write_all(content)?;
        scratch.persist(real).map(drop).map_err(|failure| failure.error)
    };
    replace().map_err(|error| naming(path, error))
}

/// `tempfile_in` would leave a file that only its owner can read.
pub(super) fn scratch_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder, |it| File::create_new(it))
}

pub(super) fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::other(format!("{}: {error}", path.display()))
}
