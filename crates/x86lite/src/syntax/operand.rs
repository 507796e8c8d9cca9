//! Operands.

use super::{Label, Register};

/// What an instruction reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// `$5`. Only a `movq` to a register takes more than 32 bits.
    Number(i64),
    /// `$label`, the address of a label. As the operand of a jump or call, its direct target.
    Address(Label),
    /// `%rax`. It prints as `%cl` where it is a shift count, and as a byte register in `setCC`.
    Register(Register),
    /// The quad at an address.
    Memory(Memory),
}

/// An indirect operand: `disp`, `(%reg)` or `disp(%reg)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    /// What is added to the base. With `%rip` as the base, the label is the address itself.
    pub displacement: Displacement,
    /// The register in parentheses.
    pub base: Option<Register>,
}

/// The constant part of an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Displacement {
    /// A number of bytes.
    Number(i32),
    /// The address of a label.
    Label(Label),
}

impl Operand {
    /// The label that the operand names, if any.
    pub fn label(self) -> Option<Label> {
        match self {
            Self::Address(label)
            | Self::Memory(Memory { displacement: Displacement::Label(label), .. }) => Some(label),
            _ => None,
        }
    }

    /// Whether this is a number or the address of a label.
    pub fn is_immediate(self) -> bool {
        matches!(self, Self::Number(_) | Self::Address(_))
    }

    /// Whether this is one of the indirect forms.
    pub fn is_memory(self) -> bool {
        matches!(self, Self::Memory(_))
    }
}

impl From<i64> for Operand {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl From<i32> for Operand {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<Label> for Operand {
    fn from(label: Label) -> Self {
        Self::Address(label)
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<Memory> for Operand {
    fn from(memory: Memory) -> Self {
        Self::Memory(memory)
    }
}

/// `(-8, Rbp)` is `-8(%rbp)`.
impl From<(i32, Register)> for Operand {
    fn from((offset, base): (i32, Register)) -> Self {
        Self::Memory(Memory { displacement: Displacement::Number(offset), base: Some(base) })
    }
}

/// `(label, Rip)` is `label(%rip)`.
impl From<(Label, Register)> for Operand {
    fn from((label, base): (Label, Register)) -> Self {
        Self::Memory(Memory { displacement: Displacement::Label(label), base: Some(base) })
    }
}
