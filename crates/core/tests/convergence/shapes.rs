//! Each shape has the property that its name claims, by the textbook's definitions.

use std::collections::BTreeSet;

use flowthrough_core::graph::shapes::*;
use flowthrough_core::graph::{AdjacencyGraph, DirectedGraph};

/// The nodes that `start` reaches without passing through `avoided`.
fn reached(graph: &AdjacencyGraph, start: usize, avoided: Option<usize>) -> BTreeSet<usize> {
    let (mut seen, mut stack) = (BTreeSet::new(), vec![start]);
    while let Some(node) = stack.pop() {
        if Some(node) != avoided && seen.insert(node) {
            stack.extend(graph.successors(node));
        }
    }
    seen
}

fn edges(graph: &AdjacencyGraph) -> impl Iterator<Item = (usize, usize)> {
    graph.nodes().flat_map(|node| graph.edges(node)).map(|edge| (edge.from, edge.to))
}

/// The edges whose targets dominate their sources.
fn back_edges(graph: &AdjacencyGraph) -> Vec<(usize, usize)> {
    edges(graph).filter(|&(from, to)| !reached(graph, 0, Some(to)).contains(&from)).collect()
}

fn nodes_on_cycles(graph: &AdjacencyGraph) -> usize {
    let returns =
        |&node: &usize| graph.successors(node).any(|it| reached(graph, it, None).contains(&node));
    graph.nodes().filter(returns).count()
}

fn is_reducible(graph: &AdjacencyGraph) -> bool {
    let back = back_edges(graph);
    let forward = edges(graph).filter(|edge| !back.contains(edge));
    nodes_on_cycles(&AdjacencyGraph::from_edges(graph.node_count(), forward)) == 0
}

/// The greatest number of natural loops that hold one node.
fn depth(graph: &AdjacencyGraph) -> usize {
    let back = back_edges(graph);
    let loops_around = |node| {
        back.iter().filter(|&&(from, to)| reached(graph, node, Some(to)).contains(&from)).count()
    };
    graph.nodes().map(loops_around).max().unwrap_or(0)
}

fn joins(graph: &AdjacencyGraph) -> usize {
    graph.nodes().filter(|&node| edges(graph).filter(|edge| edge.1 == node).count() > 1).count()
}

#[test]
fn every_shape_has_its_size_and_runs_from_the_first_node_to_the_last() {
    let shapes = [
        chain,
        ladder,
        irreducible,
        switch_in_loop,
        |it| nested_loops(it, 3),
        |it| nested_loops(it, 0),
    ];
    for shape in shapes {
        assert_eq!(shape(0).node_count(), 0);
        for nodes in 1..30 {
            let graph = shape(nodes);
            assert_eq!(graph.node_count(), nodes);
            assert!(graph.heads().eq([0]) && graph.tails().eq([nodes - 1]), "{graph:?}");
            assert_eq!(reached(&graph, 0, None).len(), nodes);
            assert!(graph.nodes().all(|it| reached(&graph, it, None).contains(&(nodes - 1))));
        }
    }
}

#[test]
fn a_chain_never_branches() {
    assert!(edges(&chain(4)).eq([(0, 1), (1, 2), (2, 3)]));
}

#[test]
fn loops_nest_as_deep_as_asked_or_as_fits() {
    for (asked, deep, loops) in [(1, 1, 15), (4, 4, 12), (15, 15, 15), (usize::MAX, 15, 15)] {
        let graph = nested_loops(31, asked);
        assert!(is_reducible(&graph));
        assert_eq!((depth(&graph), back_edges(&graph).len()), (deep, loops));
    }
}

#[test]
fn a_ladder_has_a_join_at_each_rung_but_the_first_and_no_cycle() {
    assert_eq!((joins(&ladder(30)), nodes_on_cycles(&ladder(30))), (14, 0));
}

#[test]
fn no_node_of_an_irreducible_loop_dominates_the_other() {
    let graph = irreducible(31);
    assert!(!is_reducible(&graph));
    assert_eq!((nodes_on_cycles(&graph), back_edges(&graph).len()), (20, 0));
}

#[test]
fn a_switch_has_all_its_cases_in_one_loop() {
    let graph = switch_in_loop(30);
    assert_eq!(graph.successors(0).collect::<BTreeSet<_>>().len(), 27);
    assert_eq!((back_edges(&graph), nodes_on_cycles(&graph)), (vec![(28, 0)], 29));
}
