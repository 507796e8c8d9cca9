//! Instructions.

use super::{Condition, Label, Operand};

/// What an instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are the hardware's")]
pub enum Opcode {
    Movq,
    Pushq,
    Popq,
    Leaq,
    Incq,
    Decq,
    Negq,
    Notq,
    Addq,
    Subq,
    Imulq,
    Xorq,
    Orq,
    Andq,
    Shlq,
    Sarq,
    Shrq,
    Jmp,
    J(Condition),
    Cmpq,
    Set(Condition),
    Callq,
    Retq,
}

use Opcode::*;

impl Opcode {
    /// Every opcode, with every condition.
    pub fn all() -> impl Iterator<Item = Self> {
        [
            Movq, Pushq, Popq, Leaq, Incq, Decq, Negq, Notq, Addq, Subq, Imulq, Xorq, Orq, Andq,
            Shlq, Sarq, Shrq, Jmp, Cmpq, Callq, Retq,
        ]
        .into_iter()
        .chain(Condition::ALL.map(J))
        .chain(Condition::ALL.map(Set))
    }

    /// The name in assembly.
    pub fn mnemonic(self) -> &'static str {
        match self {
            Movq => "movq",
            Pushq => "pushq",
            Popq => "popq",
            Leaq => "leaq",
            Incq => "incq",
            Decq => "decq",
            Negq => "negq",
            Notq => "notq",
            Addq => "addq",
            Subq => "subq",
            Imulq => "imulq",
            Xorq => "xorq",
            Orq => "orq",
            Andq => "andq",
            Shlq => "shlq",
            Sarq => "sarq",
            Shrq => "shrq",
            Jmp => "jmp",
            J(condition) => ["je", "jne", "jg", "jge", "jl", "jle"][condition as usize],
            Cmpq => "cmpq",
            Set(condition) => {
                ["sete", "setne", "setg", "setge", "setl", "setle"][condition as usize]
            }
            Callq => "callq",
            Retq => "retq",
        }
    }

    /// How many operands it takes.
    pub fn arity(self) -> usize {
        match self {
            Retq => 0,
            Pushq | Popq | Incq | Decq | Negq | Notq | Jmp | J(_) | Set(_) | Callq => 1,
            Movq | Leaq | Addq | Subq | Imulq | Xorq | Orq | Andq | Shlq | Sarq | Shrq | Cmpq => 2,
        }
    }

    /// Whether the first operand is a shift count.
    pub fn is_shift(self) -> bool {
        matches!(self, Shlq | Sarq | Shrq)
    }

    /// Whether the operand is where to jump or what to call.
    pub(crate) fn has_target(self) -> bool {
        matches!(self, Jmp | J(_) | Callq)
    }
}

/// An opcode and its operands, in AT&T order: the source comes before the destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    opcode: Opcode,
    /// Unused slots hold zero, so that the derived equality is right.
    operands: [Operand; 2],
}

impl Instruction {
    /// Makes an instruction. [`Builder::finish`](crate::Builder::finish) says whether it is valid.
    ///
    /// # Panics
    ///
    /// If there are not [`Opcode::arity`] operands.
    pub fn new(opcode: Opcode, operands: &[Operand]) -> Self {
        assert_eq!(operands.len(), opcode.arity(), "the operands of {}", opcode.mnemonic());
        let mut instruction = Self { opcode, operands: [Operand::Number(0); 2] };
        instruction.operands[..operands.len()].copy_from_slice(operands);
        instruction
    }

    /// What it does.
    pub fn opcode(&self) -> Opcode {
        self.opcode
    }

    /// The operands, as they are written.
    pub fn operands(&self) -> &[Operand] {
        &self.operands[..self.opcode.arity()]
    }

    /// The operands, to change in place.
    pub fn operands_mut(&mut self) -> &mut [Operand] {
        &mut self.operands[..self.opcode.arity()]
    }

    /// The label of a direct jump or call.
    pub fn target(&self) -> Option<Label> {
        match self.operands[0] {
            Operand::Address(label) if self.opcode.has_target() => Some(label),
            _ => None,
        }
    }

    /// Whether control can go on to the next instruction.
    pub fn falls_through(&self) -> bool {
        !matches!(self.opcode, Jmp | Retq)
    }
}
