//! A set that can be everything.

use std::fmt::{self, Debug};
use std::ops::Range;

use super::{BitSet, FlowSet};
use crate::DenseId;

/// A set that is finite, or that holds everything but a finite set.
///
/// A must-analysis merges by intersection, whose identity is [`everything`](Self::everything).
/// This says so without knowing how many facts there are.
#[derive(Default, PartialEq, Eq)]
pub struct ToppedSet<S> {
    /// The members or, if `is_complement`, what is not a member.
    listed: S,
    is_complement: bool,
}

impl<S: FlowSet> ToppedSet<S> {
    /// The empty set.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// The set of which every item is a member.
    #[doc(alias = "top")]
    #[inline]
    pub fn everything() -> Self {
        Self { listed: S::default(), is_complement: true }
    }

    /// The members, unless the set is infinite.
    #[inline]
    pub fn members(&self) -> Option<&S> {
        (!self.is_complement).then_some(&self.listed)
    }

    /// What is not a member, if the set is infinite.
    #[inline]
    pub fn excluded(&self) -> Option<&S> {
        self.is_complement.then_some(&self.listed)
    }

    /// Whether the set has this member.
    #[inline]
    pub fn contains(&self, item: S::Item) -> bool {
        self.listed.contains(item) != self.is_complement
    }

    /// Adds a member.
    #[inline]
    pub fn insert(&mut self, item: S::Item) {
        if self.is_complement { self.listed.remove(item) } else { self.listed.insert(item) }
    }

    /// Removes a member.
    #[inline]
    pub fn remove(&mut self, item: S::Item) {
        if self.is_complement { self.listed.insert(item) } else { self.listed.remove(item) }
    }

    /// Removes every member.
    #[inline]
    pub fn clear(&mut self) {
        self.listed.clear();
        self.is_complement = false;
    }

    /// Removes these members.
    #[inline]
    pub fn subtract(&mut self, items: &S) {
        self.intersect_listed(items, true);
    }

    /// Keeps only the members that `other` has too.
    #[inline]
    pub fn intersect_with(&mut self, other: &Self) {
        self.intersect_listed(&other.listed, other.is_complement);
    }

    /// Adds the members of `other`.
    #[inline]
    pub fn union_with(&mut self, other: &Self) {
        self.is_complement ^= true;
        self.intersect_listed(&other.listed, !other.is_complement);
        self.is_complement ^= true;
    }

    #[inline]
    fn intersect_listed(&mut self, listed: &S, is_complement: bool) {
        match (self.is_complement, is_complement) {
            (false, false) => self.listed.intersect_with(listed),
            (false, true) => self.listed.subtract(listed),
            (true, true) => self.listed.union_with(listed),
            (true, false) => {
                let excluded = std::mem::replace(self, listed.clone().into());
                self.listed.subtract(&excluded.listed);
            }
        }
    }
}

impl<T: DenseId + Debug> ToppedSet<BitSet<T>> {
    /// Removes the members with these indices.
    #[inline]
    pub fn remove_range(&mut self, indices: Range<usize>) {
        match self.is_complement {
            true => self.listed.insert_range(indices),
            false => self.listed.remove_range(indices),
        }
    }
}

impl<S> From<S> for ToppedSet<S> {
    #[inline]
    fn from(members: S) -> Self {
        Self { listed: members, is_complement: false }
    }
}

impl<S: FlowSet> FromIterator<S::Item> for ToppedSet<S> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = S::Item>>(items: I) -> Self {
        S::from_iter(items).into()
    }
}

impl<S: Clone> Clone for ToppedSet<S> {
    #[inline]
    fn clone(&self) -> Self {
        Self { listed: self.listed.clone(), is_complement: self.is_complement }
    }

    /// Keeps this set's storage.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.listed.clone_from(&source.listed);
        self.is_complement = source.is_complement;
    }
}

impl<S: FlowSet> Debug for ToppedSet<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.excluded() {
            None => self.listed.fmt(f),
            Some(excluded) if excluded.is_empty() => f.write_str("everything"),
            Some(excluded) => write!(f, "everything but {excluded:?}"),
        }
    }
}
