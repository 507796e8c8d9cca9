//! Proptest strategies for awkward control-flow graphs.
//!
//! The graphs may be irreducible, lack exits, and have unreachable nodes, several heads, parallel
//! edges and self-loops. They shrink towards a short straight line.

use flowthrough_core::graph::AdjacencyGraph;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

/// Graphs of 1 to `max_nodes` nodes, without exceptional edges.
pub fn plain(max_nodes: usize) -> impl Strategy<Value = AdjacencyGraph> {
    graphs(max_nodes, false)
}

/// As [`plain`], with edges to handlers, exceptions that escape, and tails that have successors.
pub fn exceptional(max_nodes: usize) -> impl Strategy<Value = AdjacencyGraph> {
    graphs(max_nodes, true)
}

/// Settings for a property test that runs the same cases every time and writes no files.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

#[derive(Clone, Debug)]
struct Node {
    stops: bool,
    jumps: Vec<Index>,
    handlers: Vec<Index>,
    escapes: bool,
    is_tail: Option<bool>,
}

fn sometimes_indices(weight: u32) -> impl Strategy<Value = Vec<Index>> {
    prop_oneof![
        12 - weight => Just(Vec::new()),
        weight => vec(any::<Index>(), 1),
        1 => vec(any::<Index>(), 2..4),
    ]
}

fn node() -> impl Strategy<Value = Node> {
    let rarely = || proptest::bool::weighted(0.15);
    let is_tail = proptest::option::weighted(0.1, any::<bool>());
    (rarely(), sometimes_indices(4), sometimes_indices(2), rarely(), is_tail).prop_map(
        |(stops, jumps, handlers, escapes, is_tail)| Node {
            stops,
            jumps,
            handlers,
            escapes,
            is_tail,
        },
    )
}

fn graphs(max_nodes: usize, is_exceptional: bool) -> impl Strategy<Value = AdjacencyGraph> {
    (vec(node(), 1..=max_nodes), sometimes_indices(2)).prop_map(move |(nodes, more_heads)| {
        let count = nodes.len();
        let mut graph = AdjacencyGraph::from_edges(count, []);
        more_heads.iter().for_each(|head| graph.add_head(head.index(count)));
        for (from, node) in nodes.iter().enumerate() {
            if !node.stops && from + 1 < count {
                graph.add_edge(from, from + 1);
            }
            node.jumps.iter().for_each(|to| graph.add_edge(from, to.index(count)));
            if is_exceptional {
                node.handlers.iter().for_each(|to| graph.add_handler(from, to.index(count)));
                graph.set_escapes(from, node.escapes);
                node.is_tail.inspect(|&is_tail| graph.set_tail(from, is_tail));
            }
        }
        graph
    })
}
