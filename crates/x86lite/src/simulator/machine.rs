//! The state of a simulated program, as host functions and their users see it.

use std::fmt;
use std::io::{self, Write};

use super::Cause;
use super::flags::Flags;
use super::memory::Memory;
use crate::{Flag, Register};

/// What `malloc` fills memory with, so that a program that counts on zeros goes wrong.
const GARBAGE: u8 = 0xa5;

/// Registers, flags, memory and output. Addresses are quads like any other value.
pub struct Machine<'a> {
    /// The slot of `%rip` stays zero, and is the base of operands that have none.
    pub(super) registers: [i64; 17],
    pub(super) flags: Flags,
    pub(super) memory: Memory,
    pub(super) output: Box<dyn Write + 'a>,
    pub(super) error_output: Box<dyn Write + 'a>,
}

impl Machine<'_> {
    pub(super) fn new(heap_limit: usize) -> Self {
        Self {
            registers: [0; 17],
            flags: Flags::UNDEFINED,
            memory: Memory::new(heap_limit),
            output: Box::new(io::stdout()),
            error_output: Box::new(io::stderr()),
        }
    }

    /// The value of a general register. `%rip` reads as 0.
    pub fn register(&self, register: Register) -> i64 {
        self.registers[register as usize]
    }

    /// A flag, or `None` where the hardware leaves it undefined.
    pub fn flag(&self, flag: Flag) -> Option<bool> {
        self.flags.get(flag)
    }

    /// In a host function, the argument with this index from 0: in a register, or on the stack.
    pub fn argument(&self, index: usize) -> Result<i64, Cause> {
        match index.checked_sub(Register::ARGUMENTS.len()) {
            None => Ok(self.register(Register::ARGUMENTS[index])),
            Some(slot) => self.quad(self.register(Register::Rsp).wrapping_add(8 + 8 * slot as i64)),
        }
    }

    /// Reads a quad.
    #[inline(always)]
    pub fn quad(&self, address: i64) -> Result<i64, Cause> {
        match self.memory.rest(address as u64).and_then(<[u8]>::first_chunk) {
            Some(bytes) => Ok(i64::from_le_bytes(*bytes)),
            None => Err(self.memory.bad_access(address as u64, false)),
        }
    }

    /// Writes a quad.
    #[inline(always)]
    pub fn set_quad(&mut self, address: i64, value: i64) -> Result<(), Cause> {
        self.set_bytes(address, &value.to_le_bytes())
    }

    /// Reads bytes.
    pub fn bytes(&self, address: i64, count: usize) -> Result<&[u8], Cause> {
        let bytes = self.memory.rest(address as u64).and_then(|rest| rest.get(..count));
        bytes.ok_or_else(|| self.memory.bad_access(address as u64, false))
    }

    /// Writes bytes.
    #[inline(always)]
    pub fn set_bytes(&mut self, address: i64, bytes: &[u8]) -> Result<(), Cause> {
        match self.memory.rest_mut(address as u64).and_then(|rest| rest.get_mut(..bytes.len())) {
            Some(place) => place.copy_from_slice(bytes),
            None => return Err(self.memory.bad_access(address as u64, true)),
        }
        Ok(())
    }

    /// Reads a C string, without the zero that ends it.
    pub fn string(&self, address: i64) -> Result<&[u8], Cause> {
        self.string_up_to(address, usize::MAX)
    }

    pub(super) fn string_up_to(&self, address: i64, most: usize) -> Result<&[u8], Cause> {
        let rest = self.memory.rest(address as u64).unwrap_or_default();
        let length = rest.iter().take(most).position(|&byte| byte == 0).unwrap_or(most);
        let end =
            || self.memory.bad_access((address as u64).wrapping_add(rest.len() as u64), false);
        rest.get(..length).ok_or_else(end)
    }

    /// Allocates bytes on the heap, as `malloc` does: they are not zero.
    pub fn allocate(&mut self, size: usize) -> Result<i64, Cause> {
        self.memory.allocate(size, GARBAGE).map(|address| address as i64)
    }

    /// Writes to the program's standard output.
    pub fn print(&mut self, bytes: &[u8]) -> Result<(), Cause> {
        Ok(self.output.write_all(bytes)?)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: i64) -> Result<(), Cause> {
        let top = self.register(Register::Rsp).wrapping_sub(8);
        self.set_quad(top, value)?;
        self.registers[Register::Rsp as usize] = top;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Result<i64, Cause> {
        let value = self.quad(self.register(Register::Rsp))?;
        self.registers[Register::Rsp as usize] += 8;
        Ok(value)
    }
}

impl fmt::Debug for Machine<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = formatter.debug_map();
        map.entries(Register::ALL.map(|it| (it, self.register(it))));
        map.entries(Flag::ALL.map(|it| (it, self.flag(it)))).finish()
    }
}
