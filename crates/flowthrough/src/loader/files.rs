//! Telling the inputs that are text from those that are compiled.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::error_in;
use crate::ir::{Dialect, LoadError};

/// What makes a folder worth opening as a class path too.
const COMPILED: [&str; 6] = ["class", "java", "jar", "war", "ear", "jmod"];

pub(super) struct TextFile {
    pub(super) path: PathBuf,
    pub(super) real_path: PathBuf,
    pub(super) dialect: Dialect,
}

#[derive(Default)]
pub(super) struct Sorted {
    /// Each file once, in the order of the inputs, and by name within a folder.
    pub(super) texts: Vec<TextFile>,
    pub(super) compiled: Vec<PathBuf>,
    pub(super) errors: Vec<LoadError>,
}

pub(super) fn sort(inputs: &[PathBuf]) -> Sorted {
    let mut sorted = Sorted::default();
    for input in inputs {
        match dialect_of(input) {
            _ if input.is_dir() => sorted.add_folder(input),
            Some(dialect) => sorted.add_text(input.clone(), dialect),
            None => sorted.compiled.push(input.clone()),
        }
    }
    let mut seen = HashSet::new();
    sorted.texts.retain(|file| seen.insert(file.real_path.clone()));
    sorted
}

impl Sorted {
    fn add_text(&mut self, path: PathBuf, dialect: Dialect) {
        match fs::canonicalize(&path) {
            Ok(real_path) => self.texts.push(TextFile { path, real_path, dialect }),
            Err(cause) => self.errors.push(error_in(&path, cause)),
        }
    }

    fn add_folder(&mut self, folder: &Path) {
        let (mut has_text, mut has_compiled, mut errors) = (false, false, Vec::new());
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            match entry {
                Ok(entry) if !entry.file_type().is_file() => {}
                Ok(entry) if let Some(dialect) = dialect_of(entry.path()) => {
                    has_text = true;
                    self.add_text(entry.into_path(), dialect);
                }
                Ok(entry) => has_compiled |= has_extension(entry.path(), &COMPILED),
                // A link back to a folder above leads to nothing new.
                Err(error) => errors.extend(
                    error.io_error().map(|cause| error_in(error.path().unwrap_or(folder), cause)),
                ),
            }
        }
        // The class path says what is wrong with a folder that it is given.
        match has_compiled || !has_text {
            true => self.compiled.push(folder.to_owned()),
            false => self.errors.extend(errors),
        }
    }
}

/// Notes are often saved as `.txt`, or with no extension, and are then taken for an archive.
pub(super) fn with_hint_on_extensions(mut error: LoadError) -> LoadError {
    let path = Path::new(&error.file);
    if path.is_file() && (path.extension().is_none() || has_extension(path, &["txt", "tac"])) {
        error.cause += "; text needs the extension .jimple, .shimple or .3ac";
    }
    error
}

fn dialect_of(path: &Path) -> Option<Dialect> {
    let jvm = has_extension(path, &["jimple", "shimple"]).then_some(Dialect::Jvm);
    jvm.or_else(|| has_extension(path, &["3ac"]).then_some(Dialect::Textbook))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
