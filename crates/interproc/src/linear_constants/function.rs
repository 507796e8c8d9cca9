//! Linear functions in wrapping arithmetic.
//!
//! Two lines over the integers meet in at most one point, but modulo 2ⁿ they meet wherever the low
//! bits of `x` have some pattern: `x` and `x + 2³¹·x` agree on every even `int`. So a function here
//! is a line for the inputs with one such pattern, and unknown for all others. That form is closed
//! under joins, which lose nothing, and a chain of joins has at most 66 members.

use flowthrough_core::flow::lattice::{Flat, Width};

use crate::ifds::EdgeFunction;

/// The edge function of [`LinearConstants`](super::LinearConstants): `factor · x + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinearFunction(Form);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Identity,
    Line(Line),
    Unknown,
}

/// The low `bits` of `factor · x + offset`, as a signed number, for each `x` of the domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Line {
    factor: u64,
    offset: u64,
    bits: u32,
    domain: Pattern,
}

/// The numbers whose low `bits` are `residue`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pattern {
    residue: u64,
    bits: u32,
}

fn low(number: u64, bits: u32) -> u64 {
    number & u64::MAX.unbounded_shr(64 - bits)
}

impl Pattern {
    const ALL: Self = Self { residue: 0, bits: 0 };

    /// The solutions of `factor · x = product` in the low `bits`, if there are any.
    fn solving(factor: u64, product: u64, bits: u32) -> Option<Self> {
        let twos = factor.trailing_zeros().min(bits);
        if product.trailing_zeros() < twos {
            return None;
        }
        // An odd number is its own inverse in three bits, and each of Newton's steps doubles those.
        let odd = factor.unbounded_shr(twos);
        let step = |it: u64, _| it.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(it)));
        let residue = product.unbounded_shr(twos).wrapping_mul((0..5).fold(odd, step));
        Some(Self { residue: low(residue, bits - twos), bits: bits - twos })
    }

    fn contains(self, number: u64) -> bool {
        low(number, self.bits) == self.residue
    }

    fn intersection(self, other: Self) -> Option<Self> {
        let (wide, narrow) = if self.bits <= other.bits { (self, other) } else { (other, self) };
        wide.contains(narrow.residue).then_some(narrow)
    }
}

impl Line {
    fn at(self, x: u64) -> u64 {
        self.factor.wrapping_mul(x).wrapping_add(self.offset)
    }

    fn value(self, x: i64) -> Option<i64> {
        let unused = 64 - self.bits;
        self.domain.contains(x as u64).then(|| (self.at(x as u64) << unused) as i64 >> unused)
    }

    fn constant(self) -> Option<i64> {
        self.value(0).filter(|_| self.factor == 0 && self.domain == Pattern::ALL)
    }

    /// The one way to write this line on a domain, so that equal functions compare equal.
    fn on(self, domain: Pattern) -> Self {
        let factor = low(self.factor, self.bits.saturating_sub(domain.bits));
        let offset = self.at(domain.residue).wrapping_sub(factor.wrapping_mul(domain.residue));
        Self { factor, offset: low(offset, self.bits), bits: self.bits, domain }
    }

    fn then(self, next: Self) -> Option<Self> {
        if self.bits < next.bits.max(next.domain.bits) {
            // Widening a sum that may have wrapped is not linear.
            let offset = next.value(self.constant()?)? as u64;
            return Some(Self { factor: 0, offset, ..next }.on(Pattern::ALL));
        }
        let wanted = next.domain.residue.wrapping_sub(self.offset);
        let domain = Pattern::solving(self.factor, wanted, next.domain.bits)?;
        let (factor, offset) = (next.factor.wrapping_mul(self.factor), next.at(self.offset));
        Some(Self { factor, offset, ..next }.on(domain.intersection(self.domain)?))
    }

    fn join(self, other: Self) -> Option<Self> {
        let (factor, product) =
            (self.factor.wrapping_sub(other.factor), other.offset.wrapping_sub(self.offset));
        let agreement = Pattern::solving(factor, product, self.bits)?;
        let domain = agreement.intersection(self.domain)?.intersection(other.domain)?;
        (self.bits == other.bits).then(|| self.on(domain))
    }
}

impl LinearFunction {
    /// The function whose result is never a constant.
    pub const UNKNOWN: Self = Self(Form::Unknown);

    /// `factor · x + offset`, wrapped to a width.
    pub fn new(factor: i64, offset: i64, width: Width) -> Self {
        let (factor, offset, domain) = (factor as u64, offset as u64, Pattern::ALL);
        Self(Form::Line(Line { factor, offset, bits: width.bits(), domain }.on(domain)))
    }

    fn from_line(line: Option<Line>) -> Self {
        Self(line.map_or(Form::Unknown, Form::Line))
    }
}

impl EdgeFunction for LinearFunction {
    type Value = Flat<i64>;

    #[inline]
    fn identity() -> Self {
        Self(Form::Identity)
    }

    fn apply(&self, value: &Flat<i64>) -> Flat<i64> {
        match (self.0, *value) {
            (Form::Identity, _) | (_, Flat::Bottom) => *value,
            (Form::Unknown, _) => Flat::Top,
            (Form::Line(line), Flat::Top) => line.constant().map_or(Flat::Top, Flat::Value),
            (Form::Line(line), Flat::Value(x)) => line.value(x).map_or(Flat::Top, Flat::Value),
        }
    }

    #[inline]
    fn then(&self, next: &Self) -> Self {
        match (self.0, next.0) {
            (_, Form::Identity) => *self,
            (Form::Identity, _) | (_, Form::Unknown) => *next,
            (_, Form::Line(line)) if line.constant().is_some() => *next,
            (Form::Unknown, _) => *self,
            (Form::Line(first), Form::Line(second)) => Self::from_line(first.then(second)),
        }
    }

    #[inline]
    fn join(&self, other: &Self) -> Self {
        match (self.0, other.0) {
            _ if self == other => *self,
            (Form::Line(left), Form::Line(right)) => Self::from_line(left.join(right)),
            // Both give the same variable, so the input has the width of the line.
            (Form::Line(line), Form::Identity) | (Form::Identity, Form::Line(line)) => {
                Self::from_line(line.join(Line {
                    factor: 1,
                    offset: 0,
                    domain: Pattern::ALL,
                    ..line
                }))
            }
            _ => Self::UNKNOWN,
        }
    }
}
