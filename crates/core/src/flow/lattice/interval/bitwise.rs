//! Shifts and bitwise operations. Those of two operands give the tightest bounds, by the method
//! of Warren's *Hacker's Delight*, chapter 4.

use super::{Interval, Width};

impl Interval {
    /// `self << distance`. As in Java, a distance counts modulo the width.
    pub fn shl(self, distance: Self, width: Width) -> Self {
        self.shift(distance, width, |part, by| {
            Self::wrapped(i128::from(part.low) << by, i128::from(part.high) << by, width.range())
        })
    }

    /// `self >> distance`, which keeps the sign.
    pub fn shr(self, distance: Self, width: Width) -> Self {
        self.shift(distance, width, |part, by| Self::new(part.low >> by, part.high >> by))
    }

    /// Java's `self >>> distance`, which shifts zeros in.
    pub fn ushr(self, distance: Self, width: Width) -> Self {
        let unsigned = |bound: i64| i128::from(bound) & ((1 << width.bits()) - 1);
        self.shift(distance, width, |part, by| {
            Self::wrapped(unsigned(part.low) >> by, unsigned(part.high) >> by, width.range())
        })
    }

    /// `self & other`.
    pub fn and(self, other: Self, width: Width) -> Self {
        self.bitwise(other, width, Unsigned::and)
    }

    /// `self | other`.
    pub fn or(self, other: Self, width: Width) -> Self {
        self.bitwise(other, width, Unsigned::or)
    }

    /// `self ^ other`.
    pub fn xor(self, other: Self, width: Width) -> Self {
        self.bitwise(other, width, Unsigned::xor)
    }

    /// Gives `apply` each part of one sign with each distance, of which there are at most 64.
    fn shift(self, distance: Self, width: Width, apply: impl Fn(Self, i64) -> Self) -> Self {
        let distances = (distance.low..=distance.high).take(width.bits() as usize);
        Self::hull_of(self.within(width).split_by_sign().map(|part| {
            Self::hull_of(distances.clone().map(|by| apply(part, by & i64::from(width.bits() - 1))))
        }))
    }

    /// Operands of one sign each give results of one sign, and among those the signed and the
    /// unsigned order agree.
    fn bitwise(self, other: Self, width: Width, apply: fn(Unsigned, Unsigned) -> Unsigned) -> Self {
        let parts = |whole: Self| {
            let parts = whole.within(width).split_by_sign();
            parts.map(|part| Unsigned { low: part.low as u64, high: part.high as u64 })
        };
        let results =
            parts(self).flat_map(|left| parts(other).map(move |right| apply(left, right)));
        Self::hull_of(results.map(|result| Self::new(result.low as i64, result.high as i64)))
    }
}

/// An interval of unsigned integers that is not empty.
#[derive(Clone, Copy)]
struct Unsigned {
    low: u64,
    high: u64,
}

impl Unsigned {
    fn complement(self) -> Self {
        Self { low: !self.high, high: !self.low }
    }

    fn or(self, other: Self) -> Self {
        Self { low: self.least_or(other), high: self.greatest_or(other) }
    }

    fn and(self, other: Self) -> Self {
        self.complement().or(other.complement()).complement()
    }

    fn xor(self, other: Self) -> Self {
        let (ours, theirs) = (self.and(other.complement()), other.and(self.complement()));
        let high = Self { low: 0, ..ours }.greatest_or(Self { low: 0, ..theirs });
        Self { low: ours.low | theirs.low, high }
    }

    /// Setting a bit that the other operand sets anyway is free, and clears all bits below it.
    fn least_or(self, other: Self) -> u64 {
        let raise = |bit: u64| {
            let (raised, kept) = if self.low & bit == 0 { (self, other) } else { (other, self) };
            let value = (raised.low | bit) & !(bit - 1);
            (value <= raised.high).then_some(value | kept.low)
        };
        let candidates = (self.low ^ other.low) & self.varying_bits(other);
        bits_from_highest(candidates).find_map(raise).unwrap_or(self.low | other.low)
    }

    /// Clearing a bit that both operands set is free, and sets all bits below it.
    fn greatest_or(self, other: Self) -> u64 {
        let can_clear =
            |bit: &u64| [self, other].iter().any(|it| (it.high - bit) | (bit - 1) >= it.low);
        let candidates = self.high & other.high & self.varying_bits(other);
        self.high
            | other.high
            | bits_from_highest(candidates).find(can_clear).map_or(0, |it| it - 1)
    }

    /// The bits that are not the same in all members of each operand.
    fn varying_bits(self, other: Self) -> u64 {
        let differences = (self.low ^ self.high) | (other.low ^ other.high);
        u64::MAX.unbounded_shr(differences.leading_zeros())
    }
}

fn bits_from_highest(mut bits: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = 1 << bits.checked_ilog2()?;
        bits ^= bit;
        Some(bit)
    })
}
