//! Comparisons and jumps.

use flowthrough_core::ir::{Body, Comparison, Condition, Stmt, Unit};
use flowthrough_x86lite::Register::Rax;
use flowthrough_x86lite::{self as x86, Builder, Label, Operand};

use super::Emitter;

/// By unit id, a label for each unit that the emitted code jumps to.
pub(super) fn labels(body: &Body, units: &[Unit], code: &mut Builder) -> Vec<Option<Label>> {
    let mut is_target = vec![false; body.unit_id_bound()];
    for (index, &unit) in units.iter().enumerate() {
        let next = units.get(index + 1).copied();
        match body.stmt(unit) {
            Stmt::Goto(target) if Some(target) == next => {}
            Stmt::Goto(test) if let Some((_, start)) = rotated(body, test, next) => {
                is_target[start.index()] = true;
            }
            _ => body.jump_targets(unit).iter().for_each(|target| is_target[target.index()] = true),
        }
    }
    let mut labels = vec![None; is_target.len()];
    for unit in units.iter().filter(|unit| is_target[unit.index()]) {
        labels[unit.index()] = Some(code.fresh_label());
    }
    labels
}

/// A jump back to a loop's test, from just before the loop's exit, can be the opposite test, which
/// saves a jump in each round. This gives that test and where it leads.
fn rotated(body: &Body, target: Unit, next: Option<Unit>) -> Option<(Condition, Unit)> {
    let Stmt::If(condition, exit) = body.stmt(target) else { return None };
    Some((condition.negated(), body.next(target).filter(|_| Some(exit) == next)?))
}

impl Emitter<'_> {
    pub(super) fn jump(&mut self, target: Unit, next: Option<Unit>) {
        match rotated(self.body, target, next) {
            _ if Some(target) == next => {}
            Some((condition, start)) => self.branch(condition, start),
            None => _ = self.code.jmp(self.label(target)),
        }
    }

    pub(super) fn branch(&mut self, condition: Condition, target: Unit) {
        let condition = self.compare(condition);
        self.code.j(condition, self.label(target));
    }

    fn label(&self, target: Unit) -> Label {
        self.labels[target.index()].expect("each target has a label")
    }

    /// Sets the flags, and gives the condition on them that says the same.
    pub(super) fn compare(&mut self, condition: Condition) -> x86::Condition {
        let (left, right) = (self.operand(condition.left), self.operand(condition.right));
        self.compare_operands(condition.comparison, left, right)
    }

    pub(super) fn compare_operands(
        &mut self,
        comparison: Comparison,
        left: Operand,
        right: Operand,
    ) -> x86::Condition {
        let (comparison, left, right) = match (left.is_immediate(), right.is_immediate()) {
            (true, true) => (comparison, self.in_register(left, Rax).into(), right),
            (true, false) => (comparison.swapped(), right, left),
            (false, _) => (comparison, left, right),
        };
        let right = self.fitting(right, left);
        self.code.cmpq(right, left);
        match comparison {
            Comparison::Eq => x86::Condition::Equal,
            Comparison::Ne => x86::Condition::NotEqual,
            Comparison::Lt => x86::Condition::Less,
            Comparison::Le => x86::Condition::LessOrEqual,
            Comparison::Gt => x86::Condition::Greater,
            Comparison::Ge => x86::Condition::GreaterOrEqual,
        }
    }
}
