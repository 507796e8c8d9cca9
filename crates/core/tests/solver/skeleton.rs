//! The skeleton's edges, orders, loops and virtual exits.

use flowthrough_core::graph::{AdjacencyGraph, DirectedGraph, PreparedGraph, Segment, Skeleton};
use flowthrough_laws::graphs::{exceptional, seeded};
use proptest::prelude::*;

use crate::naive::{all_edges, reached, virtual_exits};

/// The strongly connected component of a node among those `allowed`, or nothing without a cycle.
fn component(graph: &AdjacencyGraph, node: usize, allowed: &[usize]) -> Vec<usize> {
    let onward =
        |from| reached(graph, graph.edges(from).map(|it| it.to), |it| allowed.contains(&it));
    allowed.iter().copied().filter(|&other| onward(node)[other] && onward(other)[node]).collect()
}

/// Bourdoncle's decomposition, by its definition: each loop as its header and its nodes.
fn loops(graph: &AdjacencyGraph, skeleton: &Skeleton, nodes: &[usize]) -> Vec<(usize, Vec<usize>)> {
    let rank = |&node: &usize| (skeleton.rank(skeleton.segment_of(node)), node);
    let mut found = Vec::new();
    for &node in nodes {
        let members = component(graph, node, nodes);
        if members.iter().copied().min_by_key(rank) == Some(node) {
            let inner: Vec<_> = members.iter().copied().filter(|&it| it != node).collect();
            found.push((node, members));
            found.extend(loops(graph, skeleton, &inner));
        }
    }
    found
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn it_keeps_every_edge(graph in exceptional(20)) {
        let prepared = PreparedGraph::new(&graph);
        let edges = all_edges(&graph);
        for node in graph.nodes() {
            prop_assert!(prepared.edges(node).eq(graph.edges(node)));
            prop_assert!(prepared.successors(node).eq(graph.successors(node)));
            prop_assert!(prepared.handlers(node).eq(graph.handlers(node)));
            prop_assert!(prepared.edges_to(node).eq(edges.iter().copied().filter(|it| it.to == node)));
            prop_assert_eq!(prepared.is_tail(node), graph.is_tail(node));
            prop_assert_eq!(prepared.escapes(node), graph.escapes(node));
        }
    }

    #[test]
    fn orders_hold_what_is_reachable_and_only_retreating_links_go_back(graph in exceptional(20)) {
        let skeleton = graph.skeleton();
        let is_reachable = reached(&graph, graph.heads(), |_| true);
        for order in [skeleton.reverse_postorder(), skeleton.weak_topological_order()] {
            let position = |segment: Segment| order.iter().position(|&it| it == segment);
            for node in graph.nodes() {
                prop_assert_eq!(position(skeleton.segment_of(node)).is_some(), is_reachable[node]);
            }
            for link in order.iter().flat_map(|&segment| skeleton.outgoing(segment)) {
                prop_assert_eq!(position(link.to) <= position(link.from), link.is_retreating);
            }
        }
    }

    #[test]
    fn loops_are_bourdoncles_components_and_stand_together(graph in exceptional(14)) {
        let skeleton = graph.skeleton();
        let order = skeleton.weak_topological_order();
        let order: Vec<_> = order.iter().flat_map(|&segment| skeleton.nodes(segment)).collect();
        let expected = loops(&graph, &skeleton, &order);
        let headers = skeleton.segments().filter(|&it| skeleton.is_loop_header(it));
        prop_assert_eq!(headers.count(), expected.len());
        for (header, members) in expected {
            let around = |node| std::iter::successors(Some(skeleton.segment_of(node)), |&it| skeleton.enclosing_loop(it));
            let inside = order.iter().filter(|&&node| around(node).any(|it| it == skeleton.segment_of(header)));
            prop_assert!(inside.eq(&members));
            let from_header = order.iter().skip_while(|&&node| node != header);
            prop_assert!(from_header.take(members.len()).eq(&members));
        }
    }

    #[test]
    fn just_enough_virtual_exits_let_every_node_leave(graph in exceptional(20)) {
        let virtual_exits = virtual_exits(&graph);
        let exits_from = |node| {
            let is_reached = reached(&graph, [node], |_| true);
            let is_exit = |it| graph.is_tail(it) || graph.escapes(it) || virtual_exits.contains(&it);
            graph.nodes().filter(|&it| is_reached[it] && is_exit(it)).collect::<Vec<_>>()
        };
        let is_reachable = reached(&graph, graph.heads(), |_| true);
        prop_assert!(graph.nodes().all(|node| !is_reachable[node] || !exits_from(node).is_empty()));
        for &exit in &virtual_exits {
            prop_assert_eq!(exits_from(exit), [exit]);
            let is_reached = reached(&graph, [exit], |_| true);
            prop_assert!(graph.nodes().all(|it| !is_reached[it] || reached(&graph, [it], |_| true)[exit]));
        }
    }
}
