//! The instruction for each statement, once its operands are on the stack.

use flowthrough_core::ir::{
    BinaryOp, ClassName, Comparison, Condition, Constant, Immediate, Invoke, Local, Modifiers,
    Place, Stmt, Type, UnaryOp, Unit, Value,
};

use super::Input;
use crate::baf::{BafUnit, Cases, Instruction, Listing, kind_of, words};

/// An error is the cause of a refusal.
type Selected<T = ()> = Result<T, &'static str>;

/// The operands that a statement takes from the stack, deepest first. A zero or `null` to compare
/// with is part of the instruction.
#[inline]
pub(super) fn stacked_operands<'a>(input: &Input<'a>, unit: Unit) -> &'a [Immediate] {
    let operands = input.body.operands(unit);
    match operands {
        [_, zero] if is_zero(*zero) && input.body.branches(unit) => &operands[..1],
        [zero, _] if is_zero(*zero) && input.body.branches(unit) => &operands[1..],
        _ => operands,
    }
}

#[inline]
fn is_zero(operand: Immediate) -> bool {
    matches!(operand, Immediate::Constant(Constant::Int(0) | Constant::Null))
}

/// Whether a unit is an implied cast that could fail: to an interface, which the verifier takes
/// on trust, or to a class that is out of reach or missing. The others are harmless and stay, as
/// passes may rely on them.
#[inline]
pub(super) fn is_left_out(input: &Input, unit: Unit) -> bool {
    let Input { scene, method, body, .. } = *input;
    let could_fail = |name: ClassName| {
        let package = |class: ClassName| scene[class].rsplit_once('.').map(|(package, _)| package);
        let class = scene.class(name);
        let is_in_reach = class.modifiers.contains(Modifiers::PUBLIC)
            || package(name) == package(method.signature.class);
        class.is_phantom() || class.is_interface() || !is_in_reach
    };
    body.is_implied_cast(unit)
        && matches!(body.stmt(unit), Stmt::Assign(_, Value::Cast(ty, _))
            if ty.base().as_class().is_some_and(could_fail))
}

/// Adds the instructions of one statement to a listing. Jumps name the index of a unit.
pub(super) struct Selector<'a> {
    pub(super) input: &'a Input<'a>,
    pub(super) listing: &'a mut Listing,
}

impl Selector<'_> {
    #[inline]
    pub(super) fn statement(&mut self, unit: Unit) -> Selected {
        use Instruction::*;
        let instruction = match self.input.body.stmt(unit) {
            Stmt::Assign(..) if is_left_out(self.input, unit) => return Ok(()),
            Stmt::Assign(local, value) => return self.value(value, local),
            Stmt::Invoke(call) => {
                self.listing.instructions.push(invocation(call));
                match words(self.input.scene[call.method.ty].result) {
                    0 => return Ok(()),
                    words => Pop(words as u8),
                }
            }
            Stmt::Store(Place::InstanceField(_, field), _) => FieldPut(field),
            Stmt::Store(Place::StaticField(field), _) => StaticPut(field),
            Stmt::Store(Place::ArrayElement(array, _), value) => {
                ArrayWrite(self.element(array, self.input.kind(value))?)
            }
            Stmt::If(condition, target) => self.test(condition, self.target(target))?,
            Stmt::Goto(target) => Goto(self.target(target)),
            Stmt::TableSwitch { low, targets, default, .. } => {
                self.switch((low..=i32::MAX).zip(targets), default)?
            }
            Stmt::LookupSwitch { values, targets, default, .. } => {
                self.switch(values.iter().copied().zip(targets), default)?
            }
            Stmt::Return(value) => Return(self.input.kind(value)),
            Stmt::ReturnVoid => Return(Type::VOID),
            Stmt::Throw(_) => Throw,
            Stmt::EnterMonitor(_) => EnterMonitor,
            Stmt::ExitMonitor(_) => ExitMonitor,
            Stmt::Identity(..) | Stmt::Nop | Stmt::Breakpoint => return Ok(()),
            Stmt::Ret(_) => return Err("ret has no subroutine to return from"),
            Stmt::Phi { .. } => return Err("a phi cannot be written; leave SSA form first"),
        };
        self.listing.instructions.push(instruction);
        Ok(())
    }

    #[inline]
    fn value(&mut self, value: Value<'_>, defined: Local) -> Selected {
        use Instruction::*;
        const TEXTBOOK: &str = "the JVM has no such operator";
        let instruction = match value {
            Value::Local(_) | Value::Constant(_) | Value::Binding(_) => return Ok(()),
            Value::Binary(BinaryOp::Compare(_), ..) => return Err(TEXTBOOK),
            Value::Binary(op, left, _) => Binary(op, self.input.kind(left)),
            Value::Unary(UnaryOp::Neg, operand) => Neg(self.input.kind(operand)),
            Value::Unary(UnaryOp::Length, _) => ArrayLength,
            Value::Unary(..) => return Err(TEXTBOOK),
            Value::Cast(ty, operand) if ty.is_primitive() => {
                return self.convert(self.input.kind(operand), ty);
            }
            Value::Cast(ty, _) => CheckCast(ty),
            Value::InstanceOf(_, ty) => InstanceOf(ty),
            Value::New(class) => New(class),
            Value::NewArray(element, _) => {
                NewArray(element.array().ok_or("an array has at most 255 dimensions")?)
            }
            Value::NewMultiArray(ty, lengths) => {
                let count = u8::try_from(lengths.len());
                NewMultiArray(ty, count.or(Err("an array has at most 255 dimensions"))?)
            }
            Value::Invoke(call) => invocation(call),
            Value::Load(Place::InstanceField(_, field)) => FieldGet(field),
            Value::Load(Place::StaticField(field)) => StaticGet(field),
            Value::Load(Place::ArrayElement(array, _)) => {
                ArrayRead(self.element(array, self.input.kind(defined.into()))?)
            }
        };
        self.listing.instructions.push(instruction);
        Ok(())
    }

    /// The small types are reached by way of `int`. No instruction converts to `boolean`.
    fn convert(&mut self, from: Type, to: Type) -> Selected {
        if from == Type::OBJECT {
            return Err("a reference cannot be converted to a number");
        }
        if from != kind_of(to) {
            self.listing.instructions.push(Instruction::Convert(from, kind_of(to)));
        }
        if matches!(to, Type::BYTE | Type::CHAR | Type::SHORT) {
            self.listing.instructions.push(Instruction::Convert(Type::INT, to));
        }
        Ok(())
    }

    /// An array that is always `null` has elements of the kind that is moved.
    #[inline]
    fn element(&self, array: Local, moved: Type) -> Selected<Type> {
        let ty = self.input.body.local_type(array);
        match ty.element() {
            Some(Type::BOOLEAN) => Ok(Type::BYTE),
            Some(element) if element.is_primitive() => Ok(element),
            Some(_) => Ok(Type::OBJECT),
            None if ty == Type::NULL => Ok(moved),
            None => Err("the local that is indexed is not an array"),
        }
    }

    #[inline]
    fn target(&self, unit: Unit) -> BafUnit {
        BafUnit(self.input.numbering.index_of(unit) as u32)
    }

    #[inline]
    fn test(&self, condition: Condition, target: BafUnit) -> Selected<Instruction> {
        let Condition { comparison, left, right } = condition;
        let kind = self.input.kind(left);
        let is_equality = matches!(comparison, Comparison::Eq | Comparison::Ne);
        if kind != self.input.kind(right)
            || kind != Type::INT && !(kind.is_reference() && is_equality)
        {
            return Err("an if compares two ints, or two references for equality");
        }
        Ok(match (is_zero(left), is_zero(right)) {
            (_, true) => Instruction::If(comparison, kind, target),
            (true, _) => Instruction::If(comparison.swapped(), kind, target),
            _ => Instruction::IfCompare(comparison, kind, target),
        })
    }

    /// The shorter of the two switches. A table takes 4 bytes for each value from the lowest to
    /// the highest, and 4 more; a list takes 8 for each case that does not lead to the default.
    fn switch<'t>(
        &mut self,
        cases: impl Iterator<Item = (i32, &'t Unit)>,
        default: Unit,
    ) -> Selected<Instruction> {
        let default = self.target(default);
        let mut cases: Vec<_> = cases.map(|(value, &unit)| (value, self.target(unit))).collect();
        cases.sort_unstable();
        if cases.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err("the switch has two cases for one value");
        }
        cases.retain(|&(_, target)| target != default);
        let Listing { case_values, case_targets, .. } = self.listing;
        let start = case_values.len();
        let span = cases.first().zip(cases.last()).map(|(low, high)| (low.0, high.0));
        let table = span.filter(|&(low, high)| high.abs_diff(low) as usize + 2 <= 2 * cases.len());
        if let Some((low, high)) = table {
            case_values.extend(low..=high);
            case_targets.resize(case_values.len(), default);
            for (value, target) in cases {
                case_targets[start + value.abs_diff(low) as usize] = target;
            }
        } else {
            case_values.extend(cases.iter().map(|case| case.0));
            case_targets.extend(cases.iter().map(|case| case.1));
        }
        let cases = Cases { start: start as u32, end: case_values.len() as u32 };
        Ok(match table {
            Some(_) => Instruction::TableSwitch(cases, default),
            None => Instruction::LookupSwitch(cases, default),
        })
    }
}

#[inline]
fn invocation(call: Invoke<'_>) -> Instruction {
    Instruction::Invoke { kind: call.kind, method: call.method, on_interface: call.on_interface }
}
