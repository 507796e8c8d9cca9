//! Edge functions: what an IDE problem does to the value of a fact.

use std::fmt::Debug;

/// A function from values to values, in a form that can be composed and joined.
///
/// Functions that mean the same should be equal, and no chain of joins may grow for ever.
pub trait EdgeFunction: Clone + Eq + Debug {
    /// What it applies to.
    type Value;

    /// The function that changes nothing.
    #[doc(alias = "EdgeIdentity")]
    fn identity() -> Self;

    /// Applies it. It must be monotone.
    #[doc(alias = "computeTarget")]
    fn apply(&self, value: &Self::Value) -> Self::Value;

    /// The function that applies this one and then `next`.
    #[doc(alias = "composeWith")]
    fn then(&self, next: &Self) -> Self;

    /// The least function that is at least this one and `other`.
    #[doc(alias = "meetWith", alias = "joinWith")]
    fn join(&self, other: &Self) -> Self;
}

/// The only edge function of an IFDS problem, whose facts have no values.
impl EdgeFunction for () {
    type Value = ();

    #[inline]
    fn identity() {}

    #[inline]
    fn apply(&self, (): &()) {}

    #[inline]
    fn then(&self, (): &()) {}

    #[inline]
    fn join(&self, (): &()) {}
}
