//! Graphs of any size with a known structure, on which to study how an analysis converges.
//!
//! Each has exactly the number of nodes that is asked for. Node 0 is the head and reaches every
//! node, and the last node is the only tail. Nodes that a pattern leaves over form a chain at the
//! end.

use super::AdjacencyGraph;

/// Straight-line code, which the solver sees as one block.
pub fn chain(nodes: usize) -> AdjacencyGraph {
    AdjacencyGraph::from_edges(nodes, (1..nodes).map(|node| (node - 1, node)))
}

/// One nest of `while` loops after another, each `depth` deep or, if that does not fit, as deep as
/// does. A loop takes two nodes: its test, and the jump back to it.
pub fn nested_loops(nodes: usize, depth: usize) -> AdjacencyGraph {
    let depth = depth.min(nodes.saturating_sub(1) / 2);
    let tests = (0..depth).flat_map(|level| [(level, level + 1), (level, 2 * depth - level)]);
    let jumps = (0..depth).map(|level| (2 * depth - 1 - level, level));
    repeated(nodes, 2 * depth, &tests.chain(jumps).collect::<Vec<_>>())
}

/// Two rails, the even nodes and the odd ones, with a rung from each even node to the next odd
/// one. It has no cycle, but the odd nodes after the first are all joins.
pub fn ladder(nodes: usize) -> AdjacencyGraph {
    let rails = (2..nodes).map(|node| (node - 2, node));
    let is_rung = |node: &usize| node % 2 == 1 || node + 1 == nodes;
    let rungs = (1..nodes).filter(is_rung).map(|node| (node - 1, node));
    AdjacencyGraph::from_edges(nodes, rails.chain(rungs))
}

/// One loop with two entries after another. Each takes three nodes: a branch, and its two targets,
/// which jump to each other.
pub fn irreducible(nodes: usize) -> AdjacencyGraph {
    repeated(nodes, 3, &[(0, 1), (0, 2), (1, 2), (2, 3), (2, 1)])
}

/// An interpreter's loop: node 0 switches to `nodes - 3` cases, which join at a node that goes
/// back or on to the exit. With fewer than four nodes it is a chain.
pub fn switch_in_loop(nodes: usize) -> AdjacencyGraph {
    if nodes < 4 {
        return chain(nodes);
    }
    let join = nodes - 2;
    let cases = (1..join).flat_map(|case| [(0, case), (case, join)]);
    AdjacencyGraph::from_edges(nodes, cases.chain([(join, join + 1), (join, 0)]))
}

/// As many copies of a pattern of `length` nodes as fit. Its node `length` starts the next copy.
fn repeated(nodes: usize, length: usize, pattern: &[(usize, usize)]) -> AdjacencyGraph {
    let copies = nodes.saturating_sub(1).checked_div(length).unwrap_or(0);
    let copy = |start| pattern.iter().map(move |&(from, to)| (start + from, start + to));
    let rest = (copies * length + 1..nodes).map(|node| (node - 1, node));
    AdjacencyGraph::from_edges(nodes, (0..copies).flat_map(|it| copy(it * length)).chain(rest))
}
