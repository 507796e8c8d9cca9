//! Live variables: backward, over sets of locals, merged by union.
//!
//! ```text
//! before(u) = (after(u) − def(u)) ∪ use(u)
//! after(u)  = ⋃ before(s), for each successor s; nothing is live at an exit
//! ```
//!
//! A phi reads each operand on the edge that it belongs to, and not in its own block.

use std::marker::PhantomData;

use flowthrough_core::flow::{BackwardsFlowAnalysis, BitSet, ExceptionPolicy, FlowSet, SharedSet};
use flowthrough_core::graph::Edge;
use flowthrough_core::ir::{Body, Local, Unit};

use crate::phis::{enters_phis, phi_assignments};

/// The locals whose values may be read before they are next assigned. See the
/// [crate's example](crate).
#[doc(alias = "SimpleLiveLocals", alias = "LiveLocals")]
#[derive(Debug)]
pub struct LiveVariables<'b, Set = BitSet<Local>> {
    body: &'b Body,
    set: PhantomData<fn() -> Set>,
}

impl<Set> Clone for LiveVariables<'_, Set> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Set> Copy for LiveVariables<'_, Set> {}

impl<'b> LiveVariables<'b> {
    /// The analysis for a body.
    #[inline]
    pub fn new(body: &'b Body) -> Self {
        Self { body, set: PhantomData }
    }
}

impl<'b> LiveVariables<'b, SharedSet<Local>> {
    /// The same analysis on sets that share their memory. It is slower on a body of usual size, and
    /// near-linear on one with tens of thousands of locals and blocks.
    pub fn shared(body: &'b Body) -> Self {
        Self { body, set: PhantomData }
    }
}

impl<Set> BackwardsFlowAnalysis for LiveVariables<'_, Set>
where
    Set: FlowSet<Item = Local> + Default + Extend<Local>,
{
    type Node = Unit;
    type Flow = Set;

    #[inline]
    fn new_initial_flow(&self) -> Self::Flow {
        Set::default()
    }

    #[inline]
    fn entry_initial_flow(&self) -> Self::Flow {
        Set::default()
    }

    #[inline]
    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.union_with(other);
    }

    #[inline(always)]
    fn flow_through(&self, live: &mut Self::Flow, unit: Unit) {
        if let Some(local) = self.body.defined_local(unit) {
            live.remove(local);
        }
        if !self.body.is_phi(unit) {
            live.extend(self.body.used_locals(unit));
        }
    }

    #[inline]
    fn flow_through_edge(&self, live: &mut Self::Flow, edge: Edge<Unit>) {
        if enters_phis(self.body, edge) {
            live.extend(
                phi_assignments(self.body, edge).filter_map(|(_, value)| value?.as_local()),
            );
        }
    }

    #[inline]
    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}
