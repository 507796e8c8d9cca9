//! Checks of locals, and of each statement by itself.

use indexmap::IndexSet;

use super::{Location, Validator};
use crate::ir::{
    BinaryOp, Binding, Constant, Dialect, Immediate, Invoke, InvokeKind, Place, Stmt, Type,
    UnaryOp, Unit, Value,
};

impl Validator<'_> {
    /// Returns whether every local that a unit mentions exists.
    pub(super) fn check_locals(&mut self) -> bool {
        let body = self.body;
        let mut is_defined: Vec<_> = body.locals().map(|local| body.is_input(local)).collect();
        for unit in body.units() {
            let mut mentioned = body.used_locals(unit).chain(body.defined_local(unit));
            if let Some(local) = mentioned.find(|local| local.index() >= body.local_count()) {
                self.report_unit(unit, format_args!("{local:?} is not a local of this body"));
            } else if let Some(local) = body.defined_local(unit) {
                is_defined[local.index()] = true;
            }
        }
        if !self.violations.is_empty() {
            return false;
        }
        for unit in body.units() {
            for local in body.used_locals(unit) {
                if !std::mem::replace(&mut is_defined[local.index()], true) {
                    let name = body.local_name(local);
                    self.report_unit(unit, format_args!("{name} is read but never assigned"));
                }
            }
        }
        self.check_declarations();
        true
    }

    fn check_declarations(&mut self) {
        let body = self.body;
        let hasher = foldhash::fast::RandomState::default();
        let mut names = IndexSet::with_capacity_and_hasher(body.local_count(), hasher);
        let is_textbook = body.dialect() == Dialect::Textbook;
        for local in body.locals() {
            let (name, ty) = (body.local_name(local), body.local_type(local));
            let problem = if !names.insert(name) {
                "is declared twice"
            } else if ty.base() == Type::VOID || (ty == Type::WORD) != is_textbook {
                "has a type that locals of this dialect cannot have"
            } else if body.is_input(local) && !is_textbook {
                "is an input, which only the textbook dialect has"
            } else {
                continue;
            };
            self.report(Location::Local(local), format_args!("local {name} {problem}"));
        }
    }

    pub(super) fn check_statements(&mut self) {
        for unit in self.body.units() {
            let stmt = self.body.stmt(unit);
            if let Some(problem) = self.shape_problem(unit, stmt) {
                self.report_unit(unit, problem);
            }
            if let Some(invoke) = stmt.invoke() {
                self.check_invoke(unit, invoke);
            }
        }
    }

    fn shape_problem(&self, unit: Unit, stmt: Stmt<'_>) -> Option<&'static str> {
        let is_jvm = self.body.dialect() == Dialect::Jvm;
        let returns_value = self.scene[self.body.signature().ty].result != Type::VOID;
        let is_dynamic = |it: &Immediate| matches!(it, Immediate::Constant(Constant::Dynamic(_)));
        Some(match stmt {
            Stmt::Assign(_, Value::Constant(Constant::Dynamic(_))) if is_jvm => return None,
            _ if self.body.operands(unit).iter().any(is_dynamic) => {
                "a dynamic constant must be assigned to a local before it is used"
            }
            Stmt::Assign(
                _,
                Value::Binary(BinaryOp::Compare(_), ..)
                | Value::Unary(UnaryOp::Not | UnaryOp::Complement, _),
            ) if is_jvm => "only the textbook dialect has this operator as a value",
            _ if !is_jvm && !is_textbook_statement(stmt) => {
                "the textbook dialect has no such statement"
            }
            Stmt::Assign(_, Value::NewMultiArray(ty, lengths))
                if !(1..=ty.dimensions().into()).contains(&lengths.len()) =>
            {
                "newmultiarray needs from one length up to one for each dimension"
            }
            Stmt::Return(_) if !returns_value => "a void method returns a value",
            Stmt::ReturnVoid if returns_value && is_jvm => "the method must return a value",
            Stmt::TableSwitch { low, targets, .. }
                if i64::from(low) + targets.len() as i64 - 1 > i32::MAX.into() =>
            {
                "the cases run past the largest int"
            }
            Stmt::LookupSwitch { values, targets, .. } if values.len() != targets.len() => {
                "the switch needs one target for each value"
            }
            Stmt::LookupSwitch { values, .. }
                if values.iter().collect::<IndexSet<_>>().len() != values.len() =>
            {
                "the switch has two cases for one value"
            }
            Stmt::Phi { values, predecessors, .. } if values.len() != predecessors.len() => {
                "the phi needs one value for each predecessor"
            }
            _ => return None,
        })
    }

    fn check_invoke(&mut self, unit: Unit, invoke: Invoke<'_>) {
        let prototype = &self.scene[invoke.method.ty];
        let (expected, given) = (prototype.parameters.len(), invoke.arguments.len());
        if expected != given {
            let message = format!("the method takes {expected} arguments, but is given {given}");
            self.report_unit(unit, message);
        }
        match (invoke.kind.has_receiver(), invoke.receiver) {
            (true, None) => self.report_unit(unit, "this kind of call needs a receiver"),
            (false, Some(_)) => self.report_unit(unit, "this kind of call has no receiver"),
            _ => {}
        }
        if prototype.result == Type::VOID && self.body.defined_local(unit).is_some() {
            self.report_unit(unit, "the result of a void method is assigned");
        }
    }
}

fn is_textbook_statement(stmt: Stmt<'_>) -> bool {
    match stmt {
        Stmt::Assign(_, Value::Invoke(invoke)) | Stmt::Invoke(invoke) => {
            invoke.kind == InvokeKind::Static
        }
        Stmt::Assign(_, Value::Load(place)) | Stmt::Store(place, _) => {
            matches!(place, Place::ArrayElement(..))
        }
        Stmt::Assign(_, value) => !matches!(
            value,
            Value::Cast(..) | Value::InstanceOf(..) | Value::New(_) | Value::NewMultiArray(..)
        ),
        Stmt::Identity(_, binding) => matches!(binding, Binding::Parameter(..)),
        Stmt::If(..) | Stmt::Goto(_) | Stmt::Return(_) | Stmt::ReturnVoid => true,
        Stmt::Nop | Stmt::Phi { .. } => true,
        _ => false,
    }
}
