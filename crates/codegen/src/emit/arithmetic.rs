//! Operators. Each function gives where the result is, which is `target` if that saves a move.

use flowthrough_core::ir::{BinaryOp, Comparison, Condition, Constant, Immediate, UnaryOp};
use flowthrough_x86lite::Register::{Rax, Rcx, Rdx, Rsi};
use flowthrough_x86lite::{self as x86, Opcode, Operand};

use super::Emitter;
use crate::calls::exponent;
use crate::routines::Stop;

impl Emitter<'_> {
    /// `None` for an operator of the JVM alone.
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: Immediate,
        right: Immediate,
        target: Operand,
    ) -> Option<Operand> {
        let [a, b] = [left, right].map(|operand| self.operand(operand));
        Some(match op {
            BinaryOp::Mul if let Some(count) = exponent(right) => {
                self.shift(Opcode::Shlq, a, count.into(), target)
            }
            BinaryOp::Add => self.commuting(Opcode::Addq, a, b, target),
            BinaryOp::Mul => self.commuting(Opcode::Imulq, a, b, target),
            BinaryOp::And => self.commuting(Opcode::Andq, a, b, target),
            BinaryOp::Or => self.commuting(Opcode::Orq, a, b, target),
            BinaryOp::Xor => self.commuting(Opcode::Xorq, a, b, target),
            BinaryOp::Sub => self.two_address(Opcode::Subq, a, b, target),
            BinaryOp::Shl => self.shift(Opcode::Shlq, a, b, target),
            BinaryOp::Shr => self.shift(Opcode::Sarq, a, b, target),
            BinaryOp::Ushr => self.shift(Opcode::Shrq, a, b, target),
            BinaryOp::Div | BinaryOp::Rem => match exponent(right) {
                Some(count) => self.divide_by_shifting(op, a, count),
                None => self.divide(op, a, b),
            },
            BinaryOp::Compare(comparison) => {
                self.truth(Condition { comparison, left, right }, target)
            }
            BinaryOp::Cmp | BinaryOp::Cmpl | BinaryOp::Cmpg => return None,
        })
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: Immediate, target: Operand) -> Operand {
        if op == UnaryOp::Not {
            return self.truth(Condition::new(operand, Comparison::Eq, Constant::Long(0)), target);
        }
        let result = self.workplace(self.operand(operand), target);
        self.code.unary(if op == UnaryOp::Neg { Opcode::Negq } else { Opcode::Notq }, result);
        result
    }

    /// Where to change a value in place: the target, unless that would move it into memory first.
    fn workplace(&mut self, value: Operand, target: Operand) -> Operand {
        let place = if target.is_memory() && target != value { Rax.into() } else { target };
        self.copy(value, place);
        place
    }

    fn commuting(
        &mut self,
        opcode: Opcode,
        left: Operand,
        right: Operand,
        target: Operand,
    ) -> Operand {
        let swaps = right == target || left.is_immediate();
        let (left, right) = if swaps { (right, left) } else { (left, right) };
        self.two_address(opcode, left, right, target)
    }

    fn two_address(
        &mut self,
        opcode: Opcode,
        left: Operand,
        right: Operand,
        target: Operand,
    ) -> Operand {
        let offset = match (opcode, right) {
            (Opcode::Addq, Operand::Number(number)) => i32::try_from(number).ok(),
            (Opcode::Subq, Operand::Number(number)) => i32::try_from(number.wrapping_neg()).ok(),
            _ => None,
        };
        if let (Some(offset), Operand::Register(base), Operand::Register(_)) =
            (offset, left, target)
            && left != target
        {
            self.code.leaq((offset, base), target);
            return target;
        }
        let is_needed = target == right && left != right;
        let is_barred = is_needed || opcode == Opcode::Imulq && target.is_memory();
        let result = self.workplace(left, if is_barred { Rax.into() } else { target });
        let right = self.fitting(right, result);
        self.code.binary(opcode, right, result);
        result
    }

    /// The processor masks a count in `%cl` to six bits, as the language does.
    fn shift(
        &mut self,
        opcode: Opcode,
        value: Operand,
        count: Operand,
        target: Operand,
    ) -> Operand {
        let count = match count {
            Operand::Number(count) => Operand::Number(count & 63),
            _ => {
                self.copy(count, Rcx.into());
                Rcx.into()
            }
        };
        let result = self.workplace(value, target);
        self.code.binary(opcode, count, result);
        result
    }

    fn truth(&mut self, condition: Condition, target: Operand) -> Operand {
        let condition = self.compare(condition);
        let result = self.workplace(0.into(), target);
        self.code.set(condition, result);
        result
    }

    /// A shift rounds down, so a negative number first gets 2<sup>count</sup> − 1 added.
    fn divide_by_shifting(&mut self, op: BinaryOp, dividend: Operand, count: i64) -> Operand {
        self.code.movq(dividend, Rcx).movq(Rcx, Rax).sarq(63, Rax).shrq(64 - count, Rax);
        self.code.addq(Rcx, Rax).sarq(count, Rax);
        if op == BinaryOp::Div {
            return Rax.into();
        }
        self.code.shlq(count, Rax).subq(Rax, Rcx);
        Rcx.into()
    }

    fn divide(&mut self, op: BinaryOp, dividend: Operand, divisor: Operand) -> Operand {
        self.pass(&[dividend, divisor]);
        if !matches!(divisor, Operand::Number(number) if number != 0) {
            self.code.cmpq(0, Rsi);
            self.stop_if(x86::Condition::Equal, Stop::DivisionByZero);
        }
        let routine = self.routines.divide(self.code);
        self.code.callq(routine);
        if op == BinaryOp::Div { Rax } else { Rdx }.into()
    }
}
