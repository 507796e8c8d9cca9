//! A lattice with a new bottom.

use std::fmt::{self, Debug};

use super::{Lattice, Meet, Top};

/// `L` with one more value below all of its own, which usually means "control does not get here".
#[derive(Default, PartialEq, Eq, Hash)]
pub enum Lifted<L> {
    /// Less than every value of `L`.
    #[default]
    Bottom,
    /// A value of `L`.
    Value(L),
}

impl<L> Lifted<L> {
    /// The value, unless this is the new bottom.
    #[inline]
    pub fn value(&self) -> Option<&L> {
        match self {
            Self::Bottom => None,
            Self::Value(value) => Some(value),
        }
    }

    /// As [`value`](Self::value), to change it.
    #[inline]
    pub fn value_mut(&mut self) -> Option<&mut L> {
        match self {
            Self::Bottom => None,
            Self::Value(value) => Some(value),
        }
    }
}

impl<L: Lattice> Lattice for Lifted<L> {
    #[inline]
    fn bottom() -> Self {
        Self::Bottom
    }

    #[inline]
    fn join(&mut self, other: &Self) {
        match (self, other) {
            (_, Self::Bottom) => {}
            (Self::Value(ours), Self::Value(theirs)) => ours.join(theirs),
            (bottom, _) => *bottom = other.clone(),
        }
    }

    #[inline]
    fn is_at_most(&self, other: &Self) -> bool {
        self.value().is_none_or(|ours| other.value().is_some_and(|theirs| ours.is_at_most(theirs)))
    }

    #[inline]
    fn widen(&mut self, previous: &Self) {
        if let (Self::Value(next), Self::Value(previous)) = (self, previous) {
            next.widen(previous);
        }
    }

    #[inline]
    fn narrow(&mut self, previous: &Self) {
        if let (Self::Value(next), Self::Value(previous)) = (self, previous) {
            next.narrow(previous);
        }
    }
}

impl<L: Meet> Meet for Lifted<L> {
    #[inline]
    fn meet(&mut self, other: &Self) {
        match (self, other) {
            (Self::Value(ours), Self::Value(theirs)) => ours.meet(theirs),
            (ours, _) => *ours = Self::Bottom,
        }
    }
}

impl<L: Top> Top for Lifted<L> {
    #[inline]
    fn top() -> Self {
        Self::Value(L::top())
    }
}

impl<L: Clone> Clone for Lifted<L> {
    #[inline]
    fn clone(&self) -> Self {
        self.value().cloned().map_or(Self::Bottom, Self::Value)
    }

    /// Keeps this value's storage.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::Value(ours), Self::Value(theirs)) => ours.clone_from(theirs),
            (ours, _) => *ours = source.clone(),
        }
    }
}

impl<L: Copy> Copy for Lifted<L> {}

impl<L: Debug> Debug for Lifted<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bottom => f.write_str("⊥"),
            Self::Value(value) => f.debug_tuple("Lifted").field(value).finish(),
        }
    }
}
