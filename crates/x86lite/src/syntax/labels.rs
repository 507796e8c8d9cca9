//! Labels, interned by name.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// The name of an element or of an external function. It belongs to the builder that made it,
/// and to the program that the builder makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(u32);

impl Label {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What is known of a label.
#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    pub name: Box<str>,
    /// The index of the first element with this label.
    pub element: Option<u32>,
    pub global: bool,
    /// It may be defined outside the program.
    pub external: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Labels {
    entries: Vec<Entry>,
    by_name: HashTable<Label>,
    hasher: RandomState,
    /// Fresh labels, which are named last so that they cannot take a name that is used later.
    unnamed: Vec<Label>,
}

impl Labels {
    pub fn iter(&self) -> impl Iterator<Item = Label> + use<> {
        (0..self.entries.len() as u32).map(Label)
    }

    pub fn find(&self, name: &str) -> Option<Label> {
        let hash = self.hasher.hash_one(name);
        self.by_name.find(hash, |&label| *self[label].name == *name).copied()
    }

    pub fn intern(&mut self, name: &str) -> Label {
        self.find(name).unwrap_or_else(|| {
            let label = self.push();
            self.set_name(label, name.into());
            label
        })
    }

    pub fn fresh(&mut self) -> Label {
        let label = self.push();
        self.unnamed.push(label);
        label
    }

    /// Names the fresh labels `.L1`, `.L2` and so on, skipping names in use.
    pub fn name_fresh_labels(&mut self) {
        let mut names = (1u64..).map(|number| format!(".L{number}"));
        for label in std::mem::take(&mut self.unnamed) {
            if !self[label].name.is_empty() {
                continue;
            }
            let name = names.find(|name| self.find(name).is_none()).expect("names never run out");
            self.set_name(label, name.into());
        }
    }

    fn push(&mut self) -> Label {
        let label = Label(self.entries.len().try_into().expect("fewer than 2^32 labels"));
        self.entries.push(Entry::default());
        label
    }

    pub fn set_name(&mut self, label: Label, name: Box<str>) {
        self[label].name = name;
        let hash = |label: &Label| self.hasher.hash_one(&*self.entries[label.index()].name);
        self.by_name.insert_unique(hash(&label), label, hash);
    }
}

impl std::ops::Index<Label> for Labels {
    type Output = Entry;

    fn index(&self, label: Label) -> &Entry {
        &self.entries[label.index()]
    }
}

impl std::ops::IndexMut<Label> for Labels {
    fn index_mut(&mut self, label: Label) -> &mut Entry {
        &mut self.entries[label.index()]
    }
}
