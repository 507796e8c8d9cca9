//! The code that checks a claim, and bails out if it is false.
//!
//! While claims hold it throws nothing and initialises nothing. Its one call is of the native
//! `Object.getClass`, so it runs from the first moment of a JVM's life.

use flowthrough_core::flow::lattice::{Interval, Width};
use flowthrough_core::ir::Comparison::{Eq, Ge, Le, Lt, Ne};
use flowthrough_core::ir::{
    BinaryOp, Body, ClassName, Comparison, Condition, Constant, Immediate, Local, Stmt, Type,
    UnaryOp, Value,
};

use super::Claim;
use crate::instrument::Code;

const ZERO: Constant = Constant::Int(0);

/// `int`, `long`, `float`, `double` or `Object`: whichever stands for this type in the JVM.
pub(super) fn computed_as(ty: Type) -> Option<Type> {
    match ty {
        _ if ty.is_int_like() => Some(Type::INT),
        _ if ty.is_reference() => Some(Type::OBJECT),
        _ => ty.is_primitive().then_some(ty),
    }
}

/// The check of a claim that fits its locals.
pub(super) fn write(code: &mut Code<'_>, body: &Body, claim: Claim) {
    let ty = claim.locals().next().map_or(Type::INT, |local| body.local_type(local));
    match claim {
        Claim::Unreachable | Claim::Available => code.push(Stmt::Goto(code.bail_out())),
        Claim::Constant(local, constant) => require_same(code, ty, local, constant.into()),
        Claim::Null(local) => require(code, Condition::new(local, Eq, Constant::Null)),
        Claim::NonNull(local) => require(code, Condition::new(local, Ne, Constant::Null)),
        Claim::Holds(test) => {
            let is_long = matches!(test.left, Immediate::Constant(Constant::Long(_)));
            require_of(code, if is_long { Type::LONG } else { ty }, test);
        }
        Claim::Within(local, range) => require_within(code, ty, local, range),
        Claim::Bits { local, mask, bits } => {
            let masked = Value::Binary(BinaryOp::And, local.into(), integer(ty, mask).into());
            let masked = code.compute(computed_as(ty).unwrap_or(ty), masked);
            require_of(code, ty, Condition::new(masked, Eq, integer(ty, bits)));
        }
        Claim::LengthWithin(array, range) => unless_null(code, array, |code| {
            let length = length_of(code, array);
            require_within(code, Type::INT, length, range);
        }),
        Claim::InBounds(array, index) => unless_null(code, array, |code| {
            if !matches!(index, Immediate::Constant(Constant::Int(0..))) {
                require(code, Condition::new(index, Ge, ZERO));
            }
            let length = length_of(code, array);
            require(code, Condition::new(index, Lt, length));
        }),
        Claim::OutOfBounds(array, index) => unless_null(code, array, |code| {
            code.when(Condition::new(index, Ge, ZERO), |code| {
                let length = length_of(code, array);
                require(code, Condition::new(index, Ge, length));
            });
        }),
        Claim::InstanceOf(local, class) => unless_null(code, local, |code| {
            let passes = code.compute(Type::BOOLEAN, Value::InstanceOf(local.into(), class));
            require(code, Condition::new(passes, Ne, ZERO));
        }),
        Claim::ExactClass(local, class) => unless_null(code, local, |code| {
            let result = ClassName::CLASS.into();
            let get_class =
                code.scene().method_signature("java.lang.Object", "getClass", &[], result);
            // Any call can overflow the stack, and that must not skip the program's `finally`.
            code.ignoring_exceptions(|code| {
                let actual = code.result_on(local, get_class, &[]);
                require(code, Condition::new(actual, Eq, Constant::Class(class)));
            });
        }),
    }
}

pub(super) fn require(code: &mut Code<'_>, condition: Condition) {
    code.push(Stmt::If(condition.negated(), code.bail_out()));
}

/// Requires two values of a type to be the same. Floats are compared without a call: only a NaN
/// differs from itself, and the reciprocals tell the zeros apart.
pub(super) fn require_same(code: &mut Code<'_>, ty: Type, one: Local, other: Immediate) {
    let unit = match ty {
        Type::FLOAT => Constant::Float(1.0.into()),
        Type::DOUBLE => Constant::Double(1.0.into()),
        _ => return require_of(code, ty, Condition::new(one, Eq, other)),
    };
    let is_plain = match other {
        Immediate::Constant(Constant::Float(it)) => it.get().is_normal(),
        Immediate::Constant(Constant::Double(it)) => it.get().is_normal(),
        _ => false,
    };
    let (one, done) = (Immediate::from(one), code.label());
    if !is_plain {
        let is_nan = compare(code, BinaryOp::Cmpl, one, Ne, one);
        code.when(is_nan, |code| {
            let is_nan = compare(code, BinaryOp::Cmpl, other, Ne, other);
            require(code, is_nan);
            code.push(Stmt::Goto(done));
        });
        let [left, right] =
            [one, other].map(|it| code.compute(ty, Value::Binary(BinaryOp::Div, unit.into(), it)));
        let has_same_sign = compare(code, BinaryOp::Cmpl, left.into(), Eq, right.into());
        require(code, has_same_sign);
    }
    let is_equal = compare(code, BinaryOp::Cmpl, one, Eq, other);
    require(code, is_equal);
    code.bind(done);
}

/// Requires a relation between two operands of a type that is not a float.
fn require_of(code: &mut Code<'_>, ty: Type, test: Condition) {
    let test = match ty {
        Type::LONG => compare(code, BinaryOp::Cmp, test.left, test.comparison, test.right),
        _ => test,
    };
    require(code, test);
}

fn compare(
    code: &mut Code<'_>,
    operator: BinaryOp,
    left: Immediate,
    comparison: Comparison,
    right: Immediate,
) -> Condition {
    let sign = code.compute(Type::INT, Value::Binary(operator, left, right));
    Condition::new(sign, comparison, ZERO)
}

fn require_within(code: &mut Code<'_>, ty: Type, local: Local, range: Interval) {
    let all = if ty == Type::LONG { Width::Bits64 } else { Width::Bits32 }.range();
    let mut require = |comparison, bound| {
        require_of(code, ty, Condition::new(local, comparison, integer(ty, bound)));
    };
    match range.intersection(all).bounds() {
        Some((low, high)) if low == high => require(Eq, low),
        Some((low, high)) => {
            let has_beyond = |next: Option<i64>| next.is_some_and(|it| all.contains(it));
            if has_beyond(low.checked_sub(1)) {
                require(Ge, low);
            }
            if has_beyond(high.checked_add(1)) {
                require(Le, high);
            }
        }
        None => code.push(Stmt::Goto(code.bail_out())),
    }
}

fn integer(ty: Type, value: i64) -> Constant {
    if ty == Type::LONG { Constant::Long(value) } else { Constant::Int(value as i32) }
}

fn length_of(code: &mut Code<'_>, array: Local) -> Local {
    code.compute(Type::INT, Value::Unary(UnaryOp::Length, array.into()))
}

fn unless_null<'a>(code: &mut Code<'a>, reference: Local, then: impl FnOnce(&mut Code<'a>)) {
    code.when(Condition::new(reference, Ne, Constant::Null), then);
}
