//! The lattice of constant propagation (Kildall, 1973).

use std::fmt::{self, Debug};

use super::{Lattice, Meet, Top};

/// No value, one value, or any value. Different values are unordered.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Flat<T> {
    /// No value has arrived.
    #[default]
    #[doc(alias = "UNDEF")]
    Bottom,
    /// Always this value.
    Value(T),
    /// More than one value is possible.
    #[doc(alias = "NAC")]
    Top,
}

impl<T> Flat<T> {
    /// The value, if there is exactly one.
    #[inline]
    pub fn value(&self) -> Option<&T> {
        match self {
            Self::Value(value) => Some(value),
            Self::Bottom | Self::Top => None,
        }
    }

    /// Applies a function to the value. Bottom and top stay.
    #[inline]
    pub fn map<U>(self, function: impl FnOnce(T) -> U) -> Flat<U> {
        self.and_then(|value| Flat::Value(function(value)))
    }

    /// As [`map`](Self::map), for a function that may give bottom or top.
    #[inline]
    pub fn and_then<U>(self, function: impl FnOnce(T) -> Flat<U>) -> Flat<U> {
        match self {
            Self::Bottom => Flat::Bottom,
            Self::Value(value) => function(value),
            Self::Top => Flat::Top,
        }
    }

    /// Applies a function to two values. If either is bottom so is the result; otherwise, if
    /// either is top, so is the result. That is monotone whatever the function.
    #[inline]
    pub fn zip_with<U, R>(self, other: Flat<U>, function: impl FnOnce(T, U) -> Flat<R>) -> Flat<R> {
        match (self, other) {
            (Self::Value(left), Flat::Value(right)) => function(left, right),
            (Self::Bottom, _) | (_, Flat::Bottom) => Flat::Bottom,
            (Self::Top, _) | (_, Flat::Top) => Flat::Top,
        }
    }
}

impl<T: Clone + Eq + Debug> Lattice for Flat<T> {
    #[inline]
    fn bottom() -> Self {
        Self::Bottom
    }

    #[inline]
    fn join(&mut self, other: &Self) {
        if !other.is_at_most(self) {
            *self = if self.is_bottom() { other.clone() } else { Self::Top };
        }
    }

    #[inline]
    fn is_bottom(&self) -> bool {
        matches!(self, Self::Bottom)
    }

    #[inline]
    fn is_at_most(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Bottom, _) | (_, Self::Top)) || self == other
    }
}

impl<T: Clone + Eq + Debug> Meet for Flat<T> {
    #[inline]
    fn meet(&mut self, other: &Self) {
        if !self.is_at_most(other) {
            *self = if self.is_top() { other.clone() } else { Self::Bottom };
        }
    }
}

impl<T: Clone + Eq + Debug> Top for Flat<T> {
    #[inline]
    fn top() -> Self {
        Self::Top
    }
}

impl<T: Debug> Debug for Flat<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bottom => f.write_str("⊥"),
            Self::Value(value) => value.fmt(f),
            Self::Top => f.write_str("⊤"),
        }
    }
}
