//! Reaching definitions: forward, over a set of instructions for each location, merged by union.
//!
//! ```text
//! after(i)[x] = {i}                   if i overwrites x
//!             = before(i)[x] ∪ {i}    if i may change x
//!             = before(i)[x]          otherwise
//! before(i)   = ⋃ after(p), for each predecessor p; nothing reaches the entry
//! ```

use flowthrough_core::flow::{FlowSet, ForwardFlowAnalysis, SharedSet};
use flowthrough_core::graph::DirectedGraph;

use crate::{FunctionGraph, InstructionId, Location};

/// The instructions whose results each register and flag may still hold. What a function is given
/// has no definition, and a call defines all that it may overwrite.
#[derive(Clone, Copy, Debug)]
pub struct ReachingDefinitions<'g> {
    graph: &'g FunctionGraph<'g>,
}

/// The fact of [`ReachingDefinitions`], which [reads it](ReachingDefinitions::definitions).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Definitions([SharedSet<usize>; Location::COUNT]);

impl<'g> ReachingDefinitions<'g> {
    /// The analysis for a function.
    pub fn new(graph: &'g FunctionGraph<'g>) -> Self {
        Self { graph }
    }

    /// The instructions in a fact that define a register or flag, in the order of the text.
    pub fn definitions(
        &self,
        reaching: &Definitions,
        location: impl Into<Location>,
    ) -> impl Iterator<Item = InstructionId> {
        let set = location.into().index().map(|index| &reaching.0[index]);
        set.into_iter().flat_map(FlowSet::iter).map(|index| self.graph.node_at(index))
    }
}

impl ForwardFlowAnalysis for ReachingDefinitions<'_> {
    type Node = InstructionId;
    type Flow = Definitions;

    fn new_initial_flow(&self) -> Definitions {
        Definitions::default()
    }

    fn entry_initial_flow(&self) -> Definitions {
        Definitions::default()
    }

    fn merge(&self, into: &mut Definitions, other: &Definitions) {
        into.0.iter_mut().zip(&other.0).for_each(|(into, other)| into.union_with(other));
    }

    fn flow_through(&self, reaching: &mut Definitions, id: InstructionId) {
        let (effects, index) = (self.graph.effects(id), self.graph.index_of(id));
        for location in effects.overwrites.iter().filter_map(Location::index) {
            reaching.0[location].clear();
        }
        let defined = effects.overwrites | effects.may_change;
        defined.iter().filter_map(Location::index).for_each(|it| reaching.0[it].insert(index));
    }
}
