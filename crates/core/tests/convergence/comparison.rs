use flowthrough_core::flow::*;
use flowthrough_core::graph::{AdjacencyGraph, shapes};

use crate::ANCESTORS;

/// The length of the longest path, which a loop makes grow for ever.
struct Longest;

impl ForwardFlowAnalysis for Longest {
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
    fn flow_through(&self, length: &mut u64, _: usize) {
        *length += 1;
    }
}

/// Its merge keeps one side, so its result depends on which arrives last.
struct OneSided;

impl ForwardFlowAnalysis for OneSided {
    type Node = usize;
    type Flow = usize;

    fn new_initial_flow(&self) -> usize {
        0
    }
    fn entry_initial_flow(&self) -> usize {
        0
    }
    fn merge(&self, _: &mut usize, _: &usize) {}
    fn flow_through(&self, last: &mut usize, node: usize) {
        *last = node;
    }
}

#[test]
fn counts_are_the_sums_of_separate_solves() {
    let graphs = [shapes::nested_loops(40, 3), shapes::ladder(30), shapes::irreducible(20)];
    let comparison = compare_strategies(&graphs, |_| ANCESTORS, &Options::new(), 2).unwrap();
    assert_eq!((comparison.graphs, comparison.nodes), (3, 90));
    for (run, strategy) in comparison.runs.iter().zip(Strategy::ALL) {
        let (options, mut sum) = (Options::new().strategy(strategy), Statistics::default());
        for graph in &graphs {
            sum += ANCESTORS.solve_with(graph, &options).unwrap().statistics();
        }
        assert_eq!((run.strategy, run.statistics), (strategy, sum));
        assert!(run.time.is_some());
    }
    assert_eq!(comparison.disagreements, [0; 0]);
}

#[test]
fn a_run_over_its_budget_is_reported_and_not_timed() {
    // Round-robin alone needs a second pass over a chain.
    let options = Options::new().visit_budget(15);
    let mut comparison =
        compare_strategies([&shapes::chain(10)], |_| ANCESTORS, &options, 1).unwrap();
    let times: Vec<_> = comparison.runs.iter_mut().map(|run| run.time.take().is_some()).collect();
    assert_eq!(times, [false, true, true, true, true]);
    let expected = "\
| Strategy          | Passes | Visits | Merges | Changes |        Time |
| ----------------- | -----: | -----: | -----: | ------: | ----------: |
| round-robin       |      - |      - |      - |       - | over budget |
| fifo              |      1 |     10 |      0 |       0 |           - |
| lifo              |      1 |     10 |      0 |       0 |           - |
| reverse-postorder |      1 |     10 |      0 |       0 |           - |
| weak-topological  |      1 |     10 |      0 |       0 |           - |

No two strategies that converged disagree.";
    assert_eq!(comparison.to_string(), expected);
}

#[test]
fn the_graph_that_diverges_is_named() {
    let graphs = [shapes::chain(5), shapes::nested_loops(5, 1), shapes::ladder(5)];
    let comparison = compare_strategies(&graphs, |_| Longest, &Options::new(), 0).unwrap();
    for run in &comparison.runs {
        assert_eq!(run.over_budget.iter().map(|it| it.0).collect::<Vec<_>>(), [1]);
    }
    assert!(comparison.to_string().contains("over budget on 1 of 3 graphs"));
}

#[test]
fn a_result_that_depends_on_the_order_is_a_disagreement() {
    let diamond = AdjacencyGraph::from_edges(4, [(0, 1), (0, 2), (1, 3), (2, 3)]);
    let graphs = [&shapes::chain(4), &diamond];
    let comparison = compare_strategies(graphs, |_| OneSided, &Options::new(), 0).unwrap();
    assert_eq!(comparison.disagreements, [1]);
    assert!(comparison.to_string().ends_with("disagree on 1 of 2 graphs, first on graph 1."));
}

#[test]
fn cancellation_ends_the_comparison() {
    let token = Cancellation::new();
    token.cancel();
    let options = Options::new().cancellation(&token);
    let outcome = compare_strategies([&shapes::chain(3)], |_| ANCESTORS, &options, 1);
    assert_eq!(outcome, Err(SolveError::Cancelled));
}
