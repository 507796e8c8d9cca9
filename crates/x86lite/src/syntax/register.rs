//! Registers, and their roles under the System V calling convention.

use std::fmt;

/// A 64-bit register. `register as usize` is its index in [`Register::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names are the hardware's")]
pub enum Register {
    Rax,
    Rbx,
    Rcx,
    Rdx,
    Rsi,
    Rdi,
    Rbp,
    Rsp,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
    /// The instruction pointer, which can only be the base of `label(%rip)`.
    Rip,
}

use Register::*;

impl Register {
    /// The general registers: all but `%rip`.
    pub const ALL: [Self; 16] =
        [Rax, Rbx, Rcx, Rdx, Rsi, Rdi, Rbp, Rsp, R8, R9, R10, R11, R12, R13, R14, R15];

    /// Where the first six arguments go, in order.
    pub const ARGUMENTS: [Self; 6] = [Rdi, Rsi, Rdx, Rcx, R8, R9];

    /// What a function must leave as it found it, besides `%rsp`.
    pub const CALLEE_SAVED: [Self; 6] = [Rbx, Rbp, R12, R13, R14, R15];

    /// What a call may overwrite.
    pub const CALLER_SAVED: [Self; 9] = [Rax, Rcx, Rdx, Rsi, Rdi, R8, R9, R10, R11];

    /// The name, without `%`.
    pub fn name(self) -> &'static str {
        [
            "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", "rsp", "r8", "r9", "r10", "r11",
            "r12", "r13", "r14", "r15", "rip",
        ][self as usize]
    }

    /// The name of the lowest byte, without `%`. `%rip` has none.
    pub(crate) fn byte_name(self) -> Option<&'static str> {
        const NAMES: [&str; 16] = [
            "al", "bl", "cl", "dl", "sil", "dil", "bpl", "spl", "r8b", "r9b", "r10b", "r11b",
            "r12b", "r13b", "r14b", "r15b",
        ];
        NAMES.get(self as usize).copied()
    }
}

impl fmt::Display for Register {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("%")?;
        formatter.write_str(self.name())
    }
}
