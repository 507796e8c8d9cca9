//! Finds the calls whose receiver points to nothing because unknown code gives it.
//!
//! An unknown object has the declared type of its source, and so fails a cast to anything more
//! specific. Here, unknown values pass all filters, and no more than a mark is kept of them.

use super::flow::{NodeId, Use};
use super::set::ObjectId;
use super::solver::Solver;
use crate::call_graph::Reason;

impl Solver<'_, '_> {
    /// Lists those calls. It must come after solving.
    pub(super) fn list_unknown_receivers(&mut self) {
        let mut pending = self.unknown_sources();
        let mut is_marked = vec![false; self.world.flow.nodes.len()];
        let (flow, mut calls) = (&self.world.flow, Vec::new());
        while let Some(node) = pending.pop().map(|node| flow.leader(node) as usize) {
            if std::mem::replace(&mut is_marked[node], true) {
                continue;
            }
            let node = &flow.nodes[node];
            pending.extend(node.edges.iter().map(|edge| edge.to));
            for &it in node.uses.iter().filter(|_| node.set.is_empty()) {
                match it {
                    Use::Load { to, .. } => pending.push(to),
                    Use::Store { .. } => {}
                    Use::Receiver { call } => {
                        let (invocation, base) = self.invocation(call);
                        pending.extend(invocation.result.node(base));
                        calls.push((invocation.host, invocation.spot));
                    }
                }
            }
        }
        for (host, spot) in calls {
            self.world.linker.list(host, spot, Some(Reason::UnknownReceiver));
        }
    }

    fn unknown_sources(&self) -> Vec<NodeId> {
        let open = (0..).zip(&self.calls.all).filter(|(_, call)| call.is_open);
        let results = open.map(|(call, _)| self.invocation(call));
        let mut sources: Vec<_> = results.filter_map(|(it, base)| it.result.node(base)).collect();
        let is_unknown = |object: ObjectId| self.world.heap.objects[object.index()].is_opaque;
        let fields = self.world.heap.field_nodes.iter();
        sources
            .extend(fields.filter(|((object, _), _)| is_unknown(*object)).map(|(_, &node)| node));
        sources
    }
}
