//! Estimates of the bytes that code takes in a class file.

use flowthrough_core::ir::{Constant, Immediate, Local, Place, Value};

use super::context::Context;

/// A load or a store of one of the first four slots.
pub(super) const NEAR_SLOT: u32 = 1;
/// A load or a store of any other.
pub(super) const FAR_SLOT: u32 = 2;

/// The instruction that pushes a constant.
pub(super) fn of_constant(constant: Constant) -> u32 {
    match constant {
        Constant::Null | Constant::Int(-1..=5) | Constant::Long(0..=1) => 1,
        Constant::Float(it) if [0.0, 1.0, 2.0].map(Into::into).contains(&it) => 1,
        Constant::Double(it) if [0.0, 1.0].map(Into::into).contains(&it) => 1,
        Constant::Int(-128..=127) => 2,
        _ => 3,
    }
}

/// The least that an expression with these operands takes.
pub(super) fn of_expression(value: Value<'_>, operands: &[Immediate]) -> u32 {
    let push = |operand: &Immediate| match *operand {
        Immediate::Local(_) => NEAR_SLOT,
        Immediate::Constant(constant) => of_constant(constant),
    };
    let operator = match value {
        Value::Load(Place::InstanceField(..) | Place::StaticField(_)) | Value::InstanceOf(..) => 3,
        Value::Cast(ty, _) if ty.is_reference() => 3,
        _ => 1,
    };
    operator + operands.iter().map(push).sum::<u32>()
}

/// Whether a local takes a slot as it is, and does not merely pass over the stack.
pub(super) fn has_slot(context: &Context<'_>, local: Local) -> bool {
    context.uses(local) > 1 || context.body.source_name(local).is_some()
}
