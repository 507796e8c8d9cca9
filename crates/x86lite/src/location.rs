//! Registers and flags as things that instructions read and write.

use std::fmt;
use std::ops::{BitOr, BitOrAssign, Sub};

use crate::{Flag, Instruction, Opcode, Operand, Register};

/// A general register or a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Location {
    /// Any register but `%rip`.
    Register(Register),
    /// A flag.
    Flag(Flag),
}

impl Location {
    pub(crate) const COUNT: usize = Register::ALL.len() + Flag::ALL.len();

    /// `%rip` has none.
    pub(crate) fn index(self) -> Option<usize> {
        match self {
            Self::Register(Register::Rip) => None,
            Self::Register(register) => Some(register as usize),
            Self::Flag(flag) => Some(Register::ALL.len() + flag as usize),
        }
    }

    fn at(index: usize) -> Self {
        match index.checked_sub(Register::ALL.len()) {
            None => Self::Register(Register::ALL[index]),
            Some(flag) => Self::Flag(Flag::ALL[flag]),
        }
    }
}

impl From<Register> for Location {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<Flag> for Location {
    fn from(flag: Flag) -> Self {
        Self::Flag(flag)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Register(register) => register.fmt(formatter),
            Self::Flag(flag) => flag.fmt(formatter),
        }
    }
}

/// A set of [`Location`]s in one word, with `|` for union and `-` for difference.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Locations(u32);

impl Locations {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// The flags.
    pub const FLAGS: Self = Self(0b111 << Register::ALL.len());
    /// Every register and flag.
    pub const ALL: Self = Self((1 << Location::COUNT) - 1);

    /// The set of these registers or flags. `%rip` is left out.
    pub fn of(members: impl IntoIterator<Item: Into<Location>>) -> Self {
        let indices = members.into_iter().filter_map(|member| member.into().index());
        Self(indices.fold(0, |bits, index| bits | 1 << index))
    }

    /// Whether it has this register or flag.
    pub fn contains(self, member: impl Into<Location>) -> bool {
        self.0 & Self::of([member]).0 != 0
    }

    /// The registers in their order, and then the flags.
    pub fn iter(self) -> impl Iterator<Item = Location> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let index = (rest != 0).then(|| rest.trailing_zeros())?;
            rest &= rest - 1;
            Some(Location::at(index as usize))
        })
    }
}

impl BitOr for Locations {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Locations {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Sub for Locations {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl fmt::Debug for Locations {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.iter().map(|it| fmt::from_fn(move |out| write!(out, "{it}")));
        formatter.debug_set().entries(names).finish()
    }
}

/// What an instruction does to registers and flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// Those on which what it does may depend.
    pub reads: Locations,
    /// Those whose old values are gone after it. A flag that it leaves undefined is one.
    pub overwrites: Locations,
    /// Those that it changes in part or only sometimes: the register of a `setCC`, and the flags
    /// in a shift by `%cl`, which may be zero.
    pub may_change: Locations,
}

impl Effects {
    /// The effects of the instruction itself, without those of a function that it calls.
    pub(crate) fn of(instruction: &Instruction) -> Self {
        use Opcode::*;
        let (opcode, operands) = (instruction.opcode(), instruction.operands());
        let register = |operand: Option<&Operand>| match operand {
            Some(&Operand::Register(register)) => Locations::of([register]),
            _ => Locations::NONE,
        };
        let (first, last) = (register(operands.first()), register(operands.last()));
        let (none, flags, stack) =
            (Locations::NONE, Locations::FLAGS, Locations::of([Register::Rsp]));
        let (reads, overwrites, may_change) = match opcode {
            Movq | Leaq => (first, last, none),
            Pushq => (first | stack, stack, none),
            Popq => (stack, last | stack, none),
            Notq => (last, last, none),
            Xorq | Subq if operands[0] == operands[1] => (none, last | flags, none),
            Incq | Decq | Negq | Addq | Subq | Imulq | Xorq | Orq | Andq => {
                (first | last, last | flags, none)
            }
            Shlq | Sarq | Shrq => match operands[0] {
                Operand::Number(count) if count & 63 == 0 => (last, last, none),
                Operand::Number(_) => (last, last | flags, none),
                _ => (first | last, last, flags),
            },
            Cmpq => (first | last, flags, none),
            Set(condition) => (Locations::of(condition.flags().iter().copied()), none, last),
            J(condition) => (Locations::of(condition.flags().iter().copied()), none, none),
            Jmp => (first, none, none),
            // The callee's `retq` undoes the push.
            Callq => (first | stack, none, none),
            Retq => (stack, stack, none),
        };
        let bases = Locations::of(operands.iter().filter_map(|operand| match operand {
            Operand::Memory(memory) => memory.base,
            _ => None,
        }));
        Self { reads: reads | bases, overwrites, may_change }
    }
}
