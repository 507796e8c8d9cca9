//! The copies that a Jimple program makes, as ready-made flow functions.

use flowthrough_core::flow::Direction;
use flowthrough_core::ir::{Binding, Immediate, Operation, Stmt, Value};

use super::{Call, Exit, JimpleGraph, Point, Variable};

/// Follows a value from [`Variable`] to variable: through copies, casts of references and phis,
/// into parameters, out of results, and from `throw` to the handler.
///
/// It has a method for each hook of a problem, which gives the variables that have the value on
/// the far side. A problem adds its own rules to those. Get one from [`JimpleGraph::forwards`] or
/// [`JimpleGraph::backwards`].
#[derive(Clone, Copy, Debug)]
pub struct ValueFlow<'a, 'c> {
    graph: &'a JimpleGraph<'c>,
    direction: Direction,
}

impl<'c> JimpleGraph<'c> {
    /// Says where the value of a variable goes.
    #[inline]
    pub fn forwards(&self) -> ValueFlow<'_, 'c> {
        ValueFlow { graph: self, direction: Direction::Forward }
    }

    /// Says where the value of a variable comes from.
    #[inline]
    pub fn backwards(&self) -> ValueFlow<'_, 'c> {
        ValueFlow { graph: self, direction: Direction::Backward }
    }

    /// Whether a variable has after a unit what it had before. A phi overwrites nothing: the phis
    /// of a join take effect at once, so a later one may read what an earlier one assigns.
    #[inline]
    pub fn preserves(&self, at: Point, variable: Variable) -> bool {
        let body = self.body(at.method);
        match variable {
            Variable::Local(it) => body.defined_local(at.node) != Some(it) || body.is_phi(at.node),
            Variable::This | Variable::Parameter(_) => {
                body.operation(at.node) == Operation::Identity
            }
            Variable::Thrown => body.is_phi(at.node),
            Variable::Result => false,
        }
    }
}

impl From<Binding> for Variable {
    #[inline]
    fn from(binding: Binding) -> Self {
        match binding {
            Binding::This(_) => Self::This,
            Binding::Parameter(position, _) => Self::Parameter(position),
            Binding::CaughtException => Self::Thrown,
        }
    }
}

impl ValueFlow<'_, '_> {
    /// Across a unit, or past a call.
    #[inline]
    pub fn normal(self, at: Point, variable: Variable) -> impl Iterator<Item = Variable> {
        let body = self.graph.body(at.method);
        let defined = body.defined_local(at.node).map(Variable::Local);
        let (mut bound, mut operands, mut target) = (None, &[][..], defined);
        match body.operation(at.node) {
            Operation::Copy | Operation::Phi => operands = body.operands(at.node),
            Operation::Return => {
                (operands, target) = (body.operands(at.node), Some(Variable::Result))
            }
            Operation::Cast | Operation::Identity => match body.stmt(at.node) {
                Stmt::Identity(_, binding) => bound = Some(binding.into()),
                Stmt::Assign(_, Value::Cast(ty, operand)) if ty.is_reference() => {
                    bound = variable_in(operand);
                }
                _ => {}
            },
            _ => {}
        }
        let sources = bound.into_iter().chain(operands.iter().filter_map(|&it| variable_in(it)));
        let moved = sources.filter_map(move |source| self.across(source, target?, variable));
        self.graph.preserves(at, variable).then_some(variable).into_iter().chain(moved)
    }

    /// Between a call and the entry of its callee.
    #[inline]
    pub fn call(self, call: Call, variable: Variable) -> impl Iterator<Item = Variable> {
        let arguments = self.graph.arguments(call);
        arguments.filter_map(move |(from, to)| self.across(variable_in(from)?, to, variable))
    }

    /// Between an exit of a callee and the caller.
    #[inline]
    pub fn returned(self, call: Call, exit: Exit, variable: Variable) -> Option<Variable> {
        match exit {
            Exit::Return => {
                self.across(Variable::Result, self.graph.result(call)?.into(), variable)
            }
            Exit::Throw => self.across(Variable::Thrown, Variable::Thrown, variable),
        }
    }

    /// Between a unit and wherever its exception goes.
    #[inline]
    pub fn exception(self, at: Point, variable: Variable) -> impl Iterator<Item = Variable> {
        let body = self.graph.body(at.method);
        let is_throw = body.operation(at.node) == Operation::Throw;
        let thrown = is_throw.then(|| body.used_locals(at.node).next()).flatten();
        let moved = thrown.and_then(|it| self.across(it.into(), Variable::Thrown, variable));
        matches!(variable, Variable::Local(_)).then_some(variable).into_iter().chain(moved)
    }

    /// The other end of a copy, if the flow comes to it at `variable`.
    #[inline]
    fn across(self, from: Variable, to: Variable, variable: Variable) -> Option<Variable> {
        match self.direction {
            Direction::Forward => (variable == from).then_some(to),
            Direction::Backward => (variable == to).then_some(from),
        }
    }
}

#[inline]
fn variable_in(operand: Immediate) -> Option<Variable> {
    operand.as_local().map(Variable::Local)
}
