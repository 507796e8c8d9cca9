//! The inputs as wholes, for a package that is to hold all their files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use flowthrough_core::ir::LoadError;

use super::archive::{self, Allowance};
use super::bytes::Bytes;
use super::folder;
use super::image::Image;
use super::resource::{Contents, Resource, Role, Source};

/// It is not compiled, since its module's other sources and libraries may be elsewhere.
pub(super) const MODULE_SOURCE: &str = "module-info.java";

/// An input that holds files.
pub(crate) enum Origin {
    Folder(PathBuf),
    /// A `module-info.class` on its own.
    Descriptor(PathBuf),
    /// A source file or a folder of them. Its files are those that give no class.
    Sources(PathBuf),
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
        let alone = |file: &Path, path: &str| Resource {
            path: path.into(),
            source: Source::File(file.to_owned()),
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
            Self::Descriptor(path) => {
                Ok(plain(path.display().to_string(), vec![alone(path, "module-info.class")]))
            }
            Self::Sources(path) if path.is_dir() => {
                let gives_no_class = |it: &str| {
                    let is_compiled = Role::of(it) == Some(Role::JavaSource)
                        && !Path::new(it).ends_with(MODULE_SOURCE);
                    (!is_compiled && !it.ends_with('/')).then_some(())
                };
                let files = folder::list(path, gives_no_class, &mut Vec::new());
                Ok(plain(path.display().to_string(), files.into_iter().map(|it| it.1).collect()))
            }
            Self::Sources(path) => {
                let files = path.ends_with(MODULE_SOURCE).then(|| alone(path, MODULE_SOURCE));
                Ok(plain(path.display().to_string(), files.into_iter().collect()))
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
