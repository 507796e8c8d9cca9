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
use flowthrough_core::ir::{Body, Local, Numbering, Unit};
use smallvec::SmallVec;

use crate::fact_table::fact_id;

fact_id! {
    /// A unit that assigns a local, as [`ReachingDefinitions`] numbers it.
    Definition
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
    numbering: Numbering<'b>,
    /// From position 1, each local's first definition; then the number of definitions.
    starts: Starts,
    /// By definition.
    units: Units,
    /// In the order of the body.
    effects: Vec<Effect>,
}

type Starts = SmallVec<[u32; 16]>;
type Units = SmallVec<[Unit; 16]>;

/// What a unit does to the set. One that assigns nothing kills an empty range.
#[derive(Clone, Debug)]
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
        let mut starts = Starts::from_elem(0, body.local_count() + 2);
        let counts = starts.as_mut_slice();
        body.units().for_each(|unit| counts[slot(unit)] += 1);
        let mut count = 0;
        counts[0] = 0;
        for (local, start) in body.locals().zip(&mut counts[1..]) {
            count += std::mem::replace(start, count) * u32::from(is_wanted(local));
        }
        counts[body.local_count() + 1] = count;
        let mut next = Starts::from_slice(&starts);
        let mut units = Units::from_elem(Unit::from_index(0), count as usize);
        let (firsts, next, numbered) =
            (starts.as_slice(), next.as_mut_slice(), units.as_mut_slice());
        let mut effects = vec![Effect { killed: 0..0, generated: 0 }; body.unit_count()];
        for (unit, effect) in body.units().zip(&mut effects) {
            let slot = slot(unit);
            let (killed, generated) = (firsts[slot]..firsts[slot + 1], next[slot]);
            if !killed.is_empty() {
                (numbered[generated as usize], next[slot]) = (unit, generated + 1);
                *effect = Effect { killed, generated };
            }
        }
        Self { numbering: body.numbering(), starts, units, effects }
    }

    /// The unit of a definition.
    #[inline]
    pub fn unit(&self, definition: Definition) -> Unit {
        self.units[definition.index()]
    }

    /// The definition that a unit is, if it is one.
    #[inline]
    pub fn definition(&self, unit: Unit) -> Option<Definition> {
        let effect = &self.effects[self.numbering.index_of(unit)];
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
        let Effect { killed, generated } = &self.effects[self.numbering.index_of(unit)];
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
