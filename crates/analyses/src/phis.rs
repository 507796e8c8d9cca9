//! What the phis of a join do on each edge that leads to them.

use flowthrough_core::graph::Edge;
use flowthrough_core::ir::{Body, Immediate, Local, Stmt, Unit};

/// The assignments that phis make, all at once, as control takes an edge: each local with its
/// value, if the phi has one for the edge.
#[inline]
pub(crate) fn phi_assignments(
    body: &Body,
    edge: Edge<Unit>,
) -> impl Iterator<Item = (Local, Option<Immediate>)> {
    body.phis_at(edge.to).filter_map(move |phi| {
        let Stmt::Phi { local, values, predecessors } = body.stmt(phi) else { return None };
        // A handler may have thousands of predecessors, most often in the order of the body.
        let sorted =
            predecessors.binary_search_by_key(&body.index_of(edge.from), |&it| body.index_of(it));
        let position = sorted.ok().or_else(|| predecessors.iter().position(|&it| it == edge.from));
        Some((local, position.map(|position| values[position])))
    })
}

/// Whether an edge leads to the phis of a join.
#[inline]
pub(crate) fn enters_phis(body: &Body, edge: Edge<Unit>) -> bool {
    body.is_phi(edge.to) && !body.is_phi(edge.from)
}

/// What `read` makes of each of those values. All are read before the caller assigns any.
#[inline(never)]
pub(crate) fn phi_values<T>(
    body: &Body,
    edge: Edge<Unit>,
    mut read: impl FnMut(Immediate) -> T,
) -> Vec<(Local, Option<T>)> {
    let assignments = enters_phis(body, edge).then(|| phi_assignments(body, edge));
    assignments.into_iter().flatten().map(|(local, value)| (local, value.map(&mut read))).collect()
}
