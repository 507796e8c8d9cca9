//! System V's calling convention, and the frame.
//!
//! From `%rsp` upwards lie the arguments of calls beyond the sixth, the spilled locals, any padding,
//! the saved registers, the return address, and the function's own arguments beyond the sixth.
//! `%rsp` stays where it is for the whole body, so `%rbp` is free for a local.

use flowthrough_core::ir::{
    Binding, Body, Immediate, Invoke, Local, Operation, Stmt, UnaryOp, Unit, Value,
};
use flowthrough_x86lite::Operand;
use flowthrough_x86lite::Register::{self, Rax, Rsp};

use super::Emitter;
use super::moves::is_wide;
use crate::allocation::Allocation;
use crate::calls::is_call;
use crate::error::{Fault, Result};
use crate::symbols::is_c_name;

pub(super) const RESULT: Register = Rax;
const IN_REGISTERS: usize = Register::ARGUMENTS.len();

/// Sizes are in quads.
pub(super) struct Frame {
    saved: Vec<Register>,
    outgoing: usize,
    /// All that lies below the saved registers.
    size: usize,
}

impl Frame {
    pub(super) fn new(body: &Body, units: &[Unit], allocation: &Allocation) -> Self {
        let arguments =
            units.iter().filter_map(|&it| Some(body.stmt(it).invoke()?.arguments.len()));
        let outgoing = arguments.max().unwrap_or(0).saturating_sub(IN_REGISTERS);
        let (saved, size) =
            (allocation.saved_registers(), outgoing + allocation.slot_count as usize);
        // A failed check of an array calls C too. At a call, `%rsp` must be a multiple of 16.
        let calls = units.iter().any(|&unit| {
            let is_length =
                matches!(body.stmt(unit), Stmt::Assign(_, Value::Unary(UnaryOp::Length, _)));
            is_call(body.stmt(unit)) || body.operation(unit) == Operation::Access || is_length
        });
        let padding = usize::from(calls && (size + saved.len()).is_multiple_of(2));
        Self { saved, outgoing, size: size + padding }
    }

    pub(super) fn slot(&self, slot: u32) -> Operand {
        quad(self.outgoing + slot as usize)
    }

    fn parameter(&self, position: usize) -> Operand {
        let on_stack = || quad(self.size + self.saved.len() + 1 + position - IN_REGISTERS);
        Register::ARGUMENTS.get(position).map_or_else(on_stack, |&register| register.into())
    }
}

fn quad(index: usize) -> Operand {
    (8 * index as i32, Rsp).into()
}

impl Emitter<'_> {
    /// Emits the start of the function, and returns the units that are still to be emitted.
    pub(super) fn enter<'u>(&mut self, parameters: &[Unit], units: &'u [Unit]) -> &'u [Unit] {
        let arrival = |&unit| match self.body.stmt(unit) {
            Stmt::Identity(local, Binding::Parameter(position, _)) => {
                Some((local, self.frame.parameter(position as usize)))
            }
            _ => None,
        };
        let arrivals: Vec<_> = parameters.iter().filter_map(arrival).collect();
        let rest = self.return_early(&arrivals, units).unwrap_or(units);

        self.frame.saved.iter().for_each(|&register| _ = self.code.pushq(register));
        if self.frame.size > 0 {
            self.code.subq(8 * self.frame.size as i64, Rsp);
        }
        let mut moves = Vec::new();
        for (local, source) in arrivals {
            match (source, self.location(local)) {
                (source, Operand::Register(target)) => moves.push((source, target)),
                (source, slot) => self.copy(source, slot),
            }
        }
        self.copy_all(moves);
        rest
    }

    /// A function that starts with `if (test) return value` does that before it makes its frame. In
    /// a recursion, half the calls may end so.
    fn return_early<'u>(
        &mut self,
        arrivals: &[(Local, Operand)],
        units: &'u [Unit],
    ) -> Option<&'u [Unit]> {
        let ([test, exit], rest) = units.split_first_chunk()?;
        let (Stmt::If(condition, next), Stmt::Return(value)) =
            (self.body.stmt(*test), self.body.stmt(*exit))
        else {
            return None;
        };
        let is_plain = [test, exit].iter().all(|unit| self.labels[unit.index()].is_none());
        // A number beyond 32 bits would need `%rcx`, where an argument may still be.
        let at_entry = |operand| match operand {
            Immediate::Local(local) => {
                arrivals.iter().find(|it| it.0 == local).map(|it| it.1).filter(|it| !it.is_memory())
            }
            _ => Some(self.operand(operand)).filter(|&it| !is_wide(it)),
        };
        let [left, right, value] =
            [at_entry(condition.left)?, at_entry(condition.right)?, at_entry(value)?];
        (is_plain && rest.first() == Some(&next)).then(|| {
            let (holds, framed) =
                (self.compare_operands(condition.comparison, left, right), self.code.fresh_label());
            self.code.j(holds, framed).movq(value, RESULT).retq().text(framed);
            rest
        })
    }

    pub(super) fn leave(&mut self, result: Operand) {
        self.copy(result, RESULT.into());
        if self.frame.size > 0 {
            self.code.addq(8 * self.frame.size as i64, Rsp);
        }
        self.frame.saved.iter().rev().for_each(|&register| _ = self.code.popq(register));
        self.code.retq();
    }

    pub(super) fn call(&mut self, unit: Unit, invoke: Invoke<'_>) -> Result {
        let arguments: Vec<_> = invoke.arguments.iter().map(|&it| self.operand(it)).collect();
        self.pass(&arguments);
        let name = &self.scene[invoke.method.name];
        match self.symbols.defined(invoke.method.name) {
            Some(label) => self.code.callq(label),
            // A variadic function learns from `%rax` that no vector register holds an argument.
            None if is_c_name(name) => self.code.movq(0, Rax).callq(name),
            None => {
                let cause =
                    format!("`{name}` is not defined here, and is no name for a C function");
                return Err(Fault::at(self.body, unit, cause));
            }
        };
        Ok(())
    }

    pub(super) fn pass(&mut self, arguments: &[Operand]) {
        for (index, &argument) in arguments.iter().skip(IN_REGISTERS).enumerate() {
            self.copy(argument, quad(index));
        }
        self.copy_all(arguments.iter().copied().zip(Register::ARGUMENTS).collect());
    }
}
