//! Moves, within what an instruction allows: one operand in memory, and numbers of 32 bits.

use flowthrough_x86lite::Register::{self, Rax, Rcx};
use flowthrough_x86lite::{Memory, Operand};

use super::Emitter;

pub(super) fn is_wide(operand: Operand) -> bool {
    matches!(operand, Operand::Number(number) if i32::try_from(number).is_err())
}

impl Emitter<'_> {
    /// It keeps the flags. To memory, it may go through `%rax`, or `%rcx` if `%rax` is the address.
    pub(super) fn copy(&mut self, source: Operand, target: Operand) {
        let through = match target {
            _ if source == target => return,
            Operand::Memory(Memory { base, .. }) if source.is_memory() || is_wide(source) => {
                self.in_register(source, if base == Some(Rax) { Rcx } else { Rax }).into()
            }
            _ => source,
        };
        self.code.movq(through, target);
    }

    /// The operand's own register, or else `spare` with its value.
    pub(super) fn in_register(&mut self, operand: Operand, spare: Register) -> Register {
        let Operand::Register(register) = operand else {
            self.code.movq(operand, spare);
            return spare;
        };
        register
    }

    /// `source`, or `%rcx` with its value if no instruction takes it together with `target`.
    pub(super) fn fitting(&mut self, source: Operand, target: Operand) -> Operand {
        let fits = !(is_wide(source) || source.is_memory() && target.is_memory());
        if fits { source } else { self.in_register(source, Rcx).into() }
    }

    /// Makes moves as if all at once. Each target is written once, and none is `%rax`.
    pub(super) fn copy_all(&mut self, mut moves: Vec<(Operand, Register)>) {
        moves.retain(|&(source, target)| source != target.into());
        while let Some(&(_, first)) = moves.first() {
            let is_read = |register: Register| moves.iter().any(|it| it.0 == register.into());
            if let Some(index) = moves.iter().position(|&(_, target)| !is_read(target)) {
                let (source, target) = moves.remove(index);
                self.code.movq(source, target);
            } else {
                // Only cycles are left, and a copy in `%rax` opens one.
                self.code.movq(first, Rax);
                moves.iter_mut().filter(|it| it.0 == first.into()).for_each(|it| it.0 = Rax.into());
            }
        }
    }
}
