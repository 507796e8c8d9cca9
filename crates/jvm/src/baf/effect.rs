//! What each instruction takes from the stack and leaves on it.

use flowthrough_core::ir::{BinaryOp, Scene, Type};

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
    /// The first operands, deepest first.
    leading: [Type; 3],
    leading_count: usize,
    rest: &'a [Type],
    pub(crate) result: Type,
}

impl Typing<'_> {
    #[inline(always)]
    fn new<const N: usize>(operands: [Type; N], result: Type) -> Self {
        let leading = std::array::from_fn(|index| *operands.get(index).unwrap_or(&Type::VOID));
        Self { leading, leading_count: N, rest: &[], result }
    }

    #[inline]
    pub(crate) fn operand_count(&self) -> usize {
        self.leading_count + self.rest.len()
    }

    /// The operands, deepest first.
    #[inline]
    pub(crate) fn operands(&self) -> impl DoubleEndedIterator<Item = Type> {
        self.leading[..self.leading_count].iter().chain(self.rest).copied()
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

/// What the JVM computes with for a type: `int`, `long`, `float`, `double`, or `Object`.
#[inline]
pub(crate) fn kind_of(ty: Type) -> Type {
    match ty {
        _ if ty.is_reference() => Type::OBJECT,
        _ if ty.is_int_like() => Type::INT,
        _ => ty,
    }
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
        match *self {
            Nop | Increment(..) | Pop(_) | Dup { .. } | Swap | Goto(_) | Ret(_) => {
                Typing::new([], VOID)
            }
            Push(constant) => Typing::new([], constant.ty(scene)),
            Load(ty, _) => Typing::new([], ty),
            Jsr(_) => Typing::new([], OBJECT),
            Return(VOID) => Typing::new([], VOID),
            Store(ty, _) | Return(ty) | If(_, ty, _) => Typing::new([ty], VOID),
            IfCompare(_, ty, _) => Typing::new([ty, ty], VOID),
            TableSwitch(..) | LookupSwitch(..) => Typing::new([INT], VOID),
            Binary(BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr, ty) => {
                Typing::new([ty, INT], ty)
            }
            Binary(BinaryOp::Cmp | BinaryOp::Cmpl | BinaryOp::Cmpg, ty) => {
                Typing::new([ty, ty], Type::BYTE)
            }
            Binary(_, ty) => Typing::new([ty, ty], ty),
            Neg(ty) => Typing::new([ty], ty),
            Convert(from, to) => Typing::new([from], to),
            CheckCast(ty) => Typing::new([OBJECT], ty),
            InstanceOf(_) => Typing::new([OBJECT], Type::BOOLEAN),
            New(class) => Typing::new([], class.into()),
            NewArray(ty) => Typing::new([INT], ty),
            NewMultiArray(ty, dimensions) => {
                Typing { rest: &[INT; 255][..dimensions.into()], ..Typing::new([], ty) }
            }
            ArrayRead(element) => Typing::new([array(element), INT], element),
            ArrayWrite(element) => Typing::new([array(element), INT, element], VOID),
            ArrayLength => Typing::new([OBJECT], INT),
            FieldGet(field) => Typing::new([field.class.into()], field.ty),
            FieldPut(field) => Typing::new([field.class.into(), field.ty], VOID),
            StaticGet(field) => Typing::new([], field.ty),
            StaticPut(field) => Typing::new([field.ty], VOID),
            Invoke { kind, method, .. } => {
                let prototype = &scene[method.ty];
                let receiver = Typing::new([method.class.into()], prototype.result);
                Typing {
                    leading_count: kind.has_receiver().into(),
                    rest: &prototype.parameters,
                    ..receiver
                }
            }
            Throw => Typing::new([Type::THROWABLE], VOID),
            EnterMonitor | ExitMonitor => Typing::new([OBJECT], VOID),
        }
    }
}
