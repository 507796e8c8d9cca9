//! What the linter reports.

use crate::{Function, InstructionId};

/// A kind of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Rule {
    /// A function leaves with `%rsp` elsewhere than it found it.
    UnbalancedStack,
    /// `%rsp` is no multiple of 16 at a call that may reach external code.
    MisalignedCall,
    /// A function does not restore a register that it must keep.
    ClobberedRegister,
    /// An address does not link in a position-independent executable.
    AbsoluteAddress,
    /// Control runs past the last instruction.
    EndOfText,
}

impl Rule {
    /// Every rule.
    pub const ALL: &[Self] = &[
        Self::UnbalancedStack,
        Self::MisalignedCall,
        Self::ClobberedRegister,
        Self::AbsoluteAddress,
        Self::EndOfText,
    ];

    /// Its name, such as `unbalanced-stack`.
    pub fn name(self) -> &'static str {
        match self {
            Self::UnbalancedStack => "unbalanced-stack",
            Self::MisalignedCall => "misaligned-call",
            Self::ClobberedRegister => "clobbered-register",
            Self::AbsoluteAddress => "absolute-address",
            Self::EndOfText => "end-of-text",
        }
    }

    /// What it finds, in a sentence.
    pub fn description(self) -> &'static str {
        match self {
            Self::UnbalancedStack => "A function leaves with %rsp elsewhere than it found it.",
            Self::MisalignedCall => "%rsp is no multiple of 16 at a call that may reach C.",
            Self::ClobberedRegister => "A function does not restore a callee-saved register.",
            Self::AbsoluteAddress => "An address does not link in a position-independent program.",
            Self::EndOfText => "Control runs past the last instruction.",
        }
    }

    /// Whether [`StackHeight`](crate::analyses::StackHeight) is what finds it.
    pub fn is_about_stack(self) -> bool {
        matches!(self, Self::UnbalancedStack | Self::MisalignedCall | Self::ClobberedRegister)
    }
}

/// A fault at an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind.
    pub rule: Rule,
    /// The function that has it.
    pub function: Function,
    /// Where it shows.
    pub instruction: InstructionId,
    /// What is wrong.
    pub message: String,
}
