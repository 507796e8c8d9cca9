//! Sparse conditional constant propagation (Wegman and Zadeck, 1991): one value of the flat lattice
//! for each local of a body in SSA form.
//!
//! ```text
//! value(x = e)      = ⊥ if an operand is; else e evaluated, or ⊤ if that is no constant
//! value(x = Phi(…)) = ⊔ value(operand), over the edges that can be taken
//! ```

use flowthrough_core::flow::Feasibility;
use flowthrough_core::flow::lattice::{Flat, Lattice};
use flowthrough_core::graph::Edge;
use flowthrough_core::ir::{Body, Constant, Local, Stmt, Unit};
use flowthrough_ssa::{SparseAnalysis, Values};

use crate::single_assignment::assigned_once;
use crate::{NotInSsaForm, evaluate, evaluate_edge};

/// The locals of a body in SSA form that are constants, and the edges that can be taken. It finds
/// what [`Constants::without_learning`](crate::Constants::without_learning) does.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::ir::*, flowthrough_ssa::*};
/// # let scene = Scene::new();
/// let mut body = flowthrough_jimple::parse_body(&scene, "
///     static int f() {
///         int x;
///         x = 1;
///       again:
///         if x == 1 goto done;
///         x = x + 1;
///         goto again;
///       done:
///         return x;
///     }")?;
/// let (increment, exit) = (body.unit_at(2), body.unit_at(4));
/// into_ssa(&scene, &mut body, Placement::Pruned)?;
/// let graph = UnitGraph::exceptional(&scene, &body);
/// let result = SparseConstants::new(&body)?.solve(&graph)?;
/// let x = body.used_locals(exit).next().unwrap();
/// assert_eq!(result.value(x).value(), Some(&Constant::Int(1)));
/// assert!(!result.is_executable(increment));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "SConstantPropagatorAndFolder", alias = "SCCP")]
#[derive(Clone, Copy, Debug)]
pub struct SparseConstants<'b> {
    body: &'b Body,
}

type Known = Values<Local, Flat<Constant>>;

impl<'b> SparseConstants<'b> {
    /// The analysis for a body in SSA form.
    pub fn new(body: &'b Body) -> Result<Self, NotInSsaForm> {
        assigned_once(body).map(|_| Self { body })
    }

    #[inline]
    fn awaits_operand(&self, unit: Unit, values: &Known) -> bool {
        self.body.used_locals(unit).any(|local| values[local].is_bottom())
    }
}

impl SparseAnalysis for SparseConstants<'_> {
    type Node = Unit;
    type Variable = Local;
    type Constant = Constant;
    type Value = Flat<Constant>;

    #[inline]
    fn new_initial_value(&self) -> Self::Value {
        Flat::Bottom
    }

    #[inline]
    fn entry_value(&self, _: Local) -> Self::Value {
        Flat::Top
    }

    #[inline]
    fn constant_value(&self, constant: Constant) -> Self::Value {
        evaluate(constant.into(), |_| None).map_or(Flat::Top, Flat::Value)
    }

    #[inline]
    fn merge(&self, into: &mut Self::Value, other: &Self::Value) {
        into.join(other);
    }

    #[inline]
    fn evaluate(&self, unit: Unit, values: &Known) -> Self::Value {
        match self.body.stmt(unit) {
            _ if self.awaits_operand(unit, values) => Flat::Bottom,
            Stmt::Assign(_, value) => {
                evaluate(value, |it| values[it].value().copied()).map_or(Flat::Top, Flat::Value)
            }
            _ => Flat::Top,
        }
    }

    #[inline]
    fn feasibility(&self, edge: Edge<Unit>, values: &Known) -> Feasibility {
        match self.body.branches(edge.from) {
            false => Feasibility::Feasible,
            true if self.awaits_operand(edge.from, values) => Feasibility::Infeasible,
            true => evaluate_edge(self.body, edge, |it| values[it].value().copied()),
        }
    }
}
