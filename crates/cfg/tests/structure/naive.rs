//! The definitions, by searching the graph again for every question.

use flowthrough_cfg::Exceptions;
use flowthrough_core::graph::{AdjacencyGraph, DirectedGraph};
use flowthrough_laws::graphs;
use proptest::prelude::*;

pub const ALL_EXCEPTIONS: [Exceptions; 3] =
    [Exceptions::All, Exceptions::Caught, Exceptions::Ignored];

/// Mostly small graphs, and some with more segments than a word has bits.
pub fn any_graph() -> impl Strategy<Value = AdjacencyGraph> {
    prop_oneof![8 => graphs::exceptional(14), 4 => graphs::plain(30), 1 => graphs::exceptional(130)]
}

pub fn nodes_where(count: usize, test: impl Fn(usize) -> bool) -> Vec<usize> {
    (0..count).filter(|&node| test(node)).collect()
}

pub fn sorted(nodes: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut nodes = Vec::from_iter(nodes);
    nodes.sort_unstable();
    nodes
}

/// By node, where its edges lead.
pub struct Edges(pub Vec<Vec<usize>>);

impl Edges {
    pub fn of(graph: &AdjacencyGraph, exceptions: Exceptions) -> Self {
        let targets = |node| {
            let handlers = graph.handlers(node).filter(|_| exceptions != Exceptions::Ignored);
            graph.successors(node).chain(handlers).collect()
        };
        Self(graph.nodes().map(targets).collect())
    }

    pub fn reversed(&self) -> Self {
        let count = self.0.len();
        Self((0..count).map(|to| nodes_where(count, |from| self.0[from].contains(&to))).collect())
    }

    pub fn reach(&self, starts: &[usize], is_allowed: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut is_reached = vec![false; self.0.len()];
        let mut pending = starts.to_vec();
        while let Some(node) = pending.pop() {
            if is_allowed(node) && !std::mem::replace(&mut is_reached[node], true) {
                pending.extend(&self.0[node]);
            }
        }
        is_reached
    }

    /// `[a][b]` says whether `b` is reached, but only by way of `a`.
    pub fn dominance(&self, heads: &[usize]) -> Vec<Vec<bool>> {
        let reached = self.reach(heads, |_| true);
        let row = |removed| {
            let without = self.reach(heads, |node| node != removed);
            reached.iter().zip(without).map(|(&with, without)| with && !without).collect()
        };
        (0..self.0.len()).map(row).collect()
    }
}

pub fn reachable(graph: &AdjacencyGraph) -> Vec<bool> {
    Edges::of(graph, Exceptions::All).reach(&sorted(graph.heads()), |_| true)
}
