//! The Jimple statement for each instruction.

use flowthrough_core::ir::{
    BinaryOp, BodyBuilder, Condition, Constant, Immediate, Invoke, Label, Local, Place, Stmt, Type,
    UnaryOp, Unit, Value,
};

use super::blocks::Blocks;
use crate::baf::{BafUnit, Instruction, Listing};

/// Adds one statement to a body. Its operands are those that the instruction pops, deepest first.
pub(super) struct Writer<'a> {
    pub(super) listing: &'a Listing,
    pub(super) blocks: &'a Blocks,
    /// By block.
    pub(super) labels: &'a [Label],
    pub(super) operands: &'a [Immediate],
    pub(super) builder: &'a mut BodyBuilder,
}

impl Writer<'_> {
    /// `defined` takes the result, if any. `cases` is space for the targets of a switch.
    #[inline(always)]
    pub(super) fn write(
        self,
        instruction: &Instruction,
        defined: Option<Local>,
        cases: &mut Vec<Label>,
    ) -> Unit {
        use Instruction::*;
        let Self { listing, blocks, labels, operands, builder } = self;
        let label = |target: BafUnit| labels[blocks.starting_at(target.index())];
        let base = || operands[0].as_local().expect("the translation puts a base into a local");
        let local = || defined.expect("the instruction has a result");
        // The common forms have a `push` of their own, which is compiled for that form alone.
        match *instruction {
            Instruction::Invoke { kind, method, on_interface } => {
                let receiver = kind.has_receiver().then(base);
                let arguments = &operands[usize::from(kind.has_receiver())..];
                let call = self::Invoke { kind, method, receiver, arguments, on_interface };
                match defined {
                    Some(local) => builder.assign(local, call),
                    None => builder.push(Stmt::Invoke(call)),
                }
            }
            FieldGet(field) => builder.assign(local(), Place::InstanceField(base(), field)),
            StaticGet(field) => builder.assign(local(), Place::StaticField(field)),
            ArrayRead(_) => builder.assign(local(), Place::ArrayElement(base(), operands[1])),
            FieldPut(field) => {
                builder.push(Stmt::Store(Place::InstanceField(base(), field), operands[1]))
            }
            StaticPut(field) => builder.push(Stmt::Store(Place::StaticField(field), operands[0])),
            ArrayWrite(_) => {
                builder.push(Stmt::Store(Place::ArrayElement(base(), operands[1]), operands[2]))
            }
            Binary(op, _) => builder.assign(local(), Value::Binary(op, operands[0], operands[1])),
            If(comparison, ty, target) | IfCompare(comparison, ty, target) => {
                let zero = if ty == Type::INT { Constant::Int(0) } else { Constant::Null };
                let right = operands.get(1).copied().unwrap_or(zero.into());
                builder
                    .push(Stmt::If(Condition::new(operands[0], comparison, right), label(target)))
            }
            Goto(target) => builder.push(Stmt::Goto(label(target))),
            Return(Type::VOID) => builder.push(Stmt::ReturnVoid),
            Return(_) => builder.push(Stmt::Return(operands[0])),
            TableSwitch(range, default) | LookupSwitch(range, default) => {
                let (key, values) = (operands[0], &listing.case_values[range.range()]);
                cases.clear();
                cases.extend(listing.case_targets[range.range()].iter().copied().map(label));
                let (targets, default) = (&cases[..], label(default));
                builder.push(match instruction {
                    TableSwitch(..) => Stmt::TableSwitch { key, low: values[0], targets, default },
                    _ => Stmt::LookupSwitch { key, values, targets, default },
                })
            }
            Throw => builder.push(Stmt::Throw(operands[0])),
            EnterMonitor => builder.push(Stmt::EnterMonitor(operands[0])),
            ExitMonitor => builder.push(Stmt::ExitMonitor(operands[0])),
            _ => builder.assign(local(), value(instruction, operands)),
        }
    }
}

#[inline(always)]
fn value<'a>(instruction: &Instruction, operands: &'a [Immediate]) -> Value<'a> {
    use Instruction::*;
    match *instruction {
        Increment(_, amount) => {
            Value::Binary(BinaryOp::Add, operands[0], Constant::Int(amount.into()).into())
        }
        Neg(_) => Value::Unary(UnaryOp::Neg, operands[0]),
        ArrayLength => Value::Unary(UnaryOp::Length, operands[0]),
        Convert(_, ty) | CheckCast(ty) => Value::Cast(ty, operands[0]),
        InstanceOf(ty) => Value::InstanceOf(operands[0], ty),
        New(class) => Value::New(class),
        NewArray(ty) => Value::NewArray(ty.element().expect("it is an array type"), operands[0]),
        NewMultiArray(ty, _) => Value::NewMultiArray(ty, operands),
        _ => unreachable!("{instruction:?} makes no statement"),
    }
}
