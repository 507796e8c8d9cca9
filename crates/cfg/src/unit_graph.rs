//! The control-flow graph of a body's units.

use std::cmp::Reverse;

use flowthrough_core::flow::{FlowSet, SparseSet};
use flowthrough_core::graph::{DirectedGraph, Edge, EdgeKind, Skeleton, SkeletonBuilder};
use flowthrough_core::ir::{Body, Scene, Stmt, Unit};
use smallvec::SmallVec;

use crate::{ThrowAnalysis, UnitThrowAnalysis};

/// The control-flow graph whose nodes are a body's units, numbered in the order of the body.
///
/// The successors of an `if` are the next unit and then its target; those of a switch are its
/// cases and then its default. The graph borrows the body, so it cannot be used after an edit.
#[derive(Clone, Debug)]
pub struct UnitGraph<'b> {
    body: &'b Body,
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
            if matches!(body.stmt(unit), Stmt::Throw(_)) {
                builder.tail();
            }
            builder.end_node(false);
        }
        Self { body, skeleton: builder.finish() }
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
            let traps = coverage.advance_to(index);
            let mut escapes = throws.can_throw(unit);
            let may_be_caught = escapes & !traps.is_empty();
            let goes_on = body.falls_through(unit) & (index + 1 < body.unit_count());
            if goes_on & !body.branches(unit) & !may_be_caught {
                builder.plain_node(escapes);
                continue;
            }
            add_normal_edges(&mut builder, body, index, unit);
            if may_be_caught {
                let mut exceptions = throws.might_throw(unit);
                let mut previous = None;
                for trap in traps.iter().map(|&trap| &body.traps()[trap as usize]) {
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
        Self { body, skeleton: builder.finish() }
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

#[inline]
fn start(body: &Body) -> SkeletonBuilder {
    let mut builder = SkeletonBuilder::new(body.unit_count());
    if body.unit_count() > 0 {
        builder.head(0);
    }
    builder
}

#[inline(always)]
fn add_normal_edges(builder: &mut SkeletonBuilder, body: &Body, index: usize, unit: Unit) {
    if body.falls_through(unit) {
        match index + 1 < body.unit_count() {
            true => builder.edge(index + 1, EdgeKind::FallThrough),
            false => builder.tail(),
        }
    }
    match body.stmt(unit) {
        Stmt::If(_, target) | Stmt::Goto(target) => {
            builder.edge(body.index_of(target), EdgeKind::Taken);
        }
        Stmt::TableSwitch { targets, default, .. }
        | Stmt::LookupSwitch { targets, default, .. } => {
            targets.iter().for_each(|&case| builder.edge(body.index_of(case), EdgeKind::Case));
            builder.edge(body.index_of(default), EdgeKind::Default);
        }
        Stmt::Return(_) | Stmt::ReturnVoid => builder.tail(),
        _ => {}
    }
}

/// Knows which traps cover each unit in turn, without looking at the others.
struct Coverage {
    /// The indices at which a trap begins or ends, each with that trap; the next one is last.
    boundaries: SmallVec<[(usize, u32); 8]>,
    next_boundary: usize,
    active: SparseSet<u32>,
}

impl Coverage {
    #[inline]
    fn new(body: &Body) -> Self {
        let mut boundaries = SmallVec::new();
        for (position, trap) in (0..).zip(body.traps()) {
            let range = body.covered_range(trap);
            if !range.is_empty() {
                boundaries.extend([(range.start, position), (range.end, position)]);
            }
        }
        boundaries.sort_unstable_by_key(|&boundary| Reverse(boundary));
        let next_boundary = boundaries.last().map_or(usize::MAX, |&(index, _)| index);
        Self { boundaries, next_boundary, active: SparseSet::new() }
    }

    /// The traps that cover the unit at `index`, in order of precedence.
    #[inline]
    fn advance_to(&mut self, index: usize) -> &[u32] {
        while self.next_boundary == index
            && let Some((_, trap)) = self.boundaries.pop()
        {
            match self.active.contains(trap) {
                true => self.active.remove(trap),
                false => self.active.insert(trap),
            }
            self.next_boundary = self.boundaries.last().map_or(usize::MAX, |&(index, _)| index);
        }
        self.active.as_slice()
    }
}

impl DirectedGraph for UnitGraph<'_> {
    type Node = Unit;

    flowthrough_core::edges_from_skeleton!(skeleton);

    #[inline]
    fn index_of(&self, unit: Unit) -> usize {
        self.body.index_of(unit)
    }

    #[inline]
    fn node_at(&self, index: usize) -> Unit {
        self.body.unit_at(index)
    }

    fn describe(&self, unit: Unit) -> String {
        match self.body.position(unit).line {
            Some(line) => format!("unit {} (line {line})", self.index_of(unit)),
            None => format!("unit {}", self.index_of(unit)),
        }
    }
}
