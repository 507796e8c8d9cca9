//! Finding the locals that some path reads before it assigns them.

use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{BackwardsFlowAnalysis, SharedSet};
use flowthrough_core::graph::{DirectedGraph, EdgeKind, Skeleton, SkeletonBuilder};
use flowthrough_core::ir::{Body, Local, Unit};
use smallvec::SmallVec;

use crate::LiveVariables;

/// The locals that are live at the entry, if every unit that a trap covers may throw.
pub(crate) fn read_unassigned(body: &Body) -> SharedSet<Local> {
    let graph = VerifierGraph::new(body);
    match LiveVariables::shared(body).solve(&graph) {
        Ok(live) => body.first_unit().and_then(|it| live.flow_before(it)).unwrap_or_default(),
        Err(_) => body.locals().collect(),
    }
}

/// It has the edges of any exceptional graph, and needs no scene.
struct VerifierGraph<'b> {
    body: &'b Body,
    skeleton: Skeleton,
}

impl<'b> VerifierGraph<'b> {
    fn new(body: &'b Body) -> Self {
        let mut handlers = vec![SmallVec::<[usize; 2]>::new(); body.unit_count()];
        for trap in body.traps() {
            body.covered_range(trap).for_each(|it| handlers[it].push(body.index_of(trap.handler)));
        }
        let (brief, mut builder) = (UnitGraph::brief(body), SkeletonBuilder::new(handlers.len()));
        if !handlers.is_empty() {
            builder.head(0);
        }
        for (unit, handlers) in body.units().zip(handlers) {
            brief.edges(unit).for_each(|edge| builder.edge(body.index_of(edge.to), edge.kind));
            handlers.into_iter().for_each(|handler| builder.edge(handler, EdgeKind::Handler));
            if brief.is_tail(unit) {
                builder.tail();
            }
            builder.end_node(false);
        }
        Self { body, skeleton: builder.finish() }
    }
}

impl DirectedGraph for VerifierGraph<'_> {
    type Node = Unit;

    flowthrough_core::edges_from_skeleton!(skeleton);

    fn index_of(&self, unit: Unit) -> usize {
        self.body.index_of(unit)
    }

    fn node_at(&self, index: usize) -> Unit {
        self.body.unit_at(index)
    }
}
