//! Telling the inputs that are text from those that are compiled.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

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
    /// Likewise, the files of X86lite, each with its real path.
    pub(super) assembly: Vec<(PathBuf, PathBuf)>,
    pub(super) compiled: Vec<PathBuf>,
    pub(super) errors: Vec<LoadError>,
}

pub(super) fn sort(inputs: &[PathBuf], takes_assembly: bool, output: Option<&Path>) -> Sorted {
    let mut sorted = Sorted::default();
    for input in inputs {
        match dialect_of(input) {
            _ if input.is_dir() => sorted.add_folder(input, takes_assembly, output),
            Some(dialect) => sorted.add_text(input.clone(), dialect),
            None if is_assembly(input) && takes_assembly => sorted.add_assembly(input.clone()),
            None if is_assembly(input) => {
                sorted.errors.push(error_in(input, "this is X86lite, where classes are needed"));
            }
            None => sorted.compiled.push(input.clone()),
        }
    }
    let mut seen = HashSet::new();
    sorted.texts.retain(|file| seen.insert(file.real_path.clone()));
    sorted.assembly.retain(|(_, real_path)| seen.insert(real_path.clone()));
    sorted
}

impl Sorted {
    fn real_path(&mut self, path: &Path) -> Option<PathBuf> {
        fs::canonicalize(path).map_err(|cause| self.errors.push(error_in(path, cause))).ok()
    }

    fn add_text(&mut self, path: PathBuf, dialect: Dialect) {
        let file = self.real_path(&path).map(|real_path| TextFile { path, real_path, dialect });
        self.texts.extend(file);
    }

    fn add_assembly(&mut self, path: PathBuf) {
        let real_path = self.real_path(&path);
        self.assembly.extend(real_path.map(|real_path| (path, real_path)));
    }

    /// `output` is the real path of what to pass over.
    fn add_folder(&mut self, folder: &Path, takes_assembly: bool, output: Option<&Path>) {
        let (mut has_text, mut has_compiled, mut errors) = (false, false, Vec::new());
        let mut assembly = Vec::new();
        let is_output = |entry: &DirEntry| {
            let is_named = output.is_some_and(|it| it.ends_with(entry.file_name()));
            is_named
                && entry.depth() > 0
                && fs::canonicalize(entry.path()).ok().as_deref() == output
        };
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| !is_output(entry)) {
            match entry {
                Ok(entry) if !entry.file_type().is_file() => {}
                Ok(entry) if let Some(dialect) = dialect_of(entry.path()) => {
                    has_text = true;
                    self.add_text(entry.into_path(), dialect);
                }
                Ok(entry) if is_assembly(entry.path()) => assembly.push(entry.into_path()),
                Ok(entry) => has_compiled |= has_extension(entry.path(), &COMPILED),
                // A link back to a folder above leads to nothing new.
                Err(error) => errors.extend(
                    error.io_error().map(|cause| error_in(error.path().unwrap_or(folder), cause)),
                ),
            }
        }
        // Assembly among the files of a JVM program is its native code, and not X86lite.
        if takes_assembly && !has_compiled {
            has_text |= !assembly.is_empty();
            assembly.into_iter().for_each(|path| self.add_assembly(path));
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
    if path.is_file() && (path.extension().is_none() || has_extension(path, &["txt", "tac", "asm"]))
    {
        error.cause += "; text needs the extension .jimple, .shimple, .3ac or .s";
    }
    error
}

fn dialect_of(path: &Path) -> Option<Dialect> {
    let jvm = has_extension(path, &["jimple", "shimple"]).then_some(Dialect::Jvm);
    jvm.or_else(|| has_extension(path, &["3ac"]).then_some(Dialect::Textbook))
}

fn is_assembly(path: &Path) -> bool {
    has_extension(path, &["s"])
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
