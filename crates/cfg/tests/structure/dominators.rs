use flowthrough_cfg::{Dominators, Exceptions, PostDominators};
use flowthrough_core::graph::{AdjacencyGraph, DirectedGraph};
use flowthrough_laws::graphs::seeded;
use proptest::prelude::*;

use crate::naive::{ALL_EXCEPTIONS, Edges, any_graph, nodes_where, reachable, sorted};

fn check_tree(actual: &Dominators<'_, AdjacencyGraph>, expected: &[Vec<bool>]) {
    let count = expected.len();
    let above = |node| nodes_where(count, |it| expected[it][node]);
    let depths: Vec<_> = (0..count).map(|node| above(node).len()).collect();
    let parent = |node| above(node).into_iter().find(|&it| depths[it] + 1 == depths[node]);
    let parents: Vec<_> = (0..count).map(parent).collect();
    let preorder: Vec<_> = actual.preorder().collect();
    assert_eq!(sorted(actual.preorder()), nodes_where(count, |it| depths[it] > 0));
    assert_eq!(sorted(actual.roots()), nodes_where(count, |it| depths[it] == 1));
    for node in 0..count {
        assert_eq!(nodes_where(count, |it| actual.dominates(it, node)), above(node));
        assert_eq!(sorted(actual.dominators(node)), above(node));
        assert_eq!(actual.immediate_dominator(node), parents[node]);
        assert_eq!(
            sorted(actual.children(node)),
            nodes_where(count, |it| parents[it] == Some(node))
        );
        let below = nodes_where(count, |it| expected[node][it]);
        let following = preorder.iter().copied().skip_while(|&it| it != node);
        assert_eq!(sorted(following.take(below.len())), below);
        let other = (node * 7 + 3) % count;
        let common = above(node).into_iter().filter(|&it| expected[it][other]);
        assert_eq!(actual.common_dominator(node, other), common.max_by_key(|&it| depths[it]));
    }
}

fn check_frontiers(
    actual: &Dominators<'_, AdjacencyGraph>,
    edges: &Edges,
    dominates: &[Vec<bool>],
) {
    let (count, predecessors) = (dominates.len(), edges.reversed());
    let frontier = |node: usize| {
        nodes_where(count, |it| {
            predecessors.0[it].iter().any(|&from| dominates[node][from])
                && (it == node || !dominates[node][it])
        })
    };
    let expected = Edges((0..count).map(frontier).collect());
    let frontiers = actual.frontiers();
    for node in 0..count {
        assert_eq!(frontiers.of(node), expected.0[node]);
        let other = (node * 5 + 1) % count;
        let closure =
            expected.reach(&[&expected.0[node][..], &expected.0[other]].concat(), |_| true);
        assert_eq!(frontiers.iterated([node, other]), nodes_where(count, |it| closure[it]));
    }
}

fn check(actual: &Dominators<'_, AdjacencyGraph>, edges: &Edges, heads: &[usize]) {
    let expected = edges.dominance(heads);
    check_tree(actual, &expected);
    check_frontiers(actual, edges, &expected);
}

fn leaves(graph: &AdjacencyGraph, node: usize, exceptions: Exceptions) -> bool {
    let stops = graph.successors(node).next().is_none();
    graph.is_tail(node)
        || match exceptions {
            Exceptions::All => graph.escapes(node),
            Exceptions::Caught => stops && graph.escapes(node),
            Exceptions::Ignored => stops,
        }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn dominators_meet_their_definition(graph in any_graph()) {
        let edges = Edges::of(&graph, Exceptions::All);
        check(&Dominators::new(&graph), &edges, &sorted(graph.heads()));
    }

    #[test]
    fn post_dominators_meet_their_definition(graph in any_graph()) {
        for exceptions in ALL_EXCEPTIONS {
            let actual = PostDominators::new(&graph, exceptions);
            let exits: Vec<_> = actual.exits().collect();
            check(actual.tree(), &Edges::of(&graph, exceptions).reversed(), &exits);
        }
    }

    #[test]
    fn virtual_exits_are_just_enough(graph in any_graph()) {
        for exceptions in ALL_EXCEPTIONS {
            let backwards = Edges::of(&graph, exceptions).reversed();
            let exits: Vec<_> = PostDominators::new(&graph, exceptions).exits().collect();
            let leads_out = backwards.reach(&exits, |_| true);
            for (node, is_reachable) in reachable(&graph).into_iter().enumerate() {
                prop_assert!(!is_reachable || leads_out[node]);
                if leaves(&graph, node, exceptions) {
                    prop_assert!(exits.contains(&node));
                } else if exits.contains(&node) {
                    let others: Vec<_> = exits.iter().copied().filter(|&it| it != node).collect();
                    prop_assert!(!backwards.reach(&others, |_| true)[node]);
                }
            }
        }
    }
}

#[test]
fn a_graph_may_be_empty() {
    let graph = AdjacencyGraph::new(0);
    assert_eq!(Dominators::new(&graph).frontiers().iterated([]), []);
    assert_eq!(PostDominators::new(&graph, Exceptions::Caught).exits().count(), 0);
}
