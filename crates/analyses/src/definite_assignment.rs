//! Definite assignment: forward, over sets of locals, merged by intersection.
//!
//! ```text
//! after(u)  = before(u) ∪ def(u)
//! before(u) = ⋂ after(p), for each predecessor p; nothing is assigned at the entry
//! ```

use flowthrough_core::flow::{ExceptionPolicy, ForwardFlowAnalysis, SharedSet, ToppedSet};
use flowthrough_core::ir::{Body, Local, Unit};

/// The locals that every path has assigned. Identity statements and phis assign; the inputs of a
/// textbook body start unassigned.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::{flow::*, ir::*}};
/// # let scene = Scene::new();
/// let body = flowthrough_jimple::parse_body(&scene, "
///     static void f(int) {
///         int a, x;
///         a := @parameter0: int;
///         if a > 0 goto done;
///         x = 1;
///       done:
///         return;
///     }")?;
/// let graph = UnitGraph::exceptional(&scene, &body);
/// let assigned = DefiniteAssignment::new(&body).solve(&graph)?.flow_at_exit().unwrap();
/// assert_eq!(assigned, body.local_named("a").into_iter().collect());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "InitAnalysis", alias = "GuaranteedDefs")]
#[derive(Clone, Copy, Debug)]
pub struct DefiniteAssignment<'b> {
    body: &'b Body,
}

impl<'b> DefiniteAssignment<'b> {
    /// The analysis for a body.
    #[inline]
    pub fn new(body: &'b Body) -> Self {
        Self { body }
    }
}

impl ForwardFlowAnalysis for DefiniteAssignment<'_> {
    type Node = Unit;
    type Flow = ToppedSet<SharedSet<Local>>;

    #[inline]
    fn new_initial_flow(&self) -> Self::Flow {
        ToppedSet::everything()
    }

    #[inline]
    fn entry_initial_flow(&self) -> Self::Flow {
        ToppedSet::new()
    }

    #[inline]
    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.intersect_with(other);
    }

    #[inline]
    fn flow_through(&self, assigned: &mut Self::Flow, unit: Unit) {
        if let Some(local) = self.body.defined_local(unit) {
            assigned.insert(local);
        }
    }

    #[inline]
    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}
