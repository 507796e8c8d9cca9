//! What a comparison teaches about its operands.

use super::{Interval, Width};

/// A comparison of signed integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
}

impl Comparison {
    /// The comparison that holds when this one does not.
    #[inline]
    #[must_use]
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }

    /// The comparison that says the same with the operands exchanged.
    #[inline]
    #[must_use]
    pub fn swapped(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
        }
    }
}

impl Interval {
    /// The smallest interval of the members that compare in this way with some member of `other`.
    /// If it is empty, the comparison cannot hold. Refine the right operand with
    /// [`Comparison::swapped`].
    #[inline]
    pub fn refine(self, comparison: Comparison, other: Self, width: Width) -> Self {
        let ours = self.within(width);
        let Some((low, high)) = other.within(width).bounds() else { return Self::EMPTY };
        let at_most = ours.intersection(Self::new(i64::MIN, high));
        let at_least = ours.intersection(Self::new(low, i64::MAX));
        match comparison {
            Comparison::Equal => at_most.intersection(at_least),
            Comparison::NotEqual if low == high => ours.without(low),
            Comparison::NotEqual => ours,
            Comparison::Less => at_most.without(high),
            Comparison::LessOrEqual => at_most,
            Comparison::Greater => at_least.without(low),
            Comparison::GreaterOrEqual => at_least,
        }
    }

    /// Leaves out a value, if it is a bound.
    #[inline]
    pub(super) fn without(self, value: i64) -> Self {
        match self.bounds() {
            Some(bounds) if bounds == (value, value) => Self::EMPTY,
            Some((low, high)) if low == value => Self::new(low + 1, high),
            Some((low, high)) if high == value => Self::new(low, high - 1),
            _ => self,
        }
    }
}
