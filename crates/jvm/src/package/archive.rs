//! Saving a package as an archive.

use std::fs::{self, File};
use std::io::BufWriter;

use super::target::{SCRATCH_PREFIX, Target, make_executable};
use super::tree::{Source, Tree};
use super::{PackageError, writing};

const BUFFER_SIZE: usize = 256 << 10;

pub(super) fn save(tree: &Tree, source: &Source<'_>, target: &Target) -> Result<(), PackageError> {
    let blame = writing(&target.path);
    // `tempfile_in` would leave a file that only its owner can read.
    let create = |folder| {
        tempfile::Builder::new().prefix(SCRATCH_PREFIX).make_in(folder, |it| File::create_new(it))
    };
    let scratch = target.parent().and_then(create).map_err(&blame)?;
    let file = scratch.as_file();
    source.write_archive(tree, &mut BufWriter::with_capacity(BUFFER_SIZE, file))?;
    match fs::metadata(&target.real) {
        Ok(old) => file.set_permissions(old.permissions()).map_err(&blame)?,
        Err(_) if tree.prefix.starts_with(b"#!") => make_executable(file).map_err(&blame)?,
        Err(_) => {}
    }
    // Some file systems say only now that they are full.
    file.sync_all().map_err(&blame)?;
    scratch.persist(&target.real).map(drop).map_err(|failure| blame(failure.error))
}
