//! Large programs, and problems that do not converge.

use flowthrough_core::flow::lattice::Lattice;
use flowthrough_core::flow::{Cancellation, Direction};
use flowthrough_core::graph::AdjacencyGraph;
use flowthrough_interproc::ifds::{
    EdgeFunction, Exit, Facts, IdeProblem, IfdsError, IfdsOptions, IfdsProblem, Seeds, Stage, Via,
};

use crate::toy::{Call, Method, Point, Site, Toy};

/// A straight method whose nodes have these callees.
fn straight(callees: impl IntoIterator<Item = Option<usize>>) -> Method {
    let site = |it: Option<_>| Site {
        callees: Vec::from_iter(it.map(|it| (it, false))),
        ..Site::default()
    };
    let sites: Vec<_> = callees.into_iter().map(site).collect();
    let graph = AdjacencyGraph::from_edges(sites.len(), (1..sites.len()).map(|to| (to - 1, to)));
    Method { graph, sites, is_left_out: false }
}

/// Each method calls the next this many times.
fn chain(length: usize, calls: usize) -> Toy {
    let callers = (1..length).map(|next| straight(vec![Some(next); calls]));
    Toy { methods: callers.chain([straight([None])]).collect() }
}

fn looping() -> Toy {
    let mut method = straight([None; 2]);
    method.graph.add_edge(1, 0);
    Toy { methods: vec![method] }
}

/// One number, which goes through every call and grows by so much at any other node.
struct Counter<const IS_FORWARD: bool>(u64);

impl<const IS_FORWARD: bool> IfdsProblem for Counter<IS_FORWARD> {
    type Method = usize;
    type Node = usize;
    type Fact = u64;
    const DIRECTION: Direction = if IS_FORWARD { Direction::Forward } else { Direction::Backward };

    fn seeds(&self, seeds: &mut Seeds<u64, (), usize, usize>) {
        seeds.at(0, if IS_FORWARD { Stage::Entry } else { Stage::Exit(Exit::Return) }, 0);
    }

    fn normal_flow(&self, _: Point, fact: Option<&u64>, out: &mut Facts<u64>) {
        out.extend(fact.map(|it| it + self.0));
    }

    fn call_flow(&self, _: Call, _: Option<&u64>, out: &mut Facts<u64>) {
        out.keep();
    }

    fn return_flow(&self, _: Call, _: Exit, _: Option<&u64>, out: &mut Facts<u64>) {
        out.keep();
    }

    fn call_to_return_flow(&self, _: Point, _: Option<&u64>, _: &mut Facts<u64>) {}
}

#[test]
fn a_chain_of_100_000_calls_needs_little_stack() {
    let run = || {
        let toy = chain(100_000, 1);
        let forward = Counter::<true>(1).solve(&toy).unwrap();
        let witness = forward.witness(0, Stage::Exit(Exit::Return), &1).unwrap();
        assert_eq!(witness.len(), 4 * 100_000);
        let backward = Counter::<false>(1).solve(&toy).unwrap();
        assert_eq!(backward.flow_at(0, Stage::Entry), [&1]);
        assert_eq!(backward.witness(0, Stage::Entry, &1).unwrap().len(), witness.len());
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(run).unwrap().join().unwrap();
}

#[test]
fn short_lived_facts_in_a_huge_method_take_linear_work() {
    let toy = Toy { methods: vec![straight(vec![None; 100_000])] };
    let result = Counter::<true>(1).solve(&toy).unwrap();
    assert_eq!(result.flow_before(Point { method: 0, node: 77_777 }), [&77_777]);
    assert!(result.statistics().steps < 110_000, "{result:?}");
}

#[test]
fn a_witness_does_not_double_with_each_level_of_calls() {
    let toy = chain(64, 2);
    let result = Counter::<true>(0).solve(&toy).unwrap();
    let witness = result.witness(0, Stage::Exit(Exit::Return), &0).unwrap();
    assert!(witness.len() < 11_000);
    assert!(witness.iter().any(|step| matches!(step.via, Via::Summary(_))));
}

#[test]
fn endless_facts_end_in_an_error() {
    let error = Counter::<true>(1).solve(&looping()).unwrap_err().to_string();
    assert!(
        error.starts_with("more than 10128 different facts; the latest is 10129, in method 0"),
        "{error}"
    );
}

#[test]
fn a_solve_can_be_cancelled() {
    let token = Cancellation::new();
    token.cancel();
    let options = IfdsOptions::new().cancellation(&token);
    assert_eq!(
        Counter::<true>(0).solve_with(&looping(), &options).unwrap_err(),
        IfdsError::Cancelled
    );
}

/// As a value, the most nodes on a path; as a function, it adds itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Length(u64);

impl Lattice for Length {
    fn bottom() -> Self {
        Self(0)
    }

    fn join(&mut self, other: &Self) {
        self.0 = self.0.max(other.0);
    }
}

impl EdgeFunction for Length {
    type Value = Self;

    fn identity() -> Self {
        Self(0)
    }

    fn apply(&self, value: &Self) -> Self {
        self.then(value)
    }

    fn then(&self, next: &Self) -> Self {
        Self(self.0 + next.0)
    }

    fn join(&self, other: &Self) -> Self {
        Self(self.0.max(other.0))
    }
}

struct LongestPath;

impl IdeProblem for LongestPath {
    type Method = usize;
    type Node = usize;
    type Fact = ();
    type Value = Length;
    type Function = Length;

    fn zero_value(&self) -> Length {
        Length(0)
    }

    fn seeds(&self, seeds: &mut Seeds<(), Length, usize, usize>) {
        seeds.at_with(0, Stage::Entry, (), Length(10));
    }

    fn normal_flow(&self, _: Point, _: Option<&()>, out: &mut Facts<(), Length>) {
        out.keep_with(Length(1));
    }

    fn call_flow(&self, _: Call, _: Option<&()>, out: &mut Facts<(), Length>) {
        out.keep_with(Length(1));
    }

    fn return_flow(&self, _: Call, _: Exit, _: Option<&()>, _: &mut Facts<(), Length>) {}
}

#[test]
fn values_go_down_a_long_chain() {
    let toy = chain(100_000, 1);
    let result = LongestPath.solve(&toy).unwrap();
    assert_eq!(result.value_after(Point { method: 99_999, node: 0 }, &()), Length(100_010));
}

#[test]
fn endless_functions_and_endless_values_end_in_an_error() {
    let recursive = Toy { methods: vec![straight([Some(0)])] };
    for toy in [looping(), recursive] {
        let error = LongestPath.solve_with(&toy, &IfdsOptions::new().step_limit(500)).unwrap_err();
        assert!(matches!(error, IfdsError::NotConverged { limit: 500, .. }), "{error}");
    }
}
