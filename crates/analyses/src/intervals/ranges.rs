//! The fact of the interval analysis.

use std::fmt::{self, Debug};

use flowthrough_core::flow::lattice::{Environment, Interval, Lattice, Meet};
use flowthrough_core::ir::{Constant, Immediate, Local};

use crate::clone_by_field::clone_by_field;

type Bounds = Environment<Local, Bound>;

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
            Immediate::Local(local) => self.values.get(local).interval,
            Immediate::Constant(Constant::Int(number)) => Interval::constant(number.into()),
            Immediate::Constant(Constant::Long(number)) => Interval::constant(number),
            Immediate::Constant(_) => Interval::FULL,
        }
    }

    /// The lengths that an array can have; [`Interval::FULL`] if nothing is known.
    #[inline]
    pub fn length(&self, array: Local) -> Interval {
        self.lengths.get(array).interval
    }

    /// The locals of whose values something is known, in order.
    pub fn iter(&self) -> impl Iterator<Item = (Local, Interval)> {
        self.values.iter().map(|(local, it)| (local, it.interval))
    }

    /// The arrays of whose lengths something is known, in order. None of them is `null`.
    pub fn lengths(&self) -> impl Iterator<Item = (Local, Interval)> {
        self.lengths.iter().map(|(local, it)| (local, it.interval))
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
            self.values.set(local, Bound::new(value, all));
        }
    }

    #[inline]
    pub(super) fn set_length(&mut self, array: Local, length: Interval, all: Interval) {
        if self.require(length.intersection(all)) {
            self.lengths.set(array, Bound::new(length, all));
        }
    }

    /// Changes nothing but storage. `larger` must allow all that this does.
    pub(super) fn share_with(&mut self, larger: &Self) {
        if self.is_reached {
            self.values.join(&larger.values);
            self.lengths.join(&larger.lengths);
        }
    }

    #[inline]
    pub(super) fn merge(&mut self, other: &Self) {
        if !self.is_reached {
            self.clone_from(other);
        } else if other.is_reached {
            self.values.meet(&other.values);
            self.lengths.meet(&other.lengths);
        }
    }

    /// Has `widen` enlarge each interval that has grown from the one in `previous`.
    pub(super) fn widen(
        &mut self,
        previous: &Self,
        widen: impl Fn(Local, &mut Interval, &Interval),
    ) {
        if previous.is_reached {
            let widen = |local, next: &mut Bound, previous: &Bound| {
                widen(local, &mut next.interval, &previous.interval);
                *next = Bound::new(next.interval, next.all);
            };
            self.values.meet_with(&previous.values, widen);
            self.lengths.meet_with(&previous.lengths, widen);
        }
    }
}

/// An interval among all that its local can hold. It is ordered by how much it says, so that
/// "anything" is bottom and takes no room.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Bound {
    interval: Interval,
    all: Interval,
}

impl Bound {
    /// Gives "anything" one form, so that facts which mean the same are equal.
    #[inline]
    fn new(interval: Interval, all: Interval) -> Self {
        let interval = interval.intersection(all);
        if interval == all { Self::bottom() } else { Self { interval, all } }
    }
}

impl Lattice for Bound {
    #[inline]
    fn bottom() -> Self {
        Self { interval: Interval::FULL, all: Interval::FULL }
    }

    #[inline]
    fn join(&mut self, other: &Self) {
        *self =
            Self::new(self.interval.intersection(other.interval), self.all.intersection(other.all));
    }
}

impl Meet for Bound {
    #[inline]
    fn meet(&mut self, other: &Self) {
        *self = Self::new(self.interval.hull(other.interval), self.all.hull(other.all));
    }
}

impl Debug for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.interval.fmt(f)
    }
}

impl Debug for Ranges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_reached {
            true => write!(f, "{:?}, lengths {:?}", self.values, self.lengths),
            false => f.write_str("unreached"),
        }
    }
}
