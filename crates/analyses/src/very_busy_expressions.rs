//! Very busy expressions: backward, over sets of expressions, merged by intersection.
//!
//! ```text
//! before(u) = (((after(u) − those that read def(u)) ∩ thrown(u)) ∪ computed(u))
//!             − changed by u's effects
//! after(u)  = ⋂ before(s), for each successor s; nothing is busy at an exit
//! thrown(u) = ⋂ before(h), for each handler h; nothing if the exception may leave the method
//! ```

use flowthrough_core::flow::BackwardsFlowAnalysis;
use flowthrough_core::ir::{Body, Scene, Unit};

use crate::{ExpressionSet, Expressions};

/// The [`Expressions`] that every path to an exit computes, or throws in the attempt, before their
/// values can change. They are also called anticipated.
///
/// On the exceptional graph an exception that leaves the method is such a path, so little is busy
/// before a call. The brief graph gives the textbook's answers.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::{flow::*, ir::*}};
/// # let scene = Scene::new();
/// let body = flowthrough_jimple::parse_body(&scene, "
///     static int f(int) {
///         int a, x;
///         a := @parameter0: int;
///         if a > 0 goto positive;
///         x = a * a;
///         return x;
///       positive:
///         x = a + 1;
///         x = a * a;
///         return x;
///     }")?;
/// let graph = UnitGraph::exceptional(&scene, &body);
/// let result = VeryBusyExpressions::new(&scene, &body).solve(&graph)?;
/// let (expressions, busy) = (result.analysis().expressions(), result.flow_before(body.unit_at(1)));
/// let square = expressions.computed_by(body.unit_at(2)).unwrap();
/// assert_eq!(expressions.members(&busy.unwrap()).collect::<Vec<_>>(), [square]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "DownSafetyAnalysis", alias = "AnticipatedExpressions")]
#[derive(Clone, Debug)]
pub struct VeryBusyExpressions<'b> {
    expressions: Expressions<'b>,
}

impl<'b> VeryBusyExpressions<'b> {
    /// The analysis for a body.
    #[inline]
    pub fn new(scene: &Scene, body: &'b Body) -> Self {
        Self { expressions: Expressions::new(scene, body) }
    }

    /// What the members of its sets stand for.
    #[inline]
    pub fn expressions(&self) -> &Expressions<'b> {
        &self.expressions
    }

    /// Carries a set back across the part of a unit that comes before it can throw.
    #[inline]
    fn flow_through_attempt(&self, busy: &mut ExpressionSet, unit: Unit) {
        if let Some(expression) = self.expressions.computed_by(unit) {
            busy.insert(expression);
        }
        self.expressions.kill_by_effects(busy, unit);
    }
}

impl BackwardsFlowAnalysis for VeryBusyExpressions<'_> {
    type Node = Unit;
    type Flow = ExpressionSet;

    #[inline]
    fn new_initial_flow(&self) -> Self::Flow {
        ExpressionSet::everything()
    }

    #[inline]
    fn entry_initial_flow(&self) -> Self::Flow {
        ExpressionSet::new()
    }

    #[inline]
    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.intersect_with(other);
    }

    #[inline]
    fn flow_through(&self, busy: &mut Self::Flow, unit: Unit) {
        self.expressions.kill_by_assignment(busy, unit);
        self.flow_through_attempt(busy, unit);
    }

    #[inline]
    fn flow_from_handlers(&self, busy: &mut Self::Flow, thrown: &Self::Flow, unit: Unit) {
        self.expressions.kill_by_assignment(busy, unit);
        busy.intersect_with(thrown);
        self.flow_through_attempt(busy, unit);
    }
}
