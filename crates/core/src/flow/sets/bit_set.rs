//! A set with one bit for each possible member.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::{FlowSet, dense_set_traits};
use crate::DenseId;

const INLINE_WORDS: usize = 3;
const INLINE_BITS: usize = 64 * INLINE_WORDS;

/// A set of dense ids, which grows as needed. The first 192 take no allocation, and nearly every
/// method has fewer locals and definitions than that. Most operations are in [`FlowSet`].
#[doc(alias = "ArrayPackedSet")]
pub struct BitSet<T> {
    low: [u64; INLINE_WORDS],
    /// The bits from `INLINE_BITS` on. Equal sets may differ in how many zeros they keep here.
    high: Option<Box<FixedBitSet>>,
    item: PhantomData<fn() -> T>,
}

impl<T> BitSet<T> {
    /// The empty set.
    #[inline]
    pub const fn new() -> Self {
        Self { low: [0; INLINE_WORDS], high: None, item: PhantomData }
    }

    /// Adds the members with these indices.
    #[inline]
    pub fn insert_range(&mut self, indices: Range<usize>) {
        self.for_low_words(&indices, |word, mask| *word |= mask);
        if indices.end > INLINE_BITS && !indices.is_empty() {
            let range = indices.start.saturating_sub(INLINE_BITS)..indices.end - INLINE_BITS;
            self.high_with_room(range.end).insert_range(range);
        }
    }

    /// Removes the members with these indices, a word at a time.
    #[inline]
    pub fn remove_range(&mut self, indices: Range<usize>) {
        let (offset, count) = (indices.start % 64, indices.len());
        match self.low.get_mut(indices.start / 64) {
            Some(word) if count < 64 - offset => *word &= !(((1 << count) - 1) << offset),
            _ => self.remove_wide_range(indices),
        }
    }

    /// Gives `change` each inline word that a range touches, with the range's bits in it.
    #[inline]
    fn for_low_words(&mut self, indices: &Range<usize>, change: impl Fn(&mut u64, u64)) {
        let (mut start, end) = (indices.start, indices.end.min(INLINE_BITS));
        while start < end {
            let count = (end - start).min(64 - start % 64);
            change(&mut self.low[start / 64], u64::MAX >> (64 - count) << (start % 64));
            start += count;
        }
    }

    #[inline(never)]
    fn set_high(&mut self, bit: usize, is_member: bool) {
        if is_member || self.high.as_ref().is_some_and(|high| bit < high.len()) {
            self.high_with_room(bit + 1).set(bit, is_member);
        }
    }

    #[inline(never)]
    fn remove_wide_range(&mut self, indices: Range<usize>) {
        self.for_low_words(&indices, |word, mask| *word &= !mask);
        if let Some(high) = &mut self.high {
            let clamp = |index: usize| index.saturating_sub(INLINE_BITS).min(high.len());
            let range = clamp(indices.start)..clamp(indices.end);
            if !range.is_empty() {
                high.remove_range(range);
            }
        }
    }

    #[inline(never)]
    fn copy_high(&mut self, source: &Self) {
        match (&mut self.high, &source.high) {
            (Some(high), None) => high.clear(),
            _ => self.high.clone_from(&source.high),
        }
    }

    #[inline(never)]
    fn high_with_room(&mut self, bits: usize) -> &mut FixedBitSet {
        let high = self.high.get_or_insert_default();
        if high.len() < bits {
            high.grow(bits.next_multiple_of(256));
        }
        high
    }

    #[inline]
    fn combine_low(&mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) {
        self.low = std::array::from_fn(|word| combine(self.low[word], other.low[word]));
    }

    #[inline]
    fn clear_high(&mut self) {
        if let Some(high) = &mut self.high {
            high.clear();
        }
    }

    #[inline(never)]
    fn has_same_high(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|it| it.high.as_ref().map_or(&[][..], |it| it.as_slice()));
        let common = ours.len().min(theirs.len());
        ours[..common] == theirs[..common]
            && ours[common..].iter().chain(&theirs[common..]).all(|&word| word == 0)
    }
}

impl<T: DenseId> BitSet<T> {
    /// The members with these indices, in ascending order.
    #[inline]
    pub fn iter_range(&self, indices: Range<usize>) -> impl Iterator<Item = T> {
        let end = indices.end.min(INLINE_BITS + self.high.as_ref().map_or(0, |high| high.len()));
        let mut base = indices.start - indices.start % 64;
        let mut bits = self.word(base / 64) & u64::MAX << (indices.start % 64);
        std::iter::from_fn(move || {
            while bits == 0 {
                base += 64;
                bits = (base < end).then(|| self.word(base / 64))?;
            }
            let index = base + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            (index < end).then(|| T::from_index(index))
        })
    }

    /// The 64 bits from `64 * index` on.
    #[inline]
    fn word(&self, index: usize) -> u64 {
        const BLOCKS_PER_WORD: usize = 64 / usize::BITS as usize;
        match (self.low.get(index), &self.high) {
            (Some(&word), _) => word,
            (None, None) => 0,
            (None, Some(high)) => {
                let blocks = high.as_slice().iter().skip((index - INLINE_WORDS) * BLOCKS_PER_WORD);
                let shifts = (0..64).step_by(usize::BITS as usize);
                blocks.zip(shifts).fold(0, |word, (&block, shift)| word | (block as u64) << shift)
            }
        }
    }
}

impl<T: DenseId + Debug> FlowSet for BitSet<T> {
    type Item = T;

    #[inline]
    fn contains(&self, item: T) -> bool {
        let index = item.index();
        match self.low.get(index / 64) {
            Some(word) => word >> (index % 64) & 1 != 0,
            None => self.high.as_ref().is_some_and(|high| high.contains(index - INLINE_BITS)),
        }
    }

    #[inline]
    fn insert(&mut self, item: T) {
        let index = item.index();
        match self.low.get_mut(index / 64) {
            Some(word) => *word |= 1 << (index % 64),
            None => self.set_high(index - INLINE_BITS, true),
        }
    }

    #[inline]
    fn remove(&mut self, item: T) {
        let index = item.index();
        match self.low.get_mut(index / 64) {
            Some(word) => *word &= !(1 << (index % 64)),
            None => self.set_high(index - INLINE_BITS, false),
        }
    }

    #[inline]
    fn union_with(&mut self, other: &Self) {
        self.combine_low(other, |ours, theirs| ours | theirs);
        if let Some(theirs) = &other.high {
            self.high_with_room(theirs.len()).union_with(theirs);
        }
    }

    #[inline]
    fn intersect_with(&mut self, other: &Self) {
        self.combine_low(other, |ours, theirs| ours & theirs);
        match (&mut self.high, &other.high) {
            (Some(ours), Some(theirs)) => ours.intersect_with(theirs),
            _ => self.clear_high(),
        }
    }

    #[inline]
    fn subtract(&mut self, other: &Self) {
        self.combine_low(other, |ours, theirs| ours & !theirs);
        if let (Some(ours), Some(theirs)) = (&mut self.high, &other.high) {
            ours.difference_with(theirs);
        }
    }

    #[inline]
    fn clear(&mut self) {
        self.low = [0; INLINE_WORDS];
        self.clear_high();
    }

    #[inline]
    fn iter(&self) -> impl Iterator<Item = T> {
        self.iter_range(0..usize::MAX)
    }

    #[inline]
    fn len(&self) -> usize {
        let low: u32 = self.low.iter().map(|word| word.count_ones()).sum();
        low as usize + self.high.as_ref().map_or(0, |high| high.count_ones(..))
    }

    #[inline]
    fn is_empty(&self) -> bool {
        *self == Self::new()
    }
}

impl<T> Clone for BitSet<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self { low: self.low, high: self.high.clone(), item: PhantomData }
    }

    /// Keeps this set's storage.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.low = source.low;
        if self.high.is_some() | source.high.is_some() {
            self.copy_high(source);
        }
    }
}

impl<T> PartialEq for BitSet<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let difference = (0..INLINE_WORDS).fold(0, |bits, it| bits | self.low[it] ^ other.low[it]);
        difference == 0
            && (self.high.is_none() && other.high.is_none() || self.has_same_high(other))
    }
}

impl<T> Eq for BitSet<T> {}

dense_set_traits!(BitSet);
