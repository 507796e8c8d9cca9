//! Available expressions: forward, over sets of expressions, merged by intersection.
//!
//! ```text
//! after(u)  = ((before(u) − changed by u's effects) ∪ computed(u)) − those that read def(u)
//! before(u) = ⋂ after(p), for each predecessor p; nothing is available at the entry
//! ```
//!
//! A unit that throws may have had its effects, but has computed and assigned nothing.

use flowthrough_core::flow::ForwardFlowAnalysis;
use flowthrough_core::ir::{Body, Scene, Unit};

use crate::{ExpressionSet, Expressions};

/// The [`Expressions`] that every path has computed, and that would still give the same value.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::{flow::*, ir::*}};
/// # let scene = Scene::new();
/// let body = flowthrough_jimple::parse_body(&scene, "
///     static int f(int) {
///         int a, x, y;
///         a := @parameter0: int;
///         x = a * a;
///         y = x + 1;
///         x = 0;
///         return y;
///     }")?;
/// let graph = UnitGraph::exceptional(&scene, &body);
/// let result = AvailableExpressions::new(&scene, &body).solve(&graph)?;
/// let (expressions, available) = (result.analysis().expressions(), result.flow_at_exit().unwrap());
/// let printer = flowthrough_jimple::Printer::new(&scene, &body);
/// let show = |it| printer.value(expressions.value(it)).to_string();
/// assert_eq!(expressions.members(&available).map(show).collect::<Vec<_>>(), ["a * a"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "FastAvailableExpressions", alias = "SlowAvailableExpressions")]
#[derive(Clone, Debug)]
pub struct AvailableExpressions<'b> {
    expressions: Expressions<'b>,
}

impl<'b> AvailableExpressions<'b> {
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
}

impl ForwardFlowAnalysis for AvailableExpressions<'_> {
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
    fn flow_through(&self, available: &mut Self::Flow, unit: Unit) {
        self.expressions.kill_by_effects(available, unit);
        if let Some(expression) = self.expressions.computed_by(unit) {
            available.insert(expression);
        }
        self.expressions.kill_by_assignment(available, unit);
    }

    #[inline]
    fn flow_to_handler(&self, available: &mut Self::Flow, _after: &Self::Flow, unit: Unit) {
        self.expressions.kill_by_effects(available, unit);
    }
}
