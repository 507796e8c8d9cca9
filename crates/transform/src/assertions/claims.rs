//! Where analyses state their claims.

use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{FlowResult, Problem};
use flowthrough_core::graph::{DirectedGraph, Edge};
use flowthrough_core::ir::{Local, Unit};

use super::Claim;

/// Collects the claims about one body.
///
/// Claim freely. What was just checked is not checked again, and a claim that the JVM cannot check
/// at its place is left out and [counted](super::ClaimCounts::unchecked).
#[derive(Debug)]
pub struct Claims {
    list: Vec<Stated>,
    analysis: usize,
}

/// A claim, with its place and the position of its analysis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stated {
    pub(super) point: Point,
    pub(super) claim: Claim,
    pub(super) analysis: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Point {
    Before(Unit),
    /// Only [`Claim::Unreachable`] stands on an edge.
    Along(Edge<Unit>),
}

impl Point {
    pub(super) fn unit(self) -> Unit {
        match self {
            Self::Before(unit) | Self::Along(Edge { from: unit, .. }) => unit,
        }
    }
}

impl Stated {
    /// Whether the two are checked by one piece of code. Availability is checked after its unit.
    pub(super) fn shares_place(&self, other: &Self) -> bool {
        self.point == other.point && ![self.claim, other.claim].contains(&Claim::Available)
    }
}

impl Claims {
    pub(super) fn new() -> Self {
        Self { list: Vec::new(), analysis: 0 }
    }

    pub(super) fn next_analysis(&mut self) {
        self.analysis += 1;
    }

    pub(super) fn into_list(self) -> Vec<Stated> {
        self.list
    }

    /// Claims something of each moment at which a unit is about to run.
    pub fn before(&mut self, unit: Unit, claim: Claim) {
        self.list.push(Stated { point: Point::Before(unit), claim, analysis: self.analysis });
    }

    /// Claims that control never takes an edge.
    pub fn never_taken(&mut self, edge: Edge<Unit>) {
        let (point, claim) = (Point::Along(edge), Claim::Unreachable);
        self.list.push(Stated { point, claim, analysis: self.analysis });
    }

    /// Claims what `claim` makes of the fact before each unit, for each local that the unit reads.
    /// Those are the facts that an optimiser acts on, and checking every local at every unit
    /// would take quadratic space. See also [`of_units`](Self::of_units).
    pub fn of_operands<P: Problem<Kind, Point = Unit>, Kind, List: IntoIterator<Item = Claim>>(
        &mut self,
        result: &FlowResult<'_, P, UnitGraph<'_>, Kind>,
        mut claim: impl FnMut(&P::Fact, Local) -> List,
    ) {
        let body = result.graph().body();
        self.of_units(result, |fact, unit| {
            body.used_locals(unit).flat_map(|local| claim(fact, local)).collect::<Vec<_>>()
        });
    }

    /// Claims what `claim` makes of the fact before each unit. It also claims that a unit without
    /// a fact is unreachable, and that the infeasible edges of branches are never taken.
    pub fn of_units<P: Problem<Kind, Point = Unit>, Kind, List: IntoIterator<Item = Claim>>(
        &mut self,
        result: &FlowResult<'_, P, UnitGraph<'_>, Kind>,
        mut claim: impl FnMut(&P::Fact, Unit) -> List,
    ) {
        let (graph, mut cursor) = (result.graph(), result.cursor());
        for unit in graph.nodes() {
            let Some(fact) = cursor.flow_before(unit) else {
                self.before(unit, Claim::Unreachable);
                continue;
            };
            claim(fact, unit).into_iter().for_each(|claim| self.before(unit, claim));
            if P::IS_BRANCHED && graph.body().branches(unit) {
                let is_news = |edge: &Edge<Unit>| {
                    result.flow_along(*edge).is_none() && result.is_reachable(edge.to)
                };
                graph.edges(unit).filter(is_news).for_each(|edge| self.never_taken(edge));
            }
        }
    }
}
