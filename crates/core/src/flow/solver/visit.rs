//! One visit to a segment: through its nodes, then out along its links.

use super::inputs::Arrival;
use crate::flow::transfer::Transfer;
use crate::flow::{Observer, Phase, Problem, Visit};
use crate::graph::{DirectedGraph, EdgeKind, Link, Segment};

/// Holds the working facts, whose storage all visits share.
pub(super) struct Visitor<'a, P: Problem<Kind>, G, Kind, O> {
    transfer: &'a Transfer<'a, P, G, Kind>,
    observer: &'a mut O,
    fact: P::Fact,
    /// Going forwards, what the last node hands to its handlers.
    thrown: P::Fact,
    /// The copy that travels along one link.
    travelling: P::Fact,
}

impl<'a, P, G, Kind, O> Visitor<'a, P, G, Kind, O>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
    O: Observer<P::Point, P::Fact>,
{
    const IS_FORWARD: bool = Transfer::<P, G, Kind>::IS_FORWARD;

    #[inline]
    pub(super) fn new(transfer: &'a Transfer<'a, P, G, Kind>, observer: &'a mut O) -> Self {
        let new = || transfer.problem.identity();
        Self { transfer, observer, fact: new(), thrown: new(), travelling: new() }
    }

    /// What came out of the segment that was carried through last.
    #[inline]
    pub(super) fn output(&self) -> &P::Fact {
        &self.fact
    }

    #[inline(always)]
    pub(super) fn announce(&mut self, segment: Segment, pass: u64, phase: Phase) {
        let nodes = self.transfer.skeleton.nodes(segment);
        let graph = self.transfer.graph;
        let (first, last) = (graph.node_at(nodes.start), graph.node_at(nodes.end - 1));
        self.observer.visit(Visit { pass, phase, first, last });
    }

    /// Carries `input` through a segment. Returns whether a fact comes out at the other end.
    #[inline(always)]
    pub(super) fn carry(
        &mut self,
        segment: Segment,
        input: &P::Fact,
        mut handlers: Option<&P::Fact>,
    ) -> bool {
        let Transfer { problem, graph, skeleton, .. } = *self.transfer;
        let nodes = skeleton.nodes(segment);
        let (mut index, end) = match Self::IS_FORWARD {
            true => (nodes.start, nodes.end - 1),
            false => (nodes.end - 1, nodes.start),
        };
        let throws = Self::IS_FORWARD && skeleton.throws_to_handler(segment);
        problem.assign(&mut self.fact, input);
        loop {
            if throws && index == end {
                problem.assign(&mut self.thrown, &self.fact);
            }
            self.observer.input(graph.node_at(index), &self.fact);
            self.transfer.node(&mut self.fact, index, handlers.take());
            self.observer.output(graph.node_at(index), &self.fact);
            if index == end {
                break;
            }
            if !self.transfer.leave(&mut self.fact, index) {
                return false;
            }
            index = if Self::IS_FORWARD { index + 1 } else { index - 1 };
        }
        if throws {
            problem.transfer_throwing(&mut self.thrown, &self.fact, graph.node_at(end));
        }
        true
    }

    /// Sends what came out of a segment along each of its links. `receive` may use the fact up.
    #[inline(always)]
    pub(super) fn send(
        &mut self,
        segment: Segment,
        mut receive: impl FnMut(Arrival, &mut P::Fact),
    ) {
        let skeleton = self.transfer.skeleton;
        if Self::IS_FORWARD {
            self.send_along(skeleton.outgoing(segment).iter(), &mut receive);
        } else {
            self.send_along(skeleton.incoming(segment), &mut receive);
        }
    }

    #[inline(always)]
    fn send_along(
        &mut self,
        mut links: impl ExactSizeIterator<Item = &'a Link>,
        receive: &mut impl FnMut(Arrival, &mut P::Fact),
    ) {
        let Transfer { problem, skeleton, .. } = *self.transfer;
        while let Some(link) = links.next() {
            if !Self::IS_FORWARD && !skeleton.is_reachable(link.from) {
                continue;
            }
            let is_handler = link.kind == EdgeKind::Handler;
            let mut fact =
                if Self::IS_FORWARD && is_handler { &mut self.thrown } else { &mut self.fact };
            if links.len() > 0 {
                problem.assign(&mut self.travelling, fact);
                fact = &mut self.travelling;
            }
            if self.transfer.edge(fact, skeleton.edge(link)) {
                let arrival = Arrival {
                    segment: if Self::IS_FORWARD { link.to } else { link.from },
                    is_from_handler: !Self::IS_FORWARD && is_handler,
                    is_retreating: link.is_retreating,
                };
                receive(arrival, fact);
            }
        }
    }
}
