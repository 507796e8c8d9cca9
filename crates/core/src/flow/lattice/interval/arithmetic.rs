//! Arithmetic: find the true bounds in 128 bits, then wrap them.

use super::{Interval, Width};

impl Interval {
    /// `self + other`.
    #[inline]
    pub fn add(self, other: Self, width: Width) -> Self {
        self.at_corners(other, width, |left, right| left + right)
    }

    /// `self - other`.
    #[inline]
    pub fn sub(self, other: Self, width: Width) -> Self {
        self.at_corners(other, width, |left, right| left - right)
    }

    /// `self * other`.
    #[inline]
    pub fn mul(self, other: Self, width: Width) -> Self {
        self.at_corners(other, width, |left, right| left * right)
    }

    /// `-self`.
    #[inline]
    pub fn neg(self, width: Width) -> Self {
        Self::constant(0).sub(self, width)
    }

    /// `self / divisor`, rounded towards zero. Dividing by zero has no result.
    pub fn div(self, divisor: Self, width: Width) -> Self {
        let quotient = |divisor| self.at_corners(divisor, width, |left, right| left / right);
        Self::hull_of(divisor.split_around_zero().map(quotient))
    }

    /// `self % divisor`, which has the sign of `self`. Dividing by zero has no result.
    pub fn rem(self, divisor: Self, width: Width) -> Self {
        Self::hull_of(self.within(width).split_by_sign().flat_map(|dividend| {
            divisor.within(width).split_around_zero().map(move |it| dividend.rem_of_one_sign(it))
        }))
    }

    /// What a narrowing cast gives: each member, modulo the size of `target`, within `target`.
    /// For Java's `(char)`, that is `Interval::new(0, 65535)`.
    #[inline]
    pub fn wrap_into(self, target: Self) -> Self {
        if self.is_empty() || target.is_empty() {
            return Self::EMPTY;
        }
        Self::wrapped(self.low.into(), self.high.into(), target)
    }

    /// For an operation whose extremes lie at the bounds of its operands.
    #[inline]
    fn at_corners(self, other: Self, width: Width, apply: impl Fn(i128, i128) -> i128) -> Self {
        let (left, right) = (self.within(width), other.within(width));
        if left.is_empty() || right.is_empty() {
            return Self::EMPTY;
        }
        let [[a, b], [c, d]] = [left.low, left.high]
            .map(|left| [right.low, right.high].map(|right| apply(left.into(), right.into())));
        Self::wrapped(a.min(b).min(c).min(d), a.max(b).max(c).max(d), width.range())
    }

    /// The smallest interval that holds `low..=high` after wrapping into `target`.
    #[inline]
    pub(super) fn wrapped(low: i128, high: i128, target: Self) -> Self {
        let (first, last) = (i128::from(target.low), i128::from(target.high));
        if first <= low && high <= last {
            return Self::new(low as i64, high as i64);
        }
        let size = last - first + 1;
        if high - low >= size {
            return target;
        }
        let start = first + (low - first).rem_euclid(size);
        let end = start + (high - low);
        if end <= last { Self::new(start as i64, end as i64) } else { target }
    }

    /// The negative members and the positive ones, leaving out a part that is empty.
    fn split_around_zero(self) -> impl Iterator<Item = Self> {
        let parts = self.split_by_sign().map(|part| part.without(0));
        parts.filter(|part| !part.is_empty())
    }

    /// The least and greatest absolute value, where all members have one sign.
    fn magnitudes(self) -> (u64, u64) {
        let (low, high) = (self.low.unsigned_abs(), self.high.unsigned_abs());
        (low.min(high), low.max(high))
    }

    fn rem_of_one_sign(self, divisor: Self) -> Self {
        let ((low, high), (smallest, largest)) = (self.magnitudes(), divisor.magnitudes());
        if high < smallest {
            return self;
        }
        let (low, high) = match smallest == largest && low / largest == high / largest {
            true => (low % largest, high % largest),
            false => (0, high.min(largest - 1)),
        };
        let (low, high) = (low as i64, high as i64);
        if self.low < 0 { Self::new(-high, -low) } else { Self::new(low, high) }
    }
}
