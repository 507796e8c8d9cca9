use flowthrough_cfg::{Dominators, Exceptions, Loop, LoopForest, StronglyConnectedComponents};
use flowthrough_core::graph::{AdjacencyGraph, DirectedGraph};
use flowthrough_laws::graphs::seeded;
use proptest::prelude::*;

use crate::naive::{Edges, any_graph, nodes_where, reachable, sorted};

/// The components with cycles among some nodes, sorted.
fn cycles(edges: &Edges, among: &[usize]) -> Vec<Vec<usize>> {
    let count = edges.0.len();
    let after = |node: usize| edges.reach(&edges.0[node], |it| among.binary_search(&it).is_ok());
    let after: Vec<_> = (0..count).map(after).collect();
    let component = |&node: &usize| nodes_where(count, |it| after[node][it] && after[it][node]);
    let mut found: Vec<_> = among.iter().map(component).filter(|it| !it.is_empty()).collect();
    found.sort();
    found.dedup();
    found
}

fn node_sets<'f>(loops: impl Iterator<Item = Loop<'f, AdjacencyGraph>>) -> Vec<Vec<usize>> {
    let mut sets: Vec<_> = loops.map(|it| sorted(it.nodes())).collect();
    sets.sort();
    sets
}

fn check_loop(graph: &AdjacencyGraph, edges: &Edges, actual: Loop<'_, AdjacencyGraph>) {
    let (count, header, nodes) = (graph.node_count(), actual.header(), sorted(actual.nodes()));
    let (is_reachable, holds) = (reachable(graph), |node| nodes.contains(&node));
    assert_eq!(nodes_where(count, |it| actual.contains(it)), nodes);
    let inner = nodes_where(count, |it| holds(it) && it != header);
    assert_eq!(node_sets(actual.children()), cycles(edges, &inner));
    assert!(actual.children().all(|child| child.parent() == Some(actual)));

    let outside = nodes_where(count, |it| is_reachable[it] && !holds(it));
    let entered: Vec<_> =
        outside.iter().flat_map(|&it| edges.0[it].iter().copied()).chain(graph.heads()).collect();
    assert_eq!(
        sorted(actual.entries()),
        nodes_where(count, |it| holds(it) && entered.contains(&it))
    );
    assert_eq!(actual.entries().next(), Some(header));
    let dominators = Dominators::new(graph);
    assert_eq!(actual.is_reducible(), nodes.iter().all(|&it| dominators.dominates(header, it)));

    assert_eq!(
        actual.latches(),
        nodes_where(count, |it| holds(it) && edges.0[it].contains(&header))
    );
    let mut exits: Vec<_> = actual.exits().collect();
    exits.sort_by_key(|edge| edge.from);
    let leaving = nodes.iter().flat_map(|&it| graph.edges(it)).filter(|edge| !holds(edge.to));
    assert_eq!(exits, leaving.collect::<Vec<_>>());
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn components_meet_their_definition(graph in any_graph()) {
        let (edges, all) = (Edges::of(&graph, Exceptions::All), sorted(graph.nodes()));
        let actual = StronglyConnectedComponents::new(&graph);
        let mut cyclic = Vec::new();
        for (number, members) in actual.iter().enumerate() {
            match actual.is_cyclic(number) {
                true => cyclic.push(sorted(members.iter().copied())),
                false => prop_assert_eq!(members.len(), 1),
            }
            for &node in members {
                prop_assert_eq!(actual.component_of(node), number);
                prop_assert!(edges.0[node].iter().all(|&to| actual.component_of(to) >= number));
            }
        }
        cyclic.sort();
        prop_assert_eq!(cyclic, cycles(&edges, &all));
        prop_assert_eq!(sorted(actual.iter().flatten().copied()), all);
    }

    #[test]
    fn loops_meet_their_definition(graph in any_graph()) {
        let (edges, is_reachable) = (Edges::of(&graph, Exceptions::All), reachable(&graph));
        let forest = LoopForest::new(&graph);
        let nodes = nodes_where(graph.node_count(), |it| is_reachable[it]);
        prop_assert_eq!(node_sets(forest.outermost()), cycles(&edges, &nodes));
        forest.loops().for_each(|it| check_loop(&graph, &edges, it));
        for node in graph.nodes() {
            let around: Vec<_> = forest.loops().filter(|it| it.contains(node)).collect();
            prop_assert_eq!(forest.depth(node), around.len());
            prop_assert_eq!(forest.innermost(node), around.last().copied());
        }
    }
}
