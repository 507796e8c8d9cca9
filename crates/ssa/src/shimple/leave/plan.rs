//! The copies that stand for the phis, before any is coalesced.

use flowthrough_cfg::UnitGraph;
use flowthrough_core::graph::DirectedGraph;
use flowthrough_core::ir::{Body, Constant, Immediate, Local, Stmt, Unit};

use crate::shimple::{is_catch, zero_for};

/// A point in the body's order. What is read at an instant is read before what is written there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Instant(usize);

/// The instants of a unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Start,
    /// The phis before this unit give their locals their values.
    PhiResults,
    /// Carriers are loaded for the joins to which the unit may jump or throw.
    CopiesBefore,
    Execution,
    /// As `PhiResults`, after a `@caughtexception`, which must come first.
    HandlerPhiResults,
    /// Carriers are loaded for the join to which the unit falls through.
    CopiesAfter,
}

impl Instant {
    const PHASES: usize = Phase::CopiesAfter as usize + 1;

    pub(super) fn new(index: usize, phase: Phase) -> Self {
        Self(index * Self::PHASES + phase as usize)
    }

    pub(super) fn index(self) -> usize {
        self.0 / Self::PHASES
    }

    pub(super) fn is_before_unit(self) -> bool {
        self < Self::new(self.index(), Phase::Execution)
    }

    pub(super) fn previous(self) -> Self {
        Self(self.0 - 1)
    }

    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// Until when a value must last if the unit's handler reads it. A call must not even overwrite
    /// it on completing: analyses rely on that to see the call's effect without its assignment.
    pub(super) fn of_throw(body: &Body, unit: Unit) -> Self {
        let execution = Self::new(body.index_of(unit), Phase::Execution);
        if body.stmt(unit).invoke().is_some() { execution.next() } else { execution }
    }
}

/// A local by its index or, after those, a carrier.
pub(super) type Variable = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Variable(Variable),
    Constant(Constant),
}

impl From<Immediate> for Source {
    fn from(operand: Immediate) -> Self {
        match operand {
            Immediate::Local(local) => Self::Variable(local.index()),
            Immediate::Constant(constant) => Self::Constant(constant),
        }
    }
}

/// The copies of one instant happen at once.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) at: Instant,
    pub(super) target: Variable,
    pub(super) source: Source,
    /// If the target is a carrier, how long it must keep the value before control reaches the phi.
    pub(super) until: Option<Instant>,
}

pub(super) struct Carrier {
    /// The phi's local.
    pub(super) local: Local,
    pub(super) join: Instant,
    /// When the local is copied from it.
    pub(super) result: Instant,
}

pub(super) struct Plan {
    pub(super) local_count: usize,
    pub(super) carriers: Vec<Carrier>,
    /// Sorted by their instants.
    pub(super) transfers: Vec<Transfer>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Unread,
    /// Only unreachable code reads it, so any value will do.
    Declared,
    Live,
}

impl Plan {
    pub(super) fn new(graph: &UnitGraph<'_>) -> Self {
        let (body, needs) = (graph.body(), find_needs(graph));
        let mut plan =
            Self { local_count: body.local_count(), carriers: Vec::new(), transfers: Vec::new() };
        let units: Vec<_> = body.units().collect();
        for run in units.chunk_by(|&first, _| body.is_phi(first)) {
            let [phis @ .., first] = run else { continue };
            let is_handler = is_catch(body, *first);
            let phase = if is_handler { Phase::HandlerPhiResults } else { Phase::PhiResults };
            let result = Instant::new(body.index_of(*first), phase);
            for &phi in phis {
                let Some(local) = body.defined_local(phi) else { continue };
                match needs[local.index()] {
                    Need::Live if graph.is_reachable(phi) => {
                        plan.add_phi(graph, phi, phis[0], result)
                    }
                    Need::Unread => {}
                    _ => plan.add(result, local.index(), zero_for(body, local).into(), None),
                }
            }
        }
        plan.transfers.sort_by_key(|transfer| transfer.at);
        plan
    }

    pub(super) fn variable_count(&self) -> usize {
        self.local_count + self.carriers.len()
    }

    fn add(&mut self, at: Instant, target: Variable, source: Source, until: Option<Instant>) {
        self.transfers.push(Transfer { at, target, source, until });
    }

    fn add_phi(&mut self, graph: &UnitGraph<'_>, phi: Unit, start: Unit, result: Instant) {
        let body = graph.body();
        let Stmt::Phi { local, values, predecessors } = body.stmt(phi) else { return };
        let carrier = self.variable_count();
        let join = Instant::new(body.index_of(start), Phase::Start);
        self.carriers.push(Carrier { local, join, result });
        self.add(result, local.index(), Source::Variable(carrier), None);
        for (&value, &from) in values.iter().zip(predecessors) {
            let index = body.index_of(from);
            let end = Instant::new(index + 1, Phase::Start);
            let (phase, until) = match result.is_before_unit() {
                _ if !graph.is_reachable(from) => continue,
                true if body.branches(from) => (Phase::CopiesBefore, end),
                true => (Phase::CopiesAfter, end),
                false if !graph.handlers(from).any(|handler| handler == start) => continue,
                false => (Phase::CopiesBefore, Instant::of_throw(body, from)),
            };
            self.add(Instant::new(index, phase), carrier, value.into(), Some(until));
        }
    }
}

/// By local, who reads it, directly or through phis.
fn find_needs(graph: &UnitGraph<'_>) -> Vec<Need> {
    let body = graph.body();
    let mut needs = vec![Need::Unread; body.local_count()];
    let mut phis = vec![None; body.local_count()];
    let mut pending = Vec::new();
    for unit in body.units() {
        if let Some(local) = body.defined_local(unit).filter(|_| body.is_phi(unit)) {
            phis[local.index()] = Some(unit);
        } else if graph.is_reachable(unit) {
            pending.extend(body.used_locals(unit));
        } else {
            body.used_locals(unit).for_each(|local| needs[local.index()] = Need::Declared);
        }
    }
    while let Some(local) = pending.pop() {
        if std::mem::replace(&mut needs[local.index()], Need::Live) != Need::Live {
            pending.extend(phis[local.index()].into_iter().flat_map(|phi| body.used_locals(phi)));
        }
    }
    needs
}
