//! Where a local is certainly finished with.

use flowthrough_cfg::UnitGraph;
use flowthrough_core::graph::DirectedGraph;
use flowthrough_core::ir::Local;

/// A bound on liveness that takes linear time and space, whatever the number of locals.
#[derive(Debug)]
pub(super) struct Lifetimes {
    /// By local, the last unit that mentions it.
    last_mention: Vec<u32>,
    /// By unit: no path from there, or from a later unit, leads to before this one.
    earliest: Vec<u32>,
}

impl Lifetimes {
    pub fn new(graph: &UnitGraph<'_>) -> Self {
        let body = graph.body();
        let mut last_mention = vec![0; body.local_count()];
        for (index, unit) in (0..).zip(body.units()) {
            for local in body.used_locals(unit).chain(body.defined_local(unit)) {
                last_mention[local.index()] = index;
            }
        }
        let (mut earliest, mut lowest) = (vec![0; body.unit_count()], usize::MAX);
        for (index, unit) in graph.nodes().enumerate().rev() {
            let targets = graph.edges(unit).map(|edge| graph.index_of(edge.to));
            lowest = targets.fold(lowest.min(index), usize::min);
            earliest[index] = lowest as u32;
        }
        for index in 0..earliest.len() {
            earliest[index] = earliest[earliest[index] as usize];
        }
        Self { last_mention, earliest }
    }

    /// Whether no unit that can be reached from the one at `index` mentions the local.
    #[inline]
    pub fn is_over(&self, local: Local, index: usize) -> bool {
        self.earliest[index] > self.last_mention[local.index()]
    }
}
