//! Baf: bytecode as a stack IR, without the constant pool or an opcode for each type.

mod decode;
mod effect;
mod instruction;
mod listing;

pub(crate) use self::decode::Decoder;
pub use self::effect::StackEffect;
pub(crate) use self::effect::words;
pub use self::instruction::{BafUnit, Cases, Instruction};
pub(crate) use self::listing::{Guard, Listing};
