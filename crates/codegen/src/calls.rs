//! Which statements become calls. The allocator and the emitter must agree on that.

use flowthrough_core::ir::{BinaryOp, Constant, Immediate, Stmt, Value};

/// Whether the statement calls a function or a routine, and so loses the caller-saved registers.
pub(crate) fn is_call(stmt: Stmt<'_>) -> bool {
    match stmt {
        Stmt::Assign(_, Value::Binary(BinaryOp::Div | BinaryOp::Rem, _, by)) => {
            exponent(by).is_none()
        }
        Stmt::Assign(_, Value::NewArray(..)) => true,
        _ => stmt.invoke().is_some(),
    }
}

/// `k`, if the operand is the constant 2<sup>k</sup> and at least 2. Shifts multiply and divide by it.
pub(crate) fn exponent(operand: Immediate) -> Option<i64> {
    let Immediate::Constant(Constant::Long(number @ 2..)) = operand else { return None };
    (number.count_ones() == 1).then(|| number.ilog2().into())
}
