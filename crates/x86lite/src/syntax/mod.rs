//! The syntax tree, and the ways to make and print one.

mod builder;
mod error;
mod flags;
mod instruction;
mod labels;
mod operand;
mod print;
mod program;
mod register;
mod validate;

pub use builder::{Builder, IntoLabel, IntoOperand};
pub use error::{Error, Errors, Place, Position};
pub use flags::{Condition, Flag};
pub use instruction::{Instruction, Opcode};
pub use labels::Label;
pub use operand::{Displacement, Memory, Operand};
pub use program::{Datum, Element, InstructionId, Program, Section};
pub use register::Register;
pub(crate) use {error::Span, validate::C_FUNCTIONS, validate::is_name_character};
