//! What each instruction does.

use super::flags::Flags;
use super::image::{Decoded, Operation, STRIDE};
use super::memory::TEXT;
use super::{Cause, Machine};
use crate::{Condition, Opcode};

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    /// The index of the instruction that ran last.
    pub last: Option<usize>,
    pub steps: u64,
}

impl Machine<'_> {
    /// Runs from an address until control leaves the instructions, and returns where it goes.
    pub(super) fn run(
        &mut self,
        code: &[Operation],
        mut address: u64,
        step_limit: u64,
        progress: &mut Progress,
    ) -> Result<u64, Cause> {
        let Progress { mut last, mut steps } = *progress;
        let result = loop {
            // Rotating moves the bits of a misaligned address up, and so out of bounds.
            let index = address.wrapping_sub(TEXT).rotate_right(STRIDE.ilog2()) as usize;
            let Some(operation) = code.get(index) else { break Ok(address) };
            last = Some(index);
            if steps >= step_limit {
                break Err(Cause::StepLimit(step_limit));
            }
            steps += 1;
            match self.execute(operation, address + STRIDE) {
                Ok(next) => address = next,
                Err(cause) => break Err(cause),
            }
        };
        *progress = Progress { last, steps };
        result
    }

    /// Returns the address at which to go on.
    #[inline(always)]
    fn execute(&mut self, operation: &Operation, next: u64) -> Result<u64, Cause> {
        let Operation { opcode, ref source, ref destination } = *operation;
        match opcode {
            Opcode::Movq => self.write(destination, self.read(source)?)?,
            Opcode::Leaq => self.write(destination, self.sum(source))?,
            Opcode::Pushq => self.push(self.read(source)?)?,
            Opcode::Popq => {
                let value = self.pop()?;
                self.write(destination, value)?;
            }
            Opcode::Notq => self.write(destination, !self.read(source)?)?,
            Opcode::Incq => self.compute(operation, |value, _| value.overflowing_add(1))?,
            Opcode::Decq => self.compute(operation, |value, _| value.overflowing_sub(1))?,
            Opcode::Negq => self.compute(operation, |value, _| value.overflowing_neg())?,
            Opcode::Addq => self.compute(operation, i64::overflowing_add)?,
            Opcode::Subq => self.compute(operation, i64::overflowing_sub)?,
            Opcode::Xorq => self.compute(operation, |left, right| (left ^ right, false))?,
            Opcode::Orq => self.compute(operation, |left, right| (left | right, false))?,
            Opcode::Andq => self.compute(operation, |left, right| (left & right, false))?,
            Opcode::Imulq => {
                let (result, overflow) =
                    self.read(destination)?.overflowing_mul(self.read(source)?);
                self.flags = Flags::only_overflow(overflow);
                self.write(destination, result)?;
            }
            Opcode::Shlq => self.shift(operation, |it, by| (it << by, (it ^ it << 1) < 0))?,
            Opcode::Sarq => self.shift(operation, |it, by| (it >> by, false))?,
            Opcode::Shrq => self.shift(operation, |it, by| ((it as u64 >> by) as i64, it < 0))?,
            Opcode::Cmpq => {
                let (result, overflow) =
                    self.read(destination)?.overflowing_sub(self.read(source)?);
                self.flags = Flags::of(result, Some(overflow));
            }
            Opcode::Set(condition) => {
                self.write_byte(destination, self.holds(condition)?.into())?
            }
            Opcode::J(condition) if self.holds(condition)? => return Ok(source.offset as u64),
            Opcode::J(_) => {}
            Opcode::Jmp => return Ok(self.read(source)? as u64),
            Opcode::Callq => {
                let target = self.read(source)?;
                self.push(next as i64)?;
                return Ok(target as u64);
            }
            Opcode::Retq => return Ok(self.pop()? as u64),
        }
        Ok(next)
    }

    /// `function` takes the destination and the source, and says whether it overflows.
    #[inline(always)]
    fn compute(
        &mut self,
        Operation { source, destination, .. }: &Operation,
        function: impl FnOnce(i64, i64) -> (i64, bool),
    ) -> Result<(), Cause> {
        let (result, overflow) = function(self.read(destination)?, self.read(source)?);
        self.flags = Flags::of(result, Some(overflow));
        self.write(destination, result)
    }

    /// A count of zero leaves the flags alone, and only a count of one defines OF.
    #[inline(always)]
    fn shift(
        &mut self,
        Operation { source, destination, .. }: &Operation,
        function: impl FnOnce(i64, i64) -> (i64, bool),
    ) -> Result<(), Cause> {
        let count = self.sum(source) & 63;
        let (result, overflow) = function(self.read(destination)?, count);
        if count != 0 {
            self.flags = Flags::of(result, (count == 1).then_some(overflow));
        }
        self.write(destination, result)
    }

    #[inline(always)]
    fn holds(&self, condition: Condition) -> Result<bool, Cause> {
        self.flags.satisfy(condition).map_err(Cause::UndefinedFlag)
    }

    #[inline(always)]
    fn sum(&self, operand: &Decoded) -> i64 {
        self.registers[operand.register as usize].wrapping_add(operand.offset)
    }

    #[inline(always)]
    fn read(&self, operand: &Decoded) -> Result<i64, Cause> {
        if operand.is_memory { self.quad(self.sum(operand)) } else { Ok(self.sum(operand)) }
    }

    #[inline(always)]
    fn write(&mut self, operand: &Decoded, value: i64) -> Result<(), Cause> {
        if operand.is_memory {
            return self.set_quad(self.sum(operand), value);
        }
        self.registers[operand.register as usize] = value;
        Ok(())
    }

    fn write_byte(&mut self, operand: &Decoded, byte: u8) -> Result<(), Cause> {
        match operand.is_memory {
            true => self.set_bytes(self.sum(operand), &[byte]),
            false => self.write(operand, self.sum(operand) & !0xff | i64::from(byte)),
        }
    }
}
