//! Removal of the units that no path reaches, and of the traps that cover only those.

use flowthrough_core::flow::{BitSet, FlowSet};
use flowthrough_core::ir::{Body, Trap, Unit};

use super::context::Context;
use super::edits::Edits;
use super::scalar::scalar_pass;

scalar_pass! {
    /// Removes the units that no path reaches, and their traps. As for the JVM's verifier, any
    /// covered unit leads to its handler, so the handler that releases a monitor stays.
    #[doc(alias = "UnreachableCodeEliminator")]
    UnreachableCode, "unreachable-code"
}

pub(super) fn plan(context: &Context<'_>, edits: &mut Edits) {
    let body = context.body;
    if is_plainly_reachable(body) {
        return;
    }
    let graph = context.graph();
    edits.unreachable.extend(body.units().filter(|&unit| !graph.is_reachable(unit)));
    // The indices of the unreachable units ascend, so those in a range are counted by two searches.
    let before = |index| edits.unreachable.partition_point(|&it| body.index_of(it) < index);
    let is_idle = |trap: &Trap| {
        let range = body.covered_range(trap);
        !graph.is_reachable(trap.handler) || before(range.end) - before(range.start) == range.len()
    };
    if body.traps().iter().any(is_idle) {
        edits.dropped_traps = body.traps().iter().map(is_idle).collect();
    }
}

/// Whether, without traps, an earlier unit leads to each unit but the first.
fn is_plainly_reachable(body: &Body) -> bool {
    let (mut targets, mut falls_through) = (BitSet::<Unit>::new(), true);
    body.traps().is_empty()
        && body.units().all(|unit| {
            let is_reached = falls_through || targets.contains(unit);
            targets.extend(body.jump_targets(unit).iter().copied());
            falls_through = body.falls_through(unit);
            is_reached
        })
}
