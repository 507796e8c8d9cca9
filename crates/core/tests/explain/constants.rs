//! Constant propagation, whose facts depend on one another.

use flowthrough_core::flow::lattice::{Environment, Flat, Lattice};
use flowthrough_core::flow::{Cause, Explanation, ForwardFlowAnalysis, Reason};
use flowthrough_core::graph::AdjacencyGraph;

use Statement::{Add, Nothing, Set};

const X: usize = 0;
const Y: usize = 1;

#[derive(Clone, Copy)]
enum Statement {
    Nothing,
    Set(usize, i64),
    /// The first variable becomes the second plus a number.
    Add(usize, usize, i64),
}

struct Constants<'p>(&'p [Statement]);

impl ForwardFlowAnalysis for Constants<'_> {
    type Node = usize;
    type Flow = Environment<usize, Flat<i64>>;

    fn new_initial_flow(&self) -> Self::Flow {
        Environment::new()
    }

    fn entry_initial_flow(&self) -> Self::Flow {
        Environment::new()
    }

    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.join(other);
    }

    fn flow_through(&self, flow: &mut Self::Flow, node: usize) {
        match self.0[node] {
            Nothing => {}
            Set(target, value) => flow.set(target, Flat::Value(value)),
            Add(target, source, value) => flow.set(target, flow.get(source).map(|it| it + value)),
        }
    }
}

const LINE: [(usize, usize); 3] = [(0, 1), (1, 2), (2, 3)];
const DIAMOND: [(usize, usize); 4] = [(0, 1), (0, 2), (1, 3), (2, 3)];

/// Why `x` has this value after the last node.
fn explain(
    program: [Statement; 4],
    edges: &[(usize, usize)],
    value: Flat<i64>,
) -> Explanation<usize> {
    let graph = AdjacencyGraph::from_edges(4, edges.iter().copied());
    Constants(&program).solve(&graph).unwrap().explain_after(3, |flow| flow.get(X) == value)
}

#[test]
fn a_computed_value_is_explained_by_the_nearest_assignments() {
    let why = explain([Set(Y, 4), Add(X, Y, 1), Set(X, 5), Nothing], &DIAMOND, Flat::Value(5));
    assert_eq!(why.reason, Reason::Approximate(vec![Cause::Node(1), Cause::Node(2)]));
    assert_eq!(
        why.describe(&AdjacencyGraph::new(4)),
        "holds. It depends on other facts; it comes to be so nearest at:\n  node 1\n  node 2"
    );
}

#[test]
fn an_assignment_of_the_same_value_hides_the_earlier_one() {
    let why = explain([Set(X, 5), Set(Y, 5), Add(X, Y, 0), Nothing], &LINE, Flat::Value(5));
    assert_eq!(why.reason, Reason::Approximate(vec![Cause::Node(2)]));
}

#[test]
fn a_value_that_is_lost_at_a_join_is_blamed_on_the_merge() {
    let program = [Nothing, Set(X, 5), Set(X, 6), Nothing];
    let reason = Reason::Approximate(vec![Cause::Merge(3)]);
    let lost = explain(program, &DIAMOND, Flat::Value(5));
    assert_eq!(lost, Explanation { holds: false, reason: reason.clone() });
    assert_eq!(explain(program, &DIAMOND, Flat::Top), Explanation { holds: true, reason });
}

#[test]
fn a_value_that_varies_round_a_loop_is_blamed_on_its_head() {
    let edges = [(0, 1), (1, 2), (2, 1), (1, 3)];
    let why = explain([Set(X, 0), Nothing, Add(X, X, 1), Nothing], &edges, Flat::Top);
    assert_eq!(why.reason, Reason::Approximate(vec![Cause::Merge(1)]));
}

#[test]
fn plain_assignments_on_both_arms_are_both_named() {
    let why = explain([Nothing, Set(X, 5), Set(X, 5), Nothing], &DIAMOND, Flat::Value(5));
    assert_eq!(
        why.describe(&AdjacencyGraph::new(4)),
        "holds, because of node 1, along this path:\n  node 1\n  node 3\n\
         and on other paths because of:\n  node 2"
    );
}
