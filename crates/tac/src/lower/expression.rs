//! Lowering expressions to values, and conditions to jumps. Operands are evaluated from left to
//! right; no expression assigns a variable, so a variable can stand for its value.

use flowthrough_core::ir::{
    BinaryOp, Comparison, Condition, Constant, Immediate, Invoke, InvokeKind, Label, Local, Place,
    Stmt, Type, UnaryOp, Unit, Value,
};

use super::{Function, signature};
use crate::syntax::{Call, Connective, Destination, Expression, Step};

const ZERO: Immediate = Immediate::Constant(Constant::Long(0));

/// Values.
impl<'a> Function<'a> {
    /// `destination = value` or, with an operator, `destination op= value`.
    pub(crate) fn assign(
        &mut self,
        destination: &Destination<'a>,
        op: Option<BinaryOp>,
        value: &Expression<'a>,
    ) {
        let mark = self.labels.mark();
        let unit = match (destination, op) {
            (Destination::Variable(name), None) => {
                let local = self.variable(name);
                self.compute(Some(local), value).1
            }
            (Destination::Variable(name), Some(op)) => {
                let local = self.variable(name);
                let value = Value::Binary(op, local.into(), self.operand(value));
                self.define(Some(local), value).1
            }
            (Destination::Element { array, index }, _) => self.store(array, index, op, value),
        };
        self.labels.assigned(mark, unit);
    }

    fn store(
        &mut self,
        array: &Expression<'a>,
        index: &Expression<'a>,
        op: Option<BinaryOp>,
        value: &Expression<'a>,
    ) -> Unit {
        let array = self.operand(array);
        let place = self.element(array, index);
        let stored = match op {
            None => self.operand(value),
            Some(op) => {
                let (old, _) = self.define(None, place.into());
                let value = Value::Binary(op, old.into(), self.operand(value));
                self.define(None, value).0.into()
            }
        };
        self.push(Stmt::Store(place, stored))
    }

    /// A call whose result is dropped.
    pub(crate) fn call(&mut self, call: &Call<'a>) {
        self.with_invoke(call, |function, invoke| function.push(Stmt::Invoke(invoke)));
    }

    fn with_invoke<T>(&mut self, call: &Call<'a>, emit: impl Fn(&mut Self, Invoke<'_>) -> T) -> T {
        let arguments: Vec<_> = call.arguments.iter().map(|it| self.operand(it)).collect();
        let method = signature(self.scene, self.class, call.name, arguments.len());
        emit(self, Invoke::new(InvokeKind::Static, method, None, &arguments))
    }

    /// The expression as it is, if it is a number or a variable.
    pub(super) fn leaf(&mut self, expression: &Expression<'a>) -> Option<Immediate> {
        match *expression {
            Expression::Number(number) => Some(Constant::Long(number).into()),
            Expression::Variable(name) => Some(self.variable(name).into()),
            _ => None,
        }
    }

    pub(super) fn operand(&mut self, expression: &Expression<'a>) -> Immediate {
        match expression {
            Expression::Chain(first, steps) => self.fold(first, steps),
            _ => self.leaf(expression).unwrap_or_else(|| self.compute(None, expression).0.into()),
        }
    }

    /// Evaluates into a local, or else into a new temporary. Returns that and the last assignment.
    fn compute(&mut self, into: Option<Local>, expression: &Expression<'a>) -> (Local, Unit) {
        let value = match expression {
            Expression::Number(_) | Expression::Variable(_) => self.operand(expression).into(),
            Expression::Unary(op, operand) => Value::Unary(*op, self.operand(operand)),
            Expression::NewArray(length) => Value::NewArray(Type::WORD, self.operand(length)),
            Expression::Chain(first, steps) => match steps.split_last() {
                Some((last, others)) => {
                    let left = self.fold(first, others);
                    self.step(left, last)
                }
                None => self.operand(first).into(),
            },
            Expression::Call(call) => {
                return self.with_invoke(call, |function, it| function.define(into, it.into()));
            }
            Expression::Logical(..) => {
                return self
                    .choose(into, [expression, &Expression::Number(1), &Expression::Number(0)]);
            }
            Expression::Conditional(parts) => return self.choose(into, parts.each_ref()),
        };
        self.define(into, value)
    }

    fn define(&mut self, into: Option<Local>, value: Value<'_>) -> (Local, Unit) {
        let local = into.unwrap_or_else(|| self.temporary());
        (local, self.push(Stmt::Assign(local, value)))
    }

    fn fold(&mut self, first: &Expression<'a>, steps: &[(Step, Expression<'a>)]) -> Immediate {
        let mut left = self.operand(first);
        for step in steps {
            let value = self.step(left, step);
            left = self.define(None, value).0.into();
        }
        left
    }

    fn step(&mut self, left: Immediate, (step, right): &(Step, Expression<'a>)) -> Value<'static> {
        match *step {
            Step::Binary(op) => Value::Binary(op, left, self.operand(right)),
            Step::Index => self.element(left, right).into(),
        }
    }

    fn element(&mut self, array: Immediate, index: &Expression<'a>) -> Place {
        let array = array.as_local().unwrap_or_else(|| self.define(None, array.into()).0);
        Place::ArrayElement(array, self.operand(index))
    }

    fn choose(&mut self, into: Option<Local>, parts: [&Expression<'a>; 3]) -> (Local, Unit) {
        let [condition, then, otherwise] = parts;
        let (second, end) = (self.label(), self.label());
        self.jump_if(condition, false, second);
        let (local, _) = self.compute(into, then);
        self.jump(end);
        self.bind(second);
        let computed = self.compute(Some(local), otherwise);
        self.bind(end);
        computed
    }
}

/// Conditions.
impl<'a> Function<'a> {
    /// Jumps if the truth of the condition is as `wanted`, and otherwise goes on.
    pub(crate) fn jump_if(&mut self, condition: &Expression<'a>, wanted: bool, target: Label) {
        let test = match condition {
            Expression::Unary(UnaryOp::Not, operand) => {
                return self.jump_if(operand, !wanted, target);
            }
            Expression::Logical(connective, operands) => {
                return self.short_circuit(*connective, operands, wanted, target);
            }
            Expression::Chain(first, steps)
                if let [others @ .., (Step::Binary(BinaryOp::Compare(relation)), right)] =
                    steps.as_slice() =>
            {
                let left = self.fold(first, others);
                Condition::new(left, *relation, self.operand(right))
            }
            // With the zero first, the printer can tell `if x` from `if x != 0`.
            _ if wanted => Condition::new(ZERO, Comparison::Ne, self.operand(condition)),
            _ => Condition::new(self.operand(condition), Comparison::Ne, ZERO),
        };
        self.push(Stmt::If(if wanted { test } else { test.negated() }, target));
    }

    fn short_circuit(
        &mut self,
        connective: Connective,
        operands: &[Expression<'a>],
        wanted: bool,
        target: Label,
    ) {
        // The truth of an operand that decides the whole.
        let deciding = connective == Connective::Or;
        let onward = self.label();
        let decided = if wanted == deciding { target } else { onward };
        if let Some((last, others)) = operands.split_last() {
            others.iter().for_each(|operand| self.jump_if(operand, deciding, decided));
            self.jump_if(last, wanted, target);
        }
        self.bind(onward);
    }
}
