//! The inputs as wholes, for a package that is to hold all their files.

use std::path::PathBuf;
use std::sync::Arc;

use flowthrough_core::ir::LoadError;

use super::archive::{self, Allowance};
use super::bytes::Bytes;
use super::folder;
use super::image::Image;
use super::resource::{Contents, Resource};

/// An input that holds files.
pub(crate) enum Origin {
    Folder(PathBuf),
    /// Its name and its content.
    Archive(String, Bytes),
    /// One module, or all.
    Image(Arc<Image>, Option<String>),
}

impl Origin {
    /// Its files, and how far the archives among them may expand.
    pub(crate) fn contents(&self) -> Result<(Contents, Allowance), LoadError> {
        let plain = |name, files: Vec<Resource>| {
            let files = files.into_iter().map(|file| (file, None)).collect();
            (Contents { name, files, ..Contents::default() }, Allowance::for_file(0))
        };
        match self {
            Self::Folder(path) => {
                let mut problems = Vec::new();
                let files = folder::list(path, |_| Some(()), &mut problems);
                let files = files.into_iter().map(|((), file)| file).collect();
                problems
                    .into_iter()
                    .next()
                    .map_or(Ok(plain(path.display().to_string(), files)), Err)
            }
            Self::Archive(name, bytes) => {
                let mut allowance = Allowance::for_file(bytes.len());
                Ok((archive::contents(name, bytes.clone(), &mut allowance)?, allowance))
            }
            Self::Image(image, module) => {
                let module = module.as_deref();
                Ok(plain(format!("jrt:{}", module.unwrap_or_default()), image.files(module)))
            }
        }
    }
}
