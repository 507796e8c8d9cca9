//! A folder with a file for each class.

use std::collections::{HashMap, HashSet};
use std::fmt::Write as _;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Output;
use super::file::{naming, scratch_in};
use crate::commands::Piece;

/// File systems allow 255 bytes, which leaves room for a number and an extension.
const LONGEST_STEM: usize = 200;

pub(crate) struct Folder {
    /// Its real path.
    path: PathBuf,
    /// The real paths of the files that must not be replaced.
    inputs: HashSet<PathBuf>,
    /// How many files have had each name, in lower case.
    uses: HashMap<String, usize>,
    /// The class that is being written. It takes the place of any old file once it is whole.
    open: Option<NamedTempFile>,
}

impl Folder {
    pub(crate) fn create(path: &Path, inputs: &[PathBuf]) -> io::Result<Self> {
        let real = fs::create_dir_all(path).and_then(|()| fs::canonicalize(path));
        Ok(Self {
            path: real.map_err(|error| naming(path, error))?,
            inputs: inputs.iter().cloned().collect(),
            uses: HashMap::new(),
            open: None,
        })
    }

    fn append(&mut self, text: &str) -> io::Result<()> {
        let file = match &mut self.open {
            Some(file) => file,
            None => self.open.insert(scratch_in(&self.path)?),
        };
        file.write_all(text.as_bytes())
    }

    /// No two classes get names that a file system could take for one.
    fn path_for(&mut self, class: &str, extension: &str) -> PathBuf {
        let stem = stem(class);
        let uses = self.uses.entry(stem.to_uppercase().to_lowercase()).or_default();
        *uses += 1;
        let number = if *uses > 1 { format!("~{uses}") } else { String::new() };
        self.path.join(format!("{stem}{number}.{extension}"))
    }
}

impl Output for Folder {
    fn write(&mut self, class: &str, piece: &Piece) -> io::Result<()> {
        if !piece.text.is_empty() {
            self.append(&piece.text).map_err(|error| naming(&self.path, error))?;
        }
        let Some(file) = self.open.take_if(|_| piece.ends_class) else { return Ok(()) };
        let path = self.path_for(class, piece.extension);
        if self.inputs.contains(&path) {
            let cause = "this is an input, and is not replaced: choose another folder for --out";
            return Err(naming(&path, io::Error::other(cause)));
        }
        file.persist(&path).map(drop).map_err(|failure| naming(&path, failure.error))
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}

/// A class's name as that of a plain file, with `%2F` and the like for what could mean more.
fn stem(class: &str) -> String {
    let mut stem = String::new();
    let escapes_first = class.starts_with(['.', '-']) || is_device(class);
    for (offset, character) in class.char_indices() {
        let is_plain = character.is_alphanumeric() || matches!(character, '.' | '$' | '_' | '-');
        if stem.len() >= LONGEST_STEM {
            break;
        } else if is_plain && !(offset == 0 && escapes_first) {
            stem.push(character);
        } else {
            let bytes = &class.as_bytes()[offset..][..character.len_utf8()];
            bytes.iter().for_each(|byte| _ = write!(stem, "%{byte:02X}"));
        }
    }
    stem
}

/// Whether Windows takes a file of this name for a device.
fn is_device(name: &str) -> bool {
    let first = name.split('.').next().unwrap_or(name).to_ascii_lowercase();
    match first.as_bytes() {
        b"con" | b"prn" | b"aux" | b"nul" => true,
        [port @ .., b'0'..=b'9'] => matches!(port, b"com" | b"lpt"),
        _ => false,
    }
}
