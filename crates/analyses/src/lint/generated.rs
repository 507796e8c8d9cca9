//! Code that a compiler wrote, and that the programmer cannot change.

use flowthrough_core::flow::{BitSet, FlowSet};
use flowthrough_core::ir::{
    Constant, Field, Immediate, Invoke, Local, Operation, Place, Stmt, Symbol, Type, Unit, Value,
};
use foldhash::HashSet;

use super::source::Source;
use super::{Finding, Rule};

pub(super) struct Generated<'a> {
    source: &'a Source<'a>,
    /// Only the idioms of Java's compilers are known.
    is_java: bool,
    /// Whether the class file names the variables, so that one without a name is the compiler's.
    has_names: bool,
    has_resources: bool,
    assertions: BitSet<Unit>,
    read_variables: HashSet<&'a str>,
}

impl<'a> Generated<'a> {
    pub(super) fn new(source: &'a Source<'a>) -> Self {
        let Source { scene, body, .. } = *source;
        let file = scene.class(body.signature().class).source_file.as_deref();
        let read = body.units().flat_map(|unit| body.used_locals(unit));
        let mut calls = body.units().filter_map(|unit| body.stmt(unit).invoke());
        let stores = body.units().filter(|&unit| body.operation(unit) != Operation::Identity);
        Self {
            source,
            is_java: file.is_none_or(|file| file.ends_with(".java")),
            has_names: (stores.filter_map(|unit| body.defined_local(unit)))
                .chain(body.this_local())
                .any(|local| source.variable(local).is_some()),
            has_resources: calls
                .any(|it| matches!(&scene[it.method.name], "addSuppressed" | "$closeResource")),
            assertions: assertions(source),
            read_variables: read.filter_map(|local| source.variable(local)).collect(),
        }
    }

    /// Whether a finding may be the compiler's doing.
    pub(super) fn explains(&self, &Finding { rule, unit, .. }: &Finding) -> bool {
        match rule {
            Rule::ConstantCondition if self.assertions.contains(unit) => true,
            Rule::ConstantCondition if self.guards_close(unit) => true,
            _ if !self.source.is_compiled || rule.throws() => false,
            _ if !self.is_java => true,
            Rule::DeadStore => self.is_binding(unit) || self.may_have_lost_its_reads(unit),
            _ => self.source.body.used_locals(unit).any(|local| self.is_hidden(local)),
        }
    }

    /// A variable that the compiler made, as for a for-each loop or a switch.
    fn is_hidden(&self, local: Local) -> bool {
        self.has_names
            && self.source.variable(local).is_none()
            && !self.source.body.local_name(local).starts_with('$')
    }

    /// Try-with-resources tests the resource, and before Java 11 the exception, and then closes.
    fn guards_close(&self, unit: Unit) -> bool {
        let body = self.source.body;
        let tests_null = |&it: &Unit| matches!(body.stmt(it), Stmt::If(test, _) if test.right == Constant::Null.into());
        let following = std::iter::successors(Some(unit), |&it| body.next(it));
        let guarded = following.take(3).find(|it| !tests_null(it));
        self.has_resources
            && guarded
                .and_then(|it| body.stmt(it).invoke())
                .is_some_and(|call| matches!(self.name_of(call), "close" | "$closeResource"))
    }

    /// The variable of a for-each loop, a `catch` or a pattern must be there, read or not.
    fn is_binding(&self, unit: Unit) -> bool {
        let Source { body, origins, .. } = *self.source;
        let from = |unit| match body.stmt(unit) {
            Stmt::Assign(_, value) => value.copied()?.as_local(),
            _ => None,
        };
        let temporary = |&unit: &Unit| {
            origins.sole_definition(from(unit).filter(|&it| self.source.variable(it).is_none())?)
        };
        let mut steps = std::iter::successors(Some(unit), temporary).take(4);
        self.follows_its_test(unit)
            || steps.any(|step| match body.stmt(step) {
                Stmt::Identity(..) => true,
                Stmt::Assign(_, Value::Invoke(call)) => {
                    call.receiver.is_some_and(|it| self.is_hidden(it) || self.is_element(it))
                }
                _ => body.used_locals(step).any(|local| self.is_hidden(local)),
            })
    }

    /// Whether a temporary holds the boxed element of a for-each loop.
    fn is_element(&self, local: Local) -> bool {
        let Source { body, origins, .. } = *self.source;
        let definition =
            |it| origins.sole_definition(it).filter(|_| self.source.variable(it).is_none());
        let operand = |&it: &Local| body.used_locals(definition(it)?).next();
        std::iter::successors(Some(local), operand).take(3).any(|it| self.is_hidden(it))
    }

    /// In `x instanceof T t`, the cast stands right after the test, on its line.
    fn follows_its_test(&self, unit: Unit) -> bool {
        let Source { body, origins, .. } = *self.source;
        let Stmt::Assign(_, Value::Cast(ty, Immediate::Local(_))) = body.stmt(unit) else {
            return false;
        };
        let test = origins.only_predecessor(unit).and_then(|it| origins.only_predecessor(it));
        test.is_some_and(|test| {
            matches!(body.stmt(test), Stmt::Assign(_, Value::InstanceOf(_, tested)) if tested == ty)
                && body.position(test).line == body.position(unit).line
        })
    }

    /// The class file has no read of a final variable with a constant value, as the value stands in
    /// for it, nor any under `if (DEBUG)` where that is a constant.
    fn may_have_lost_its_reads(&self, unit: Unit) -> bool {
        let Source { scene, body, .. } = *self.source;
        let Stmt::Assign(local, value) = body.stmt(unit) else { return false };
        let is_switched_off = |field: &Field| {
            field.signature.ty == Type::BOOLEAN && field.constant_value == Some(Constant::Int(0))
        };
        self.source.variable(local).is_none_or(|name| !self.read_variables.contains(name))
            && (matches!(value, Value::Constant(_))
                || scene.class(body.signature().class).fields.iter().any(is_switched_off))
    }

    fn name_of(&self, call: Invoke<'_>) -> &str {
        &self.source.scene[call.method.name]
    }
}

/// An `assert` runs from the read of its flag to the `throw` of its error. It is meant to hold.
fn assertions(source: &Source<'_>) -> BitSet<Unit> {
    let Source { scene, body, .. } = *source;
    let (mut units, mut is_inside, mut has_error) = (BitSet::new(), false, false);
    for unit in body.units() {
        match body.stmt(unit) {
            Stmt::Assign(_, Value::Load(Place::StaticField(flag)))
                if scene[flag.name] == *"$assertionsDisabled" =>
            {
                (is_inside, has_error) = (true, false);
            }
            Stmt::Invoke(call) if call.method.name == Symbol::INIT => {
                has_error |= scene[call.method.class] == *"java.lang.AssertionError";
            }
            Stmt::Throw(_) if has_error => is_inside = false,
            _ if is_inside => units.insert(unit),
            _ => {}
        }
    }
    units
}
