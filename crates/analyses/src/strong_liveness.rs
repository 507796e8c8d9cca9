//! Strong liveness: backward, over sets of locals, merged by union.
//!
//! ```text
//! before(u) = after(u), if u does nothing but assign a local that is not in after(u)
//! before(u) = (after(u) − def(u)) ∪ use(u), otherwise
//! after(u)  = ⋃ before(s), for each successor s; nothing is live at an exit
//! ```
//!
//! The phis of a join take effect together, on the edge that leads to them.

use flowthrough_cfg::{ThrowAnalysis, UnitThrowAnalysis};
use flowthrough_core::flow::{BackwardsFlowAnalysis, ExceptionPolicy, FlowSet, SharedSet};
use flowthrough_core::graph::Edge;
use flowthrough_core::ir::{Body, Local, Scene, Stmt, Unit};
use smallvec::SmallVec;

use crate::phis::{enters_phis, phi_assignments};

/// The locals whose values may matter to a branch, a call, a store, a result or an exception. A
/// local that only feeds itself or other such locals is live, but not strongly: it is *faint*.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::{flow::*, ir::*}};
/// # let scene = Scene::new();
/// let body = flowthrough_jimple::parse_body(&scene, "
///     static void f() { int i; i = 0; again: i = i + 1; goto again; }")?;
/// let (graph, first) = (UnitGraph::exceptional(&scene, &body), body.unit_at(0));
/// assert_eq!(LiveVariables::new(&body).solve(&graph)?.flow_after(first).unwrap().len(), 1);
/// assert!(StrongLiveness::new(&scene, &body).solve(&graph)?.flow_after(first).unwrap().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "FaintVariables", alias = "TrueLiveness")]
#[derive(Clone, Copy, Debug)]
pub struct StrongLiveness<'b> {
    body: &'b Body,
    throws: UnitThrowAnalysis<'b>,
}

impl<'b> StrongLiveness<'b> {
    /// The analysis for a body.
    #[inline]
    pub fn new(scene: &'b Scene, body: &'b Body) -> Self {
        Self { body, throws: UnitThrowAnalysis::new(scene, body) }
    }

    /// Whether a unit does nothing but assign a local that is not among those `live` after it. One
    /// that may throw or run other code does more, and so does an identity statement.
    #[inline]
    pub fn is_dead(&self, unit: Unit, live: &SharedSet<Local>) -> bool {
        self.body.defined_local(unit).is_some_and(|local| !live.contains(local))
            && !matches!(self.body.stmt(unit), Stmt::Identity(..))
            && !self.throws.can_throw(unit)
    }
}

impl BackwardsFlowAnalysis for StrongLiveness<'_> {
    type Node = Unit;
    type Flow = SharedSet<Local>;

    #[inline]
    fn new_initial_flow(&self) -> Self::Flow {
        SharedSet::new()
    }

    #[inline]
    fn entry_initial_flow(&self) -> Self::Flow {
        SharedSet::new()
    }

    #[inline]
    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.union_with(other);
    }

    #[inline]
    fn flow_through(&self, live: &mut Self::Flow, unit: Unit) {
        if self.body.is_phi(unit) || self.is_dead(unit, live) {
            return;
        }
        if let Some(local) = self.body.defined_local(unit) {
            live.remove(local);
        }
        live.extend(self.body.used_locals(unit));
    }

    #[inline]
    fn flow_through_edge(&self, live: &mut Self::Flow, edge: Edge<Unit>) {
        if enters_phis(self.body, edge) {
            let needed =
                phi_assignments(self.body, edge).filter(|&(local, _)| live.contains(local));
            let needed: SmallVec<[_; 8]> = needed.collect();
            needed.iter().for_each(|&(local, _)| live.remove(local));
            live.extend(needed.iter().filter_map(|&(_, value)| value?.as_local()));
        }
    }

    #[inline]
    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}
