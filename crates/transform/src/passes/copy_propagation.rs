//! Copy propagation, by [`AvailableCopies`].
//!
//! ```text
//! … x …  ⇒  … y …,  if the copy x = y is available
//! ```
//!
//! A copy between two locals that are assigned once is available wherever its target is read. Those
//! need no analysis, and a chain of them is followed to its start in one step.

use flowthrough_analyses::AvailableCopies;
use flowthrough_core::flow::{BitSet, FlowSet};
use flowthrough_core::ir::{Body, Immediate, Local, Operation, Stmt, Type, Unit, Value, ValueBox};

use super::context::Context;
use super::dead_assignments::releases_object;
use super::edits::Edits;
use super::scalar::scalar_pass;

/// How many other copies are followed from one use.
const REACH: usize = 4;

scalar_pass! {
    /// Makes the uses of a copy read its source. The operand of a monitor stays, as the JVM's
    /// compilers pair `entermonitor` with `exitmonitor` by it.
    #[doc(alias = "CopyPropagator")]
    CopyPropagation, "copy-propagation"
}

pub(super) fn plan(context: &Context<'_>, edits: &mut Edits) {
    let body = context.body;
    let copies = || context.units_of(&[Operation::Copy, Operation::Phi]);
    if !copies().any(|unit| copy(context, unit).is_some()) {
        return;
    }
    let (origins, unsettled) = follow_lasting_copies(context);
    let solve = || context.solve(AvailableCopies::new(body));
    let available = (!unsettled.is_empty()).then(solve).flatten();
    let mut cursor = available.as_ref().map(|it| (it.analysis(), it.cursor()));
    let mut substitutions = Vec::new();
    for unit in body.units().filter(|&unit| body.operation(unit) != Operation::Monitor) {
        // A phi reads its operands elsewhere, where other copies are available.
        let mut source_of = |local| {
            let (analysis, cursor) = cursor.as_mut().filter(|_| !body.is_phi(unit))?;
            let source = analysis.source_of(local, cursor.flow_before(unit)?)?;
            can_stand_for(context, source, local).then_some(source)
        };
        for (slot, operand) in body.operand_boxes(unit).zip(body.operands(unit)) {
            let Immediate::Local(local) = *operand else { continue };
            let mut source = origins[local.index()];
            for _ in 0..REACH {
                match unsettled.contains(source).then(|| source_of(source)).flatten() {
                    Some(earlier) => source = origins[earlier.index()],
                    None => break,
                }
            }
            if source != local {
                substitutions.push((slot, local, source));
            }
        }
    }
    record(context, &substitutions, edits);
}

/// The target and the source of a copy that can be propagated, or of a phi with one value.
fn copy(context: &Context<'_>, unit: Unit) -> Option<(Local, Local)> {
    let (target, source) = match context.body.stmt(unit) {
        Stmt::Assign(..) if is_saved_from_release(context.body, unit) => return None,
        Stmt::Assign(target, Value::Local(source)) => (target, source),
        Stmt::Phi { local, values, .. } => {
            let mut others = values.iter().filter(|&&value| value != local.into());
            let first = others.next()?;
            (local, first.as_local().filter(|_| others.all(|other| other == first))?)
        }
        _ => return None,
    };
    (target != source && can_stand_for(context, source, target)).then_some((target, source))
}

/// In `f(x, x = null)`, one instruction becomes a copy of `x` and its release, so that `x` dies there.
fn is_saved_from_release(body: &Body, copy: Unit) -> bool {
    let offset = |unit| body.position(unit).offset;
    body.next(copy).is_some_and(|next| releases_object(body, next) && offset(next) == offset(copy))
}

/// Whether `source` has a type that fits wherever `target` is read.
fn can_stand_for(context: &Context<'_>, source: Local, target: Local) -> bool {
    let body = context.body;
    // The variable would be lost to a debugger, only for a temporary to take its slot.
    if context.is_frugal && body.source_name(target).is_some() && body.source_name(source).is_none()
    {
        return false;
    }
    let (source, target) = (body.local_type(source), body.local_type(target));
    // The type of `null` would not tell which kind of array an instruction is for.
    source == target
        || source.is_int_like() && target.is_int_like()
        || source != Type::NULL && context.scene.is_subtype(source, target) == Some(true)
}

/// By local, the first of the locals that it always equals; and the targets of the other copies.
fn follow_lasting_copies(context: &Context<'_>) -> (Vec<Local>, BitSet<Local>) {
    let (mut origins, mut unsettled) = (context.body.locals().collect::<Vec<_>>(), BitSet::new());
    for (target, source) in context.reverse_postorder().iter().filter_map(|&it| copy(context, it)) {
        if context.is_assigned_once(target) && context.is_assigned_once(source) {
            origins[target.index()] = origins[source.index()];
        } else {
            unsettled.insert(target);
        }
    }
    (origins, unsettled)
}

/// Where bytes count, a copy is propagated only if it can then go.
fn record(context: &Context<'_>, substitutions: &[(ValueBox, Local, Local)], edits: &mut Edits) {
    let mut replaced = vec![0; context.body.local_count()];
    substitutions.iter().for_each(|(_, local, _)| replaced[local.index()] += 1);
    for &(slot, local, source) in substitutions {
        if !context.is_frugal || replaced[local.index()] == context.uses(local) {
            edits.patch.set_value(slot, source.into());
        }
    }
}
