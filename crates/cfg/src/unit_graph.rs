//! The control-flow graph of a body's units.

use std::cmp::Reverse;

use flowthrough_core::flow::{FlowSet, SparseSet};
use flowthrough_core::graph::{DirectedGraph, Edge, EdgeKind, Skeleton, SkeletonBuilder};
use flowthrough_core::ir::{Body, Numbering, Operation, Scene, Unit};

use crate::{ThrowAnalysis, UnitThrowAnalysis};

/// The control-flow graph whose nodes are a body's units, numbered in the order of the body.
///
/// The successors of an `if` are the next unit and then its target; those of a switch are its
/// cases and then its default. The graph borrows the body, so it cannot be used after an edit.
#[derive(Clone, Debug)]
pub struct UnitGraph<'b> {
    body: &'b Body,
    numbering: Numbering<'b>,
    skeleton: Skeleton,
}

impl<'b> UnitGraph<'b> {
    /// The graph that ignores exceptions. Its heads are the first unit and every handler, and
    /// `throw` is a tail. An analysis on it is not sound for a body with traps.
    #[doc(alias = "BriefUnitGraph")]
    pub fn brief(body: &'b Body) -> Self {
        let mut builder = start(body);
        for trap in body.traps() {
            builder.head(body.index_of(trap.handler));
        }
        for (index, unit) in body.units().enumerate() {
            add_normal_edges(&mut builder, body, index, unit);
            if body.operation(unit) == Operation::Throw {
                builder.tail();
            }
            builder.end_node(false);
        }
        Self { body, numbering: body.numbering(), skeleton: builder.finish() }
    }

    /// The graph with an edge from each unit that may throw to each handler that may catch it. A
    /// unit whose exception may not be caught [`escapes`](DirectedGraph::escapes). The one head is
    /// the first unit, and `throw` is not a tail.
    #[doc(alias = "ExceptionalUnitGraph")]
    pub fn exceptional(scene: &Scene, body: &'b Body) -> Self {
        Self::with_throw_analysis(scene, body, &UnitThrowAnalysis::new(scene, body))
    }

    /// As [`exceptional`](Self::exceptional), with another view of what units throw.
    pub fn with_throw_analysis(scene: &Scene, body: &'b Body, throws: &impl ThrowAnalysis) -> Self {
        let mut builder = start(body);
        let mut coverage = Coverage::new(body);
        for (index, unit) in body.units().enumerate() {
            let is_covered = coverage.advance_to(index);
            let mut escapes = throws.can_throw(unit);
            let may_be_caught = escapes & is_covered;
            let goes_on = body.falls_through(unit) & (index + 1 < body.unit_count());
            if goes_on & !body.branches(unit) & !may_be_caught {
                builder.plain_node(escapes);
                continue;
            }
            add_normal_edges(&mut builder, body, index, unit);
            if may_be_caught {
                let mut exceptions = throws.might_throw(unit);
                let mut previous = None;
                for trap in coverage.active.iter().map(|trap| &body.traps()[trap as usize]) {
                    // The traps of a multi-catch share their handler, and one edge.
                    if exceptions.catch(trap.exception, scene)
                        && previous.replace(trap.handler) != Some(trap.handler)
                    {
                        builder.edge(body.index_of(trap.handler), EdgeKind::Handler);
                    }
                }
                escapes = !exceptions.is_empty();
            }
            builder.end_node(escapes);
        }
        Self { body, numbering: body.numbering(), skeleton: builder.finish() }
    }

    /// The body.
    #[doc(alias = "getBody")]
    #[inline]
    pub fn body(&self) -> &'b Body {
        self.body
    }

    /// The edges that lead to a unit, exceptional ones included.
    #[doc(alias = "getPredsOf", alias = "predecessors")]
    #[inline]
    pub fn edges_to(&self, unit: Unit) -> impl Iterator<Item = Edge<Unit>> {
        self.skeleton.edges_to(self.index_of(unit)).map(|edge| edge.map(|it| self.node_at(it)))
    }

    /// Whether a path leads from a head to the unit.
    #[inline]
    pub fn is_reachable(&self, unit: Unit) -> bool {
        self.skeleton.is_reachable(self.skeleton.segment_of(self.index_of(unit)))
    }
}

#[inline(always)]
fn start(body: &Body) -> SkeletonBuilder {
    let mut builder = SkeletonBuilder::new(body.unit_count());
    if body.unit_count() > 0 {
        builder.head(0);
    }
    builder
}

#[inline(always)]
fn add_normal_edges(builder: &mut SkeletonBuilder, body: &Body, index: usize, unit: Unit) {
    let operation = body.operation(unit);
    if operation.falls_through() && index + 1 < body.unit_count() {
        builder.edge(index + 1, EdgeKind::FallThrough);
    } else if operation.falls_through() || operation == Operation::Return {
        builder.tail();
    }
    if let Some((&last, cases)) = body.jump_targets(unit).split_last() {
        let numbering = body.numbering();
        cases.iter().for_each(|&case| builder.edge(numbering.index_of(case), EdgeKind::Case));
        let kind = if operation == Operation::Switch { EdgeKind::Default } else { EdgeKind::Taken };
        builder.edge(numbering.index_of(last), kind);
    }
}

/// Knows which traps cover each unit in turn, without looking at the others.
struct Coverage {
    /// The indices at which a trap begins or ends, each with that trap; the next one is last.
    boundaries: Vec<(usize, u32)>,
    next_boundary: usize,
    is_covered: bool,
    /// The traps that cover the current unit, in order of precedence.
    active: SparseSet<u32>,
}

impl Coverage {
    #[inline]
    fn new(body: &Body) -> Self {
        let mut boundaries = Vec::with_capacity(2 * body.traps().len());
        for (position, trap) in (0..).zip(body.traps()) {
            let range = body.covered_range(trap);
            if !range.is_empty() {
                boundaries.extend([(range.start, position), (range.end, position)]);
            }
        }
        boundaries.sort_unstable_by_key(|&boundary| Reverse(boundary));
        let next_boundary = boundaries.last().map_or(usize::MAX, |&(index, _)| index);
        Self { boundaries, next_boundary, is_covered: false, active: SparseSet::new() }
    }

    /// Moves on to the unit at `index`, and returns whether any trap covers it.
    #[inline]
    fn advance_to(&mut self, index: usize) -> bool {
        while self.next_boundary == index
            && let Some((_, trap)) = self.boundaries.pop()
        {
            match self.active.contains(trap) {
                true => self.active.remove(trap),
                false => self.active.insert(trap),
            }
            self.next_boundary = self.boundaries.last().map_or(usize::MAX, |&(index, _)| index);
            self.is_covered = !self.active.is_empty();
        }
        self.is_covered
    }
}

impl DirectedGraph for UnitGraph<'_> {
    type Node = Unit;

    flowthrough_core::edges_from_skeleton!(skeleton);

    #[inline]
    fn index_of(&self, unit: Unit) -> usize {
        self.numbering.index_of(unit)
    }

    #[inline]
    fn node_at(&self, index: usize) -> Unit {
        self.numbering.unit_at(index)
    }

    fn describe(&self, unit: Unit) -> String {
        match self.body.position(unit).line {
            Some(line) => format!("unit {} (line {line})", self.index_of(unit)),
            None => format!("unit {}", self.index_of(unit)),
        }
    }
}
