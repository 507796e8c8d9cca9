//! A lattice value for each variable.

mod memo;
mod tree;

use std::fmt::{self, Debug};
use std::marker::PhantomData;

use smallvec::SmallVec;

use self::tree::{Forest, Operation, Unmatched};
use super::{Lattice, Meet};
use crate::DenseId;

/// The keys below this are kept in a plain array.
const DIRECT_KEYS: usize = 64;

/// A map from dense ids to the values of a lattice, ordered key by key. A key that has not been
/// set is at bottom, and setting it to bottom removes it, so equal meanings are equal maps.
///
/// The first 64 keys lie in an array, of which the first 8 take no allocation. The rest lie in
/// trees that copies share: a copy takes constant time, and joining or comparing two maps skips
/// all that neither has changed since one was copied from the other.
///
/// ```
/// use flowthrough_core::flow::lattice::{Environment, Flat, Lattice};
///
/// let mut left: Environment<usize, _> = [(0, Flat::Value(1)), (5000, Flat::Value(2))].into_iter().collect();
/// let mut right = left.clone();
/// right.set(0, Flat::Value(7));
/// left.join(&right);
/// assert_eq!([left.get(0), left.get(1), left.get(5000)], [Flat::Top, Flat::Bottom, Flat::Value(2)]);
/// ```
#[doc(alias = "MapLattice", alias = "MapFact")]
pub struct Environment<K, V> {
    /// By key. The last is not bottom.
    direct: SmallVec<[V; 8]>,
    shared: Forest<V>,
    key: PhantomData<fn() -> K>,
}

impl<K, V> Environment<K, V> {
    /// The map in which every key is at bottom.
    #[inline]
    pub fn new() -> Self {
        Self { direct: SmallVec::new(), shared: Forest::new(), key: PhantomData }
    }

    /// Whether every key is at bottom.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.direct.is_empty() && self.shared.is_empty()
    }

    /// Puts every key at bottom.
    #[inline]
    pub fn clear(&mut self) {
        self.direct.clear();
        self.shared = Forest::new();
    }
}

impl<K: DenseId, V: Lattice> Environment<K, V> {
    /// A copy of a key's value.
    #[inline]
    pub fn get(&self, key: K) -> V {
        self.slot(key.index()).map_or_else(V::bottom, V::clone)
    }

    /// A key's value, unless it is bottom.
    #[inline]
    pub fn lookup(&self, key: K) -> Option<&V> {
        self.slot(key.index()).filter(|value| !value.is_bottom())
    }

    #[inline]
    fn slot(&self, index: usize) -> Option<&V> {
        if index < DIRECT_KEYS { self.direct.get(index) } else { self.shared.get(index) }
    }

    /// Replaces a key's value.
    #[doc(alias = "insert")]
    #[inline]
    pub fn set(&mut self, key: K, value: V) {
        let (index, is_bottom) = (key.index(), value.is_bottom());
        if let Some(slot) = self.direct.get_mut(index) {
            *slot = value;
            if is_bottom {
                self.trim();
            }
        } else if index >= DIRECT_KEYS {
            self.shared.set(index, value);
        } else if !is_bottom {
            self.reserve(index + 1);
            while self.direct.len() < index {
                self.direct.push(V::bottom());
            }
            self.direct.push(value);
        }
    }

    /// Visits each key whose values differ, in order, with this map's value and the other's. It
    /// skips all that the two maps share.
    pub fn for_each_difference(&self, other: &Self, mut visit: impl FnMut(K, &V, &V)) {
        let (bottom, mut visit) =
            (V::bottom(), |at, ours: &V, theirs: &V| visit(K::from_index(at), ours, theirs));
        for index in 0..self.direct.len().max(other.direct.len()) {
            let [ours, theirs] = [self, other].map(|it| it.direct.get(index).unwrap_or(&bottom));
            if ours != theirs {
                visit(index, ours, theirs);
            }
        }
        self.shared.differences(&other.shared, &mut visit);
    }

    /// Puts a key at bottom.
    #[inline]
    pub fn remove(&mut self, key: K) {
        self.set(key, V::bottom());
    }

    /// Changes a key's value.
    #[inline]
    pub fn update(&mut self, key: K, change: impl FnOnce(&mut V)) {
        let mut value = self.get(key);
        change(&mut value);
        self.set(key, value);
    }

    /// Changes each value that is not bottom, in the order of the keys. It takes time in
    /// proportion to the size of the map, but what stays as it was stays shared.
    pub fn update_all(&mut self, mut change: impl FnMut(K, &mut V)) {
        let direct = self.direct.iter_mut().enumerate().filter(|(_, value)| !value.is_bottom());
        direct.for_each(|(index, value)| change(K::from_index(index), value));
        self.trim();
        for (index, value) in self.shared.clone().iter() {
            let mut changed = value.clone();
            change(K::from_index(index), &mut changed);
            if changed != *value {
                self.shared.set(index, changed);
            }
        }
    }

    /// Removes the keys for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(K, &V) -> bool) {
        self.update_all(|key, value| {
            if !keep(key, value) {
                *value = V::bottom();
            }
        });
    }

    /// The keys that are not at bottom, in ascending order, with their values.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        let direct = self.direct.iter().enumerate().filter(|(_, value)| !value.is_bottom());
        direct.chain(self.shared.iter()).map(|(index, value)| (K::from_index(index), value))
    }

    /// A join or widening that needs to know more than the two values, such as a class hierarchy
    /// or the key's type. `join` is called for the keys whose values differ and are not bottom;
    /// where one is bottom, the other is kept.
    #[inline]
    pub fn join_with(&mut self, other: &Self, join: impl FnMut(K, &mut V, &V)) {
        self.combine(other, Operation::custom(Unmatched::Kept), join);
    }

    /// As [`join_with`](Self::join_with), for a meet: where one value is bottom, so is the result.
    #[inline]
    pub fn meet_with(&mut self, other: &Self, meet: impl FnMut(K, &mut V, &V)) {
        self.combine(other, Operation::custom(Unmatched::Dropped), meet);
    }

    #[inline]
    fn combine(
        &mut self,
        other: &Self,
        operation: Operation,
        mut combine: impl FnMut(K, &mut V, &V),
    ) {
        let unmatched = operation.unmatched;
        let mut combine_slots = |index: usize, ours: &mut V, theirs: &V| {
            if ours == theirs {
            } else if !ours.is_bottom() && !theirs.is_bottom() {
                combine(K::from_index(index), ours, theirs);
            } else if unmatched.takes_theirs(theirs.is_bottom()) {
                ours.clone_from(theirs);
            }
        };
        for (index, (ours, theirs)) in self.direct.iter_mut().zip(&other.direct).enumerate() {
            combine_slots(index, ours, theirs);
        }
        if unmatched.takes_theirs(other.direct.len() < self.direct.len()) {
            self.match_length(other);
        }
        self.trim();
        if !(self.shared.is_empty() && other.shared.is_empty()) {
            self.shared.combine(&other.shared, operation, &mut combine_slots);
        }
    }

    #[inline]
    fn trim(&mut self) {
        while self.direct.last().is_some_and(V::is_bottom) {
            self.direct.pop();
        }
    }
}

impl<K, V: Clone> Environment<K, V> {
    /// Makes room in the array, in at most two allocations over its life.
    #[inline]
    fn reserve(&mut self, length: usize) {
        if length > self.direct.capacity() {
            self.direct.grow(if length <= DIRECT_KEYS / 2 { DIRECT_KEYS / 2 } else { DIRECT_KEYS });
        }
    }

    /// Cuts the array to the length of the other's, or extends it with the other's values.
    #[inline]
    fn match_length(&mut self, other: &Self) {
        match other.direct.get(self.direct.len()..) {
            Some([]) => {}
            Some(rest) => {
                self.reserve(other.direct.len());
                self.direct.extend(rest.iter().cloned());
            }
            None => self.direct.truncate(other.direct.len()),
        }
    }
}

impl<K: DenseId + Debug, V: Lattice> Lattice for Environment<K, V> {
    #[inline]
    fn bottom() -> Self {
        Self::new()
    }

    #[inline]
    fn join(&mut self, other: &Self) {
        self.combine(other, Operation::JOIN, |_, ours, theirs| ours.join(theirs));
    }

    #[inline]
    fn widen(&mut self, previous: &Self) {
        self.join_with(previous, |_, next, previous| next.widen(previous));
    }

    #[inline]
    fn narrow(&mut self, previous: &Self) {
        let operation = Operation::custom(Unmatched::KeptIfOurs);
        self.combine(previous, operation, |_, next, previous| next.narrow(previous));
    }
}

impl<K: DenseId + Debug, V: Meet> Meet for Environment<K, V> {
    #[inline]
    fn meet(&mut self, other: &Self) {
        self.combine(other, Operation::MEET, |_, ours, theirs| ours.meet(theirs));
    }
}

impl<K, V: Clone> Clone for Environment<K, V> {
    #[inline]
    fn clone(&self) -> Self {
        Self { direct: self.direct.clone(), shared: self.shared.clone(), key: PhantomData }
    }

    /// Keeps this map's storage.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        let common = self.direct.len().min(source.direct.len());
        self.direct[..common].clone_from_slice(&source.direct[..common]);
        self.match_length(source);
        self.shared.clone_from(&source.shared);
    }
}

impl<K, V: Eq> PartialEq for Environment<K, V> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.direct == other.direct && self.shared == other.shared
    }
}

impl<K, V: Eq> Eq for Environment<K, V> {}

impl<K, V> Default for Environment<K, V> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl<K: DenseId, V: Lattice> Extend<(K, V)> for Environment<K, V> {
    #[inline]
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(key, value)| self.set(key, value));
    }
}

impl<K: DenseId, V: Lattice> FromIterator<(K, V)> for Environment<K, V> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut environment = Self::new();
        environment.extend(entries);
        environment
    }
}

impl<K: DenseId + Debug, V: Lattice> Debug for Environment<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
