//! Dead code: [`Constants`] find the edges that are never taken, and [`StrongLiveness`] on the
//! other edges finds the assignments that nothing needs.

use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{
    BackwardsFlowAnalysis, BitSet, ExceptionPolicy, Feasibility, FlowSet,
    ForwardBranchedFlowAnalysis, SharedSet, SolveError,
};
use flowthrough_core::graph::{DirectedGraph, Edge};
use flowthrough_core::ir::{Local, Scene, Unit};
use foldhash::HashSet;

use crate::{Constants, StrongLiveness, evaluate_edge};

/// The code that a body can do without. Each list is in the order of the body.
///
/// The three go together: an assignment is dead even if an unreachable unit reads it. One that may
/// throw, call a method or start a class initialiser is never dead.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::{flow::*, ir::*}};
/// # let scene = Scene::new();
/// let body = flowthrough_jimple::parse_body(&scene, "
///     static int f(int) {
///         int n, x, debug, unused;
///         n := @parameter0: int;
///         x = n + 1;
///         unused = 1 / n;
///         debug = 0;
///         if debug == 0 goto done;
///         return x;
///       done:
///         return n;
///     }")?;
/// let dead = DeadCode::new(&scene, &UnitGraph::exceptional(&scene, &body))?;
/// assert_eq!(dead.unreachable_units, [body.unit_at(5)]);
/// assert_eq!(dead.infeasible_edges[0].from, body.unit_at(4));
/// assert_eq!(dead.dead_assignments, [body.unit_at(1)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(
    alias = "DeadCodeDetection",
    alias = "UnreachableCodeEliminator",
    alias = "DeadAssignmentEliminator"
)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeadCode {
    /// The units that never run.
    pub unreachable_units: Vec<Unit>,
    /// The edges of reachable `if`s and switches that are never taken.
    pub infeasible_edges: Vec<Edge<Unit>>,
    /// The reachable assignments and phis whose values never matter, and that do nothing else.
    pub dead_assignments: Vec<Unit>,
}

impl DeadCode {
    /// Finds the dead code of a graph's body.
    pub fn new(scene: &Scene, graph: &UnitGraph<'_>) -> Result<Self, SolveError> {
        let (body, mut dead) = (graph.body(), Self::default());
        let constants = Constants::new(body).solve(graph)?;
        let mut cursor = constants.cursor();
        for unit in body.units() {
            match cursor.flow_before(unit) {
                None => dead.unreachable_units.push(unit),
                Some(known) if body.branches(unit) => {
                    dead.infeasible_edges.extend(graph.edges(unit).filter(|&edge| {
                        evaluate_edge(body, edge, |it| known.get(it)) == Feasibility::Infeasible
                    }));
                }
                Some(_) => {}
            }
        }
        let liveness = StrongLiveness::new(scene, body);
        let infeasible = dead.infeasible_edges.iter().copied().collect();
        let live = OnFeasibleEdges { liveness, infeasible }.solve(graph)?;
        let unreachable: BitSet<Unit> = dead.unreachable_units.iter().copied().collect();
        let mut cursor = live.cursor();
        let reachable = body.units().rev().filter(|&unit| !unreachable.contains(unit));
        dead.dead_assignments = reachable
            .filter(|&unit| {
                cursor.flow_after(unit).is_some_and(|live| liveness.is_dead(unit, live))
            })
            .collect();
        dead.dead_assignments.reverse();
        Ok(dead)
    }
}

/// Strong liveness in which nothing comes back along some edges.
struct OnFeasibleEdges<'b> {
    liveness: StrongLiveness<'b>,
    infeasible: HashSet<Edge<Unit>>,
}

impl BackwardsFlowAnalysis for OnFeasibleEdges<'_> {
    type Node = Unit;
    type Flow = SharedSet<Local>;

    fn new_initial_flow(&self) -> Self::Flow {
        self.liveness.new_initial_flow()
    }

    fn entry_initial_flow(&self) -> Self::Flow {
        self.liveness.entry_initial_flow()
    }

    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        self.liveness.merge(into, other);
    }

    fn flow_through(&self, live: &mut Self::Flow, unit: Unit) {
        self.liveness.flow_through(live, unit);
    }

    fn flow_through_edge(&self, live: &mut Self::Flow, edge: Edge<Unit>) {
        match self.infeasible.contains(&edge) {
            true => live.clear(),
            false => self.liveness.flow_through_edge(live, edge),
        }
    }

    fn exception_policy(&self) -> ExceptionPolicy {
        self.liveness.exception_policy()
    }
}
