//! System V's calling convention, and the frame.
//!
//! From `%rsp` upwards lie the arguments of calls beyond the sixth, the spilled locals, any padding,
//! the saved registers, the return address, and the function's own arguments beyond the sixth.
//! `%rsp` stays where it is for the whole body, so `%rbp` is free for a local.

use flowthrough_core::ir::{Binding, Body, Invoke, Operation, Stmt, UnaryOp, Unit, Value};
use flowthrough_x86lite::Operand;
use flowthrough_x86lite::Register::{self, Rax, Rsp};

use super::Emitter;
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
    pub(super) fn enter(&mut self, units: &[Unit]) {
        self.frame.saved.iter().for_each(|&register| _ = self.code.pushq(register));
        if self.frame.size > 0 {
            self.code.subq(8 * self.frame.size as i64, Rsp);
        }
        let mut moves = Vec::new();
        for &unit in units {
            let Stmt::Identity(local, Binding::Parameter(position, _)) = self.body.stmt(unit)
            else {
                break;
            };
            match (self.frame.parameter(position as usize), self.location(local)) {
                (source, Operand::Register(target)) => moves.push((source, target)),
                (source, slot) => self.copy(source, slot),
            }
        }
        self.copy_all(moves);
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
