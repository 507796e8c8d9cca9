//! The fact of the interval analysis.

use std::fmt::{self, Debug};

use flowthrough_core::flow::lattice::{Dual, Environment, Interval};
use flowthrough_core::ir::{Constant, Immediate, Local};

use crate::clone_by_field::clone_by_field;

/// `Dual` makes "anything" the value that takes no room.
type Bounds = Environment<Local, Dual<Interval>>;

/// The intervals that integer locals and the lengths of arrays lie in at a point.
#[derive(PartialEq, Eq)]
pub struct Ranges {
    /// False for the identity of the merge, whose maps stay empty.
    is_reached: bool,
    values: Bounds,
    lengths: Bounds,
}

clone_by_field!(Ranges { is_reached, values, lengths });

impl Ranges {
    /// The values that a local or constant can have; [`Interval::FULL`] if nothing is known.
    #[inline]
    pub fn get(&self, operand: impl Into<Immediate>) -> Interval {
        match operand.into() {
            Immediate::Local(local) => self.values.get(local).0,
            Immediate::Constant(Constant::Int(number)) => Interval::constant(number.into()),
            Immediate::Constant(Constant::Long(number)) => Interval::constant(number),
            Immediate::Constant(_) => Interval::FULL,
        }
    }

    /// The lengths that an array can have; [`Interval::FULL`] if nothing is known.
    #[inline]
    pub fn length(&self, array: Local) -> Interval {
        self.lengths.get(array).0
    }

    /// The locals of whose values something is known, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Local, Interval)> {
        self.values.iter().map(|(local, it)| (local, it.0))
    }

    /// The arrays of whose lengths something is known, in order. None of them is `null`.
    pub fn lengths(&self) -> impl Iterator<Item = (Local, Interval)> {
        self.lengths.iter().map(|(local, it)| (local, it.0))
    }

    #[inline]
    pub(crate) fn empty(is_reached: bool) -> Self {
        Self { is_reached, values: Bounds::new(), lengths: Bounds::new() }
    }

    #[inline]
    pub(crate) fn is_reached(&self) -> bool {
        self.is_reached
    }

    /// Records that control arrives only if the interval has a member. Returns whether it does.
    #[inline]
    pub(crate) fn require(&mut self, interval: Interval) -> bool {
        if interval.is_empty() {
            *self = Self::empty(false);
        }
        self.is_reached
    }

    /// `all` is what the local can hold in any case.
    #[inline]
    pub(super) fn set_value(&mut self, local: Local, value: Interval, all: Interval) {
        if self.require(value.intersection(all)) {
            self.values.set(local, stored(value, all));
        }
    }

    #[inline]
    pub(super) fn set_length(&mut self, array: Local, length: Interval, all: Interval) {
        if self.require(length.intersection(all)) {
            self.lengths.set(array, stored(length, all));
        }
    }

    /// Replaces each interval that differs from the other's with one that holds both.
    #[inline]
    pub(super) fn combine(
        &mut self,
        other: &Self,
        all_values: impl Fn(Local) -> Interval,
        all_lengths: Interval,
        combine: impl Fn(Local, Interval, Interval) -> Interval,
    ) {
        if !self.is_reached {
            self.clone_from(other);
        } else if other.is_reached {
            self.values.meet_with(&other.values, |local, ours, theirs| {
                *ours = stored(combine(local, ours.0, theirs.0), all_values(local));
            });
            self.lengths.meet_with(&other.lengths, |local, ours, theirs| {
                *ours = stored(combine(local, ours.0, theirs.0), all_lengths);
            });
        }
    }
}

/// Gives "anything" one form, so that facts which mean the same are equal.
#[inline]
fn stored(interval: Interval, all: Interval) -> Dual<Interval> {
    Dual(Some(interval.intersection(all)).filter(|&it| it != all).unwrap_or(Interval::FULL))
}

impl Debug for Ranges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_reached {
            true => write!(f, "{:?}, lengths {:?}", self.values, self.lengths),
            false => f.write_str("unreached"),
        }
    }
}
