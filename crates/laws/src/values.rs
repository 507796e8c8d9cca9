//! Proptest strategies for the stock lattices. A tuple of strategies is one for the product.
//!
//! Small ranges of members find the most, as values then overlap.

use std::fmt::Debug;

use flowthrough_core::DenseId;
use flowthrough_core::flow::lattice::{Dual, Environment, Flat, Interval, Lattice, Lifted};
use flowthrough_core::flow::{FlowSet, ToppedSet};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// The most members of a set, or keys of an environment.
const MAX_SIZE: usize = 8;

/// Bottom, top, or one of these values.
pub fn flat<T: Clone + Debug>(values: impl Strategy<Value = T>) -> impl Strategy<Value = Flat<T>> {
    prop_oneof![1 => Just(Flat::Bottom), 4 => values.prop_map(Flat::Value), 1 => Just(Flat::Top)]
}

/// Small sets of these members, such as `BitSet`s or `SparseSet`s.
pub fn set<S: FlowSet<Item: Debug>>(
    members: impl Strategy<Value = S::Item>,
) -> impl Strategy<Value = S> {
    vec(members, 0..=MAX_SIZE).prop_map(S::from_iter)
}

/// Small sets of these members, and their complements.
pub fn topped_set<S: FlowSet<Item: Debug>>(
    members: impl Strategy<Value = S::Item>,
) -> impl Strategy<Value = ToppedSet<S>> {
    (set::<S>(members), any::<bool>()).prop_map(|(listed, is_complement)| {
        let mut complement = ToppedSet::everything();
        complement.subtract(&listed);
        if is_complement { complement } else { listed.into() }
    })
}

/// These values, in the opposite order.
pub fn dual<L: Debug>(values: impl Strategy<Value = L>) -> impl Strategy<Value = Dual<L>> {
    values.prop_map(Dual)
}

/// The new bottom, or one of these values.
pub fn lifted<L: Clone + Debug>(
    values: impl Strategy<Value = L>,
) -> impl Strategy<Value = Lifted<L>> {
    prop_oneof![1 => Just(Lifted::Bottom), 5 => values.prop_map(Lifted::Value)]
}

/// Environments in which a few of these keys have one of these values.
pub fn environment<K: DenseId + Debug, V: Lattice>(
    keys: impl Strategy<Value = K>,
    values: impl Strategy<Value = V>,
) -> impl Strategy<Value = Environment<K, V>> {
    vec((keys, values), 0..=MAX_SIZE).prop_map(Environment::from_iter)
}

/// Intervals, with most bounds near zero or the ends of 32 and 64 bits.
pub fn interval() -> impl Strategy<Value = Interval> {
    let bound = || {
        let ends = select(&[i32::MAX as i64, i32::MIN as i64, i64::MAX, i64::MIN][..]);
        let near_end = (ends, -1..=1i64).prop_map(|(end, step)| end.saturating_add(step));
        prop_oneof![4 => -8..=8i64, 2 => near_end, 1 => any::<i64>()]
    };
    prop_oneof![
        1 => Just(Interval::EMPTY),
        2 => bound().prop_map(Interval::constant),
        8 => (bound(), bound()).prop_map(|(a, b)| Interval::new(a.min(b), a.max(b))),
    ]
}
