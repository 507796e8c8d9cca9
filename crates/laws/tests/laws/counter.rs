//! Intervals on `i = 0; while (i < limit) i = i + 1`.

use flowthrough_core::flow::lattice::{Comparison, Interval, Lattice, Width::Bits64};
use flowthrough_core::flow::{Feasibility, ForwardBranchedFlowAnalysis, Options};
use flowthrough_core::graph::{AdjacencyGraph, Edge};
use flowthrough_laws::{FixedPoint, Law, check, check_fixed_point, check_on, values};

#[derive(Clone, Copy)]
struct Counter {
    limit: i64,
    widen: fn(&mut Interval, &Interval),
}

const TO_100: Counter = Counter { limit: 100, widen: Interval::widen };

fn graph() -> AdjacencyGraph {
    AdjacencyGraph::from_edges(4, [(0, 1), (1, 2), (2, 1), (1, 3)])
}

impl ForwardBranchedFlowAnalysis for Counter {
    type Node = usize;
    type Flow = Interval;

    fn new_initial_flow(&self) -> Interval {
        Interval::EMPTY
    }

    fn entry_initial_flow(&self) -> Interval {
        Interval::FULL
    }

    fn merge(&self, into: &mut Interval, other: &Interval) {
        into.join(other);
    }

    fn flow_through(&self, i: &mut Interval, node: usize) {
        match node {
            0 => *i = Interval::constant(0),
            2 => *i = i.add(Interval::constant(1), Bits64),
            _ => {}
        }
    }

    fn flow_through_edge(&self, i: &mut Interval, edge: Edge<usize>) -> Feasibility {
        if edge.from == 1 {
            let test = if edge.to == 2 { Comparison::Lt } else { Comparison::Lt.negated() };
            *i = i.refine(test, Interval::constant(self.limit), Bits64);
        }
        if i.is_empty() { Feasibility::Infeasible } else { Feasibility::Feasible }
    }

    fn widen(&self, next: &mut Interval, previous: &Interval, _: usize) {
        (self.widen)(next, previous);
    }

    fn narrow(&self, next: &mut Interval, previous: &Interval, _: usize) {
        next.narrow(previous);
    }
}

#[test]
fn narrowing_turns_a_post_fixed_point_into_the_exact_one() {
    let graph = graph();
    assert_eq!(check_on(&TO_100, &graph, values::interval()), Ok(()));

    let widened = TO_100.solve_with(&graph, &Options::new().narrowing_passes(0)).unwrap();
    assert_eq!(widened.flow_before(3), Some(Interval::new(100, i64::MAX)));
    assert_eq!(check_fixed_point(&widened), Ok(FixedPoint::Post));

    let narrowed = TO_100.solve(&graph).unwrap();
    assert_eq!(narrowed.flow_before(3), Some(Interval::constant(100)));
    assert_eq!(check_fixed_point(&narrowed), Ok(FixedPoint::Exact));
}

#[test]
fn a_widening_that_is_missing_or_timid_does_not_end() {
    let timid = |next: &mut Interval, _: &Interval| {
        next.join(&next.add(Interval::constant(10), Bits64));
    };
    for widen in [|_: &mut Interval, _: &Interval| {}, timid] {
        let violation = check(&Counter { limit: 1 << 40, widen }, &graph()).unwrap_err();
        assert_eq!(
            (violation.law, violation.place.as_deref()),
            (Law::WideningEnds, Some("node 1"))
        );
    }
}

#[test]
fn a_solve_that_does_not_converge_is_blamed_on_the_law_that_is_broken() {
    let keep_highest = |next: &mut Interval, _: &Interval| {
        *next = next.bounds().map_or(*next, |(_, high)| Interval::constant(high));
    };
    let analysis = Counter { limit: 1 << 40, widen: keep_highest };
    assert!(analysis.solve(&graph()).is_err());
    assert_eq!(check(&analysis, &graph()).unwrap_err().law, Law::WideningIsUpperBound);
}

#[test]
fn a_widening_that_goes_back_ends_below_the_fixed_point() {
    let (graph, analysis) = (graph(), Counter { limit: 100, widen: Interval::clone_from });
    let result = analysis.solve_with(&graph, &Options::new().narrowing_passes(0)).unwrap();
    let violation = check_fixed_point(&result).unwrap_err();
    assert_eq!(violation.place.as_deref(), Some("node 1"));
    assert_eq!([&violation.facts[0].1, &violation.facts[1].1], ["[0, 1]", "[0, 2]"]);
}
