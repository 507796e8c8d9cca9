//! Reaching definitions: forward, over sets of definitions, merged by union.
//!
//! ```text
//! after(u)  = (before(u) − the definitions of x) ∪ {u}, where u assigns x
//! before(u) = ⋃ after(p), for each predecessor p; nothing reaches the entry
//! ```
//!
//! Definitions are numbered local by local, so a kill clears one range of bits.

use std::marker::PhantomData;
use std::ops::Range;

use flowthrough_core::DenseId;
use flowthrough_core::flow::{BitSet, ExceptionPolicy, FlowSet, ForwardFlowAnalysis};
use flowthrough_core::ir::{Body, Local, Unit};
use smallvec::SmallVec;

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
    body: PhantomData<&'b Body>,
    /// From position 1, each local's first definition; then the number of definitions.
    starts: Vec<u32>,
    /// By definition.
    units: Vec<Unit>,
    /// By unit id.
    effects: Vec<Effect>,
}

/// What a unit does to the set. One that assigns nothing kills an empty range.
#[derive(Clone, Debug, Default)]
struct Effect {
    killed: Range<u32>,
    generated: u32,
}

impl<'b> ReachingDefinitions<'b> {
    /// The analysis for a body.
    pub fn new(body: &'b Body) -> Self {
        Self::of_locals(body, |_| true)
    }

    /// The analysis for the definitions of some locals only.
    #[inline]
    pub fn of_locals(body: &'b Body, is_wanted: impl Fn(Local) -> bool) -> Self {
        // Units that assign nothing are counted in slot 0, which spares a branch that is as often
        // taken as not.
        let slot = |unit| body.defined_local(unit).map_or(0, |local| local.index() + 1);
        let mut starts = vec![0; body.local_count() + 2];
        body.units().for_each(|unit| starts[slot(unit)] += 1);
        let mut count = 0;
        starts[0] = 0;
        for (local, start) in body.locals().zip(&mut starts[1..]) {
            count += std::mem::replace(start, count) * u32::from(is_wanted(local));
        }
        starts[body.local_count() + 1] = count;
        let mut next = SmallVec::<[u32; 64]>::from_slice(&starts);
        let next = next.as_mut_slice();
        let mut units = vec![Unit::from_index(0); count as usize + 1];
        let mut effects = vec![Effect::default(); body.unit_id_bound()];
        for unit in body.units() {
            let slot = slot(unit);
            let killed = starts[slot]..starts[slot + 1];
            let generated = if killed.is_empty() { count } else { next[slot] };
            next[slot] += 1;
            (units[generated as usize], effects[unit.index()]) =
                (unit, Effect { killed, generated });
        }
        units.pop();
        Self { body: PhantomData, starts, units, effects }
    }

    /// The unit of a definition.
    #[inline]
    pub fn unit(&self, definition: Definition) -> Unit {
        self.units[definition.index()]
    }

    /// The definition that a unit is, if it is one.
    #[inline]
    pub fn definition(&self, unit: Unit) -> Option<Definition> {
        let effect = &self.effects[unit.index()];
        (!effect.killed.is_empty()).then_some(Definition(effect.generated))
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

    /// All the units that assign a local, in the order of the body.
    #[inline]
    pub fn assignments(&self, local: Local) -> &[Unit] {
        &self.units[self.range(local)]
    }

    #[inline]
    fn range(&self, local: Local) -> Range<usize> {
        self.starts[local.index() + 1] as usize..self.starts[local.index() + 2] as usize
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
        let Effect { killed, generated } = &self.effects[unit.index()];
        if !killed.is_empty() {
            reaching.remove_range(killed.start as usize..killed.end as usize);
            reaching.insert(Definition(*generated));
        }
    }

    #[inline]
    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}
