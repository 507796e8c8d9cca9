//! Carrying a fact through a segment, for the solver and for cursors alike.

use std::marker::PhantomData;

use super::{Direction, Feasibility, Problem};
use crate::graph::{DirectedGraph, Edge, Skeleton};

/// An analysis on a graph. Nodes appear by their numbers.
pub(super) struct Transfer<'a, P: Problem<Kind>, G, Kind> {
    pub(super) problem: &'a P,
    pub(super) graph: &'a G,
    pub(super) skeleton: &'a Skeleton,
    /// What comes back along an exception that leaves the graph. `None` going forwards, and where
    /// it is the identity of the merge and so changes nothing.
    pub(super) escaping: Option<P::Fact>,
    kind: PhantomData<Kind>,
}

impl<'a, P, G, Kind> Transfer<'a, P, G, Kind>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    pub(super) const IS_FORWARD: bool = matches!(P::DIRECTION, Direction::Forward);

    #[inline]
    pub(super) fn new(problem: &'a P, graph: &'a G, skeleton: &'a Skeleton) -> Self {
        let escaping = (!Self::IS_FORWARD).then(|| problem.boundary());
        let escaping = escaping.filter(|boundary| *boundary != problem.identity());
        Self { problem, graph, skeleton, escaping, kind: PhantomData }
    }

    /// Carries a fact across a node. Going backwards, `handlers` is the fact from the node's
    /// handlers, if it has any, already merged with `escaping`.
    #[inline(always)]
    pub(super) fn node(&self, fact: &mut P::Fact, index: usize, handlers: Option<&P::Fact>) {
        let node = self.graph.node_at(index);
        let escaping = || self.escaping.as_ref().filter(|_| self.skeleton.escapes(index));
        match handlers.or_else(escaping) {
            Some(thrown) if !Self::IS_FORWARD => self.problem.transfer_throwing(fact, thrown, node),
            _ => self.problem.transfer(fact, node),
        }
    }

    /// Carries a fact from a node to the next one of its segment, in the direction of the
    /// analysis. Returns whether it arrives.
    #[inline(always)]
    pub(super) fn leave(&self, fact: &mut P::Fact, index: usize) -> bool {
        self.edge(fact, Skeleton::inner_edge(if Self::IS_FORWARD { index } else { index - 1 }))
    }

    /// Carries a fact along an edge. Returns whether it arrives.
    #[inline(always)]
    pub(super) fn edge(&self, fact: &mut P::Fact, edge: Edge<usize>) -> bool {
        let edge = edge.map(|index| self.graph.node_at(index));
        self.problem.transfer_edge(fact, edge) == Feasibility::Feasible
    }
}
