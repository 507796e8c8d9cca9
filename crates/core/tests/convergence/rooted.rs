use flowthrough_core::flow::ForwardFlowAnalysis;
use flowthrough_core::graph::{AdjacencyGraph, DirectedGraph, Rooted};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::graphmap::DiGraphMap;
use petgraph::stable_graph::StableDiGraph;

use crate::{ANCESTORS, Ancestors};

/// From the entry 6. Node 5 is unreachable, and 1 and 3 have no edges.
const EDGES: [(u32, u32); 7] = [(6, 2), (2, 4), (6, 0), (4, 2), (2, 2), (6, 4), (5, 0)];

/// Compares successors and facts with those of a plain graph that has `EDGES`.
fn check<G: DirectedGraph>(graph: &G, number: fn(G::Node) -> usize) {
    let mut plain = AdjacencyGraph::new(7);
    plain.add_head(6);
    EDGES.iter().for_each(|&(from, to)| plain.add_edge(from as usize, to as usize));
    let (expected, found) =
        (ANCESTORS.solve(&plain).unwrap(), Ancestors(number).solve(graph).unwrap());
    for node in graph.nodes() {
        assert!(graph.successors(node).map(number).eq(plain.successors(number(node))));
        assert_eq!(found.flow_before(node), expected.flow_before(number(node)));
    }
}

#[test]
fn a_graph_is_analysed_as_it_is() {
    check(&Rooted::new(&DiGraph::<(), ()>::from_edges(EDGES), 6.into()), NodeIndex::index);
}

#[test]
fn a_graph_map_is_analysed_as_it_is() {
    check(&Rooted::new(&DiGraphMap::<u32, ()>::from_edges(EDGES), 6), |node| node as usize);
}

#[test]
fn holes_and_reused_edge_ids_change_nothing() {
    let mut stable = StableDiGraph::<(), ()>::new();
    let nodes = [(); 7].map(|()| stable.add_node(()));
    stable.extend_with_edges([(6, 1), (1, 3), (3, 6), (6, 3)]);
    stable.remove_node(nodes[1]);
    stable.remove_node(nodes[3]);
    stable.extend_with_edges(EDGES);
    let graph = Rooted::new(&stable, nodes[6]);
    assert_eq!(graph.node_count(), 5);
    assert_eq!(graph.describe(nodes[4]), "NodeIndex(4)");
    check(&graph, NodeIndex::index);
}

#[test]
fn parallel_edges_and_several_heads_are_kept() {
    let source = DiGraph::<(), ()>::from_edges([(0, 2), (0, 1), (0, 2), (3, 1)]);
    let graph = Rooted::with_heads(&source, [0.into(), 3.into()]);
    assert!(graph.successors(0.into()).map(NodeIndex::index).eq([2, 1, 2]));
    let result = Ancestors(NodeIndex::index).solve(&graph).unwrap();
    assert_eq!(result.flow_before(1.into()), Some([0, 3].into_iter().collect()));
}

#[test]
#[should_panic(expected = "the entry 1 is not in the graph")]
fn a_missing_entry_is_named() {
    Rooted::new(&DiGraphMap::<u32, ()>::from_edges(EDGES), 1);
}
