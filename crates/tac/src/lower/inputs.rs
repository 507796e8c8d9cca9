//! Finding the inputs: the variables that some path reads before it assigns them.
//!
//! Liveness at the entry would answer, but in memory of variables times blocks. This searches
//! backwards from the reads instead, for 64 variables at a time, and only as far as the variables
//! are live after their first assignment.

use std::collections::BinaryHeap;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::graph::{DirectedGraph, Skeleton};
use flowthrough_core::ir::{Body, Local, Stmt, Unit};
use foldhash::HashMap;

/// Where a variable is mentioned. A block is known by its rank in reverse postorder.
#[derive(Clone, Default)]
struct Mentions {
    /// The blocks that assign it, in ascending order.
    assignments: Vec<usize>,
    /// The blocks that read the value which it has at their start.
    reads: Vec<usize>,
}

pub(super) fn mark(body: &mut Body) {
    let graph = UnitGraph::brief(body);
    let skeleton = graph.skeleton();
    let mentions = mentions(body, &skeleton);
    let mut search = Search::new(&skeleton);
    let found: Vec<_> = mentions.chunks(64).map(|chunk| search.inputs_among(chunk)).collect();
    // What only unreachable code reads has no value either, unless something assigns it.
    let mut is_assigned = vec![false; body.local_count()];
    let assigned = body.units().filter_map(|unit| body.defined_local(unit));
    assigned.for_each(|local| is_assigned[local.index()] = true);
    for (index, local) in body.locals().enumerate() {
        body.set_input(local, !is_assigned[index] || found[index / 64] >> (index % 64) & 1 == 1);
    }
}

fn mentions(body: &Body, skeleton: &Skeleton) -> Vec<Mentions> {
    let mut mentions = vec![Mentions::default(); body.local_count()];
    let read = |mentions: &mut [Mentions], local: Local, rank| {
        let Mentions { assignments, reads } = &mut mentions[local.index()];
        if assignments.last() != Some(&rank) && reads.last() != Some(&rank) {
            reads.push(rank);
        }
    };
    let phi_reads = phi_reads(body);
    for (rank, &block) in skeleton.reverse_postorder().iter().enumerate() {
        for unit in skeleton.nodes(block).map(|index| body.unit_at(index)) {
            if !body.is_phi(unit) {
                body.used_locals(unit).for_each(|local| read(&mut mentions, local, rank));
            }
            if let Some(local) = body.defined_local(unit) {
                mentions[local.index()].assignments.push(rank);
            }
            let passed_on = phi_reads.get(&unit).into_iter().flatten();
            passed_on.for_each(|&local| read(&mut mentions, local, rank));
        }
    }
    mentions
}

/// The variables that phis read just after each unit that leads to them.
fn phi_reads(body: &Body) -> HashMap<Unit, Vec<Local>> {
    let mut reads: HashMap<_, Vec<_>> = HashMap::default();
    for unit in body.units() {
        if let Stmt::Phi { values, predecessors, .. } = body.stmt(unit) {
            for (value, &predecessor) in values.iter().zip(predecessors) {
                reads.entry(predecessor).or_default().extend(value.as_local());
            }
        }
    }
    reads
}

/// A search, with a bit in each mask for each of its variables.
struct Search<'s> {
    skeleton: &'s Skeleton,
    /// By block, the variables that it assigns or that are known to be live at its start.
    covered: Vec<u64>,
    /// By block, the variables that have yet to be followed to its predecessors.
    pending: Vec<u64>,
    queue: BinaryHeap<usize>,
    /// The blocks whose `covered` is to be cleared.
    touched: Vec<usize>,
}

impl<'s> Search<'s> {
    fn new(skeleton: &'s Skeleton) -> Self {
        let masks = vec![0; skeleton.segment_count()];
        let (queue, touched) = Default::default();
        Self { skeleton, covered: masks.clone(), pending: masks, queue, touched }
    }

    fn inputs_among(&mut self, variables: &[Mentions]) -> u64 {
        let mut first_assignments = Vec::with_capacity(variables.len());
        for (position, Mentions { assignments, reads }) in variables.iter().enumerate() {
            let bit = 1 << position;
            first_assignments.push((assignments.first().copied().unwrap_or(usize::MAX), bit));
            reads.iter().for_each(|&block| self.reach(block, bit));
            assignments.iter().for_each(|&block| self.cover(block, bit));
        }
        // A path of earlier blocks leads to each block, so up to its first assignment a variable
        // that is live is an input. `unassigned[n]` is for the blocks after the first n of those.
        first_assignments.sort_unstable();
        let mut unassigned = vec![0; variables.len() + 1];
        for (position, (_, bit)) in first_assignments.iter().enumerate().rev() {
            unassigned[position] = unassigned[position + 1] | bit;
        }
        let (skeleton, mut inputs) = (self.skeleton, 0);
        while let Some(block) = self.queue.pop() {
            let live = std::mem::take(&mut self.pending[block]);
            inputs |= live & unassigned[first_assignments.partition_point(|it| it.0 < block)];
            let start = skeleton.nodes(skeleton.reverse_postorder()[block]).start;
            let sources = skeleton.edges_to(start).map(|edge| skeleton.segment_of(edge.from));
            for source in sources.filter_map(|source| skeleton.rank(source)) {
                self.reach(source, live & !inputs);
            }
        }
        self.touched.drain(..).for_each(|block| self.covered[block] = 0);
        inputs
    }

    fn reach(&mut self, block: usize, variables: u64) {
        let new = variables & !self.covered[block];
        if new != 0 && self.pending[block] == 0 {
            self.queue.push(block);
        }
        self.pending[block] |= new;
        self.cover(block, new);
    }

    fn cover(&mut self, block: usize, variables: u64) {
        if self.covered[block] == 0 && variables != 0 {
            self.touched.push(block);
        }
        self.covered[block] |= variables;
    }
}
