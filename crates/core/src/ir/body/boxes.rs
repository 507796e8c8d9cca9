//! Value boxes: the slots of a unit that hold values.

use super::store::Form;
use super::{Body, Dialect, EditError, Unit};
use crate::ir::{
    BinaryOp, Binding, Condition, Constant, Immediate, Local, Place, Stmt, UnaryOp, Value,
};

/// A slot of a unit that holds a value. Read it with [`Body::value`], and change it with
/// [`Body::set_value`]. It is good until its unit is removed or gets another shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ValueBox {
    unit: Unit,
    slot: Slot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Slot {
    /// One of [`Body::operands`].
    Operand(u32),
    /// The whole right side, call or condition.
    Expression,
    /// The left side.
    Target,
}

impl ValueBox {
    /// The unit that the box belongs to.
    #[inline]
    pub fn unit(self) -> Unit {
        self.unit
    }

    /// The box's position in [`Body::operands`], if it holds one of them.
    #[inline]
    pub fn operand(self) -> Option<usize> {
        match self.slot {
            Slot::Operand(position) => Some(position as usize),
            Slot::Expression | Slot::Target => None,
        }
    }
}

/// Value boxes.
impl Body {
    /// The slots that a unit reads: its operands from left to right, then the expression, call or
    /// condition that they form, if any.
    #[doc(alias = "getUseBoxes")]
    #[inline]
    pub fn use_boxes(&self, unit: Unit) -> impl Iterator<Item = ValueBox> + use<> {
        let is_compound = self.expression(unit).is_some_and(|it| it.as_immediate().is_none());
        let whole = ValueBox { unit, slot: Slot::Expression };
        self.operand_boxes(unit).chain(is_compound.then_some(whole))
    }

    /// The use boxes that hold [`operands`](Self::operands).
    #[inline]
    pub fn operand_boxes(&self, unit: Unit) -> impl ExactSizeIterator<Item = ValueBox> + use<> {
        (0..self.operands(unit).len() as u32)
            .map(move |it| ValueBox { unit, slot: Slot::Operand(it) })
    }

    /// The slot that a unit writes, if any: a local, a field or an array element.
    #[doc(alias = "getDefBoxes")]
    #[inline]
    pub fn def_boxes(&self, unit: Unit) -> impl Iterator<Item = ValueBox> + use<> {
        self.left_side(unit).map(|_| ValueBox { unit, slot: Slot::Target }).into_iter()
    }

    /// The value in a box.
    ///
    /// # Panics
    /// If the box no longer exists.
    #[doc(alias = "getValue")]
    #[inline]
    pub fn value(&self, slot: ValueBox) -> Value<'_> {
        self.try_value(slot).expect("the box exists")
    }

    #[inline]
    fn try_value(&self, ValueBox { unit, slot }: ValueBox) -> Option<Value<'_>> {
        match slot {
            _ if !self.contains(unit) => None,
            Slot::Operand(position) => Some((*self.operands(unit).get(position as usize)?).into()),
            Slot::Expression => self.expression(unit),
            Slot::Target => self.left_side(unit),
        }
    }

    fn expression(&self, unit: Unit) -> Option<Value<'_>> {
        match self.stmt(unit) {
            Stmt::Assign(_, value) => Some(value),
            Stmt::Identity(_, binding) => Some(binding.into()),
            Stmt::Invoke(invoke) => Some(invoke.into()),
            Stmt::If(Condition { comparison, left, right }, _) => {
                Some(Value::Binary(BinaryOp::Compare(comparison), left, right))
            }
            _ => None,
        }
    }

    fn left_side(&self, unit: Unit) -> Option<Value<'_>> {
        match self.defined_local(unit) {
            Some(local) => Some(local.into()),
            None => self.stmt(unit).place().map(Value::Load),
        }
    }

    /// Puts a value in a box, or says why it does not fit there. Types are the validator's concern.
    #[doc(alias = "setValue", alias = "canContainValue")]
    pub fn set_value(&mut self, slot: ValueBox, value: Value<'_>) -> Result<(), EditError> {
        self.try_value(slot).ok_or(EditError::StaleBox)?;
        let unit = slot.unit;
        match slot.slot {
            Slot::Target => self.set_left_side(unit, value),
            Slot::Expression => self.set_expression(unit, value),
            Slot::Operand(_) if matches!(self.store.form(unit), Form::Copy) => {
                self.set_expression(unit, value)
            }
            Slot::Operand(position) => self.set_operand(unit, position as usize, value),
        }
    }

    /// Makes a unit read `new` wherever it reads `old`.
    pub fn replace_uses(&mut self, unit: Unit, old: Local, new: Local) -> Result<(), EditError> {
        self.check_unit(unit)?;
        self.check_local(new)?;
        self.revise();
        let operands = self.store.operands_mut(unit).iter_mut();
        operands.filter(|it| **it == old.into()).for_each(|it| *it = new.into());
        Ok(())
    }

    /// Makes a unit that assigns a local assign this one.
    pub fn set_defined_local(&mut self, unit: Unit, local: Local) -> Result<(), EditError> {
        self.check_unit(unit)?;
        self.check_local(local)?;
        *self.store.defined_mut(unit).as_mut().ok_or(EditError::StaleBox)? = local;
        self.revise();
        Ok(())
    }

    fn set_operand(&mut self, unit: Unit, at: usize, value: Value<'_>) -> Result<(), EditError> {
        let is_base = at == 0
            && matches!(
                self.store.form(unit),
                Form::InstanceField(_)
                    | Form::ArrayElement
                    | Form::Ret
                    | Form::Invoke { has_receiver: true, .. }
                    | Form::DynamicInvoke { has_receiver: true, .. }
            );
        let operand = match value {
            Value::Local(local) => self.check_local(local).map(|()| Immediate::Local(local))?,
            _ if is_base => return Err(misfit(unit, "a local")),
            Value::Constant(it) if !matches!(it, Constant::Dynamic(_)) => it.into(),
            _ => return Err(misfit(unit, "a local or a plain constant")),
        };
        self.revise();
        self.store.operands_mut(unit)[at] = operand;
        Ok(())
    }

    fn set_expression(&mut self, unit: Unit, value: Value<'_>) -> Result<(), EditError> {
        if has_dynamic_operand(value) {
            return Err(misfit(unit, "operands that are locals or plain constants"));
        }
        let is_jvm = self.dialect() == Dialect::Jvm;
        let is_caught = |binding| binding == Binding::CaughtException;
        let stmt = match (self.stmt(unit), value) {
            (Stmt::Identity(local, old), Value::Binding(new))
                if is_caught(old) == is_caught(new) =>
            {
                Stmt::Identity(local, new)
            }
            (Stmt::Identity(..), _) => return Err(misfit(unit, "a binding of the same kind")),
            (Stmt::Assign(..), Value::Binding(_)) => {
                return Err(misfit(unit, "a value other than a binding"));
            }
            (
                Stmt::Assign(..),
                Value::Binary(BinaryOp::Compare(_), ..)
                | Value::Unary(UnaryOp::Not | UnaryOp::Complement, _),
            ) if is_jvm => return Err(misfit(unit, "a value that Jimple has")),
            (Stmt::Assign(local, _), _) => Stmt::Assign(local, value),
            (Stmt::If(_, target), Value::Binary(BinaryOp::Compare(comparison), left, right)) => {
                Stmt::If(Condition { comparison, left, right }, target)
            }
            (Stmt::If(..), _) => return Err(misfit(unit, "a comparison")),
            (_, Value::Invoke(invoke)) => Stmt::Invoke(invoke),
            _ => return Err(misfit(unit, "a call")),
        };
        self.replace(unit, stmt)
    }

    fn set_left_side(&mut self, unit: Unit, value: Value<'_>) -> Result<(), EditError> {
        if has_dynamic_operand(value) {
            return Err(misfit(unit, "an index that is a local or a plain constant"));
        }
        let stored = match self.stmt(unit) {
            Stmt::Store(_, operand) => Some(operand),
            Stmt::Assign(_, Value::Constant(Constant::Dynamic(_))) => None,
            Stmt::Assign(_, right) => right.as_immediate(),
            _ => None,
        };
        match (value, stored) {
            (Value::Local(local), Some(it)) => self.replace(unit, Stmt::Assign(local, it.into())),
            (Value::Load(place), Some(it)) => self.replace(unit, Stmt::Store(place, it)),
            (Value::Local(local), None) => self.set_defined_local(unit, local),
            (_, Some(_)) => Err(misfit(unit, "a local, a field or an array element")),
            (_, None) => Err(misfit(unit, "a local")),
        }
    }
}

/// Whether a dynamic constant stands inside the value, where none may.
fn has_dynamic_operand(value: Value<'_>) -> bool {
    let is_dynamic = |it: &Immediate| matches!(it, Immediate::Constant(Constant::Dynamic(_)));
    match value {
        Value::Binary(_, left, right) => is_dynamic(&left) || is_dynamic(&right),
        Value::Unary(_, operand)
        | Value::Cast(_, operand)
        | Value::InstanceOf(operand, _)
        | Value::NewArray(_, operand)
        | Value::Load(Place::ArrayElement(_, operand)) => is_dynamic(&operand),
        Value::NewMultiArray(_, operands) => operands.iter().any(is_dynamic),
        Value::Invoke(invoke) => invoke.arguments.iter().any(is_dynamic),
        _ => false,
    }
}

fn misfit(unit: Unit, expected: &'static str) -> EditError {
    EditError::DoesNotFit { unit, expected }
}
