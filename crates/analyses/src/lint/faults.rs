//! The rules that nullness and array bounds decide.

use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::lattice::{Interval, Lattice};
use flowthrough_core::flow::{Feasibility, ForwardBranchedFlowAnalysis};
use flowthrough_core::graph::{DirectedGraph, Edge};
use flowthrough_core::ir::{
    BinaryOp, Comparison, Condition, Constant, Immediate, Local, Place, Stmt, Type, Unit, Value,
};

use super::source::Source;
use super::{Finding, Rule};
use crate::{ArrayBounds, BoundsCheck, KnownBounds, KnownNullness, Nullness, edge_condition};

/// A unit that control reaches, with each analysis and its fact before it.
pub(super) struct Faults<'a> {
    pub(super) source: &'a Source<'a>,
    pub(super) graph: &'a UnitGraph<'a>,
    pub(super) unit: Unit,
    pub(super) nullness: (&'a Nullness<'a>, &'a KnownNullness),
    pub(super) bounds: (&'a ArrayBounds<'a>, &'a KnownBounds),
}

impl Faults<'_> {
    pub(super) fn find(&self) -> Option<Finding> {
        let found = |rule| move |message| Finding { rule, unit: self.unit, message };
        (self.null_dereference().map(found(Rule::NullDereference)))
            .or_else(|| self.bad_index().map(found(Rule::IndexOutOfBounds)))
            .or_else(|| self.zero_divisor().map(found(Rule::DivisionByZero)))
            .or_else(|| self.constant_condition().map(found(Rule::ConstantCondition)))
    }

    fn null_dereference(&self) -> Option<String> {
        let (analysis, known) = self.nullness;
        let reference = analysis.dereferenced(self.unit)?.as_local()?;
        let message =
            || format!("`{}` is always null when it is dereferenced", self.text(reference));
        known.is_null(reference).then(message)
    }

    fn bad_index(&self) -> Option<String> {
        let (analysis, known) = self.bounds;
        let Place::ArrayElement(array, index) = self.source.body.stmt(self.unit).place()? else {
            return None;
        };
        if analysis.check(known, self.unit)? != BoundsCheck::Fails {
            return None;
        }
        let reason = match known.ranges().length(array).as_constant() {
            _ if known.ranges().get(index).is_at_most(&Interval::new(i64::MIN, -1)) => {
                "it is negative".to_owned()
            }
            Some(length) => format!("the length is {length}"),
            None => "it is not less than the length".to_owned(),
        };
        let (index, array) = (self.text(index), self.text(array));
        Some(format!("the index `{index}` is always outside `{array}`, as {reason}"))
    }

    fn zero_divisor(&self) -> Option<String> {
        let Stmt::Assign(_, Value::Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor)) =
            self.source.body.stmt(self.unit)
        else {
            return None;
        };
        (self.bounds.1.ranges().get(divisor).as_constant() == Some(0)).then(|| match divisor {
            Immediate::Local(_) => format!("the divisor `{}` is always 0", self.text(divisor)),
            Immediate::Constant(_) => "the divisor is 0".to_owned(),
        })
    }

    /// A compiler may test for a condition or for its opposite, so this says what holds.
    fn constant_condition(&self) -> Option<String> {
        let body = self.source.body;
        let Stmt::If(..) = body.stmt(self.unit) else { return None };
        // Constants alone make a test that is meant to go one way, as in `while (1)`.
        body.used_locals(self.unit).next()?;
        let mut edges = self.graph.edges(self.unit).filter_map(|edge| {
            let condition = edge_condition(body, edge)?;
            (allows(self.nullness, edge) && allows(self.bounds, edge)).then_some(condition)
        });
        let condition = edges.next().filter(|_| edges.next().is_none())?;
        Some(format!("this condition never varies: {}", self.claim(condition)))
    }

    fn claim(&self, condition: Condition) -> String {
        let inner = self.bounds.0.intervals.tested_comparison(condition, self.unit);
        let Condition { comparison, left, right } = inner.unwrap_or(condition);
        let is_boolean = |it: Local| self.source.body.local_type(it) == Type::BOOLEAN;
        let (subject, is_equal) = (self.text(left), comparison == Comparison::Eq);
        match right {
            Immediate::Constant(Constant::Null) if is_equal => {
                format!("`{subject}` is always null")
            }
            Immediate::Constant(Constant::Null) => format!("`{subject}` is never null"),
            Immediate::Constant(Constant::Int(truth @ 0..=1))
                if left.as_local().is_some_and(is_boolean)
                    && matches!(comparison, Comparison::Eq | Comparison::Ne) =>
            {
                format!("`{subject}` is always {}", is_equal == (truth == 1))
            }
            _ => {
                let [left, right] = [left, right].map(|it| self.source.operand(it));
                format!("`{left} {} {right}` always holds", comparison.symbol())
            }
        }
    }

    fn text(&self, operand: impl Into<Immediate>) -> String {
        self.source.expression(operand.into())
    }
}

/// Whether control can take an edge of an `if`, which itself changes no fact.
fn allows<A>((analysis, before): (&A, &A::Flow), edge: Edge<Unit>) -> bool
where
    A: ForwardBranchedFlowAnalysis<Node = Unit>,
{
    analysis.flow_through_edge(&mut before.clone(), edge) == Feasibility::Feasible
}
