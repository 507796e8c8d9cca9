//! Stack height: forward, over a [`Height`] for each register, merged register by register.
//!
//! `%rsp` starts at height 0. Copies, `leaq` and the addition of constants carry heights from
//! register to register, so that `movq %rbp, %rsp` recovers one whatever happened to `%rsp`.
//!
//! ```text
//!              Unknown
//!             /       \
//!        Varying     Rounded       each ordered by its set of residues
//!       /   |   \
//!   … Exact(0) Exact(8) …
//! ```

use std::fmt;

use flowthrough_core::flow::ForwardFlowAnalysis;

use crate::{
    Displacement, FunctionGraph, InstructionId, Location, Memory, Opcode, Operand, Register,
};

/// A set of numbers modulo 16, which is the alignment that System V asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Residues(u16);

impl Residues {
    pub(crate) fn of(number: i64) -> Self {
        Self(1).plus(number)
    }

    pub(crate) fn plus(self, number: i64) -> Self {
        Self(self.0.rotate_left(number as u32))
    }

    /// The members, from 0 to 15.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..16).filter(move |residue| self.0 >> residue & 1 != 0)
    }
}

/// How many bytes a register points below the return address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Height {
    /// The same on every path. It is 0 on entry, and 8 after one push.
    Exact(i64),
    /// Not the same on every path. These are its values modulo 16.
    Varying(Residues),
    /// One of these numbers of bytes below a multiple of 16, since an `andq $-16, %rsp`.
    Rounded(Residues),
    /// Anything, and perhaps no address on the stack.
    Unknown,
}

impl Height {
    /// The height of the address that is so many bytes greater.
    pub(crate) fn offset(self, bytes: i64) -> Self {
        match self {
            Self::Exact(height) => Self::Exact(height.wrapping_sub(bytes)),
            Self::Varying(residues) => Self::Varying(residues.plus(bytes.wrapping_neg())),
            Self::Rounded(residues) => Self::Rounded(residues.plus(bytes.wrapping_neg())),
            Self::Unknown => Self::Unknown,
        }
    }

    fn join(self, other: Self) -> Self {
        let vague =
            |it| if let Self::Exact(it) = it { Self::Varying(Residues::of(it)) } else { it };
        match (vague(self), vague(other)) {
            _ if self == other => self,
            (Self::Varying(one), Self::Varying(other)) => Self::Varying(Residues(one.0 | other.0)),
            (Self::Rounded(one), Self::Rounded(other)) => Self::Rounded(Residues(one.0 | other.0)),
            _ => Self::Unknown,
        }
    }
}

/// As `16`, `varies`, `rounded` or `unknown`.
impl fmt::Display for Height {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(height) => height.fmt(formatter),
            Self::Varying(_) => formatter.write_str("varies"),
            Self::Rounded(_) => formatter.write_str("rounded"),
            Self::Unknown => formatter.write_str("unknown"),
        }
    }
}

/// The fact of [`StackHeight`]. Until a path has arrived it has no heights.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heights(Option<[Height; Register::ALL.len()]>);

impl Heights {
    /// The height at which a register points.
    pub fn of(&self, register: Register) -> Height {
        let height = self.0.as_ref().and_then(|heights| heights.get(register as usize));
        height.copied().unwrap_or(Height::Unknown)
    }

    /// The height of a memory operand.
    pub(crate) fn of_address(&self, memory: Memory) -> Height {
        match (memory.displacement, memory.base) {
            (Displacement::Number(bytes), Some(base)) => self.of(base).offset(bytes.into()),
            _ => Height::Unknown,
        }
    }
}

/// Where on the stack `%rsp`, and each register that is derived from it, points.
/// [`lint`](crate::lint) reports the faults that this shows.
#[derive(Clone, Copy, Debug)]
pub struct StackHeight<'g> {
    graph: &'g FunctionGraph<'g>,
}

impl<'g> StackHeight<'g> {
    /// The analysis for a function.
    pub fn new(graph: &'g FunctionGraph<'g>) -> Self {
        Self { graph }
    }

    /// The register that an instruction gives a height, and that height.
    fn assigned(&self, before: &Heights, id: InstructionId) -> Option<(Register, Height)> {
        use Operand::{Memory, Number, Register as In};
        let instruction = &self.graph.program()[id];
        let moved = |register, bytes| (register, before.of(register).offset(bytes));
        Some(match (instruction.opcode(), instruction.operands()) {
            (Opcode::Popq, [In(Register::Rsp)]) => return None,
            (Opcode::Popq, _) => moved(Register::Rsp, 8),
            // The exit shows what the function leaves on the stack, which should be nothing.
            (Opcode::Retq, _) => moved(Register::Rsp, 0),
            (Opcode::Pushq, _) => moved(Register::Rsp, -8),
            (Opcode::Movq, &[In(from), In(to)]) => (to, before.of(from)),
            (Opcode::Leaq, &[Memory(address), In(to)]) => (to, before.of_address(address)),
            (Opcode::Addq, &[Number(bytes), In(to)]) => moved(to, bytes),
            (Opcode::Subq, &[Number(bytes), In(to)]) => moved(to, -bytes),
            (Opcode::Incq, &[In(to)]) => moved(to, 1),
            (Opcode::Decq, &[In(to)]) => moved(to, -1),
            (Opcode::Andq, [Number(mask), In(Register::Rsp)]) if mask % 16 == 0 => {
                (Register::Rsp, Height::Rounded(Residues::of(0)))
            }
            _ => return None,
        })
    }
}

impl ForwardFlowAnalysis for StackHeight<'_> {
    type Node = InstructionId;
    type Flow = Heights;

    fn new_initial_flow(&self) -> Heights {
        Heights(None)
    }

    fn entry_initial_flow(&self) -> Heights {
        let height = |it| if it == Register::Rsp { Height::Exact(0) } else { Height::Unknown };
        Heights(Some(Register::ALL.map(height)))
    }

    fn merge(&self, into: &mut Heights, other: &Heights) {
        match (&mut into.0, &other.0) {
            (Some(into), Some(other)) => {
                into.iter_mut().zip(other).for_each(|(into, other)| *into = into.join(*other));
            }
            (into @ None, other) => *into = *other,
            (Some(_), None) => {}
        }
    }

    fn flow_through(&self, flow: &mut Heights, id: InstructionId) {
        let (assigned, effects) = (self.assigned(flow, id), self.graph.effects(id));
        let Some(heights) = &mut flow.0 else { return };
        for location in (effects.overwrites | effects.may_change).iter() {
            if let Location::Register(register) = location {
                heights[register as usize] = Height::Unknown;
            }
        }
        assigned.inspect(|&(register, height)| heights[register as usize] = height);
    }
}
