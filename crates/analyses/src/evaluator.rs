//! Computing with constants, exactly as the program would.
//!
//! The textbook dialect's words are `long`s, so one set of rules serves both dialects.

use std::cmp::Ordering;

use flowthrough_core::flow::Feasibility;
use flowthrough_core::graph::{Edge, EdgeKind};
use flowthrough_core::ir::{
    BinaryOp, Body, Comparison, Condition, Constant, Dialect, Immediate, Local, Stmt, Type,
    UnaryOp, Unit, Value,
};

/// The number, string or `null` that a value is, given the locals that are known.
///
/// A result also promises that the value is computed without an exception or any other effect. So
/// there is none for an integer division by zero, or for a class constant, which may fail to load.
/// A NaN that is computed is Java's `Float.NaN` or `Double.NaN`, as the JVM promises no payload.
///
/// ```
/// # use {flowthrough_analyses::evaluate, flowthrough_core::ir::*};
/// let divide = |a, b| Value::Binary(BinaryOp::Div, Constant::Int(a).into(), Constant::Int(b).into());
/// assert_eq!(evaluate(divide(i32::MIN, -1), |_| None), Some(Constant::Int(i32::MIN)));
/// assert_eq!(evaluate(divide(1, 0), |_| None), None);
/// ```
#[doc(alias = "Evaluator", alias = "getConstantValueOf", alias = "fold")]
#[inline]
pub fn evaluate(value: Value<'_>, known: impl Fn(Local) -> Option<Constant>) -> Option<Constant> {
    let operand = |it| operand(it, &known);
    match value {
        Value::Local(local) => known(local),
        Value::Constant(constant) => operand(constant.into()),
        Value::Binary(op, left, right) => binary(op, operand(left)?, operand(right)?),
        Value::Unary(op, it) => unary(op, operand(it)?),
        Value::Cast(ty, it) => cast(ty, operand(it)?),
        Value::InstanceOf(it, ty) => match (operand(it)?, ty) {
            (Constant::Null, _) => Some(Constant::Int(0)),
            (Constant::String(_), Type::STRING | Type::OBJECT) => Some(Constant::Int(1)),
            _ => None,
        },
        _ => None,
    }
}

/// Whether a condition holds, if the locals that are known decide it. See [`evaluate`].
#[inline]
pub fn evaluate_condition(
    condition: Condition,
    known: impl Fn(Local) -> Option<Constant>,
) -> Option<bool> {
    let (left, right) = (operand(condition.left, &known)?, operand(condition.right, &known)?);
    compare(condition.comparison, left, right)
}

/// Whether control can take an edge, given the locals that are known before its source. Only the
/// edges of an `if` or a switch can be infeasible.
#[inline]
pub fn evaluate_edge(
    body: &Body,
    edge: Edge<Unit>,
    known: impl Fn(Local) -> Option<Constant>,
) -> Feasibility {
    let number = |key| match operand(key, &known)? {
        Constant::Int(it) => Some(i64::from(it)),
        Constant::Long(it) => Some(it),
        _ => None,
    };
    let is_taken = match (edge_condition(body, edge), edge.kind) {
        (Some(condition), _) => evaluate_condition(condition, &known),
        (None, EdgeKind::Default) => match body.stmt(edge.from) {
            Stmt::TableSwitch { key, low, targets, .. } => {
                let cases = i64::from(low)..i64::from(low) + targets.len() as i64;
                number(key).map(|key| !cases.contains(&key))
            }
            Stmt::LookupSwitch { key, values, .. } => {
                number(key).map(|key| values.iter().all(|&case| i64::from(case) != key))
            }
            _ => None,
        },
        _ => None,
    };
    if is_taken == Some(false) { Feasibility::Infeasible } else { Feasibility::Feasible }
}

/// What holds when control takes an edge: the condition of an `if` or its negation, or that the key
/// of a switch equals the case.
#[inline]
pub fn edge_condition(body: &Body, edge: Edge<Unit>) -> Option<Condition> {
    let is_case = |key, case: i32| {
        let case = match body.dialect() {
            Dialect::Jvm => Constant::Int(case),
            Dialect::Textbook => Constant::Long(case.into()),
        };
        Some(Condition::new(key, Comparison::Eq, case))
    };
    match (body.stmt(edge.from), edge.kind) {
        (Stmt::If(condition, _), EdgeKind::Taken) => Some(condition),
        (Stmt::If(condition, _), EdgeKind::FallThrough) => Some(condition.negated()),
        (Stmt::TableSwitch { key, low, .. }, EdgeKind::Case) => {
            is_case(key, low.checked_add_unsigned(edge.index as u32)?)
        }
        (Stmt::LookupSwitch { key, values, .. }, EdgeKind::Case) => {
            is_case(key, *values.get(edge.index)?)
        }
        _ => None,
    }
}

#[inline]
fn operand(operand: Immediate, known: impl Fn(Local) -> Option<Constant>) -> Option<Constant> {
    match operand {
        Immediate::Local(local) => known(local),
        Immediate::Constant(constant) if constant.needs_linking() => None,
        Immediate::Constant(constant) => Some(constant),
    }
}

/// Rust's wrapping operations are Java's: they mask a shift's distance, and wrap `MIN / -1`.
macro_rules! integer_arithmetic {
    ($op:expr, $left:expr, $right:expr) => {
        match $op {
            BinaryOp::Add => $left.wrapping_add($right),
            BinaryOp::Sub => $left.wrapping_sub($right),
            BinaryOp::Mul => $left.wrapping_mul($right),
            BinaryOp::Div if $right != 0 => $left.wrapping_div($right),
            BinaryOp::Rem if $right != 0 => $left.wrapping_rem($right),
            BinaryOp::And => $left & $right,
            BinaryOp::Or => $left | $right,
            BinaryOp::Xor => $left ^ $right,
            BinaryOp::Shl => $left.wrapping_shl($right as u32),
            BinaryOp::Shr => $left.wrapping_shr($right as u32),
            BinaryOp::Ushr => $left.cast_unsigned().wrapping_shr($right as u32).cast_signed(),
            _ => return None,
        }
    };
}

macro_rules! float_arithmetic {
    ($op:expr, $left:expr, $right:expr, $constant:ident) => {
        match $op {
            BinaryOp::Add => $constant($left + $right),
            BinaryOp::Sub => $constant($left - $right),
            BinaryOp::Mul => $constant($left * $right),
            BinaryOp::Div => $constant($left / $right),
            BinaryOp::Rem => $constant($left % $right),
            BinaryOp::Cmpl => sign($left.partial_cmp(&$right).unwrap_or(Ordering::Less)),
            BinaryOp::Cmpg => sign($left.partial_cmp(&$right).unwrap_or(Ordering::Greater)),
            _ => return None,
        }
    };
}

fn binary(op: BinaryOp, left: Constant, right: Constant) -> Option<Constant> {
    use BinaryOp::{Cmp, Compare, Shl, Shr, Ushr};
    use Constant::{Double, Float, Int, Long};
    Some(match (op, left, right) {
        (Compare(comparison), Long(_), _) => Long(compare(comparison, left, right)?.into()),
        (Compare(comparison), ..) => Int(compare(comparison, left, right)?.into()),
        (Cmp, Long(left), Long(right)) => sign(left.cmp(&right)),
        (Shl | Shr | Ushr, Long(_), Int(distance)) => binary(op, left, Long(distance.into()))?,
        (_, Int(left), Int(right)) => Int(integer_arithmetic!(op, left, right)),
        (_, Long(left), Long(right)) => Long(integer_arithmetic!(op, left, right)),
        (_, Float(left), Float(right)) => float_arithmetic!(op, left.get(), right.get(), float),
        (_, Double(left), Double(right)) => float_arithmetic!(op, left.get(), right.get(), double),
        _ => return None,
    })
}

fn compare(comparison: Comparison, left: Constant, right: Constant) -> Option<bool> {
    use Constant::{Int, Long, Null, String};
    let order = match (left, right, comparison) {
        (Int(left), Int(right), _) => left.cmp(&right),
        (Long(left), Long(right), _) => left.cmp(&right),
        // The JVM interns string constants, so equal ones are one object.
        (Null | String(_), Null | String(_), Comparison::Eq | Comparison::Ne) => left.cmp(&right),
        _ => return None,
    };
    Some(match comparison {
        Comparison::Eq => order.is_eq(),
        Comparison::Ne => order.is_ne(),
        Comparison::Lt => order.is_lt(),
        Comparison::Le => order.is_le(),
        Comparison::Gt => order.is_gt(),
        Comparison::Ge => order.is_ge(),
    })
}

fn unary(op: UnaryOp, operand: Constant) -> Option<Constant> {
    use Constant::{Double, Float, Int, Long};
    Some(match (op, operand) {
        (UnaryOp::Neg, Int(it)) => Int(it.wrapping_neg()),
        (UnaryOp::Neg, Long(it)) => Long(it.wrapping_neg()),
        (UnaryOp::Neg, Float(it)) => float(-it.get()),
        (UnaryOp::Neg, Double(it)) => double(-it.get()),
        (UnaryOp::Not, Long(it)) => Long((it == 0).into()),
        (UnaryOp::Complement, Long(it)) => Long(!it),
        _ => return None,
    })
}

/// Rust's `as` is Java's cast: it rounds once, saturates, and makes NaN 0. Java goes to the small
/// types by way of `int`.
macro_rules! convert {
    ($number:expr, $ty:expr) => {
        match $ty {
            // No instruction converts to `boolean`, so only a value that is one already is safe.
            Type::BOOLEAN if matches!($number as i32, 0 | 1) => Constant::Int($number as i32),
            Type::BYTE => Constant::Int(($number as i32 as i8).into()),
            Type::CHAR => Constant::Int(($number as i32 as u16).into()),
            Type::SHORT => Constant::Int(($number as i32 as i16).into()),
            Type::INT => Constant::Int($number as i32),
            Type::LONG => Constant::Long($number as i64),
            Type::FLOAT => float($number as f32),
            Type::DOUBLE => double($number as f64),
            _ => return None,
        }
    };
}

fn cast(ty: Type, operand: Constant) -> Option<Constant> {
    Some(match operand {
        Constant::Int(it) => convert!(it, ty),
        Constant::Long(it) => convert!(it, ty),
        Constant::Float(it) => convert!(it.get(), ty),
        Constant::Double(it) => convert!(it.get(), ty),
        Constant::Null if ty.is_reference() => operand,
        Constant::String(_) if matches!(ty, Type::STRING | Type::OBJECT) => operand,
        _ => return None,
    })
}

fn sign(order: Ordering) -> Constant {
    Constant::Int(order as i32)
}

fn float(number: f32) -> Constant {
    Constant::Float(if number.is_nan() { f32::from_bits(0x7fc0_0000) } else { number }.into())
}

fn double(number: f64) -> Constant {
    Constant::Double(if number.is_nan() { f64::from_bits(0x7ff8 << 48) } else { number }.into())
}
