//! A set that lists its members.

use std::fmt::{self, Debug};

use smallvec::SmallVec;

use super::FlowSet;

/// A sorted list of any ordered items, for sets that stay small however many members are
/// possible. The first four take no allocation. Most operations are in [`FlowSet`].
#[doc(alias = "ArraySparseSet")]
#[derive(PartialEq, Eq, Hash)]
pub struct SparseSet<T>(SmallVec<[T; 4]>);

impl<T> SparseSet<T> {
    /// The empty set.
    #[inline]
    pub fn new() -> Self {
        Self(SmallVec::new())
    }

    /// The members, in ascending order.
    #[inline]
    pub fn as_slice(&self) -> &[T] {
        &self.0
    }

    /// Keeps the members for which `keep` is true.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        self.0.retain(|item| keep(item));
    }
}

impl<T: Ord> SparseSet<T> {
    /// Keeps the members that are in `other`, or those that are not, in one pass over both.
    fn retain_shared(&mut self, other: &Self, shared: bool) {
        let mut theirs = other.0.iter().peekable();
        self.retain(|item| {
            while theirs.next_if(|&it| it < item).is_some() {}
            (theirs.peek() == Some(&item)) == shared
        });
    }
}

impl<T: Copy + Ord + Debug> FlowSet for SparseSet<T> {
    type Item = T;

    #[inline]
    fn contains(&self, item: T) -> bool {
        self.0.binary_search(&item).is_ok()
    }

    #[inline]
    fn insert(&mut self, item: T) {
        if let Err(position) = self.0.binary_search(&item) {
            self.0.insert(position, item);
        }
    }

    #[inline]
    fn remove(&mut self, item: T) {
        if let Ok(position) = self.0.binary_search(&item) {
            self.0.remove(position);
        }
    }

    fn union_with(&mut self, other: &Self) {
        self.extend(other.iter());
    }

    fn intersect_with(&mut self, other: &Self) {
        self.retain_shared(other, true);
    }

    fn subtract(&mut self, other: &Self) {
        self.retain_shared(other, false);
    }

    #[inline]
    fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    fn iter(&self) -> impl Iterator<Item = T> {
        self.0.iter().copied()
    }

    #[inline]
    fn len(&self) -> usize {
        self.0.len()
    }
}

impl<T: Copy> Clone for SparseSet<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }

    /// Keeps this set's storage.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.0.clear();
        self.0.extend_from_slice(&source.0);
    }
}

impl<T> Default for SparseSet<T> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Ord> Extend<T> for SparseSet<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        self.0.extend(items);
        // The stable sort merges two sorted runs in linear time.
        self.0.sort();
        self.0.dedup();
    }
}

impl<T: Ord> FromIterator<T> for SparseSet<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut set = Self::new();
        set.extend(items);
        set
    }
}

impl<T: Debug> Debug for SparseSet<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(&self.0).finish()
    }
}
