//! A file that can be read later, wherever it lies.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flowthrough_core::ir::{LoadError, Scene, Symbol};

use super::archive::ArchiveEntry;
use super::bytes::{self, Bytes};
use super::image::{Image, Location};
use super::problem;
use crate::zip::{Header, Packed};

/// A file in a folder, an archive or an image. It shows as its full name, for messages.
#[derive(Clone)]
pub(crate) struct Resource {
    /// Its path within the folder, archive or module, with slashes.
    pub(crate) path: Box<str>,
    pub(super) source: Source,
}

#[derive(Clone)]
pub(super) enum Source {
    File(PathBuf),
    Archive(ArchiveEntry),
    Image(Arc<Image>, Location),
    Memory(Bytes),
}

/// All the files of a folder, archive or module.
#[derive(Default)]
pub(crate) struct Contents {
    /// Its own name, for messages.
    pub(crate) name: String,
    /// What stands before an archive's first entry: a jmod's magic number, or a launch script.
    pub(crate) prefix: Vec<u8>,
    pub(crate) comment: Vec<u8>,
    /// Those of an archive have a header, and may be folders, whose paths end in a slash.
    pub(crate) files: Vec<(Resource, Option<Header>)>,
}

impl Resource {
    /// The full name of this file of `class`, without the part that the name of the class gives.
    pub(super) fn root(&self, scene: &Scene, class: &str) -> Symbol {
        let (name, depth) = (self.to_string(), class.split('.').count());
        let mut parts = name.rsplitn(depth + 1, ['/', std::path::MAIN_SEPARATOR]);
        scene.symbol(parts.nth(depth).unwrap_or_default())
    }

    /// Where it is, if it is a file of its own.
    pub(crate) fn file(&self) -> Option<&Path> {
        if let Source::File(path) = &self.source { Some(path) } else { None }
    }

    /// Its compressed content, if it is in an archive.
    pub(crate) fn packed(&self) -> Result<Option<Packed>, LoadError> {
        let Source::Archive(entry) = &self.source else { return Ok(None) };
        entry.packed().map(Some).map_err(|cause| problem(self, cause))
    }

    /// The content, of any size.
    pub(crate) fn read_whole(&self) -> Result<Bytes, LoadError> {
        match &self.source {
            Source::File(path) => fs::read(path).map(Bytes::from).map_err(|it| problem(self, it)),
            Source::Archive(entry) => entry.read().map_err(|cause| problem(self, cause)),
            Source::Image(..) | Source::Memory(_) => self.read(),
        }
    }

    /// The content of a class file or manifest.
    pub(crate) fn read(&self) -> Result<Bytes, LoadError> {
        let content = match &self.source {
            Source::File(path) => fs::metadata(path)
                .map_err(|error| error.to_string())
                .and_then(|metadata| bytes::check_class_size(metadata.len()))
                .and_then(|()| fs::read(path).map(Bytes::from).map_err(|it| it.to_string())),
            Source::Archive(entry) => {
                bytes::check_class_size(entry.size()).and_then(|()| entry.read())
            }
            Source::Image(image, location) => image.read(*location),
            Source::Memory(bytes) => Ok(bytes.clone()),
        };
        content.map_err(|cause| problem(self, cause))
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Source::File(path) => path.display().fmt(f),
            Source::Archive(entry) => write!(f, "{}!/{}", entry.archive_name(), self.path),
            Source::Image(image, location) => f.write_str(&image.describe(*location)),
            Source::Memory(_) => f.write_str(&self.path),
        }
    }
}

/// What a file is to a class path, going by its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Class,
    Archive,
    Manifest,
    JavaSource,
    Android,
}

impl Role {
    /// `None` for the files that play no part.
    pub(crate) fn of(path: &str) -> Option<Self> {
        let name = path.rsplit('/').next()?;
        // macOS keeps a file's attributes beside it, under its name with this prefix.
        let (_, extension) = name.rsplit_once('.').filter(|_| !name.starts_with("._"))?;
        let is_any = |known: &[&str]| known.iter().any(|it| it.eq_ignore_ascii_case(extension));
        Some(match extension {
            _ if is_any(&["class"]) => Self::Class,
            _ if is_any(&["jar", "war", "ear", "jmod"]) => Self::Archive,
            _ if path.eq_ignore_ascii_case("META-INF/MANIFEST.MF") => Self::Manifest,
            "java" => Self::JavaSource,
            _ if is_any(&["dex", "apk", "aar", "aab"]) => Self::Android,
            _ if path == "AndroidManifest.xml" => Self::Android,
            _ => return None,
        })
    }
}
