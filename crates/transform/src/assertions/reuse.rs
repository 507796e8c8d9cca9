//! Checks that an expression is available.
//!
//! The program computes the expression again anyway, so the check compares that result with a copy
//! of the one before, and adds no effect or exception of its own.
//!
//! Another thread may change the heap at any time, which no analysis claims to know. So a read of
//! the heap may differ unless this thread has done something in between that could explain it.

use flowthrough_analyses::{Expression, Expressions};
use flowthrough_cfg::{UnitGraph, UnitThrowAnalysis};
use flowthrough_core::DenseId;
use flowthrough_core::flow::{BackwardsFlowAnalysis, BitSet, ExceptionPolicy, FlowSet, SolveError};
use flowthrough_core::ir::{
    Comparison, Condition, Constant, Local, Operation, Place, Scene, Stmt, Type, Unit, Value,
};

use super::Claim;
use super::check::{computed_as, require, require_same};
use super::claims::Stated;
use crate::instrument::{Code, Instrumentation};

/// The states of a [`Shadow`].
const UNCOMPUTED: Constant = Constant::Int(0);
const MUST_MATCH: Constant = Constant::Int(1);
const UNDISTURBED: Constant = Constant::Int(2);

/// The locals that hold an expression's last value, and what is known of that.
#[derive(Clone, Copy)]
struct Shadow {
    ty: Type,
    value: Local,
    state: Local,
}

/// The expressions that are claimed to be available.
pub(super) struct Reuse<'a> {
    scene: &'a Scene,
    graph: &'a UnitGraph<'a>,
    throws: UnitThrowAnalysis<'a>,
    expressions: Expressions<'a>,
    claimed: BitSet<Unit>,
    shadows: Vec<Option<Shadow>>,
}

impl<'a> Reuse<'a> {
    pub(super) fn new(
        scene: &'a Scene,
        graph: &'a UnitGraph<'a>,
        stated: &[Stated],
        probes: &mut Instrumentation<'_>,
    ) -> Self {
        let (body, expressions) = (graph.body(), Expressions::new(scene, graph.body()));
        let claimed = stated.iter().filter(|it| it.claim == Claim::Available);
        let claimed: BitSet<Unit> = claimed.map(|it| it.point.unit()).collect();
        let mut shadows = vec![None; expressions.iter().len()];
        for unit in claimed.iter() {
            let ty = body.defined_local(unit).and_then(|it| computed_as(body.local_type(it)));
            if let Some((expression, ty)) = expressions.computed_by(unit).zip(ty) {
                shadows[expression.index()].get_or_insert_with(|| {
                    let shadow =
                        Shadow { ty, value: probes.local(ty), state: probes.local(Type::INT) };
                    probes.at_entry(|code| {
                        code.assign(shadow.value, Constant::zero(ty));
                        code.assign(shadow.state, UNCOMPUTED);
                    });
                    shadow
                });
            }
        }
        let throws = UnitThrowAnalysis::new(scene, body);
        Self { scene, graph, throws, expressions, claimed, shadows }
    }

    /// The check that follows a unit.
    pub(super) fn check(&self, code: &mut Code<'_>, unit: Unit) {
        if let Some((_, shadow, result)) = self.computation(unit) {
            require(code, Condition::new(shadow.state, Comparison::Ne, UNCOMPUTED));
            code.when(Condition::new(shadow.state, Comparison::Eq, MUST_MATCH), |code| {
                require_same(code, shadow.ty, result, shadow.value.into());
            });
        }
    }

    /// Keeps the shadows up to date. Call it after inserting the checks, which must run first.
    pub(super) fn remember_values(
        &self,
        probes: &mut Instrumentation<'_>,
    ) -> Result<(), SolveError> {
        if self.claimed.is_empty() {
            return Ok(());
        }
        let awaited = Awaited(self).solve(self.graph)?;
        let (body, mut cursor) = (self.graph.body(), awaited.cursor());
        for unit in body.units().rev() {
            let Some(after) = cursor.flow_after(unit) else { continue };
            if let Some((expression, shadow, result)) = self.computation(unit)
                && after.contains(expression)
            {
                let races = self.expressions.reads_heap(expression);
                probes.after(unit, |code| {
                    code.assign(shadow.value, result);
                    code.assign(shadow.state, if races { UNDISTURBED } else { MUST_MATCH });
                });
            }
            for shadow in self.reads(after, |place| self.moves(unit, place)) {
                probes.after(unit, |code| disturb(code, shadow));
            }
            let Some(before) = cursor.flow_before(unit) else { continue };
            let own = self.computation(unit).map(|(_, shadow, _)| shadow.state);
            for shadow in self.reads(before, |place| self.may_write(unit, place)) {
                if Some(shadow.state) != own {
                    probes.before(unit, |code| disturb(code, shadow));
                }
            }
        }
        Ok(())
    }

    /// The claimed expression that a unit computes, and the local that gets it.
    fn computation(&self, unit: Unit) -> Option<(Expression, Shadow, Local)> {
        let expression = self.expressions.computed_by(unit)?;
        let result = self.graph.body().defined_local(unit)?;
        Some((expression, self.shadows[expression.index()]?, result))
    }

    /// The shadows of those expressions that read a chosen place.
    fn reads(
        &self,
        among: &BitSet<Expression>,
        is_chosen: impl Fn(Place) -> bool,
    ) -> impl Iterator<Item = Shadow> {
        among.iter().filter_map(move |expression| match self.expressions.value(expression) {
            Value::Load(place) if is_chosen(place) => self.shadows[expression.index()],
            _ => None,
        })
    }

    /// Whether a unit assigns the object, array or index of a place.
    fn moves(&self, unit: Unit, place: Place) -> bool {
        self.graph.body().defined_local(unit).is_some_and(|local| match place {
            Place::InstanceField(object, _) => local == object,
            Place::ArrayElement(array, index) => local == array || index == local.into(),
            Place::StaticField(_) => false,
        })
    }

    /// It does not ask [`Expressions`], as that is what is being checked.
    fn may_write(&self, unit: Unit, read: Place) -> bool {
        use Place::{ArrayElement, InstanceField, StaticField};
        let body = self.graph.body();
        let element = |array| body.local_type(array).element().filter(|it| it.is_primitive());
        match (body.stmt(unit), read) {
            _ if self.throws.may_run_code(unit) => true,
            (Stmt::Store(ArrayElement(written, _), _), ArrayElement(read, _)) => {
                element(written) == element(read)
            }
            (Stmt::Store(InstanceField(_, written), _), InstanceField(_, read))
            | (Stmt::Store(StaticField(written), _), StaticField(read)) => {
                let declared =
                    |field| self.scene.resolve_field(field).found().map(|it| it.signature);
                written.name == read.name && declared(written) == declared(read)
            }
            _ => body.operation(unit) == Operation::Monitor,
        }
    }
}

fn disturb(code: &mut Code<'_>, shadow: Shadow) {
    let is_undisturbed = Condition::new(shadow.state, Comparison::Eq, UNDISTURBED);
    code.when(is_undisturbed, |code| code.assign(shadow.state, MUST_MATCH));
}

/// The liveness of shadows: the expressions that a check may compare before they are next computed.
struct Awaited<'r, 'a>(&'r Reuse<'a>);

impl BackwardsFlowAnalysis for Awaited<'_, '_> {
    type Node = Unit;
    type Flow = BitSet<Expression>;

    fn new_initial_flow(&self) -> Self::Flow {
        BitSet::new()
    }

    fn entry_initial_flow(&self) -> Self::Flow {
        BitSet::new()
    }

    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.union_with(other);
    }

    fn flow_through(&self, awaited: &mut Self::Flow, unit: Unit) {
        match self.0.expressions.computed_by(unit) {
            Some(expression) if self.0.claimed.contains(unit) => awaited.insert(expression),
            Some(expression) => awaited.remove(expression),
            None => {}
        }
    }

    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}
