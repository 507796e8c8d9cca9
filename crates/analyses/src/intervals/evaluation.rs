//! The right side of an assignment, evaluated on intervals.

use flowthrough_core::flow::lattice::{Interval, Width};
use flowthrough_core::ir::{
    BinaryOp, ClassName, Comparison, Immediate, Invoke, InvokeKind, Place, Type, UnaryOp, Value,
};

use super::{Intervals, Ranges};

const TRUTH: Interval = Interval::new(0, 1);

impl Intervals<'_> {
    /// What a value can be if it is an integer, and what its length can be if it is an array.
    #[inline]
    pub(super) fn evaluate(&self, ranges: &Ranges, value: Value<'_>) -> (Interval, Interval) {
        let length = match (value, value.copied()) {
            (Value::NewArray(_, length) | Value::NewMultiArray(_, &[length, ..]), _) => {
                self.value(ranges, length)
            }
            (_, Some(array)) => self.length(ranges, array),
            _ => Interval::FULL,
        };
        (self.integer(ranges, value), length)
    }

    #[inline]
    fn integer(&self, ranges: &Ranges, value: Value<'_>) -> Interval {
        let of = |operand: Immediate| self.value(ranges, operand);
        match value {
            Value::Local(local) => of(local.into()),
            Value::Constant(constant) => of(constant.into()),
            Value::Binary(BinaryOp::Cmpl | BinaryOp::Cmpg, ..) => Interval::new(-1, 1),
            Value::Binary(op, left, right) => {
                self.width(left).map_or(Interval::FULL, |it| binary(op, of(left), of(right), it))
            }
            Value::Unary(UnaryOp::Length, array) => self.length(ranges, array),
            Value::Unary(op, operand) => {
                self.width(operand).map_or(Interval::FULL, |it| unary(op, of(operand), it))
            }
            // No instruction converts to `boolean`, so only 0 and 1 have a certain result.
            Value::Cast(Type::BOOLEAN, operand) if of(operand).hull(TRUTH) == TRUTH => of(operand),
            Value::Cast(Type::BOOLEAN, _) => Interval::FULL,
            Value::Cast(ty, operand) => of(operand).wrap_into(narrowed_to(ty)),
            Value::InstanceOf(..) => TRUTH,
            Value::Load(Place::InstanceField(_, field) | Place::StaticField(field)) => {
                narrowed_to(field.ty)
            }
            Value::Load(Place::ArrayElement(array, _)) => {
                self.body.local_type(array).element().map_or(Interval::FULL, narrowed_to)
            }
            Value::Invoke(call) if ends_in_return(call) => {
                narrowed_to(self.scene[call.method.ty].result)
            }
            _ => Interval::FULL,
        }
    }
}

/// What is left of a value after `putfield`, `bastore`, `ireturn` and the like (JVMS 6.5).
#[inline]
fn narrowed_to(ty: Type) -> Interval {
    match ty {
        Type::BOOLEAN => TRUTH,
        Type::BYTE => Interval::new(i8::MIN.into(), i8::MAX.into()),
        Type::CHAR => Interval::new(0, u16::MAX.into()),
        Type::SHORT => Interval::new(i16::MIN.into(), i16::MAX.into()),
        Type::INT => Width::Bits32.range(),
        _ => Interval::FULL,
    }
}

/// A method handle may hand its argument back as it is, which nothing has narrowed.
#[inline]
fn ends_in_return(call: Invoke<'_>) -> bool {
    !matches!(call.kind, InvokeKind::Dynamic(_))
        && !matches!(call.method.class, ClassName::METHOD_HANDLE | ClassName::VAR_HANDLE)
}

fn unary(op: UnaryOp, operand: Interval, width: Width) -> Interval {
    match op {
        UnaryOp::Neg => operand.neg(width),
        UnaryOp::Complement => Interval::constant(-1).sub(operand, width),
        UnaryOp::Not => {
            binary(BinaryOp::Compare(Comparison::Eq), operand, Interval::constant(0), width)
        }
        UnaryOp::Length => Interval::FULL,
    }
}

pub(super) fn binary(op: BinaryOp, left: Interval, right: Interval, width: Width) -> Interval {
    let outcomes = |outcomes: &[(Comparison, i64)]| {
        let possible = outcomes.iter().filter(|it| !left.refine(it.0, right, width).is_empty());
        possible.fold(Interval::EMPTY, |all, it| all.hull(Interval::constant(it.1)))
    };
    match op {
        BinaryOp::Add => left.add(right, width),
        BinaryOp::Sub => left.sub(right, width),
        BinaryOp::Mul => left.mul(right, width),
        BinaryOp::Div => left.div(right, width),
        BinaryOp::Rem => left.rem(right, width),
        BinaryOp::And => left.and(right, width),
        BinaryOp::Or => left.or(right, width),
        BinaryOp::Xor => left.xor(right, width),
        BinaryOp::Shl => left.shl(right, width),
        BinaryOp::Shr => left.shr(right, width),
        BinaryOp::Ushr => left.ushr(right, width),
        BinaryOp::Cmp | BinaryOp::Cmpl | BinaryOp::Cmpg => {
            outcomes(&[(Comparison::Lt, -1), (Comparison::Eq, 0), (Comparison::Gt, 1)])
        }
        BinaryOp::Compare(it) => outcomes(&[(it.negated(), 0), (it, 1)]),
    }
}
