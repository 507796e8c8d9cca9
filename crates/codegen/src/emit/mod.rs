//! Turns the statements of a function into instructions.
//!
//! `%rax` and `%rcx` hold no local, and nothing from one statement to the next.

mod arithmetic;
mod arrays;
mod control;
mod convention;
mod moves;
mod stops;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::ir::{
    Body, Constant, Immediate, Local, Operation, Place, Scene, Stmt, UnaryOp, Unit, Value,
};
use flowthrough_x86lite::{Builder, Label, Operand};

use self::arrays::ArrayFacts;
use self::convention::Frame;
use self::stops::Stops;
use crate::allocation::{Allocation, Location};
use crate::error::{Fault, Result};
use crate::kinds::Kinds;
use crate::routines::Routines;
use crate::symbols::Symbols;

/// What the functions of a program share.
pub(crate) struct Module<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) symbols: &'a Symbols,
    pub(crate) routines: &'a mut Routines,
    pub(crate) code: &'a mut Builder,
}

struct Emitter<'a> {
    scene: &'a Scene,
    symbols: &'a Symbols,
    routines: &'a mut Routines,
    code: &'a mut Builder,
    body: &'a Body,
    allocation: Allocation,
    frame: Frame,
    arrays: ArrayFacts,
    stops: Stops,
    /// By unit id, the label of each that is jumped to.
    labels: Vec<Option<Label>>,
}

/// Emits a body after its label. If it `optimizes`, it checks no index that cannot be bad.
pub(crate) fn function(module: Module<'_>, body: &Body, kinds: Kinds, optimizes: bool) -> Result {
    let Module { scene, symbols, routines, code } = module;
    let graph = UnitGraph::brief(body);
    let units: Vec<_> = body.units().filter(|&unit| graph.is_reachable(unit)).collect();
    if let Some(&unit) = units.iter().find(|&&unit| !has_plain_operands(body, unit)) {
        return Err(unsupported(body, unit));
    }
    let allocation = Allocation::of(&graph)?;
    let frame = Frame::new(body, &units, &allocation);
    let arrays = ArrayFacts::new(scene, &graph, kinds, optimizes)?;
    let (stops, labels) = (Stops::default(), control::labels(body, &units, code));
    Emitter { scene, symbols, routines, code, body, allocation, frame, arrays, stops, labels }
        .emit(&units)
}

fn has_plain_operands(body: &Body, unit: Unit) -> bool {
    let is_plain =
        |it: &_| matches!(it, Immediate::Local(_) | Immediate::Constant(Constant::Long(_)));
    body.operands(unit).iter().all(is_plain)
}

fn unsupported(body: &Body, unit: Unit) -> Fault {
    Fault::at(body, unit, "this statement is not three-address code of the textbook dialect")
}

impl Emitter<'_> {
    fn emit(mut self, units: &[Unit]) -> Result {
        let count =
            units.iter().take_while(|&&it| self.body.operation(it) == Operation::Identity).count();
        let (parameters, units) = units.split_at(count);
        let units = self.enter(parameters, units);
        let mut previous = None;
        for (index, &unit) in units.iter().enumerate() {
            if let Some(label) = self.labels[unit.index()] {
                self.code.text(label);
                self.arrays.forget();
            }
            self.stops.line = self.body.position(unit).line.unwrap_or(self.stops.line);
            self.statement(previous.replace(unit), unit, units.get(index + 1).copied())?;
            self.body.defined_local(unit).inspect(|&local| self.arrays.forget_local(local));
        }
        if units.last().is_none_or(|&last| self.body.falls_through(last)) {
            self.leave(0.into());
        }
        self.stops.emit(self.routines, self.code);
        Ok(())
    }

    /// `previous` and `next` are its neighbours in the output, which has no unreachable unit.
    fn statement(&mut self, previous: Option<Unit>, unit: Unit, next: Option<Unit>) -> Result {
        match self.body.stmt(unit) {
            Stmt::Assign(local, value) => {
                let is_result = next.is_some_and(|next| self.returns_at_once(unit, next));
                let target =
                    if is_result { convention::RESULT.into() } else { self.operand(local) };
                self.assign(unit, target, value)?;
            }
            Stmt::Store(Place::ArrayElement(array, index), value) => {
                let element = self.element(unit, array, index);
                self.copy(self.operand(value), element);
            }
            Stmt::Invoke(invoke) => self.call(unit, invoke)?,
            Stmt::If(condition, target) => self.branch(condition, target),
            Stmt::Goto(target) => self.jump(target, next),
            Stmt::Return(_) if previous.is_some_and(|it| self.returns_at_once(it, unit)) => {
                self.leave(convention::RESULT.into())
            }
            Stmt::Return(value) => self.leave(self.operand(value)),
            Stmt::ReturnVoid => self.leave(0.into()),
            Stmt::Identity(..) | Stmt::Nop | Stmt::Breakpoint => {}
            _ => return Err(unsupported(self.body, unit)),
        }
        Ok(())
    }

    /// Whether `next` returns what `unit` assigns, and is reached in no other way.
    fn returns_at_once(&self, unit: Unit, next: Unit) -> bool {
        let Stmt::Assign(local, _) = self.body.stmt(unit) else { return false };
        self.labels[next.index()].is_none() && self.body.stmt(next) == Stmt::Return(local.into())
    }

    fn assign(&mut self, unit: Unit, target: Operand, value: Value<'_>) -> Result {
        let result = match value {
            _ if let Some(operand) = value.as_immediate() => self.operand(operand),
            Value::Binary(op, left, right) => {
                self.binary(op, left, right, target).ok_or_else(|| unsupported(self.body, unit))?
            }
            Value::Unary(UnaryOp::Length, array) => self.length(array),
            Value::Unary(op, operand) => self.unary(op, operand, target),
            Value::NewArray(_, length) => self.new_array(length),
            Value::Load(Place::ArrayElement(array, index)) => self.element(unit, array, index),
            Value::Invoke(invoke) => self.call(unit, invoke).map(|()| convention::RESULT.into())?,
            _ => return Err(unsupported(self.body, unit)),
        };
        self.copy(result, target);
        Ok(())
    }

    fn operand(&self, operand: impl Into<Immediate>) -> Operand {
        match operand.into() {
            Immediate::Local(local) => self.location(local),
            Immediate::Constant(Constant::Long(number)) => number.into(),
            Immediate::Constant(_) => unreachable!("other constants have been refused"),
        }
    }

    fn location(&self, local: Local) -> Operand {
        match self.allocation.location(local) {
            Location::Register(register) => register.into(),
            Location::Slot(slot) => self.frame.slot(slot),
        }
    }
}
