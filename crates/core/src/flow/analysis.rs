//! The three traits that analyses implement.

use std::fmt::Debug;

use super::{Backward, Branched, FlowResult, Forward, Options, SolveError};
use crate::graph::{DirectedGraph, Edge};

/// How much of a node has happened when it throws.
///
/// With `f` the node's transfer, `N` the fact from its successors and `H` that from its handlers:
///
/// | Policy | Forward: the handler gets | Backward: before the node |
/// |---|---|---|
/// | `BeforeAndAfter` | `before ⊔ f(before)` | `f(N ⊔ H) ⊔ H` |
/// | `BeforeOnly` | `before` | `f(N) ⊔ H` |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExceptionPolicy {
    /// Nothing or all of it: a call may have had its effect before it threw.
    #[default]
    BeforeAndAfter,
    /// Nothing, which is exact for facts about locals: `x = g()` that throws leaves `x` alone.
    BeforeOnly,
}

/// Whether control can take an edge, given the fact on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Feasibility {
    /// It may.
    Feasible,
    /// It cannot, so nothing flows along it. A node that only such edges lead to is unreachable.
    Infeasible,
}

/// The hooks that all three traits have.
macro_rules! common_hooks {
    ($kind:ident) => {
        /// The nodes of the graphs that it runs on.
        type Node: Copy;

        /// The fact at a point of the program.
        type Flow: Clone + Eq + Debug;

        /// The fact that says nothing yet: the identity of [`merge`](Self::merge). For a union
        /// that is the empty set, and for an intersection it is everything.
        #[doc(alias = "newInitialFlow")]
        fn new_initial_flow(&self) -> Self::Flow;

        /// The fact where the analysis starts: at the heads or, going backwards, at the exits.
        #[doc(alias = "entryInitialFlow")]
        fn entry_initial_flow(&self) -> Self::Flow;

        /// Combines the facts of two paths. It must be commutative, associative and idempotent.
        fn merge(&self, into: &mut Self::Flow, other: &Self::Flow);

        /// Carries a fact across a node, in the direction of the analysis. It must be monotone.
        #[doc(alias = "flowThrough")]
        fn flow_through(&self, flow: &mut Self::Flow, node: Self::Node);

        /// Makes `into` equal to `source`.
        #[inline]
        fn copy(&self, into: &mut Self::Flow, source: &Self::Flow) {
            into.clone_from(source);
        }

        /// Enlarges `next`, which has grown from `previous` on a trip round the loop at `node`, so
        /// that it cannot grow for ever. A lattice without infinite chains needs none.
        #[inline]
        fn widen(&self, next: &mut Self::Flow, previous: &Self::Flow, node: Self::Node) {
            let _ = (next, previous, node);
        }

        /// After widening, the fact at `node` has been computed again as `next`, which is at most
        /// `previous`. This may keep any fact between the two; by default it keeps `next`.
        #[inline]
        fn narrow(&self, next: &mut Self::Flow, previous: &Self::Flow, node: Self::Node) {
            let _ = (next, previous, node);
        }

        /// How much of a node has happened when it throws.
        #[inline]
        fn exception_policy(&self) -> ExceptionPolicy {
            ExceptionPolicy::default()
        }

        /// Finds the fixed point on a graph.
        #[doc(alias = "doAnalysis")]
        #[inline]
        fn solve<G>(self, graph: &G) -> Result<FlowResult<'_, Self, G, $kind>, SolveError>
        where
            G: DirectedGraph<Node = Self::Node>,
            Self: Sized,
        {
            super::solve(self, graph, &Options::new(), &mut ())
        }

        /// Finds the fixed point on a graph, in the way that the options say.
        #[inline]
        fn solve_with<'g, G>(
            self,
            graph: &'g G,
            options: &Options,
        ) -> Result<FlowResult<'g, Self, G, $kind>, SolveError>
        where
            G: DirectedGraph<Node = Self::Node>,
            Self: Sized,
        {
            super::solve(self, graph, options, &mut ())
        }
    };
}

/// The exception hook of the two forward traits.
macro_rules! handler_hook {
    () => {
        /// Turns `flow`, the fact before a node that throws, into the fact that leaves with the
        /// exception. By default it follows [`exception_policy`](Self::exception_policy).
        #[inline]
        fn flow_to_handler(&self, flow: &mut Self::Flow, after: &Self::Flow, node: Self::Node) {
            let _ = node;
            if self.exception_policy() == ExceptionPolicy::BeforeAndAfter {
                self.merge(flow, after);
            }
        }
    };
}

/// An analysis whose facts flow with execution. See the [crate's example](crate).
pub trait ForwardFlowAnalysis {
    common_hooks!(Forward);
    handler_hook!();

    /// Carries a fact along an edge, after [`flow_through`](Self::flow_through) of its source.
    #[inline]
    fn flow_through_edge(&self, flow: &mut Self::Flow, edge: Edge<Self::Node>) {
        let _ = (flow, edge);
    }
}

/// A forward analysis that learns from which way a branch goes.
pub trait ForwardBranchedFlowAnalysis {
    common_hooks!(Branched);
    handler_hook!();

    /// Carries a fact along an edge, after [`flow_through`](Self::flow_through) of its source, or
    /// says that control cannot take the edge. It is called for every edge, to handlers too.
    fn flow_through_edge(&self, flow: &mut Self::Flow, edge: Edge<Self::Node>) -> Feasibility;
}

/// An analysis whose facts flow against execution.
///
/// [`entry_initial_flow`](Self::entry_initial_flow) holds after each tail, comes in along each
/// exception that leaves the graph, and enters each loop that has no exit.
#[doc(alias = "BackwardFlowAnalysis")]
pub trait BackwardsFlowAnalysis {
    common_hooks!(Backward);

    /// Carries a fact back along an edge, from before its target.
    #[inline]
    fn flow_through_edge(&self, flow: &mut Self::Flow, edge: Edge<Self::Node>) {
        let _ = (flow, edge);
    }

    /// Stands in for [`flow_through`](Self::flow_through) at a node that may throw; `handlers` is
    /// the fact from where the exception goes. By default it follows
    /// [`exception_policy`](Self::exception_policy). If `handlers` is the initial flow it must do
    /// just what `flow_through` does, as the solver may call either.
    #[inline]
    fn flow_from_handlers(&self, flow: &mut Self::Flow, handlers: &Self::Flow, node: Self::Node) {
        if self.exception_policy() == ExceptionPolicy::BeforeAndAfter {
            self.merge(flow, handlers);
        }
        self.flow_through(flow, node);
        self.merge(flow, handlers);
    }
}
