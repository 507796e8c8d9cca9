use flowthrough_cfg::{
    DataDependences, Exceptions, Junction, PostDominators, ProgramDependenceGraph, Vertex,
};
use flowthrough_core::graph::{AdjacencyGraph, DirectedGraph};
use flowthrough_laws::graphs::seeded;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::naive::{ALL_EXCEPTIONS, Edges, any_graph, nodes_where, reachable};

fn check(graph: &AdjacencyGraph, exceptions: Exceptions, data: &[(usize, usize)]) {
    let (count, edges) = (graph.node_count(), Edges::of(graph, exceptions));
    let exits: Vec<_> = PostDominators::new(graph, exceptions).exits().collect();
    let (post_dominates, is_reachable) = (edges.reversed().dominance(&exits), reachable(graph));
    let depends = |node: usize, from: usize, to: usize| {
        let strictly = node != from && post_dominates[node][from];
        is_reachable[from] && post_dominates[node][to] && !strictly
    };
    let dependents = |from: usize| {
        nodes_where(count, |node| edges.0[from].iter().any(|&to| depends(node, from, to)))
    };
    let mut forwards = Edges((0..count).map(dependents).collect());
    let controllers = forwards.reversed();

    let actual = ProgramDependenceGraph::new(graph, exceptions, data.iter().copied());
    let control = actual.control();
    for node in 0..count {
        assert_eq!(control.dependents(node), forwards.0[node]);
        assert_eq!(control.controllers(node), controllers.0[node]);
        let expected = (controllers.0[node].iter().flat_map(|&it| graph.edges(it)))
            .filter(|edge| exceptions.counts(edge.kind) && depends(node, edge.from, edge.to));
        assert!(control.controlling_edges(node).eq(expected));
        assert_eq!(actual.data_users(node), nodes_where(count, |it| data.contains(&(node, it))));
        assert_eq!(actual.data_sources(node), nodes_where(count, |it| data.contains(&(it, node))));
    }

    data.iter().for_each(|&(source, user)| forwards.0[source].push(user));
    let backwards = forwards.reversed();
    for node in (0..count).step_by(1 + count / 12) {
        let (later, earlier) =
            (forwards.reach(&[node], |_| true), backwards.reach(&[node], |_| true));
        assert_eq!(actual.forward_slice([node]), nodes_where(count, |it| later[it]));
        assert_eq!(actual.backward_slice([node]), nodes_where(count, |it| earlier[it]));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn dependences_and_slices_meet_their_definitions(
        graph in any_graph(),
        pairs in vec(any::<(Index, Index)>(), 0..8),
    ) {
        let count = graph.node_count();
        let data: Vec<_> = pairs.iter().map(|(a, b)| (a.index(count), b.index(count))).collect();
        for exceptions in ALL_EXCEPTIONS {
            check(&graph, exceptions, &data);
        }
    }
}

#[test]
fn junctions_pass_data_on_and_stay_out_of_answers() {
    struct ThroughCycle;
    impl DataDependences<usize> for ThroughCycle {
        fn add_each(self, mut add: impl FnMut(Vertex<usize>, Vertex<usize>)) {
            let [first, second] = [0, 1].map(|it| Vertex::Junction(Junction(it)));
            add(Vertex::Node(0), first);
            add(first, second);
            add(second, first);
            add(Vertex::Node(1), second);
            add(second, Vertex::Node(3));
        }
    }
    let graph = AdjacencyGraph::from_edges(4, [(0, 1), (1, 2), (2, 3)]);
    let actual = ProgramDependenceGraph::new(&graph, Exceptions::All, ThroughCycle);
    assert_eq!(actual.data_sources(3), [0, 1]);
    assert_eq!(actual.backward_slice([3]), [0, 1, 3]);
    assert_eq!(actual.forward_slice([0]), [0, 3]);
}
