//! Baf's instructions.

use flowthrough_core::DenseId;
use flowthrough_core::ir::{
    BinaryOp, ClassName, Comparison, Constant, FieldSignature, InvokeKind, MethodSignature, Type,
};

/// An instruction's place in a [`BafBody`](super::BafBody), counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BafUnit(pub(crate) u32);

impl BafUnit {
    /// How many instructions stand before this one.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl DenseId for BafUnit {
    #[inline]
    fn from_index(index: usize) -> Self {
        Self(u32::from_index(index))
    }

    #[inline]
    fn index(self) -> usize {
        self.index()
    }
}

/// Names the cases of a switch, which [`BafBody::cases`](super::BafBody::cases) lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cases {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

/// One instruction of the stack machine.
///
/// Where the JVM has an opcode for each type, Baf has one instruction with a [`Type`]: `int`,
/// `long`, `float`, `double`, or [`Type::OBJECT`] for any reference. Local variables are the
/// JVM's numbered slots. A *word* is what the JVM counts the stack in: a `long` or `double` is two.
#[doc(alias = "Inst")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// Does nothing.
    Nop,
    /// Pushes a constant.
    Push(Constant),
    /// Pushes the content of a slot.
    Load(Type, u16),
    /// Pops a value into a slot.
    Store(Type, u16),
    /// Adds an amount to the `int` in a slot.
    Increment(u16, i16),
    /// Drops this many words.
    Pop(u8),
    /// Copies the top of the stack.
    Dup {
        /// How many words are copied.
        words: u8,
        /// How many further words the copy is put beneath.
        beneath: u8,
    },
    /// Exchanges the top two words.
    Swap,
    /// Arithmetic or a three-way comparison, on operands of this type.
    Binary(BinaryOp, Type),
    /// Negates a number.
    Neg(Type),
    /// Converts a number from the first type to the second.
    Convert(Type, Type),
    /// Checks that a reference is of this type.
    CheckCast(Type),
    /// Tests whether a reference is of this type.
    InstanceOf(Type),
    /// Allocates an object, and leaves the constructor to a later call.
    New(ClassName),
    /// Allocates an array of this type.
    NewArray(Type),
    /// Allocates an array of this type, and so many of its dimensions.
    NewMultiArray(Type, u8),
    /// Reads an element of this type; `byte` also stands for `boolean`.
    ArrayRead(Type),
    /// Writes an element of this type; `byte` also stands for `boolean`.
    ArrayWrite(Type),
    /// Takes an array's length.
    ArrayLength,
    /// Reads an instance field.
    FieldGet(FieldSignature),
    /// Writes an instance field.
    FieldPut(FieldSignature),
    /// Reads a static field.
    StaticGet(FieldSignature),
    /// Writes a static field.
    StaticPut(FieldSignature),
    /// Calls a method.
    Invoke {
        /// How the target is found.
        kind: InvokeKind,
        /// The method that the call names.
        method: MethodSignature,
        /// Whether the method's class is an interface.
        on_interface: bool,
    },
    /// Jumps if a value of this type compares so with 0 or `null`.
    If(Comparison, Type, BafUnit),
    /// Jumps if two values of this type compare so.
    IfCompare(Comparison, Type, BafUnit),
    /// Jumps.
    Goto(BafUnit),
    /// A switch over consecutive values, and its default.
    TableSwitch(Cases, BafUnit),
    /// A switch over listed values, and its default.
    LookupSwitch(Cases, BafUnit),
    /// Pushes a return address and jumps to a subroutine.
    Jsr(BafUnit),
    /// Returns from a subroutine, to the address in this slot.
    Ret(u16),
    /// Returns a value of this type, or none for [`Type::VOID`].
    Return(Type),
    /// Throws an exception.
    Throw,
    /// Locks an object.
    EnterMonitor,
    /// Unlocks an object.
    ExitMonitor,
}

impl Instruction {
    /// Whether control can go straight on to the next instruction. After a [`Jsr`](Self::Jsr) it
    /// gets there only by a [`Ret`](Self::Ret).
    #[inline]
    pub fn falls_through(&self) -> bool {
        use Instruction::*;
        !matches!(
            self,
            Goto(_) | TableSwitch(..) | LookupSwitch(..) | Jsr(_) | Ret(_) | Return(_) | Throw
        )
    }

    /// Whether it may jump to a target.
    #[inline]
    pub fn branches(&self) -> bool {
        use Instruction::*;
        matches!(
            self,
            If(..) | IfCompare(..) | Goto(_) | Jsr(_) | TableSwitch(..) | LookupSwitch(..)
        )
    }

    /// Where it jumps to; for a switch, the default.
    #[inline]
    pub fn target(mut self) -> Option<BafUnit> {
        self.target_mut().copied()
    }

    #[inline]
    pub(crate) fn target_mut(&mut self) -> Option<&mut BafUnit> {
        use Instruction::*;
        match self {
            If(.., target) | IfCompare(.., target) | Goto(target) | Jsr(target) => Some(target),
            TableSwitch(_, default) | LookupSwitch(_, default) => Some(default),
            _ => None,
        }
    }

    /// The cases, if it is a switch.
    #[inline]
    pub fn cases(&self) -> Option<Cases> {
        match *self {
            Self::TableSwitch(cases, _) | Self::LookupSwitch(cases, _) => Some(cases),
            _ => None,
        }
    }
}
