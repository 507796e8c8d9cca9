//! X86lite: the subset of x86-64 whose only data type is the 64-bit quad.
//!
//! A [`Builder`] makes a [`Program`], which is always valid and prints as AT&T assembly.
//!
//! ```
//! use flowthrough_x86lite::{Builder, Condition, Register::*};
//!
//! let mut code = Builder::new();
//! code.function("program").movq(1, Rax).movq(6, Rdi);
//! code.text("again").imulq(Rdi, Rax).decq(Rdi).j(Condition::Greater, "again").retq();
//! let program = code.finish()?;
//! assert!(program.to_string().contains("\timulq %rdi, %rax\n"));
//! # Ok::<(), flowthrough_x86lite::Errors>(())
//! ```

mod parser;
pub mod simulator;
mod syntax;

pub use parser::{LONGEST_TEXT, parse, read_file};
pub use simulator::Simulator;
pub use syntax::{
    Builder, Condition, Datum, Displacement, Element, Error, Errors, Flag, Instruction,
    InstructionId, IntoLabel, IntoOperand, Label, Memory, Opcode, Operand, Place, Position,
    Program, Register, Section,
};
