//! Reaching definitions: forward, over sets of definitions, merged by union.
//!
//! ```text
//! after(u)  = (before(u) − the definitions of x) ∪ {u}, where u assigns x
//! before(u) = ⋃ after(p), for each predecessor p; nothing reaches the entry
//! ```
//!
//! Definitions are numbered local by local, so a kill clears one range of bits.

use std::ops::Range;

use flowthrough_core::DenseId;
use flowthrough_core::flow::{BitSet, ExceptionPolicy, FlowSet, ForwardFlowAnalysis};
use flowthrough_core::ir::{Body, Local, Unit};
use smallvec::{SmallVec, smallvec};

/// A unit that assigns a local, as [`ReachingDefinitions`] numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Definition(u32);

impl DenseId for Definition {
    #[inline]
    fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// The assignments whose values a local may still hold. Identity statements and phis are
/// definitions; the inputs of a textbook body have none.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::{flow::*, ir::*}};
/// # let scene = Scene::new();
/// let body = flowthrough_jimple::parse_body(&scene, "
///     static int f() { int x; x = 1; x = 2; return x; }")?;
/// let graph = UnitGraph::exceptional(&scene, &body);
/// let result = ReachingDefinitions::new(&body).solve(&graph)?;
/// let reaching = result.flow_before(body.unit_at(2)).unwrap();
/// assert_eq!(result.analysis().units(&reaching).collect::<Vec<_>>(), [body.unit_at(1)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ReachingDefinitions<'b> {
    body: &'b Body,
    /// By local, its first definition; then the number of definitions.
    starts: SmallVec<[u32; 16]>,
    /// By definition.
    units: Vec<Unit>,
    /// By unit id.
    definitions: Vec<Option<Definition>>,
}

impl<'b> ReachingDefinitions<'b> {
    /// The analysis for a body.
    pub fn new(body: &'b Body) -> Self {
        Self::of_locals(body, |_| true)
    }

    /// The analysis for the definitions of some locals only.
    #[inline]
    pub fn of_locals(body: &'b Body, is_wanted: impl Fn(Local) -> bool) -> Self {
        let assignment = |unit| Some((unit, body.defined_local(unit).filter(|&it| is_wanted(it))?));
        let mut starts: SmallVec<_> = smallvec![0; body.local_count() + 1];
        let ends = starts.as_mut_slice();
        body.units().filter_map(assignment).for_each(|(_, local)| ends[local.index()] += 1);
        let mut count = 0;
        for end in ends.iter_mut() {
            count += *end;
            *end = count;
        }
        let mut units = vec![Unit::from_index(0); count as usize];
        let mut definitions = vec![None; body.unit_id_bound()];
        for (unit, local) in body.units().rev().filter_map(assignment) {
            let next = &mut ends[local.index()];
            *next -= 1;
            (units[*next as usize], definitions[unit.index()]) = (unit, Some(Definition(*next)));
        }
        Self { body, starts, units, definitions }
    }

    /// The unit of a definition.
    #[inline]
    pub fn unit(&self, definition: Definition) -> Unit {
        self.units[definition.index()]
    }

    /// The definition that a unit is, if it is one.
    #[inline]
    pub fn definition(&self, unit: Unit) -> Option<Definition> {
        self.definitions[unit.index()]
    }

    /// The units of a set of definitions, local by local.
    #[inline]
    pub fn units(&self, definitions: &BitSet<Definition>) -> impl Iterator<Item = Unit> {
        definitions.iter().map(|definition| self.unit(definition))
    }

    /// The units in a set of definitions that assign one local, in the order of the body.
    #[inline]
    pub fn units_for(
        &self,
        local: Local,
        definitions: &BitSet<Definition>,
    ) -> impl Iterator<Item = Unit> {
        definitions.iter_range(self.range(local)).map(|definition| self.unit(definition))
    }

    #[inline]
    fn range(&self, local: Local) -> Range<usize> {
        self.starts[local.index()] as usize..self.starts[local.index() + 1] as usize
    }
}

impl ForwardFlowAnalysis for ReachingDefinitions<'_> {
    type Node = Unit;
    type Flow = BitSet<Definition>;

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

    #[inline]
    fn flow_through(&self, reaching: &mut Self::Flow, unit: Unit) {
        if let (Some(local), Some(definition)) =
            (self.body.defined_local(unit), self.definition(unit))
        {
            reaching.remove_range(self.range(local));
            reaching.insert(definition);
        }
    }

    #[inline]
    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}
