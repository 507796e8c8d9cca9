//! The files of a package, and their content.

use std::io::Write;
use std::path::Path;

use flowthrough_core::ir::{ClassName, LoadError};

use super::{PackageError, writing};
use crate::classfile::ClassBytes as Bytes;
use crate::classpath::{Resource, problem};
use crate::zip::{Header, Packed, Packer, ZipWriter};

/// The package, or an archive within it that has classes to replace.
#[derive(Default)]
pub(super) struct Tree {
    /// The name of the input, for messages.
    pub(super) name: String,
    pub(super) prefix: Vec<u8>,
    pub(super) comment: Vec<u8>,
    pub(super) entries: Vec<Entry>,
    /// The entries that were taken out, and must go from a folder that is rewritten in place.
    pub(super) removed: Vec<Entry>,
}

pub(super) struct Entry {
    /// That of a folder ends in a slash.
    pub(super) path: String,
    pub(super) header: Header,
    pub(super) content: Content,
}

pub(super) enum Content {
    Original(Resource),
    New(Bytes),
    /// An index into the package's classes.
    Class(usize),
    Archive(Tree),
}

pub(super) struct ClassSlot {
    /// `None` for a file that the scene does not load its class from.
    pub(super) name: Option<ClassName>,
    pub(super) original: Option<Resource>,
    pub(super) is_compressed: bool,
    pub(super) replacement: Option<Packed>,
}

impl Entry {
    pub(super) fn new(path: String, content: Content) -> Self {
        Self { header: Header::new(&path, false), path, content }
    }

    pub(super) fn is_folder(&self) -> bool {
        self.path.ends_with('/')
    }
}

/// Gives the content of entries.
pub(super) struct Source<'a> {
    pub(super) slots: &'a [ClassSlot],
    pub(super) packer: &'a Packer,
    /// What an error of writing names.
    pub(super) target: &'a Path,
}

impl Source<'_> {
    /// The file of the inputs that an entry is a copy of.
    pub(super) fn original<'e>(&'e self, entry: &'e Entry) -> Option<&'e Resource> {
        match &entry.content {
            Content::Original(resource) => Some(resource),
            &Content::Class(index) if self.slots[index].replacement.is_none() => {
                self.slots[index].original.as_ref()
            }
            _ => None,
        }
    }

    /// An entry's content. A class that has been compressed has none but [`Self::packed`].
    pub(super) fn bytes(&self, entry: &Entry) -> Result<Bytes, PackageError> {
        Ok(match &entry.content {
            Content::Original(resource) => resource.read_whole()?,
            Content::New(bytes) => bytes.clone(),
            &Content::Class(index) => match &self.slots[index] {
                ClassSlot { replacement: Some(stored), .. } => stored.data.clone(),
                ClassSlot { original: Some(resource), .. } => resource.read_whole()?,
                _ => return Err(unwritten(entry).into()),
            },
            Content::Archive(tree) => {
                let mut bytes = Vec::new();
                self.write_archive(tree, &mut bytes)?;
                bytes.into()
            }
        })
    }

    /// What comes from an archive is not compressed again.
    fn packed(&self, entry: &Entry) -> Result<Packed, PackageError> {
        let ready = match (self.original(entry), &entry.content) {
            (Some(resource), _) => resource.packed()?,
            (None, &Content::Class(index)) => self.slots[index].replacement.clone(),
            (None, _) => None,
        };
        let pack = || Ok(self.packer.pack(self.bytes(entry)?, entry.header.is_compressed));
        ready.map_or_else(pack, Ok)
    }

    pub(super) fn write_archive(
        &self,
        tree: &Tree,
        out: &mut dyn Write,
    ) -> Result<(), PackageError> {
        let blame = writing(self.target);
        let mut writer = ZipWriter::new(out, &tree.prefix).map_err(&blame)?;
        for entry in &tree.entries {
            writer.add(&entry.header, &self.packed(entry)?).map_err(&blame)?;
        }
        writer.finish(&tree.comment).map_err(blame)
    }
}

fn unwritten(entry: &Entry) -> LoadError {
    problem(&entry.path, "the class has no file yet: give it one with `replace`")
}
