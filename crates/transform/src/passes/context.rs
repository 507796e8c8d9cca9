//! What the scalar passes know of a body, until one of them changes it.

use std::cell::OnceCell;

use flowthrough_cfg::{ThrowAnalysis, ThrowSet, UnitGraph, UnitThrowAnalysis};
use flowthrough_core::flow::{self, BitSet, FlowResult, FlowSet, Options, Problem, Strategy};
use flowthrough_core::graph::DirectedGraph;
use flowthrough_core::ir::{Body, Dialect, Local, Operation, Scene, Unit};
use smallvec::{SmallVec, smallvec};

/// An analysis may visit each unit this often, and make [`SPARE_VISITS`] more.
const VISITS: u64 = 8;
const SPARE_VISITS: u64 = 200_000;

/// To settle each loop before the one around it takes time that grows with the square of the depth.
/// Beyond this depth, sweeps over the whole body are quicker.
const DEEP: usize = 12;

/// One scan of a body, from which a pass can mostly tell that it has nothing to do, and a graph
/// that is built if it cannot.
pub(super) struct Context<'b> {
    pub(super) scene: &'b Scene,
    pub(super) body: &'b Body,
    /// Whether to leave out the edits that would cost bytes in a class file.
    pub(super) is_frugal: bool,
    /// A bit for each [`Operation`] in the body.
    operations: u32,
    mentions: SmallVec<[Mentions; 32]>,
    targets: BitSet<Unit>,
    backward_targets: BitSet<Unit>,
    throws: OnceCell<UnitThrowAnalysis<'b>>,
    graph: OnceCell<UnitGraph<'b>>,
}

#[derive(Clone, Copy, Default)]
struct Mentions {
    definitions: u32,
    uses: u32,
}

impl<'b> Context<'b> {
    pub(super) fn new(scene: &'b Scene, body: &'b Body, is_frugal: bool) -> Self {
        let mut mentions: SmallVec<[_; 32]> = smallvec![Mentions::default(); body.local_count()];
        let mut targets: BitSet<Unit> = body.traps().iter().map(|trap| trap.handler).collect();
        let (mut operations, mut backward_targets) = (0, BitSet::new());
        let numbering = body.numbering();
        for (index, unit) in body.units().enumerate() {
            operations |= 1 << body.operation(unit) as u32;
            body.used_locals(unit).for_each(|local| mentions[local.index()].uses += 1);
            if let Some(local) = body.defined_local(unit) {
                mentions[local.index()].definitions += 1;
            }
            for &target in body.jump_targets(unit) {
                targets.insert(target);
                if numbering.index_of(target) <= index {
                    backward_targets.insert(target);
                }
            }
        }
        Self {
            scene,
            body,
            is_frugal: is_frugal && body.dialect() == Dialect::Jvm,
            operations,
            mentions,
            targets,
            backward_targets,
            throws: OnceCell::new(),
            graph: OnceCell::new(),
        }
    }

    /// The graph as the JVM's verifier sees it, in which every covered unit leads to the handler.
    /// What holds on it holds in every run, and for the verifier too.
    pub(super) fn graph(&self) -> &UnitGraph<'b> {
        self.graph.get_or_init(|| UnitGraph::with_throw_analysis(self.scene, self.body, &Pedantic))
    }

    /// Solves an analysis on the [`graph`](Self::graph), or gives up after a number of visits that
    /// is linear in its size. A pass that learns nothing changes nothing, which is always right.
    pub(super) fn solve<P: Problem<Kind, Point = Unit>, Kind>(
        &self,
        analysis: P,
    ) -> Option<FlowResult<'_, P, UnitGraph<'b>, Kind>> {
        let strategy = if self.is_deep() { Strategy::RoundRobin } else { Strategy::default() };
        let budget = SPARE_VISITS + VISITS * self.body.unit_count() as u64;
        let options = Options::new().strategy(strategy).visit_budget(budget);
        flow::solve(analysis, self.graph(), &options, &mut ()).ok()
    }

    /// Whether jumps lead back over some unit to more than [`DEEP`] places.
    fn is_deep(&self) -> bool {
        let (body, mut open) = (self.body, SmallVec::<[Unit; DEEP + 1]>::new());
        self.backward_targets.len() > DEEP
            && body.units().rev().any(|unit| {
                let leads_back = |&&it: &&Unit| body.index_of(it) < body.index_of(unit);
                open.retain(|header| *header != unit);
                body.jump_targets(unit).iter().filter(leads_back).any(|&header| {
                    open.extend((!open.contains(&header)).then_some(header));
                    open.len() > DEEP
                })
            })
    }

    /// The reachable units, each after those that dominate it.
    pub(super) fn reverse_postorder(&self) -> Vec<Unit> {
        let (skeleton, numbering) = (self.graph().skeleton(), self.body.numbering());
        let indices = skeleton.reverse_postorder().iter().flat_map(|&it| skeleton.nodes(it));
        indices.map(|index| numbering.unit_at(index)).collect()
    }

    /// Whether a unit may throw or run other code.
    pub(super) fn can_throw(&self, unit: Unit) -> bool {
        self.throws.get_or_init(|| UnitThrowAnalysis::new(self.scene, self.body)).can_throw(unit)
    }

    pub(super) fn has(&self, operation: Operation) -> bool {
        self.operations & 1 << operation as u32 != 0
    }

    /// The units with any of these operations.
    pub(super) fn units_of(
        &self,
        operations: &[Operation],
    ) -> impl Iterator<Item = Unit> + use<'b> {
        let (body, wanted) =
            (self.body, operations.iter().fold(0, |all, &it| all | 1 << it as u32));
        let count = if self.operations & wanted == 0 { 0 } else { body.unit_count() };
        body.units().take(count).filter(move |&it| wanted & 1 << body.operation(it) as u32 != 0)
    }

    /// How many values a local is given, counting that of an input.
    pub(super) fn definitions(&self, local: Local) -> u32 {
        self.mentions[local.index()].definitions + u32::from(self.body.is_input(local))
    }

    /// Whether a local has one definition. As no local is read before it has a value, that
    /// definition dominates every use, just as in SSA form.
    pub(super) fn is_assigned_once(&self, local: Local) -> bool {
        self.definitions(local) == 1
    }

    pub(super) fn uses(&self, local: Local) -> u32 {
        self.mentions[local.index()].uses
    }

    /// Whether a jump or a trap leads to a unit.
    pub(super) fn is_target(&self, unit: Unit) -> bool {
        self.targets.contains(unit)
    }

    /// The units that a jump leads back to.
    pub(super) fn backward_targets(&self) -> &BitSet<Unit> {
        &self.backward_targets
    }
}

struct Pedantic;

impl ThrowAnalysis for Pedantic {
    fn might_throw(&self, _: Unit) -> ThrowSet {
        ThrowSet::ANYTHING
    }
}
