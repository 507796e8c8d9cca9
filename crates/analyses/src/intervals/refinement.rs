//! What follows for intervals when control takes an edge, or a statement does not throw.

use flowthrough_core::flow::lattice::{Interval, Width};
use flowthrough_core::graph::{Edge, EdgeKind};
use flowthrough_core::ir::{
    BinaryOp, Comparison, Condition, Constant, Immediate, Local, Place, Stmt, Type, UnaryOp, Unit,
    Value,
};

use super::evaluation::binary;
use super::{Intervals, Ranges};
use crate::edge_condition;

impl Intervals<'_> {
    #[inline]
    pub(super) fn assume_completion(&self, ranges: &mut Ranges, stmt: Stmt<'_>, unit: Unit) {
        let zero = Interval::constant(0);
        if let Some(Place::ArrayElement(array, index)) = stmt.place() {
            self.compare(ranges, index, Comparison::Ge, zero, unit);
            self.compare(ranges, index, Comparison::Lt, self.length(ranges, array), unit);
            let index = self.value(ranges, index).intersection(self.any_length());
            let longer = self.any_length().refine(Comparison::Gt, index, Width::Bits64);
            self.restrict_length(ranges, array, longer, unit);
        }
        match stmt {
            Stmt::Assign(_, Value::Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor)) => {
                self.compare(ranges, divisor, Comparison::Ne, zero, unit);
            }
            Stmt::Assign(_, Value::NewArray(..) | Value::NewMultiArray(..)) => {
                for &length in self.body.operands(unit) {
                    self.compare(ranges, length, Comparison::Ge, zero, unit);
                }
            }
            _ => {}
        }
    }

    pub(super) fn assume_edge(&self, ranges: &mut Ranges, edge: Edge<Unit>) {
        if let Some(condition) = edge_condition(self.body, edge) {
            self.assume(ranges, condition, edge.from);
            if let Some(inner) = self.tested_comparison(condition, edge.from) {
                self.assume(ranges, inner, edge.from);
            }
            self.follow_step(ranges, condition.left, edge.from);
        } else if edge.kind == EdgeKind::Default {
            self.assume_no_case(ranges, edge.from);
        }
    }

    /// For a test of what `cmp` or a comparison gave, the relation between their operands.
    pub(crate) fn tested_comparison(&self, test: Condition, unit: Unit) -> Option<Condition> {
        let Immediate::Constant(Constant::Int(0) | Constant::Long(0)) = test.right else {
            return None;
        };
        let Value::Binary(op, left, right) = self.origins.value(test.left.as_local()?, unit)?
        else {
            return None;
        };
        let comparison = match (op, test.comparison) {
            (BinaryOp::Cmp, outer) => outer,
            (BinaryOp::Compare(inner), Comparison::Ne) => inner,
            (BinaryOp::Compare(inner), Comparison::Eq) => inner.negated(),
            _ => return None,
        };
        Some(Condition { comparison, left, right })
    }

    fn assume(&self, ranges: &mut Ranges, condition: Condition, unit: Unit) {
        let Condition { comparison, left, right } = condition;
        if self.width(left).is_some() && self.width(right).is_some() {
            self.compare(ranges, left, comparison, self.value(ranges, right), unit);
            self.compare(ranges, right, comparison.swapped(), self.value(ranges, left), unit);
        }
    }

    /// In `i-- > 0` the test is of a copy, and stands after the step.
    fn follow_step(&self, ranges: &mut Ranges, tested: Immediate, unit: Unit) {
        if let Some(step) = self.origins.only_predecessor(unit)
            && let Stmt::Assign(counter, Value::Binary(op, old, by)) = self.body.stmt(step)
            && let (BinaryOp::Add | BinaryOp::Sub, Immediate::Constant(_)) = (op, by)
            && let Some(tested) = tested.as_local().filter(|&it| it != counter)
            && self.origins.copies(tested, step).any(|it| old == it.into())
            && let Some(width) = self.width(counter)
        {
            let stepped = binary(op, self.value(ranges, tested), self.value(ranges, by), width);
            self.cut(ranges, counter, stepped);
        }
    }

    /// Takes the cases of a switch off both ends of its key's interval.
    fn assume_no_case(&self, ranges: &mut Ranges, unit: Unit) {
        let (key, mut cases): (_, Vec<i64>) = match self.body.stmt(unit) {
            Stmt::TableSwitch { key, low, targets, .. } => {
                (key, (low.into()..).take(targets.len()).collect())
            }
            Stmt::LookupSwitch { key, values, .. } => {
                (key, values.iter().map(|&it| it.into()).collect())
            }
            _ => return,
        };
        cases.sort_unstable();
        let rest =
            cases.iter().chain(cases.iter().rev()).fold(self.value(ranges, key), |rest, &it| {
                rest.refine(Comparison::Ne, Interval::constant(it), Width::Bits64)
            });
        self.restrict(ranges, key, rest, unit);
    }

    fn compare(
        &self,
        ranges: &mut Ranges,
        operand: Immediate,
        comparison: Comparison,
        other: Interval,
        unit: Unit,
    ) {
        let possible = self.value(ranges, operand).refine(comparison, other, Width::Bits64);
        self.restrict(ranges, operand, possible, unit);
    }

    /// Keeps only these values of an operand, and of what it is equal to before `unit`.
    pub(crate) fn restrict(
        &self,
        ranges: &mut Ranges,
        operand: Immediate,
        to: Interval,
        unit: Unit,
    ) {
        if self.width(operand).is_none() {
            return;
        }
        let Immediate::Local(local) = operand else {
            ranges.require(ranges.get(operand).intersection(to));
            return;
        };
        for local in self.origins.copies(local, unit) {
            self.cut(ranges, local, to);
            match self.origins.value(local, unit) {
                Some(Value::Unary(UnaryOp::Length, Immediate::Local(array))) => {
                    self.restrict_length(ranges, array, to, unit);
                }
                Some(Value::Cast(Type::LONG, Immediate::Local(it))) => self.cut(ranges, it, to),
                _ => {}
            }
        }
    }

    #[inline]
    fn cut(&self, ranges: &mut Ranges, local: Local, to: Interval) {
        if let Some(width) = self.width(local) {
            ranges.set_value(local, ranges.get(local).intersection(to), width.range());
        }
    }

    fn restrict_length(&self, ranges: &mut Ranges, array: Local, to: Interval, unit: Unit) {
        for array in self.origins.copies(array, unit) {
            ranges.set_length(array, ranges.length(array).intersection(to), self.any_length());
        }
    }
}
