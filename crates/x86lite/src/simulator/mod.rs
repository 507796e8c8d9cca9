//! Running a program without an assembler.
//!
//! The simulator is strict where the hardware is only unpredictable: a stray access, a use of an
//! undefined flag and a misaligned call of C are [`Fault`]s, and a call of C overwrites all that
//! it may.
//!
//! ```
//! use flowthrough_x86lite::{Simulator, parse};
//!
//! let program = parse("f: pushq %rbp; callq twice; incq %rax; popq %rbp; retq")?;
//! let mut simulator = Simulator::new(&program).host("twice", |it| Ok(2 * it.argument(0)?));
//! assert_eq!(simulator.call("f", &[20])?, 41);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod c_library;
mod execute;
mod fault;
mod flags;
mod image;
mod machine;
mod memory;
mod printf;

use std::fmt;
use std::io::Write;

use self::execute::Progress;
pub use self::fault::{Cause, Fault};
use self::flags::Flags;
use self::image::{Image, STRIDE};
pub use self::machine::Machine;
use self::memory::{CALLER, EXTERNAL, LARGEST_BLOCK, STACK, TEXT, block_of};
use crate::{InstructionId, Place, Program, Register};

/// What a register holds when nothing says what it must: no small number, and no address.
const CLOBBERED: i64 = 0x5a5a_5a5a_5a5a_5a5a;

/// How many bytes below `%rsp` an external call overwrites.
const CLOBBERED_STACK: usize = 128;

/// Room above the entry's arguments, where its caller's frame would be.
const CALLERS_FRAME: usize = 64;

type Host<'a> = Box<dyn FnMut(&mut Machine<'_>) -> Result<i64, Cause> + 'a>;

/// A program, loaded into a [`Machine`]. Its data and heap last from one call to the next.
#[must_use]
pub struct Simulator<'a> {
    program: &'a Program,
    image: Image,
    machine: Machine<'a>,
    /// In the order of [`Image::externals`].
    hosts: Vec<Option<Host<'a>>>,
    stack_size: usize,
    step_limit: u64,
    progress: Progress,
}

impl<'a> Simulator<'a> {
    /// How many instructions a call may run by default.
    pub const STEP_LIMIT: u64 = 1_000_000_000;

    /// Loads a program, with a stack of 8 MiB and a heap of up to 1 GiB.
    ///
    /// It can call `abort`, `atol`, `calloc`, `dprintf`, `exit`, `free`, `labs`, `malloc`,
    /// `memcpy`, `memset`, `printf`, `putchar`, `puts`, `strcmp`, `strlen` and `write`.
    pub fn new(program: &'a Program) -> Self {
        let mut machine = Machine::new(1 << 30);
        let image = Image::load(program, &mut machine.memory);
        let host = |&label| c_library::find(program.name(label)).map(|it| Box::new(it) as Host<'a>);
        let hosts = image.externals.iter().map(host).collect();
        let (stack_size, step_limit, progress) = (8 << 20, Self::STEP_LIMIT, Progress::default());
        Self { program, image, machine, hosts, stack_size, step_limit, progress }
    }

    /// Adds or replaces an external function. What `function` returns goes to `%rax`.
    pub fn host(
        mut self,
        name: &str,
        function: impl FnMut(&mut Machine<'_>) -> Result<i64, Cause> + 'a,
    ) -> Self {
        let address = self.program.label(name).map(|label| self.image.address(label));
        if let Some(index) = address.and_then(|address| self.external_at(address)) {
            self.hosts[index] = Some(Box::new(function));
        }
        self
    }

    /// Sets how many instructions a call may run.
    pub fn step_limit(self, step_limit: u64) -> Self {
        Self { step_limit, ..self }
    }

    /// Sets the size of the stack in bytes, of which there can be 2 GiB.
    pub fn stack_size(self, bytes: usize) -> Self {
        Self { stack_size: bytes.min(LARGEST_BLOCK) / 16 * 16, ..self }
    }

    /// Sets how many bytes can be allocated at one time.
    pub fn heap_limit(mut self, bytes: usize) -> Self {
        self.machine.memory.heap_limit = bytes;
        self
    }

    /// Sends the program's standard output here, and not to this process's.
    pub fn output(mut self, writer: impl Write + 'a) -> Self {
        self.machine.output = Box::new(writer);
        self
    }

    /// Sends the program's standard error here, and not to this process's.
    pub fn error_output(mut self, writer: impl Write + 'a) -> Self {
        self.machine.error_output = Box::new(writer);
        self
    }

    /// The registers, flags and memory, as the last call left them.
    pub fn machine(&self) -> &Machine<'a> {
        &self.machine
    }

    /// The machine, to prepare memory for a call.
    pub fn machine_mut(&mut self) -> &mut Machine<'a> {
        &mut self.machine
    }

    /// The address of the label with this name.
    pub fn address(&self, name: &str) -> Option<i64> {
        self.program.label(name).map(|label| self.image.address(label) as i64)
    }

    /// How many instructions the last call ran.
    pub fn steps(&self) -> u64 {
        self.progress.steps
    }

    /// Calls a function as C would, and returns its `%rax`.
    pub fn call(&mut self, name: &str, arguments: &[i64]) -> Result<i64, Fault> {
        self.progress = Progress::default();
        let result = self.enter(name, arguments).and_then(|address| self.run(address));
        let result = match (result, self.machine.output.flush()) {
            (Ok(_) | Err(Cause::Exit(_)), Err(error)) => Err(error.into()),
            (result, _) => result,
        };
        result.map_err(|cause| {
            let last = self.progress.last.map(|index| InstructionId(index as u32));
            let file = || Place { file: self.program.file().map(Box::from), ..Place::default() };
            let place = Box::new(last.map_or_else(file, |id| self.program.place(id)));
            let instruction = last.map(|id| self.program.display(&self.program[id]).to_string());
            Fault { place, instruction, cause }
        })
    }

    /// Passes the arguments, and returns the address of the function.
    fn enter(&mut self, name: &str, arguments: &[i64]) -> Result<u64, Cause> {
        let address = self.address(name).map(|it| it as u64).filter(|&it| block_of(it) == TEXT);
        let address = address.ok_or_else(|| Cause::UnknownFunction(name.to_owned()))?;
        let (machine, size) = (&mut self.machine, self.stack_size + CALLERS_FRAME);
        if machine.memory.rest(STACK).is_none_or(|stack| stack.len() != size) {
            machine.memory.set_block(STACK, vec![0; size]);
        }
        machine.flags = Flags::UNDEFINED;
        machine.registers[..Register::ALL.len()].fill(CLOBBERED);
        for (register, &argument) in Register::ARGUMENTS.into_iter().zip(arguments) {
            machine.registers[register as usize] = argument;
        }
        let on_stack = arguments.get(Register::ARGUMENTS.len()..).unwrap_or_default();
        let top = STACK as i64 + self.stack_size as i64 - 8 * (on_stack.len() as i64 % 2);
        machine.registers[Register::Rsp as usize] = top;
        on_stack.iter().rev().try_for_each(|&argument| machine.push(argument))?;
        machine.push(CALLER as i64).map(|()| address)
    }

    fn run(&mut self, mut address: u64) -> Result<i64, Cause> {
        let end_of_text = TEXT + STRIDE * self.image.code.len() as u64;
        loop {
            let code = &self.image.code;
            address = match self.machine.run(code, address, self.step_limit, &mut self.progress)? {
                CALLER => return Ok(self.machine.register(Register::Rax)),
                address if let Some(index) = self.external_at(address) => self.call_host(index)?,
                address if address == end_of_text => return Err(Cause::EndOfText),
                address => return Err(Cause::BadJump(address)),
            };
        }
    }

    fn external_at(&self, address: u64) -> Option<usize> {
        let offset = address.checked_sub(EXTERNAL).filter(|offset| offset % STRIDE == 0)?;
        usize::try_from(offset / STRIDE).ok().filter(|&index| index < self.hosts.len())
    }

    /// Returns the address at which to go on.
    fn call_host(&mut self, index: usize) -> Result<u64, Cause> {
        let name = || self.program.name(self.image.externals[index]).to_owned();
        let host = self.hosts[index].as_mut().ok_or_else(|| Cause::UnknownFunction(name()))?;
        let (top, machine) = (self.machine.register(Register::Rsp), &mut self.machine);
        if top & 15 != 8 {
            return Err(Cause::MisalignedCall(name()));
        }
        let result = host(machine)?;
        let below = top.wrapping_sub(CLOBBERED_STACK as i64);
        machine.set_bytes(below, &[CLOBBERED as u8; CLOBBERED_STACK])?;
        for register in Register::CALLER_SAVED {
            machine.registers[register as usize] = CLOBBERED;
        }
        (machine.registers[Register::Rax as usize], machine.flags) = (result, Flags::UNDEFINED);
        Ok(machine.pop()? as u64)
    }
}

impl fmt::Debug for Simulator<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Simulator").field("machine", &self.machine).finish_non_exhaustive()
    }
}
