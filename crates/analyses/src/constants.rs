//! Constant propagation: forward and branched, over maps from locals to constants. A merge keeps
//! the entries on which both maps agree.
//!
//! ```text
//! after(x = e) = before[x ↦ e evaluated in before], or without x if that is no constant
//! along(edge)  = nothing, if the constants decide the branch the other way
//!              = after[x ↦ c], if the edge is taken when x == c
//! before(u)    = the merge of along(edge), for each edge to u; nothing is known at the entry
//! ```
//!
//! The phis of a join take effect together, on the edge that leads to them.

use std::fmt::{self, Debug};

use flowthrough_core::flow::lattice::{Dual, Environment, Flat, Meet};
use flowthrough_core::flow::{ExceptionPolicy, Feasibility, ForwardBranchedFlowAnalysis};
use flowthrough_core::graph::Edge;
use flowthrough_core::ir::{Body, Comparison, Condition, Constant, Immediate, Local, Stmt, Unit};

use crate::phis::{enters_phis, phi_values};
use crate::{edge_condition, evaluate, evaluate_edge};

/// The locals that hold the same number, string or `null` on every path that can be taken, by the
/// rules of [`evaluate`]. A unit that only infeasible edges lead to has no fact.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::{flow::*, ir::*}};
/// # let scene = Scene::new();
/// let body = flowthrough_jimple::parse_body(&scene, "
///     static int f(int) {
///         int n, x;
///         n := @parameter0: int;
///         x = 6;
///         if n != 3 goto done;
///         x = n * 2;
///       done:
///         return x;
///     }")?;
/// let graph = UnitGraph::exceptional(&scene, &body);
/// let known = Constants::new(&body).solve(&graph)?.flow_at_exit().unwrap();
/// assert_eq!(known.get(body.local_named("x").unwrap()), Some(Constant::Int(6)));
/// assert_eq!(known.get(body.local_named("n").unwrap()), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "ConstantPropagation", alias = "ConstantPropagatorAndFolder")]
#[derive(Clone, Copy, Debug)]
pub struct Constants<'b> {
    body: &'b Body,
    learns_from_tests: bool,
}

impl<'b> Constants<'b> {
    /// The analysis for a body.
    #[inline]
    pub fn new(body: &'b Body) -> Self {
        Self { body, learns_from_tests: true }
    }

    /// The analysis that learns nothing from `x == c` or from the case of a switch. It still finds
    /// infeasible edges, as Wegman and Zadeck's conditional constant propagation does.
    #[inline]
    pub fn without_learning(body: &'b Body) -> Self {
        Self { body, learns_from_tests: false }
    }

    fn assign_phis(&self, known: &mut KnownConstants, edge: Edge<Unit>) {
        for (local, constant) in phi_values(self.body, edge, |it| known.of_operand(it)) {
            known.set(local, constant.flatten());
        }
    }
}

impl ForwardBranchedFlowAnalysis for Constants<'_> {
    type Node = Unit;
    type Flow = KnownConstants;

    #[inline]
    fn new_initial_flow(&self) -> Self::Flow {
        KnownConstants(None)
    }

    #[inline]
    fn entry_initial_flow(&self) -> Self::Flow {
        KnownConstants(Some(Environment::new()))
    }

    #[inline]
    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        match (&mut into.0, &other.0) {
            (Some(ours), Some(theirs)) => ours.meet(theirs),
            (None, _) => into.clone_from(other),
            (_, None) => {}
        }
    }

    #[inline]
    fn flow_through(&self, known: &mut Self::Flow, unit: Unit) {
        match self.body.stmt(unit) {
            Stmt::Assign(local, value) => known.set(local, evaluate(value, |it| known.get(it))),
            Stmt::Identity(local, _) => known.set(local, None),
            _ => {}
        }
    }

    #[inline]
    fn flow_through_edge(&self, known: &mut Self::Flow, edge: Edge<Unit>) -> Feasibility {
        if self.body.branches(edge.from) {
            if known.0.is_none()
                || evaluate_edge(self.body, edge, |it| known.get(it)) == Feasibility::Infeasible
            {
                return Feasibility::Infeasible;
            }
            if let Some(condition) =
                edge_condition(self.body, edge).filter(|_| self.learns_from_tests)
            {
                known.learn(condition);
            }
        }
        if enters_phis(self.body, edge) {
            self.assign_phis(known, edge);
        }
        Feasibility::Feasible
    }

    #[inline]
    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}

/// The locals that are known to be constants at a point.
// `None` is the identity of the merge. `Dual` makes "not a constant" the value that takes no room.
#[derive(PartialEq, Eq)]
pub struct KnownConstants(Option<Environment<Local, Dual<Flat<Constant>>>>);

impl KnownConstants {
    /// The constant that a local holds, if it is known.
    #[inline]
    pub fn get(&self, local: Local) -> Option<Constant> {
        self.0.as_ref()?.lookup(local)?.0.value().copied()
    }

    /// The known locals, in order, with their constants.
    pub fn iter(&self) -> impl Iterator<Item = (Local, Constant)> {
        self.0
            .iter()
            .flat_map(Environment::iter)
            .filter_map(|(local, it)| Some((local, *it.0.value()?)))
    }

    #[inline]
    fn of_operand(&self, operand: Immediate) -> Option<Constant> {
        evaluate(operand.into(), |local| self.get(local))
    }

    #[inline]
    fn set(&mut self, local: Local, constant: Option<Constant>) {
        if let Some(constants) = &mut self.0 {
            constants.set(local, Dual(constant.map_or(Flat::Top, Flat::Value)));
        }
    }

    /// Floats teach nothing, as `0.0 == -0.0`.
    fn learn(&mut self, Condition { comparison, left, right }: Condition) {
        for (unknown, other) in [(left, right), (right, left)] {
            if let (Comparison::Eq, Immediate::Local(local)) = (comparison, unknown)
                && let Some(constant) = self.of_operand(other)
                && !matches!(constant, Constant::Float(_) | Constant::Double(_))
            {
                self.set(local, Some(constant));
            }
        }
    }
}

impl Clone for KnownConstants {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    /// Keeps this map's storage.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl Debug for KnownConstants {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(_) => f.debug_map().entries(self.iter()).finish(),
            None => f.write_str("unreached"),
        }
    }
}
