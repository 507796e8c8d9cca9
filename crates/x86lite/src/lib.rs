//! X86lite: the subset of x86-64 whose only data type is the 64-bit quad.
//!
//! A [`Program`] comes from [`parse`] or from a [`Builder`]. It is always valid, prints as AT&T
//! assembly for `gcc`, and runs in a [`Simulator`].
//!
//! ```
//! use flowthrough_x86lite::{Builder, Condition, Register::*, Simulator};
//!
//! let mut code = Builder::new();
//! code.function("program").movq(1, Rax).movq(6, Rdi);
//! code.text("again").imulq(Rdi, Rax).decq(Rdi).j(Condition::Greater, "again").retq();
//! let program = code.finish()?;
//! assert!(program.to_string().contains("\timulq %rdi, %rax\n"));
//! assert_eq!(Simulator::new(&program).call("program", &[])?, 720);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Run it, with functions of your own | [`simulator`] |
//! | Make a control-flow graph | [`Functions`], [`FunctionGraph`] |
//! | Find live registers, reaching definitions or the height of the stack | [`analyses`] |
//! | Check the calling convention | [`lint`] |
//! | Link it without `-no-pie` | [`Program::position_independent`] |

pub mod analyses;
mod graph;
pub mod lint;
mod location;
mod parser;
mod position_independence;
pub mod simulator;
mod syntax;

pub use graph::{Exit, Function, FunctionGraph, Functions};
pub use location::{Effects, Location, Locations};
pub use parser::{parse, read_file};
pub use simulator::Simulator;
pub use syntax::{
    Builder, Condition, Datum, Displacement, Element, Error, Errors, Flag, Instruction,
    InstructionId, IntoLabel, IntoOperand, Label, Memory, Opcode, Operand, Place, Position,
    Program, Register, Section,
};
