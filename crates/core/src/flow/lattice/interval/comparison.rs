//! What a comparison teaches about its operands.

use super::{Interval, Width};
use crate::comparison::Comparison;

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
            Comparison::Eq => at_most.intersection(at_least),
            Comparison::Ne if low == high => ours.without(low),
            Comparison::Ne => ours,
            Comparison::Lt => at_most.without(high),
            Comparison::Le => at_most,
            Comparison::Gt => at_least.without(low),
            Comparison::Ge => at_least,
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
