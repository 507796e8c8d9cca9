//! Constant propagation and folding, by [`Constants`].
//!
//! ```text
//! x = a op b   ⇒  x = c,   if it gives c without an exception
//! x = a op b   ⇒  x = a,   if b is the identity of an operation on integers
//! … a …        ⇒  … c …,   if a holds c
//! if a < b …   ⇒  goto …,  or nothing, if the constants decide it; and so for a switch
//! ```

use flowthrough_analyses::{Constants, KnownConstants, evaluate};
use flowthrough_core::ir::{
    BinaryOp, Comparison, Constant, Immediate, Local, Operation, Place, Stmt, Type, UnaryOp, Unit,
    Value, ValueBox,
};

use super::branch_folding::outcome;
use super::code_size::{self, NEAR_SLOT};
use super::context::Context;
use super::edits::Edits;
use super::scalar::scalar_pass;

scalar_pass! {
    /// Replaces locals, expressions and branches with the constants or outcomes that they always
    /// have. It computes exactly as the program would, and leaves what would throw.
    #[doc(alias = "ConstantPropagatorAndFolder")]
    ConstantPropagation, "constant-propagation"
}

pub(super) fn plan(context: &Context<'_>, edits: &mut Edits) {
    use Operation::{Binary, Cast, Copy, If, InstanceOf, Switch, Unary};
    let body = context.body;
    let mut sources = context.units_of(&[Copy, Binary, Unary, Cast, InstanceOf, If, Switch]);
    if !sources.any(|unit| yields_constant(context, body.stmt(unit))) {
        return;
    }
    let Some(constants) = context.solve(Constants::new(body)) else { return };
    let (mut cursor, mut substitutions) = (constants.cursor(), Substitutions::new(context));
    for unit in body.units().filter(|&unit| !body.is_phi(unit) && !body.operands(unit).is_empty()) {
        let Some(known) = cursor.flow_before(unit) else { continue };
        if fold(context, unit, known, edits) {
            substitutions.drop_uses(unit, known);
        } else {
            substitutions.offer(unit, known);
        }
    }
    substitutions.record(edits);
}

/// Whether a statement folds, or tells a constant, when none is known before it.
fn yields_constant(context: &Context<'_>, stmt: Stmt<'_>) -> bool {
    match stmt {
        Stmt::Assign(_, value) => {
            evaluate(value, |_| None).is_some() || simplify(context, value, |_| None).is_some()
        }
        Stmt::If(test, _) => match (test.left, test.right) {
            (Immediate::Local(_), Immediate::Local(_)) => false,
            (Immediate::Constant(_), Immediate::Constant(_)) => true,
            // What a test tells of a local is of use only if the local is read again.
            (Immediate::Local(local), _) | (_, Immediate::Local(local)) => {
                matches!(test.comparison, Comparison::Eq | Comparison::Ne)
                    && context.uses(local) > 1
            }
        },
        _ => true,
    }
}

/// Replaces a whole expression or branch, and tells whether it could.
fn fold(context: &Context<'_>, unit: Unit, known: &KnownConstants, edits: &mut Edits) -> bool {
    let (body, known) = (context.body, |local| known.get(local));
    match body.stmt(unit) {
        Stmt::Assign(_, Value::Local(_) | Value::Constant(_)) => false,
        Stmt::Assign(local, value) => {
            let folded = evaluate(value, known).map(Immediate::from);
            let folded = folded.or_else(|| simplify(context, value, known));
            folded.map(|it| edits.patch.replace(unit, Stmt::Assign(local, it.into()))).is_some()
        }
        _ => outcome(body, unit, known).map(|target| edits.decide(body, unit, target)).is_some(),
    }
}

/// The identities of integer arithmetic. None of them holds for NaN and both zeros.
fn simplify(
    context: &Context<'_>,
    value: Value<'_>,
    known: impl Fn(Local) -> Option<Constant>,
) -> Option<Immediate> {
    use BinaryOp::{Add, And, Div, Mul, Or, Shl, Shr, Sub, Ushr, Xor};
    let Value::Binary(op, left, right) = value else { return None };
    let number = |operand: Immediate| match evaluate(operand.into(), &known)? {
        Constant::Int(it) => Some(i64::from(it)),
        Constant::Long(it) => Some(it),
        _ => None,
    };
    let zero = || {
        let zero = Constant::zero(context.body.local_type(left.as_local()?)).into();
        number(zero).map(|_| zero)
    };
    match (op, number(left), number(right)) {
        (Add | Sub | Or | Xor | Shl | Shr | Ushr, _, Some(0))
        | (Mul | Div, _, Some(1))
        | (And, _, Some(-1))
        | (Mul | And, Some(0), _) => Some(left),
        (Add | Or | Xor, Some(0), _)
        | (Mul, Some(1), _)
        | (And, Some(-1), _)
        | (Mul | And, _, Some(0)) => Some(right),
        (And | Or, ..) if left == right => Some(left),
        (Sub | Xor, ..) if left == right => zero(),
        _ => None,
    }
}

/// The operands that could be constants.
struct Substitutions<'c, 'b> {
    context: &'c Context<'b>,
    offers: Vec<(ValueBox, Local, Constant)>,
    /// By local; empty unless bytes count.
    tallies: Vec<Tally>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    /// The uses that could go.
    uses: u32,
    /// The bytes that constants would take beyond the loads that they replace.
    growth: u32,
}

impl<'c, 'b> Substitutions<'c, 'b> {
    fn new(context: &'c Context<'b>) -> Self {
        Self { context, offers: Vec::new(), tallies: Vec::new() }
    }

    fn count(&mut self, local: Local, growth: u32) {
        if self.context.is_frugal {
            self.tallies.resize(self.context.body.local_count(), Tally::default());
            let tally = &mut self.tallies[local.index()];
            *tally = Tally { uses: tally.uses + 1, growth: tally.growth + growth };
        }
    }

    fn drop_uses(&mut self, unit: Unit, known: &KnownConstants) {
        let constant = self.context.body.used_locals(unit).filter(|&it| known.get(it).is_some());
        constant.for_each(|local| self.count(local, 0));
    }

    fn offer(&mut self, unit: Unit, known: &KnownConstants) {
        let body = self.context.body;
        // The JIT compilers must see that a copy which is unlocked is the object that was locked.
        let may_copy_lock =
            self.context.has(Operation::Monitor) && body.operation(unit) == Operation::Copy;
        for (position, (slot, operand)) in
            body.operand_boxes(unit).zip(body.operands(unit)).enumerate()
        {
            if let Immediate::Local(local) = *operand
                && let Some(constant) = known.get(local)
                && (position > 0 || !starts_with_object(body.stmt(unit)))
                // A test can tell that a local of any type is a string.
                && (!matches!(constant, Constant::String(_))
                    || matches!(body.local_type(local), Type::STRING | Type::OBJECT) && !may_copy_lock)
            {
                self.offers.push((slot, local, constant));
                self.count(local, code_size::of_constant(constant) - NEAR_SLOT);
            }
        }
    }

    /// A constant that is longer than a load pays only if the assignment goes and makes up for it.
    fn record(self, edits: &mut Edits) {
        for &(slot, local, constant) in &self.offers {
            let size = code_size::of_constant(constant);
            let pays = |tally: &Tally| {
                size == NEAR_SLOT
                    || tally.uses == self.context.uses(local) && tally.growth <= size + NEAR_SLOT
            };
            if self.tallies.get(local.index()).is_none_or(pays) {
                edits.patch.set_value(slot, constant.into());
            }
        }
    }
}

/// Whether the first operand is an object that is used, and so has to stay a local.
fn starts_with_object(stmt: Stmt<'_>) -> bool {
    matches!(
        stmt,
        Stmt::EnterMonitor(_)
            | Stmt::ExitMonitor(_)
            | Stmt::Ret(_)
            | Stmt::Assign(_, Value::Unary(UnaryOp::Length, _))
    ) || stmt.invoke().is_some_and(|call| call.receiver.is_some())
        || stmt.place().is_some_and(|place| !matches!(place, Place::StaticField(_)))
}
