//! Live registers and flags: backward, over sets of locations, merged by union.
//!
//! ```text
//! before(i) = (after(i) − overwrites(i)) ∪ reads(i)
//! after(i)  = ⋃ before(s), for each successor s
//! ```
//!
//! What the caller needs is among the reads of the instruction that leaves the function, as that
//! differs between a return and a tail call.

use flowthrough_core::flow::BackwardsFlowAnalysis;

use crate::{FunctionGraph, InstructionId, Locations};

/// The registers and flags whose values may still be read. See [`FunctionGraph::effects`].
#[derive(Clone, Copy, Debug)]
pub struct Liveness<'g> {
    graph: &'g FunctionGraph<'g>,
}

impl<'g> Liveness<'g> {
    /// The analysis for a function.
    pub fn new(graph: &'g FunctionGraph<'g>) -> Self {
        Self { graph }
    }
}

impl BackwardsFlowAnalysis for Liveness<'_> {
    type Node = InstructionId;
    type Flow = Locations;

    fn new_initial_flow(&self) -> Locations {
        Locations::NONE
    }

    fn entry_initial_flow(&self) -> Locations {
        Locations::NONE
    }

    fn merge(&self, into: &mut Locations, other: &Locations) {
        *into |= *other;
    }

    fn flow_through(&self, live: &mut Locations, id: InstructionId) {
        let effects = self.graph.effects(id);
        *live = (*live - effects.overwrites) | effects.reads;
    }
}
