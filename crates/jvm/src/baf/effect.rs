//! What each instruction takes from the stack and leaves on it.

use flowthrough_core::ir::{BinaryOp, Constant, Scene, Type};

use super::Instruction;

/// How many words an instruction pops, and how many it then pushes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackEffect {
    /// The words that it pops.
    #[doc(alias = "getInMachineCount")]
    pub pops: u32,
    /// The words that it pushes.
    #[doc(alias = "getOutMachineCount")]
    pub pushes: u32,
}

/// The types that an instruction wants of its operands, and gives to its result.
pub(crate) struct Typing<'a> {
    /// The first operands, deepest first; the unused end is `void`.
    leading: [Type; 3],
    rest: &'a [Type],
    pub(crate) result: Type,
}

impl Typing<'_> {
    /// The operands, deepest first.
    #[inline]
    pub(crate) fn operands(&self) -> impl DoubleEndedIterator<Item = Type> {
        self.leading.iter().filter(|&&ty| ty != Type::VOID).chain(self.rest).copied()
    }
}

/// How many words a value of this type takes, on the stack or in slots.
#[inline]
pub(crate) fn words(ty: Type) -> usize {
    match ty {
        Type::VOID => 0,
        Type::LONG | Type::DOUBLE => 2,
        _ => 1,
    }
}

/// Whether loading the constant resolves symbols, and so may throw.
#[inline]
pub(crate) fn needs_linking(constant: Constant) -> bool {
    use Constant::*;
    matches!(constant, Class(_) | MethodType(_) | MethodHandle(_) | Dynamic(_))
}

impl Instruction {
    /// The instruction's effect on the depth of the stack.
    pub fn stack_effect(&self, scene: &Scene) -> StackEffect {
        let (pops, pushes) = match *self {
            Self::Pop(words) => (words.into(), 0),
            Self::Dup { words, beneath } => {
                let (words, beneath) = (u32::from(words), u32::from(beneath));
                (words + beneath, 2 * words + beneath)
            }
            Self::Swap => (2, 2),
            _ => {
                let typing = self.typing(scene);
                (typing.operands().map(words).sum::<usize>() as u32, words(typing.result) as u32)
            }
        };
        StackEffect { pops, pushes }
    }

    /// The types of the operands and result. `Pop`, `Dup` and `Swap` move words, and have none.
    #[inline(always)]
    pub(crate) fn typing<'a>(&self, scene: &'a Scene) -> Typing<'a> {
        use Instruction::*;
        const VOID: Type = Type::VOID;
        const INT: Type = Type::INT;
        const OBJECT: Type = Type::OBJECT;
        let array = |element: Type| element.array().unwrap_or(OBJECT);
        let mut rest: &[Type] = &[];
        let (leading, result) = match *self {
            Nop | Increment(..) | Pop(_) | Dup { .. } | Swap | Goto(_) | Ret(_) => {
                ([VOID; 3], VOID)
            }
            Push(constant) => ([VOID; 3], constant.ty(scene)),
            Load(ty, _) => ([VOID; 3], ty),
            Jsr(_) => ([VOID; 3], OBJECT),
            Store(ty, _) | Return(ty) | If(_, ty, _) => ([ty, VOID, VOID], VOID),
            IfCompare(_, ty, _) => ([ty, ty, VOID], VOID),
            TableSwitch(..) | LookupSwitch(..) => ([INT, VOID, VOID], VOID),
            Binary(BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr, ty) => ([ty, INT, VOID], ty),
            Binary(BinaryOp::Cmp | BinaryOp::Cmpl | BinaryOp::Cmpg, ty) => {
                ([ty, ty, VOID], Type::BYTE)
            }
            Binary(_, ty) => ([ty, ty, VOID], ty),
            Neg(ty) => ([ty, VOID, VOID], ty),
            Convert(from, to) => ([from, VOID, VOID], to),
            CheckCast(ty) => ([OBJECT, VOID, VOID], ty),
            InstanceOf(_) => ([OBJECT, VOID, VOID], Type::BOOLEAN),
            New(class) => ([VOID; 3], class.into()),
            NewArray(ty) => ([INT, VOID, VOID], ty),
            NewMultiArray(ty, dimensions) => {
                rest = &[INT; 255][..dimensions.into()];
                ([VOID; 3], ty)
            }
            ArrayRead(element) => ([array(element), INT, VOID], element),
            ArrayWrite(element) => ([array(element), INT, element], VOID),
            ArrayLength => ([OBJECT, VOID, VOID], INT),
            FieldGet(field) => ([field.class.into(), VOID, VOID], field.ty),
            FieldPut(field) => ([field.class.into(), field.ty, VOID], VOID),
            StaticGet(field) => ([VOID; 3], field.ty),
            StaticPut(field) => ([field.ty, VOID, VOID], VOID),
            Invoke { kind, method, .. } => {
                let prototype = &scene[method.ty];
                rest = &prototype.parameters;
                let receiver = if kind.has_receiver() { method.class.into() } else { VOID };
                ([receiver, VOID, VOID], prototype.result)
            }
            Throw => ([Type::THROWABLE, VOID, VOID], VOID),
            EnterMonitor | ExitMonitor => ([OBJECT, VOID, VOID], VOID),
        };
        Typing { leading, rest, result }
    }
}
