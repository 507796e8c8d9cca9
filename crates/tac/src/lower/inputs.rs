//! Finding the inputs: the variables that some path reads before it assigns them.
//!
//! Liveness at the entry would answer, but in time and memory of variables times blocks. This
//! searches backwards from the reads of each variable instead, and leaps up the dominator tree
//! over the stretches in which the variable is not assigned.

use flowthrough_cfg::{Dominators, UnitGraph};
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
    let mut search = Search::new(&graph, &skeleton);
    let mentions = mentions(body, &skeleton).into_iter().enumerate();
    let is_live: Vec<_> =
        mentions.map(|(variable, it)| search.reaches_entry(variable, it)).collect();
    // What only unreachable code reads has no value either, unless something assigns it.
    let mut is_assigned = vec![false; body.local_count()];
    let assigned = body.units().filter_map(|unit| body.defined_local(unit));
    assigned.for_each(|local| is_assigned[local.index()] = true);
    for (index, local) in body.locals().enumerate() {
        body.set_input(local, !is_assigned[index] || is_live[index]);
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

/// A block in the dominator tree.
#[derive(Clone, Copy, Default)]
struct Node {
    depth: usize,
    parent: usize,
    /// An ancestor, spaced as in Myers's skew-binary stacks, so that a search takes few steps.
    leap: usize,
    /// The last variable that was followed back from this block.
    searched: Option<usize>,
}

struct Search<'s> {
    skeleton: &'s Skeleton,
    tree: Vec<Node>,
}

impl<'s> Search<'s> {
    fn new(graph: &UnitGraph<'_>, skeleton: &'s Skeleton) -> Self {
        let dominators = Dominators::new(graph);
        let mut tree: Vec<Node> = Vec::new();
        for &block in skeleton.reverse_postorder() {
            let above = dominators.immediate_dominator(graph.node_at(skeleton.nodes(block).start));
            let parent =
                above.and_then(|it| skeleton.rank(skeleton.segment_of(graph.index_of(it))));
            tree.push(parent.map_or_else(Node::default, |parent| {
                let (near, far) = (tree[parent], tree[tree[parent].leap]);
                let is_even = near.depth - far.depth == far.depth - tree[far.leap].depth;
                let leap = if is_even { far.leap } else { parent };
                Node { depth: near.depth + 1, parent, leap, searched: None }
            }));
        }
        Self { skeleton, tree }
    }

    /// Whether a path without an assignment leads from the entry to a read.
    ///
    /// From a block's dominator, some path leads to it through blocks that rank between the two.
    /// So if no assignment ranks between them, a variable that is live at one is live at the other.
    fn reaches_entry(&mut self, variable: usize, mentions: Mentions) -> bool {
        let (Mentions { assignments, reads: mut live }, skeleton) = (mentions, self.skeleton);
        while let Some(block) = live.pop() {
            let Some(&latest) = assignments[..assignments.partition_point(|&it| it < block)].last()
            else {
                return true;
            };
            let highest = self.highest_dominator_after(latest, block);
            let node = &mut self.tree[highest];
            if node.parent == latest || node.searched.replace(variable) == Some(variable) {
                continue;
            }
            let start = skeleton.nodes(skeleton.reverse_postorder()[highest]).start;
            let sources = skeleton.edges_to(start).map(|edge| skeleton.segment_of(edge.from));
            for source in sources.filter_map(|source| skeleton.rank(source)) {
                if source < assignments[0] {
                    return true;
                }
                live.extend(assignments.binary_search(&source).is_err().then_some(source));
            }
        }
        false
    }

    fn highest_dominator_after(&self, bound: usize, mut block: usize) -> usize {
        loop {
            let Node { parent, leap, .. } = self.tree[block];
            match [leap, parent].into_iter().find(|&above| above > bound) {
                Some(above) => block = above,
                None => return block,
            }
        }
    }
}
