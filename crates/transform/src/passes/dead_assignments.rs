//! Removal of dead assignments, by [`StrongLiveness`].
//!
//! ```text
//! x = e     ⇒  nothing,  if nothing that matters reads x, and e cannot throw or run code
//! x = f(…)  ⇒  f(…),     if nothing that matters reads x
//! x = x     ⇒  nothing;  and so for a nop
//! ```

use flowthrough_analyses::StrongLiveness;
use flowthrough_core::flow::FlowSet;
use flowthrough_core::ir::{Body, Constant, Operation, Stmt, Unit, Value};

use super::context::Context;
use super::edits::Edits;
use super::scalar::scalar_pass;
use super::unreachable_code;

scalar_pass! {
    /// Removes the assignments whose values never matter, even if they feed one another round a
    /// loop. One that may throw, or start a class initialiser, stays. Unreachable code goes too, as
    /// it may read what is no longer assigned.
    #[doc(alias = "DeadAssignmentEliminator", alias = "NopEliminator")]
    DeadAssignments, "dead-assignments"
}

pub(super) fn plan(context: &Context<'_>, edits: &mut Edits) {
    let body = context.body;
    unreachable_code::plan(context, edits);
    if edits.is_empty() && !body.units().any(|unit| may_be_dead(context, unit)) {
        return;
    }
    let (graph, liveness) = (context.graph(), StrongLiveness::new(context.scene, body));
    let Some(result) = context.solve(liveness) else { return };
    let mut cursor = result.cursor();
    for unit in body.units().rev().filter(|&unit| graph.is_reachable(unit)) {
        let Some(live) = cursor.flow_after(unit) else { continue };
        match body.stmt(unit) {
            _ if releases_object(body, unit) => {}
            _ if liveness.is_dead(unit, live) || is_idle(context, unit) => edits.remove(body, unit),
            Stmt::Assign(local, Value::Invoke(call)) if !live.contains(local) => {
                edits.patch.replace(unit, Stmt::Invoke(call));
            }
            _ => {}
        }
    }
}

/// If each local has one definition and is read, and there are no phis, all are needed in the end.
fn may_be_dead(context: &Context<'_>, unit: Unit) -> bool {
    match (context.body.defined_local(unit), context.body.operation(unit)) {
        (_, Operation::Identity) => false,
        (_, Operation::Phi) => true,
        (Some(local), _) => context.uses(local) == 0 || !context.is_assigned_once(local),
        (None, operation) => operation == Operation::Nothing,
    }
}

/// Programs rely on `x = null` in their bytecode to let the collector have what the slot held.
pub(super) fn releases_object(body: &Body, unit: Unit) -> bool {
    matches!(body.stmt(unit), Stmt::Assign(_, Value::Constant(Constant::Null)))
        && body.position(unit).offset.is_some()
}

/// Phis may need a `nop` to tell two edges apart.
fn is_idle(context: &Context<'_>, unit: Unit) -> bool {
    match context.body.stmt(unit) {
        Stmt::Assign(target, Value::Local(source)) => target == source,
        stmt => stmt == Stmt::Nop && !context.has(Operation::Phi),
    }
}
