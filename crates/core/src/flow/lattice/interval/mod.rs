//! Intervals of integers (Cousot and Cousot, 1977), on machine arithmetic.

mod arithmetic;
mod bitwise;
mod comparison;

use std::fmt;

use super::{Lattice, Meet, Top};
use crate::flow::SparseSet;

/// The size of a signed integer in two's complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    /// Java's `int`.
    Bits32,
    /// Java's `long`.
    Bits64,
}

impl Width {
    /// The number of bits.
    #[inline]
    pub const fn bits(self) -> u32 {
        match self {
            Self::Bits32 => 32,
            Self::Bits64 => 64,
        }
    }

    /// All integers of this width.
    #[inline]
    pub const fn range(self) -> Interval {
        match self {
            Self::Bits32 => Interval::new(i32::MIN as i64, i32::MAX as i64),
            Self::Bits64 => Interval::FULL,
        }
    }
}

/// The integers from one bound to another, both included, or none at all.
///
/// An operation gives an interval that holds every result that the machine can give, where
/// overflow wraps as in Java. It ignores the part of an operand that its [`Width`] cannot hold, so
/// [`FULL`](Self::FULL) is "unknown" at either width. All operations are monotone.
///
/// ```
/// use flowthrough_core::flow::lattice::{Comparison, Interval, Width::Bits32};
///
/// let (index, one) = (Interval::new(0, i64::MAX), Interval::constant(1));
/// assert_eq!(index.add(one, Bits32), Bits32.range());
/// let index = index.refine(Comparison::Lt, Interval::constant(100), Bits32);
/// assert_eq!(index.add(one, Bits32), Interval::new(1, 100));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[must_use]
pub struct Interval {
    /// Above `high` only in `EMPTY`.
    low: i64,
    high: i64,
}

impl Interval {
    /// No integer: bottom.
    pub const EMPTY: Self = Self { low: i64::MAX, high: i64::MIN };

    /// Every integer: top.
    pub const FULL: Self = Self { low: i64::MIN, high: i64::MAX };

    const NEGATIVE: Self = Self::new(i64::MIN, -1);
    const NOT_NEGATIVE: Self = Self::new(0, i64::MAX);

    /// The integers from `low` to `high`, which are none if `low` is the greater.
    #[inline]
    pub const fn new(low: i64, high: i64) -> Self {
        if low <= high { Self { low, high } } else { Self::EMPTY }
    }

    /// One integer.
    #[inline]
    pub const fn constant(value: i64) -> Self {
        Self { low: value, high: value }
    }

    /// The least and the greatest member, if there is any.
    #[inline]
    pub fn bounds(self) -> Option<(i64, i64)> {
        (!self.is_empty()).then_some((self.low, self.high))
    }

    /// The member, if there is exactly one.
    #[inline]
    pub fn as_constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// Whether it has no member.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// Whether it has this member.
    #[inline]
    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    /// The smallest interval that holds both: their join.
    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The members of both: their meet.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// As [`widen`](Lattice::widen), but a bound that has moved goes only as far as the next
    /// threshold or, past the last, to the end of the width. The constants that a program compares
    /// with make good thresholds.
    pub fn widen_with_thresholds(
        &mut self,
        previous: &Self,
        thresholds: &SparseSet<i64>,
        width: Width,
    ) {
        if previous.is_empty() || self.is_empty() {
            return;
        }
        let thresholds = thresholds.as_slice();
        let range = if self.is_at_most(&width.range()) { width.range() } else { Self::FULL };
        if self.low < previous.low {
            let below = &thresholds[..thresholds.partition_point(|&it| it <= self.low)];
            self.low = below.last().map_or(range.low, |&it| it.max(range.low));
        }
        if self.high > previous.high {
            let above = &thresholds[thresholds.partition_point(|&it| it < self.high)..];
            self.high = above.first().map_or(range.high, |&it| it.min(range.high));
        }
    }

    #[inline]
    fn within(self, width: Width) -> Self {
        self.intersection(width.range())
    }

    /// The negative members and the others, leaving out a part that is empty.
    #[inline]
    fn split_by_sign(self) -> impl Iterator<Item = Self> {
        let parts = [Self::NEGATIVE, Self::NOT_NEGATIVE].map(|sign| self.intersection(sign));
        parts.into_iter().filter(|part| !part.is_empty())
    }

    #[inline]
    fn hull_of(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self::EMPTY, Self::hull)
    }
}

impl Lattice for Interval {
    #[inline]
    fn bottom() -> Self {
        Self::EMPTY
    }

    #[inline]
    fn join(&mut self, other: &Self) {
        *self = self.hull(*other);
    }

    #[inline]
    fn is_bottom(&self) -> bool {
        self.is_empty()
    }

    /// A bound that has moved goes to the end of `i64`.
    #[inline]
    fn widen(&mut self, previous: &Self) {
        self.widen_with_thresholds(previous, &SparseSet::new(), Width::Bits64);
    }

    /// Only a bound that was at the end of either width moves in. So a bound that stopped at a
    /// threshold stays: with thresholds, leave the analysis's `narrow` at its default.
    #[inline]
    fn narrow(&mut self, previous: &Self) {
        if self.is_empty() {
            return;
        }
        let ranges = [Width::Bits32.range(), Width::Bits64.range()];
        if ranges.iter().all(|range| range.low != previous.low) {
            self.low = self.low.min(previous.low);
        }
        if ranges.iter().all(|range| range.high != previous.high) {
            self.high = self.high.max(previous.high);
        }
    }
}

impl Meet for Interval {
    #[inline]
    fn meet(&mut self, other: &Self) {
        *self = self.intersection(*other);
    }
}

impl Top for Interval {
    #[inline]
    fn top() -> Self {
        Self::FULL
    }
}

/// `[0, 9]`, or `⊥`. The ends of `i64` are `-∞` and `+∞`, unless they are the only member.
impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bounds() {
            None => f.write_str("⊥"),
            Some((low, high)) if low == high => write!(f, "[{low}, {high}]"),
            Some((i64::MIN, i64::MAX)) => f.write_str("[-∞, +∞]"),
            Some((i64::MIN, high)) => write!(f, "[-∞, {high}]"),
            Some((low, i64::MAX)) => write!(f, "[{low}, +∞]"),
            Some((low, high)) => write!(f, "[{low}, {high}]"),
        }
    }
}

impl fmt::Debug for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
