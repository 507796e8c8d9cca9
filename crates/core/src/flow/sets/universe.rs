//! Numbering facts, so that they fit in a bit set.

use std::hash::Hash;
use std::ops::Index;

use indexmap::IndexSet;

use super::{BitSet, FlowSet};

/// Numbers distinct facts of any type from 0, in the order in which they are first added.
#[doc(alias = "FlowUniverse")]
#[derive(Clone, Debug)]
pub struct Universe<T>(IndexSet<T>);

impl<T: Hash + Eq> Universe<T> {
    /// A universe without facts.
    pub fn new() -> Self {
        Self(IndexSet::new())
    }

    /// The number of a fact, which is added if it is new.
    pub fn add(&mut self, fact: T) -> usize {
        self.0.insert_full(fact).0
    }

    /// The number of a fact, if it has been added.
    pub fn number_of(&self, fact: &T) -> Option<usize> {
        self.0.get_index_of(fact)
    }

    /// All facts, by number.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> {
        self.0.iter()
    }

    /// The facts whose numbers are in a set.
    pub fn decode(&self, set: &BitSet<usize>) -> impl Iterator<Item = &T> {
        set.iter().map(|number| &self[number])
    }
}

impl<T> Index<usize> for Universe<T> {
    type Output = T;

    fn index(&self, number: usize) -> &T {
        &self.0[number]
    }
}

impl<T: Hash + Eq> Default for Universe<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Hash + Eq> FromIterator<T> for Universe<T> {
    fn from_iter<I: IntoIterator<Item = T>>(facts: I) -> Self {
        Self(facts.into_iter().collect())
    }
}
