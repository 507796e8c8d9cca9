//! The abstract objects that stand for at most one object in a run, so that a store to one of them
//! overwrites its field.

use flowthrough_core::ir::{Body, Operation, Symbol};

use super::graph::{At, FrameGraph};
use crate::points_to::frames::Frame;
use crate::{CallSite, Origin};

/// By object, whether it is one.
pub(super) fn find_singletons(graph: &FrameGraph) -> Vec<bool> {
    let frames = graph.frames;
    let mut is_single = vec![false; frames.allocations.len()];
    if frames.is_coarse {
        return is_single;
    }
    let is_start = |&frame: &Frame| {
        graph.method(frame).signature.name == Symbol::CLINIT
            || graph.incoming(frame).is_empty() && !graph.timing(frame).is_served
    };
    // The frames that run at most once. A summary may repeat any call.
    let mut pending: Vec<_> = graph.all().filter(is_start).collect();
    while let Some(frame) = pending.pop() {
        let body = graph.body(frame);
        for (unit, _) in body.units().zip(repeated_units(body)).filter(|it| !it.1) {
            let callees = graph.targets(At { method: frame, node: unit });
            pending.extend(callees.filter(|&it| {
                graph.incoming(it).len() == 1
                    && !graph.is_summary(it)
                    && !graph.timing(it).is_served
            }));
            if body.operation(unit) == Operation::Allocate
                && let Some(local) = body.defined_local(unit)
                && let [object] = frames.objects(frame, local)
            {
                let site = CallSite { method: frames.method(frame), unit };
                is_single[object.index()] =
                    frames.allocations[object.index()].origin == Origin::Site(site);
            }
        }
    }
    // The summary of a method that copies an object gives back the object itself.
    for frame in graph.all().filter(|&it| graph.is_summary(it)) {
        if matches!(&graph.scene[graph.method(frame).signature.name], "clone" | "readObject") {
            let objects = graph.body(frame).locals().flat_map(|it| frames.objects(frame, it));
            objects.for_each(|it| is_single[it.index()] = false);
        }
    }
    is_single
}

/// For each unit in order, whether an edge back spans it, as one does each unit of a loop.
fn repeated_units(body: &Body) -> impl Iterator<Item = bool> {
    let jumps = body.units().flat_map(|unit| {
        body.jump_targets(unit).iter().map(move |&it| body.index_of(it)..body.index_of(unit) + 1)
    });
    let handled =
        body.traps().iter().map(|it| body.index_of(it.handler)..body.covered_range(it).end);
    let mut changes = vec![0_i32; body.unit_count() + 1];
    for span in jumps.chain(handled).filter(|it| !it.is_empty()) {
        changes[span.start] += 1;
        changes[span.end] -= 1;
    }
    changes.into_iter().scan(0, |open, change| {
        *open += change;
        Some(*open > 0)
    })
}
