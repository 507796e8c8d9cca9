//! The application's class files, whose names are checked against their bytes on demand.
//!
//! Asking for a class that lies where its name says reads that file alone. Listing the classes, or
//! asking for one that nobody has, reads them all, to find any *stray*: a file that declares
//! another class than its path says. The bytes are kept, so no file is inflated twice.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use flowthrough_core::ir::LoadError;
use foldhash::HashMap;
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::bytes::Bytes;
use super::naming::{ClassEntry, MODULE_DESCRIPTOR};
use super::problem;
use super::resource::Resource;
use crate::classfile;

pub(super) struct Inputs {
    /// The files that are expected to declare each name, in the order of the class path.
    expected: IndexMap<Box<str>, SmallVec<[InputFile; 1]>, foldhash::fast::RandomState>,
    /// The next of those names to check. Threads that need them all share the work.
    next: AtomicUsize,
    /// The first stray that declares each name, by its two positions in `expected`.
    strays: OnceLock<HashMap<Box<str>, (usize, usize)>>,
}

pub(super) struct InputFile {
    pub(super) resource: Resource,
    has_later_version: bool,
    /// `None` if its name is known to be right.
    content: Option<OnceLock<Content>>,
}

enum Content {
    AsExpected(Bytes),
    Stray(Box<str>),
    /// It keeps the name of its path, under which the error shows.
    Refused(Box<LoadError>),
}

/// Only a JDK may define these classes, so a search for one need not wait for the strays.
fn is_reserved(name: &str) -> bool {
    name.starts_with("java.")
}

impl InputFile {
    /// The content of the class file.
    pub(super) fn read(&self) -> Result<Bytes, LoadError> {
        match self.content.as_ref().and_then(OnceLock::get) {
            Some(Content::AsExpected(bytes)) => Ok(bytes.clone()),
            Some(Content::Refused(error)) => Err(LoadError::clone(error)),
            Some(Content::Stray(_)) | None => self.resource.read(),
        }
    }

    /// The name that it declares, if that is not the `expected` one.
    fn other_name(&self, expected: &str) -> Option<&str> {
        let check = || self.check(expected).unwrap_or_else(|it| Content::Refused(it.into()));
        match self.content.as_ref()?.get_or_init(check) {
            Content::Stray(name) => Some(name),
            _ => None,
        }
    }

    fn check(&self, expected: &str) -> Result<Content, LoadError> {
        let bytes = self.resource.read()?;
        match classfile::class_name(&bytes).map_err(|cause| problem(&self.resource, cause))? {
            name if name == expected => Ok(Content::AsExpected(bytes)),
            name if is_reserved(&name) => {
                Err(problem(&self.resource, format_args!("it declares {name}, not {expected}")))
            }
            name => Ok(Content::Stray(name.into())),
        }
    }
}

impl Inputs {
    pub(super) fn new(entries: Vec<ClassEntry>) -> Self {
        let mut expected = IndexMap::with_capacity_and_hasher(entries.len(), Default::default());
        for ClassEntry { name, resource, is_certain, has_later_version, .. } in entries {
            let files: &mut SmallVec<_> = expected.entry(name).or_default();
            let content = (!is_certain).then(OnceLock::new);
            files.push(InputFile { resource, has_later_version, content });
        }
        Self { expected, next: AtomicUsize::new(0), strays: OnceLock::new() }
    }

    /// The names that are expected, for which no file is read.
    pub(super) fn expected_names(&self) -> impl Iterator<Item = &str> {
        self.expected.keys().map(|name| &**name)
    }

    /// The first file that is expected to declare this class, and does.
    pub(super) fn in_place(&self, name: &str) -> Option<&InputFile> {
        self.expected.get(name)?.iter().find(|file| file.other_name(name).is_none())
    }

    /// Whether more than one file is expected to declare this class.
    pub(super) fn has_several(&self, name: &str) -> bool {
        self.expected.get(name).is_some_and(|files| files.len() > 1 || files[0].has_later_version)
    }

    /// The first stray that declares this class.
    pub(super) fn stray(&self, name: &str) -> Option<&InputFile> {
        if is_reserved(name) {
            return None;
        }
        self.strays().get(name).map(|&(group, file)| &self.expected[group][file])
    }

    /// The names of the classes, each once. A stray counts unless `is_elsewhere` holds for it.
    pub(super) fn names(&self, is_elsewhere: impl Fn(&str) -> bool) -> Vec<&str> {
        let strays = self.strays();
        let mut names = Vec::with_capacity(self.expected.len());
        for (group, (expected, files)) in self.expected.iter().enumerate() {
            if files.iter().any(|file| file.other_name(expected).is_none()) {
                names.push(&**expected);
            }
            names.extend(files.iter().enumerate().filter_map(|(position, file)| {
                let name = file.other_name(expected)?;
                let is_first = strays.get(name) == Some(&(group, position));
                (is_first && self.in_place(name).is_none() && !is_elsewhere(name)).then_some(name)
            }));
        }
        names
    }

    fn strays(&self) -> &HashMap<Box<str>, (usize, usize)> {
        let take_next = || self.expected.get_index(self.next.fetch_add(1, Ordering::Relaxed));
        while let Some((expected, files)) = self.strays.get().is_none().then(take_next).flatten() {
            files.iter().for_each(|file| _ = file.other_name(expected));
        }
        self.strays.get_or_init(|| {
            let mut strays = HashMap::default();
            for (group, (expected, files)) in self.expected.iter().enumerate() {
                for (position, file) in files.iter().enumerate() {
                    if let Some(name) = file.other_name(expected)
                        && name != MODULE_DESCRIPTOR
                    {
                        strays.entry(name.into()).or_insert((group, position));
                    }
                }
            }
            strays
        })
    }
}
