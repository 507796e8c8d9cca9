//! A million nodes on a small stack, in shapes on which simpler algorithms take quadratic time.

use flowthrough_cfg::{
    Dominators, Exceptions, LoopForest, ProgramDependenceGraph, StronglyConnectedComponents,
};
use flowthrough_core::graph::{AdjacencyGraph, PreparedGraph};

const COUNT: usize = 1_000_000;
const LAST: usize = COUNT - 1;

fn on_line_with(
    edges: impl Iterator<Item = (usize, usize)>,
    check: fn(&PreparedGraph<'_, AdjacencyGraph>),
) {
    let graph = AdjacencyGraph::from_edges(COUNT, (1..COUNT).map(|to| (to - 1, to)).chain(edges));
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    thread.spawn(move || check(&PreparedGraph::new(&graph))).unwrap().join().unwrap();
}

#[test]
fn deeply_nested_loops() {
    const STEP: usize = 10;
    let headers = (1..COUNT / 2).step_by(STEP);
    on_line_with(headers.map(|header| (LAST - header, header)), |graph| {
        let (middle, depth) = (COUNT / 2, COUNT / 2 / STEP);
        let dominators = Dominators::new(graph);
        assert_eq!(dominators.dominators(LAST).count(), COUNT);
        assert_eq!(dominators.frontiers().iterated([middle]).len(), depth);
        assert_eq!(LoopForest::new(graph).depth(middle), depth);
        assert_eq!(StronglyConnectedComponents::new(graph).count(), 3);
        let dependences = ProgramDependenceGraph::new(graph, Exceptions::All, []);
        assert_eq!(dependences.backward_slice([middle]).len(), depth + 1);
        assert_eq!(dependences.forward_slice([LAST - 1]).len(), COUNT - 2);
    });
}

#[test]
fn many_jumps_to_one_node() {
    const STEP: usize = 10;
    const TARGET: usize = COUNT / 2;
    let jumps = (0..TARGET).step_by(STEP).map(|from| (from, TARGET));
    on_line_with(jumps.chain([(TARGET - 1, LAST)]), |graph| {
        let dominators = Dominators::new(graph);
        assert_eq!(dominators.immediate_dominator(TARGET), Some(0));
        assert_eq!(dominators.frontiers().iterated(1..TARGET), [TARGET, LAST]);
        let dependences = ProgramDependenceGraph::new(graph, Exceptions::Caught, []);
        assert_eq!(
            dependences.backward_slice(TARGET..LAST).len(),
            LAST - TARGET + TARGET / STEP + 1
        );
        assert_eq!(dependences.forward_slice([0]).len(), LAST);
    });
}
