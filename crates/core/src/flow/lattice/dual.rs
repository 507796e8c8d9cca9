//! A lattice upside down.

use std::fmt::{self, Debug};
use std::ops::{Deref, DerefMut};

use super::{Lattice, Meet, Top};

/// `L` in the opposite order, so that join is its meet. It has no widening.
///
/// `Dual<ToppedSet<_>>` is the lattice of a must-analysis:
///
/// ```
/// use flowthrough_core::flow::lattice::{Dual, Lattice};
/// use flowthrough_core::flow::{BitSet, ToppedSet};
///
/// let mut assigned = Dual::<ToppedSet<BitSet<usize>>>::bottom();
/// assigned.join(&Dual(ToppedSet::from_iter([1, 2])));
/// assigned.join(&Dual(ToppedSet::from_iter([2, 3])));
/// assert_eq!(*assigned, ToppedSet::from_iter([2]));
/// ```
#[derive(PartialEq, Eq)]
pub struct Dual<L>(pub L);

impl<L: Meet + Top> Lattice for Dual<L> {
    #[inline]
    fn bottom() -> Self {
        Self(L::top())
    }

    #[inline]
    fn join(&mut self, other: &Self) {
        self.0.meet(&other.0);
    }

    #[inline]
    fn is_at_most(&self, other: &Self) -> bool {
        other.0.is_at_most(&self.0)
    }
}

impl<L: Meet + Top> Meet for Dual<L> {
    #[inline]
    fn meet(&mut self, other: &Self) {
        self.0.join(&other.0);
    }
}

impl<L: Meet + Top> Top for Dual<L> {
    #[inline]
    fn top() -> Self {
        Self(L::bottom())
    }
}

impl<L> Deref for Dual<L> {
    type Target = L;

    #[inline]
    fn deref(&self) -> &L {
        &self.0
    }
}

impl<L> DerefMut for Dual<L> {
    #[inline]
    fn deref_mut(&mut self) -> &mut L {
        &mut self.0
    }
}

impl<L: Clone> Clone for Dual<L> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    /// Keeps this value's storage.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<L: Copy> Copy for Dual<L> {}

impl<L: Debug> Debug for Dual<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
