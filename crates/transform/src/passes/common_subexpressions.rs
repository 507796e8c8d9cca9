//! Common-subexpression elimination, by [`AvailableExpressions`].
//!
//! ```text
//! y = e  ⇒  y = t,         where e is available
//! x = e  ⇒  t = e; x = t,  everywhere else
//! ```
//!
//! If only one unit is left to compute `e`, and nothing else assigns its `x`, then `t` is `x`.

use flowthrough_analyses::{AvailableExpressions, Expression};
use flowthrough_core::DenseId;
use flowthrough_core::ir::{Local, Operation, Stmt, Type, Unit, Value};
use foldhash::HashMap;

use super::code_size::{self, FAR_SLOT};
use super::context::Context;
use super::edits::Edits;
use super::scalar::scalar_pass;

scalar_pass! {
    /// Reuses the value of an expression that every path has computed. A read of the heap is reused
    /// only if no store, call, class initialiser or synchronisation can come between.
    #[doc(alias = "CommonSubexpressionEliminator", alias = "CSE")]
    CommonSubexpressions, "common-subexpressions"
}

/// `local = value`
#[derive(Clone, Copy)]
struct Occurrence<'b> {
    expression: Expression,
    is_redundant: bool,
    unit: Unit,
    local: Local,
    value: Value<'b>,
    /// How many joins stand before it, or at it.
    joins: u32,
}

pub(super) fn plan(context: &Context<'_>, edits: &mut Edits) {
    let body = context.body;
    if !repeats_an_expression(context) {
        return;
    }
    let Some(available) = context.solve(AvailableExpressions::new(context.scene, body)) else {
        return;
    };
    let (expressions, mut cursor) = (available.analysis().expressions(), available.cursor());
    let (mut occurrences, mut joins) = (Vec::new(), 0);
    for unit in body.units() {
        joins += u32::from(context.is_target(unit));
        if let Some(expression) = expressions.computed_by(unit)
            && let Stmt::Assign(local, value) = body.stmt(unit)
            && let Some(before) = cursor.flow_before(unit)
        {
            let is_redundant = before.contains(expression);
            // `x = x + 1` makes nothing available.
            if is_redundant || body.used_locals(unit).all(|operand| operand != local) {
                occurrences.push(Occurrence {
                    expression,
                    is_redundant,
                    unit,
                    local,
                    value,
                    joins,
                });
            }
        }
    }
    occurrences.sort_by_key(|it| (it.expression.index(), it.is_redundant));
    for all in occurrences.chunk_by(|one, other| one.expression == other.expression) {
        let (needed, redundant) = all.split_at(all.partition_point(|it| !it.is_redundant));
        if !needed.is_empty() && !redundant.is_empty() && are_alike(context, all) {
            eliminate(context, needed, redundant, edits);
        }
    }
}

/// Whether an expression is written twice. Where bytes count, that must be without a join between,
/// and for a read of the heap without a call.
fn repeats_an_expression(context: &Context<'_>) -> bool {
    use Operation::{Access, Binary, Cast, InstanceOf, Invoke, Unary};
    let body = context.body;
    if context.units_of(&[Access, Binary, Cast, InstanceOf, Unary]).nth(1).is_none() {
        return false;
    }
    let (mut seen, mut last_join, mut last_call) = (HashMap::default(), 0, 0);
    body.units().enumerate().any(|(index, unit)| {
        let operation = body.operation(unit);
        if context.is_frugal {
            last_join = if context.is_target(unit) { index } else { last_join };
            last_call = if operation == Invoke { index } else { last_call };
        }
        let since = match operation {
            Access => last_join.max(last_call),
            Binary | Cast | InstanceOf | Unary => last_join,
            _ => return false,
        };
        // An operand that is read once is in no second expression.
        body.used_locals(unit).all(|local| context.uses(local) > 1)
            && matches!(body.stmt(unit), Stmt::Assign(_, value)
                if seen.insert(value, index).is_some_and(|earlier| earlier >= since))
    })
}

/// Two names for one field may fail to link in different ways, and one local must hold all values.
fn are_alike(context: &Context<'_>, all: &[Occurrence<'_>]) -> bool {
    let kind = |it: &Occurrence<'_>| holder_type(context, it.local);
    all.iter().all(|it| it.value == all[0].value && kind(it) == kind(&all[0]))
}

fn holder_type(context: &Context<'_>, local: Local) -> Type {
    Some(context.body.local_type(local)).filter(|ty| !ty.is_int_like()).unwrap_or(Type::INT)
}

fn eliminate(
    context: &Context<'_>,
    needed: &[Occurrence<'_>],
    redundant: &[Occurrence<'_>],
    edits: &mut Edits,
) {
    let holder = match needed {
        [only] if context.is_assigned_once(only.local) => {
            if context.is_frugal && !pays(context, only, redundant) {
                return;
            }
            only.local
        }
        // A temporary costs bytes, and one with several definitions would need phis.
        _ if context.is_frugal || context.has(Operation::Phi) => return,
        _ => {
            let temporary = edits.temporary(context.body, holder_type(context, needed[0].local));
            for it in needed {
                edits.patch.replace(it.unit, Stmt::Assign(temporary, it.value));
                edits.patch.insert_after(it.unit, Stmt::Assign(it.local, temporary.into()));
            }
            temporary
        }
    };
    for it in redundant {
        edits.patch.replace(it.unit, Stmt::Assign(it.local, holder.into()));
    }
}

/// A value that is kept takes a `dup` and a store, and a place in the stack map of each join.
fn pays(context: &Context<'_>, first: &Occurrence<'_>, redundant: &[Occurrence<'_>]) -> bool {
    let size = code_size::of_expression(first.value, context.body.operands(first.unit));
    let cost = if code_size::has_slot(context, first.local) { 0 } else { 1 + FAR_SLOT };
    redundant.iter().all(|it| it.joins == first.joins)
        && redundant.len() as u32 * size.saturating_sub(FAR_SLOT) > cost
}
