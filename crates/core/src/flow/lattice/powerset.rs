//! Sets ordered by inclusion. `bool` is the powerset of one thing.

use std::fmt::Debug;

use super::{Lattice, Meet, Top};
use crate::DenseId;
use crate::flow::{BitSet, FlowSet, SharedSet, SparseSet, ToppedSet};

macro_rules! powerset {
    ($set:ident, $($bounds:tt)*) => {
        impl<T: $($bounds)*> Lattice for $set<T> {
            #[inline]
            fn bottom() -> Self {
                Self::new()
            }

            #[inline]
            fn join(&mut self, other: &Self) {
                self.union_with(other);
            }
        }

        impl<T: $($bounds)*> Meet for $set<T> {
            #[inline]
            fn meet(&mut self, other: &Self) {
                self.intersect_with(other);
            }
        }
    };
}

powerset!(BitSet, DenseId + Debug);
powerset!(SharedSet, DenseId + Debug);
powerset!(SparseSet, Copy + Ord + Debug);
powerset!(ToppedSet, FlowSet);

impl<S: FlowSet> Top for ToppedSet<S> {
    #[inline]
    fn top() -> Self {
        Self::everything()
    }
}

impl Lattice for bool {
    #[inline]
    fn bottom() -> Self {
        false
    }

    #[inline]
    fn join(&mut self, other: &Self) {
        *self |= other;
    }
}

impl Meet for bool {
    #[inline]
    fn meet(&mut self, other: &Self) {
        *self &= other;
    }
}

impl Top for bool {
    #[inline]
    fn top() -> Self {
        true
    }
}
