//! Where a package goes.

use std::path::{Path, PathBuf};
use std::{fs, io, iter};

use super::{PackageError, writing};

const ARCHIVES: [&str; 5] = ["jar", "war", "ear", "zip", "jmod"];
/// Temporary files and folders have names that start so.
pub(super) const SCRATCH_PREFIX: &str = ".flowthrough-";

pub(super) struct Target {
    /// As it was given, for messages.
    pub(super) path: PathBuf,
    /// Absolute, and without links as far as it exists.
    pub(super) real: PathBuf,
    /// The extension, if it is an archive.
    extension: Option<&'static str>,
}

impl Target {
    pub(super) fn new(path: &Path) -> Result<Self, PackageError> {
        let refuse = |cause: &str| Err(writing(path)(io::Error::other(cause)));
        let has = |it: &&str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it));
        let extension = ARCHIVES.into_iter().find(has).filter(|_| !path.is_dir());
        if path.exists() && !path.is_dir() && !(extension.is_some() && path.is_file()) {
            return refuse("this is neither a folder nor an archive, and is not replaced");
        }
        if has(&"class") && !path.is_dir() {
            return refuse("classes are written to a folder or a jar, not to one class file");
        }
        let real = real_path(&followed(path)).map_err(writing(path))?;
        Ok(Self { path: path.to_owned(), real, extension })
    }

    pub(super) fn is_folder(&self) -> bool {
        self.extension.is_none()
    }

    pub(super) fn is_jmod(&self) -> bool {
        self.extension == Some("jmod")
    }

    /// The folder that holds it, which is made if need be.
    pub(super) fn parent(&self) -> io::Result<&Path> {
        let parent = self.real.parent().unwrap_or(&self.real);
        fs::create_dir_all(parent).map(|()| parent)
    }
}

/// Where a link leads, even if nothing is there yet.
fn followed(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let next = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

/// The path without links, as far as it exists.
pub(super) fn real_path(path: &Path) -> io::Result<PathBuf> {
    let absolute = std::path::absolute(path)?;
    let existing = absolute.ancestors().find(|it| it.exists()).unwrap_or(&absolute);
    let mut real = fs::canonicalize(existing)?;
    real.extend(absolute.iter().skip(existing.iter().count()));
    Ok(real)
}

/// Lets those who can read the file run it too.
pub(super) fn make_executable(file: &fs::File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = file.metadata()?.permissions().mode();
        file.set_permissions(fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))?;
    }
    _ = file;
    Ok(())
}

pub(super) fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    if let Ok(metadata) = fs::metadata(path) {
        return std::os::unix::fs::MetadataExt::mode(&metadata) & 0o100 != 0;
    }
    _ = path;
    false
}
