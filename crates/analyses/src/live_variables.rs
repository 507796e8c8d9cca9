//! Live variables: backward, over sets of locals, merged by union.
//!
//! ```text
//! before(u) = (after(u) − def(u)) ∪ use(u)
//! after(u)  = ⋃ before(s), for each successor s; nothing is live at an exit
//! ```
//!
//! A phi reads each operand on the edge that it belongs to, and not in its own block.

use flowthrough_core::flow::{BackwardsFlowAnalysis, BitSet, ExceptionPolicy, FlowSet};
use flowthrough_core::graph::Edge;
use flowthrough_core::ir::{Body, Local, Unit};

use crate::phis::{enters_phis, phi_assignments};

/// The locals whose values may be read before they are next assigned. See the
/// [crate's example](crate).
#[doc(alias = "SimpleLiveLocals", alias = "LiveLocals")]
#[derive(Clone, Copy, Debug)]
pub struct LiveVariables<'b> {
    body: &'b Body,
}

impl<'b> LiveVariables<'b> {
    /// The analysis for a body.
    #[inline]
    pub fn new(body: &'b Body) -> Self {
        Self { body }
    }
}

impl BackwardsFlowAnalysis for LiveVariables<'_> {
    type Node = Unit;
    type Flow = BitSet<Local>;

    #[inline]
    fn new_initial_flow(&self) -> Self::Flow {
        BitSet::new()
    }

    #[inline]
    fn entry_initial_flow(&self) -> Self::Flow {
        BitSet::new()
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
