//! Why a simulated program stops before it returns.

use std::io;

use crate::{Flag, Place};

/// A program stopped before its entry function returned.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {}{cause}", instruction.as_ref().map(|it| format!("`{it}`: ")).unwrap_or_default())]
pub struct Fault {
    /// Where it stopped.
    pub place: Box<Place>,
    /// The text of the instruction there, if the program had started.
    pub instruction: Option<String>,
    /// Why it stopped.
    pub cause: Cause,
}

/// The cause of a [`Fault`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// It called `exit`, which is no error.
    #[error("the program exits with status {0}")]
    Exit(i32),
    /// It called `abort`.
    #[error("the program aborts")]
    Abort,
    /// It read or wrote memory that it may not.
    #[error("cannot {} at {address:#x}: {reason}", if *is_write { "write" } else { "read" })]
    BadAccess {
        /// The first byte.
        address: u64,
        /// Whether it was a write.
        is_write: bool,
        /// What is there instead.
        reason: String,
    },
    /// It used more stack than there is.
    #[error("the stack overflows")]
    StackOverflow,
    /// It jumped, called or returned to this address, at which there is no instruction.
    #[error("there is no instruction at {0:#x}")]
    BadJump(u64),
    /// It ran past the last instruction.
    #[error("control runs off the end of the text")]
    EndOfText,
    /// A condition depends on a flag that the hardware leaves undefined.
    #[error("{0} is undefined here; compare first")]
    UndefinedFlag(Flag),
    /// It ran this many instructions.
    #[error("the program is still running after {0} steps")]
    StepLimit(u64),
    /// It allocated more than this many bytes.
    #[error("the heap would grow past its limit of {0} bytes")]
    HeapLimit(usize),
    /// It called this external function with a stack that System V forbids.
    #[error("%rsp must be a multiple of 16 at a call of `{0}`")]
    MisalignedCall(String),
    /// Neither the program nor the host has this function.
    #[error("there is no function `{0}`")]
    UnknownFunction(String),
    /// A host function refused its arguments.
    #[error("{0}")]
    Host(String),
    /// Its output could not be written.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}
