//! Reading facts by replaying segments.

use std::ops::Range;

use super::Problem;
use super::solver::Inputs;
use super::transfer::Transfer;
use crate::graph::DirectedGraph;

/// Reads the facts of a [`FlowResult`](super::FlowResult) without copying them out.
///
/// Moving in the direction of the analysis updates one fact in place. Moving against it buffers
/// the facts of the current block. Either way a pass over all nodes takes linear time, and a jump
/// to any node replays no more than one block.
pub struct Cursor<'r, P: Problem<Kind>, G, Kind> {
    transfer: Transfer<'r, P, G, Kind>,
    inputs: &'r Inputs<P::Fact>,
    /// The nodes of the current segment, and its inputs.
    nodes: Range<usize>,
    input: Option<&'r P::Fact>,
    handlers: Option<&'r P::Fact>,
    /// The fact at `position`. In the direction of the analysis, the fact that flows into the
    /// segment's `n`th node is at `2n`, and the one that flows out at `2n + 1`.
    fact: P::Fact,
    position: usize,
    /// Control does not reach this position or any later one.
    limit: usize,
    /// Its first `buffered` facts are those at the segment's first positions.
    buffer: Vec<P::Fact>,
    buffered: usize,
}

impl<'r, P, G, Kind> Cursor<'r, P, G, Kind>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    const IS_FORWARD: bool = Transfer::<P, G, Kind>::IS_FORWARD;

    #[inline]
    pub(super) fn new(transfer: Transfer<'r, P, G, Kind>, inputs: &'r Inputs<P::Fact>) -> Self {
        Self {
            fact: transfer.problem.identity(),
            transfer,
            inputs,
            nodes: 0..0,
            input: None,
            handlers: None,
            position: 0,
            limit: 0,
            buffer: Vec::new(),
            buffered: 0,
        }
    }

    /// The fact before a node, or `None` if control does not reach it.
    #[inline]
    pub fn flow_before(&mut self, node: P::Point) -> Option<&P::Fact> {
        self.seek(node, false)
    }

    /// The fact after a node, or `None` if control does not reach it.
    #[inline]
    pub fn flow_after(&mut self, node: P::Point) -> Option<&P::Fact> {
        self.seek(node, true)
    }

    /// For a single question, which needs no buffer.
    pub(super) fn into_flow(mut self, node: P::Point, is_after: bool) -> Option<P::Fact> {
        let index = self.transfer.graph.index_of(node);
        self.enter(index);
        self.advance(self.position_of(index, is_after)).then_some(self.fact)
    }

    #[inline(always)]
    fn seek(&mut self, node: P::Point, is_after: bool) -> Option<&P::Fact> {
        let index = self.transfer.graph.index_of(node);
        let is_new = !self.nodes.contains(&index);
        let comes_from_beyond = match Self::IS_FORWARD {
            true => index + 1 == self.nodes.start,
            false => index == self.nodes.end,
        };
        if is_new {
            self.enter(index);
        }
        let target = self.position_of(index, is_after);
        if self.buffered == 0 && (target < self.position || is_new && comes_from_beyond) {
            self.fill_buffer();
        }
        if target < self.buffered {
            return Some(&self.buffer[target]);
        }
        self.advance(target).then_some(&self.fact)
    }

    #[inline]
    fn position_of(&self, index: usize, is_after: bool) -> usize {
        match Self::IS_FORWARD {
            true => 2 * (index - self.nodes.start) + usize::from(is_after),
            false => 2 * (self.nodes.end - 1 - index) + usize::from(!is_after),
        }
    }

    #[inline(always)]
    fn enter(&mut self, index: usize) {
        let segment = self.transfer.skeleton.segment_of(index);
        self.nodes = self.transfer.skeleton.nodes(segment);
        self.input = self.inputs.fact(segment);
        self.handlers = self.inputs.handlers_fact(segment);
        self.limit = if self.input.is_some() { usize::MAX } else { 0 };
        self.buffered = 0;
        self.rewind();
    }

    #[inline]
    fn rewind(&mut self) {
        self.position = 0;
        if let Some(input) = self.input {
            self.transfer.problem.assign(&mut self.fact, input);
        }
    }

    /// Moves on to a position. Returns whether control reaches it.
    #[inline(always)]
    fn advance(&mut self, target: usize) -> bool {
        while self.position < target && target < self.limit {
            let nth = self.position / 2;
            let index = self.index_at(nth);
            if self.position.is_multiple_of(2) {
                self.transfer.node(&mut self.fact, index, self.handlers.filter(|_| nth == 0));
            } else if !self.transfer.leave(&mut self.fact, index) {
                self.limit = self.position + 1;
            }
            self.position += 1;
        }
        target < self.limit
    }

    /// Buffers the facts of the segment, as far as control reaches.
    fn fill_buffer(&mut self) {
        let (problem, positions) = (self.transfer.problem, 2 * self.nodes.len());
        if self.position > 0 {
            self.rewind();
        }
        if self.buffer.len() < positions {
            self.buffer.resize_with(positions, || problem.identity());
        }
        let (mut index, mut handlers) = (self.index_at(0), self.handlers);
        for [input, output] in self.buffer[..positions.min(self.limit & !1)].as_chunks_mut().0 {
            problem.assign(input, &self.fact);
            self.transfer.node(&mut self.fact, index, handlers.take());
            problem.assign(output, &self.fact);
            self.buffered += 2;
            if self.buffered == positions || !self.transfer.leave(&mut self.fact, index) {
                break;
            }
            index = if Self::IS_FORWARD { index + 1 } else { index - 1 };
        }
        self.limit = self.buffered;
    }

    /// The `nth` node of the segment, in the direction of the analysis.
    #[inline]
    fn index_at(&self, nth: usize) -> usize {
        if Self::IS_FORWARD { self.nodes.start + nth } else { self.nodes.end - 1 - nth }
    }
}
