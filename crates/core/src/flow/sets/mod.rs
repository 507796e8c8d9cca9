//! Sets to use as facts.

mod bit_set;
mod shared_set;
mod sparse_set;
mod topped_set;
mod universe;

use std::fmt::Debug;

pub use bit_set::BitSet;
pub use shared_set::SharedSet;
pub use sparse_set::SparseSet;
pub use topped_set::ToppedSet;
pub use universe::Universe;

/// A finite set that is changed in place. Its default is the empty set.
pub trait FlowSet: Clone + Eq + Debug + Default + FromIterator<Self::Item> {
    /// A member.
    type Item: Copy;

    /// Whether the set has this member.
    fn contains(&self, item: Self::Item) -> bool;

    /// Adds a member.
    #[doc(alias = "add")]
    fn insert(&mut self, item: Self::Item);

    /// Removes a member.
    fn remove(&mut self, item: Self::Item);

    /// Adds the members of `other`.
    #[doc(alias = "union")]
    fn union_with(&mut self, other: &Self);

    /// Keeps only the members that `other` has too.
    #[doc(alias = "intersection")]
    fn intersect_with(&mut self, other: &Self);

    /// Removes the members of `other`.
    #[doc(alias = "difference")]
    fn subtract(&mut self, other: &Self);

    /// Removes every member.
    fn clear(&mut self);

    /// The members, in ascending order.
    fn iter(&self) -> impl Iterator<Item = Self::Item>;

    /// The number of members.
    #[doc(alias = "size")]
    fn len(&self) -> usize;

    /// Whether there are none.
    #[inline]
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `other` has every member of this set.
    #[doc(alias = "isSubSet")]
    fn is_subset(&self, other: &Self) -> bool {
        self.iter().all(|item| other.contains(item))
    }
}

/// The standard traits of a set of dense ids, from its `new`, `insert` and `iter`.
macro_rules! dense_set_traits {
    ($set:ident) => {
        impl<T> Default for $set<T> {
            #[inline]
            fn default() -> Self {
                Self::new()
            }
        }

        impl<T: DenseId + Debug> Extend<T> for $set<T> {
            #[inline]
            fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
                items.into_iter().for_each(|item| self.insert(item));
            }
        }

        impl<T: DenseId + Debug> FromIterator<T> for $set<T> {
            #[inline]
            fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
                let mut set = Self::new();
                set.extend(items);
                set
            }
        }

        impl<T: DenseId + Debug> Debug for $set<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_set().entries(self.iter()).finish()
            }
        }
    };
}

use dense_set_traits;
