//! An analysis that does not converge ends in an error.

use flowthrough_core::flow::*;
use flowthrough_core::graph::AdjacencyGraph;

/// Counts steps for ever, and cancels its token at 50.
struct Counter(Cancellation);

impl ForwardFlowAnalysis for Counter {
    type Node = usize;
    type Flow = u64;

    fn new_initial_flow(&self) -> u64 {
        0
    }

    fn entry_initial_flow(&self) -> u64 {
        0
    }

    fn merge(&self, into: &mut u64, other: &u64) {
        *into = (*into).max(*other);
    }

    fn flow_through(&self, steps: &mut u64, _: usize) {
        *steps += 1;
        if *steps == 50 {
            self.0.cancel();
        }
    }
}

fn looping() -> AdjacencyGraph {
    AdjacencyGraph::from_edges(4, [(0, 1), (1, 2), (2, 1), (2, 3)])
}

#[test]
fn divergence_names_the_loop_head_under_every_strategy() {
    for strategy in Strategy::ALL {
        let options = Options::new().strategy(strategy);
        let error = Counter(Cancellation::new()).solve_with(&looping(), &options).unwrap_err();
        assert!(
            matches!(error, SolveError::NotConverged(it) if it.node == 1 && it.budget == 24_000)
        );
    }
}

#[test]
fn a_small_loop_does_not_get_the_budget_of_a_large_graph() {
    let line = (0..4_999).map(|node| (node, node + 1));
    let graph = AdjacencyGraph::from_edges(5_000, line.chain([(2, 1)]));
    let error = Counter(Cancellation::new()).solve(&graph).unwrap_err();
    assert!(matches!(error, SolveError::NotConverged(it) if it.node == 1 && it.budget == 50_003));
    let patient = Options::new().visit_budget(60_000);
    let error = Counter(Cancellation::new()).solve_with(&graph, &patient).unwrap_err();
    assert!(matches!(error, SolveError::NotConverged(it) if it.budget == 60_000));
}

/// Node `n` hands a mark on to node `n - 1`, so it moves one node for each trip round a loop. The
/// fact is how far it has come from the last node.
struct ShiftRegister(usize);

impl ForwardFlowAnalysis for ShiftRegister {
    type Node = usize;
    type Flow = usize;

    fn new_initial_flow(&self) -> usize {
        0
    }

    fn entry_initial_flow(&self) -> usize {
        0
    }

    fn merge(&self, into: &mut usize, other: &usize) {
        *into = (*into).max(*other);
    }

    fn flow_through(&self, distance: &mut usize, node: usize) {
        *distance += usize::from(node + *distance + 1 == self.0);
    }
}

#[test]
fn the_default_budget_allows_a_trip_for_each_node() {
    const NODES: usize = 1_200;
    let ring = AdjacencyGraph::from_edges(NODES, (0..NODES).map(|it| (it, (it + 1) % NODES)));
    assert_eq!(ShiftRegister(NODES).solve(&ring).unwrap().flow_before(0), Some(NODES));
}

#[test]
fn the_error_shows_the_facts_that_keep_changing() {
    let options = Options::new().visit_budget(8);
    let error = Counter(Cancellation::new()).solve_with(&looping(), &options).unwrap_err();
    let expected =
        "no fixed point within 8 visits: the fact at node 1 keeps changing\n  from 5\n  to   7\n";
    assert!(error.to_string().starts_with(expected), "{error}");
}

#[test]
fn cancellation_stops_a_running_solve() {
    let token = Cancellation::new();
    let options = Options::new().cancellation(&token);
    assert_eq!(Counter(token).solve_with(&looping(), &options).unwrap_err(), SolveError::Cancelled);
}

#[test]
fn an_empty_graph_has_no_facts() {
    let graph = AdjacencyGraph::new(0);
    for strategy in Strategy::ALL {
        let result =
            Counter(Cancellation::new()).solve_with(&graph, &Options::new().strategy(strategy));
        assert_eq!(result.unwrap().flow_at_exit(), None);
    }
}
