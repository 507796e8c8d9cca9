//! A bit set whose copies share their storage.

use std::fmt::Debug;
use std::marker::PhantomData;

use super::{FlowSet, dense_set_traits};
use crate::DenseId;
use crate::flow::lattice::{Environment, Lattice, Meet};

const INLINE_BITS: usize = u128::BITS as usize;

/// A set of dense ids for facts that grow with the program but change little from block to block,
/// as those of must-analyses do. Copies share what they have in common, so `n` blocks with `n`
/// members each need not take `n²` bits. The first 128 ids take no allocation. Most operations are
/// in [`FlowSet`].
#[derive(PartialEq, Eq)]
pub struct SharedSet<T> {
    low: u128,
    /// The members from `INLINE_BITS` on, by their index divided by 64. It is never empty.
    high: Option<Box<Words>>,
    item: PhantomData<fn() -> T>,
}

type Words = Environment<usize, Word>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Word(u64);

impl Lattice for Word {
    fn bottom() -> Self {
        Self(0)
    }

    fn join(&mut self, other: &Self) {
        self.0 |= other.0;
    }
}

impl Meet for Word {
    fn meet(&mut self, other: &Self) {
        self.0 &= other.0;
    }
}

impl<T> SharedSet<T> {
    /// The empty set.
    #[inline]
    pub const fn new() -> Self {
        Self { low: 0, high: None, item: PhantomData }
    }

    #[inline(never)]
    fn change_high(&mut self, change: impl FnOnce(&mut Words)) {
        change(self.high.get_or_insert_default());
        self.high.take_if(|high| high.is_empty());
    }

    #[inline]
    fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        let high = self.high.iter().flat_map(|high| high.iter()).map(|(at, word)| (at, word.0));
        [(0, self.low as u64), (1, (self.low >> 64) as u64)].into_iter().chain(high)
    }
}

impl<T: DenseId> SharedSet<T> {
    /// Visits the items that just one of the two sets has, in order. It skips all that they share,
    /// so the facts of neighbouring blocks are compared in little time, however large they are.
    pub fn for_each_difference(&self, other: &Self, mut visit: impl FnMut(T)) {
        let (low, none) = (self.low ^ other.low, Words::new());
        let mut visit_word = |at, bits| items(at, bits).for_each(&mut visit);
        visit_word(0, low as u64);
        visit_word(1, (low >> 64) as u64);
        let [ours, theirs] = [self, other].map(|it| it.high.as_deref().unwrap_or(&none));
        ours.for_each_difference(theirs, |at, ours, theirs| visit_word(at, ours.0 ^ theirs.0));
    }
}

/// The items of the word at an index.
#[inline]
fn items<T: DenseId>(at: usize, mut bits: u64) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(T::from_index(64 * at + bit))
    })
}

impl<T: DenseId + Debug> FlowSet for SharedSet<T> {
    type Item = T;

    #[inline]
    fn contains(&self, item: T) -> bool {
        match item.index() {
            index @ ..INLINE_BITS => self.low >> index & 1 != 0,
            index => {
                self.high.as_ref().is_some_and(|it| it.get(index / 64).0 >> (index % 64) & 1 != 0)
            }
        }
    }

    #[inline]
    fn insert(&mut self, item: T) {
        match item.index() {
            index @ ..INLINE_BITS => self.low |= 1 << index,
            index => {
                self.change_high(|high| high.update(index / 64, |it| it.0 |= 1 << (index % 64)))
            }
        }
    }

    #[inline]
    fn remove(&mut self, item: T) {
        match item.index() {
            index @ ..INLINE_BITS => self.low &= !(1 << index),
            _ if self.high.is_none() => {}
            index => {
                self.change_high(|high| high.update(index / 64, |it| it.0 &= !(1 << (index % 64))))
            }
        }
    }

    #[inline]
    fn union_with(&mut self, other: &Self) {
        self.low |= other.low;
        if let Some(theirs) = &other.high {
            self.change_high(|ours| ours.join(theirs));
        }
    }

    #[inline]
    fn intersect_with(&mut self, other: &Self) {
        self.low &= other.low;
        match (&self.high, &other.high) {
            (Some(_), Some(theirs)) => self.change_high(|ours| ours.meet(theirs)),
            _ => self.high = None,
        }
    }

    /// It looks only where both sets have members.
    #[inline]
    fn subtract(&mut self, other: &Self) {
        self.low &= !other.low;
        if let (Some(_), Some(theirs)) = (&self.high, &other.high) {
            self.change_high(|ours| {
                let mut common = Words::clone(theirs);
                common.meet(ours);
                // While `common` lives it may share nodes, which a change would have to copy.
                let words: Vec<_> = common.iter().map(|(at, &word)| (at, word)).collect();
                drop(common);
                words.into_iter().for_each(|(at, word)| ours.update(at, |it| it.0 &= !word.0));
            });
        }
    }

    #[inline]
    fn clear(&mut self) {
        *self = Self::new();
    }

    #[inline]
    fn iter(&self) -> impl Iterator<Item = T> {
        self.words().flat_map(|(at, bits)| items(at, bits))
    }

    fn len(&self) -> usize {
        self.words().map(|(_, bits)| bits.count_ones() as usize).sum()
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.low == 0 && self.high.is_none()
    }
}

impl<T> Clone for SharedSet<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self { low: self.low, high: self.high.clone(), item: PhantomData }
    }

    /// Keeps this set's storage.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.low = source.low;
        self.high.clone_from(&source.high);
    }
}

dense_set_traits!(SharedSet);
