//! The one face that the solver and other tools see of all three traits.

use std::fmt::Debug;

use super::{BackwardsFlowAnalysis, Feasibility, ForwardBranchedFlowAnalysis, ForwardFlowAnalysis};
use crate::graph::Edge;

/// Which way facts flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// With execution.
    Forward,
    /// Against execution.
    Backward,
}

/// Marks a [`ForwardFlowAnalysis`].
#[derive(Clone, Copy, Debug)]
pub enum Forward {}

/// Marks a [`BackwardsFlowAnalysis`].
#[derive(Clone, Copy, Debug)]
pub enum Backward {}

/// Marks a [`ForwardBranchedFlowAnalysis`].
#[derive(Clone, Copy, Debug)]
pub enum Branched {}

/// Any analysis, whichever of the three traits it implements. There is no need to implement this.
///
/// `Kind` is [`Forward`], [`Backward`] or [`Branched`]. It keeps the three blanket
/// implementations apart, and is inferred: write `fn tool<Kind, P: Problem<Kind>>(analysis: &P)`.
pub trait Problem<Kind> {
    /// The analysis's `Node`.
    type Point: Copy;

    /// The analysis's `Flow`.
    type Fact: Clone + Eq + Debug;

    /// Which way facts flow.
    const DIRECTION: Direction;

    /// Whether it can call an edge infeasible.
    const IS_BRANCHED: bool;

    /// Calls `new_initial_flow`.
    fn identity(&self) -> Self::Fact;

    /// Calls `entry_initial_flow`.
    fn boundary(&self) -> Self::Fact;

    /// Calls `copy`.
    fn assign(&self, into: &mut Self::Fact, source: &Self::Fact);

    /// Calls `merge`.
    fn join(&self, into: &mut Self::Fact, other: &Self::Fact);

    /// Calls `flow_through`.
    fn transfer(&self, fact: &mut Self::Fact, node: Self::Point);

    /// Calls `flow_through_edge`.
    fn transfer_edge(&self, fact: &mut Self::Fact, edge: Edge<Self::Point>) -> Feasibility;

    /// Calls `flow_to_handler` with the fact after the node as `other` or, for a backward
    /// analysis, `flow_from_handlers` with the handlers' fact.
    fn transfer_throwing(&self, fact: &mut Self::Fact, other: &Self::Fact, node: Self::Point);

    /// Calls `widen`.
    fn extrapolate(&self, next: &mut Self::Fact, previous: &Self::Fact, node: Self::Point);

    /// Calls `narrow`.
    fn interpolate(&self, next: &mut Self::Fact, previous: &Self::Fact, node: Self::Point);

    /// A copy of a fact, made by `copy`.
    #[inline]
    fn duplicate(&self, source: &Self::Fact) -> Self::Fact {
        let mut copy = self.identity();
        self.assign(&mut copy, source);
        copy
    }
}

macro_rules! adapter {
    ($analysis:ident, $kind:ident, $direction:ident, $throwing:ident, $branched:literal, $feasibility:expr) => {
        impl<A: $analysis> Problem<$kind> for A {
            type Point = A::Node;
            type Fact = A::Flow;

            const DIRECTION: Direction = Direction::$direction;
            const IS_BRANCHED: bool = $branched;

            #[inline]
            fn identity(&self) -> A::Flow {
                self.new_initial_flow()
            }

            #[inline]
            fn boundary(&self) -> A::Flow {
                self.entry_initial_flow()
            }

            #[inline]
            fn assign(&self, into: &mut A::Flow, source: &A::Flow) {
                self.copy(into, source);
            }

            #[inline]
            fn join(&self, into: &mut A::Flow, other: &A::Flow) {
                self.merge(into, other);
            }

            #[inline(always)]
            fn transfer(&self, fact: &mut A::Flow, node: A::Node) {
                self.flow_through(fact, node);
            }

            #[inline(always)]
            fn transfer_edge(&self, fact: &mut A::Flow, edge: Edge<A::Node>) -> Feasibility {
                $feasibility(self.flow_through_edge(fact, edge))
            }

            #[inline(always)]
            fn transfer_throwing(&self, fact: &mut A::Flow, other: &A::Flow, node: A::Node) {
                self.$throwing(fact, other, node);
            }

            #[inline]
            fn extrapolate(&self, next: &mut A::Flow, previous: &A::Flow, node: A::Node) {
                self.widen(next, previous, node);
            }

            #[inline]
            fn interpolate(&self, next: &mut A::Flow, previous: &A::Flow, node: A::Node) {
                self.narrow(next, previous, node);
            }
        }
    };
}

adapter!(ForwardFlowAnalysis, Forward, Forward, flow_to_handler, false, |()| Feasibility::Feasible);
adapter!(BackwardsFlowAnalysis, Backward, Backward, flow_from_handlers, false, |()| {
    Feasibility::Feasible
});
adapter!(
    ForwardBranchedFlowAnalysis,
    Branched,
    Forward,
    flow_to_handler,
    true,
    std::convert::identity
);
