//! Widening ends, gives a post-fixed point, and narrowing wins precision back.

use flowthrough_core::flow::{Strategy, *};
use flowthrough_core::graph::{AdjacencyGraph, Edge, EdgeKind};
use flowthrough_laws::graphs::{exceptional, seeded};
use proptest::prelude::*;

use crate::naive::all_edges;

const INFINITY: u64 = u64::MAX;

/// An upper bound on a counter. Odd nodes add one to it, and the taken edges of every third node
/// need it to be below 100.
struct Bound<Direction>(Direction);

macro_rules! bound {
    ($analysis:ident, $direction:ty) => {
        impl $analysis for Bound<$direction> {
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

            fn flow_through(&self, bound: &mut u64, node: usize) {
                *bound = bound.saturating_add(node as u64 % 2);
            }

            fn flow_through_edge(&self, bound: &mut u64, edge: Edge<usize>) {
                if edge.kind == EdgeKind::Taken && edge.from.is_multiple_of(3) {
                    *bound = (*bound).min(99);
                }
            }

            fn widen(&self, next: &mut u64, _: &u64, _: usize) {
                *next = INFINITY;
            }
        }
    };
}

struct Up;
struct Down;
bound!(ForwardFlowAnalysis, Up);
bound!(BackwardsFlowAnalysis, Down);

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_strategy_ends_at_a_post_fixed_point(graph in exceptional(16), delay in 0..3u32, passes in 0..4u32) {
        for strategy in Strategy::ALL {
            let options = Options::new().strategy(strategy).widening_delay(delay).narrowing_passes(passes);
            let forward = Bound(Up).solve_with(&graph, &options).unwrap();
            let backward = Bound(Down).solve_with(&graph, &options).unwrap();
            for edge in all_edges(&graph) {
                prop_assert!(forward.flow_along(edge) <= forward.flow_before(edge.to));
                let received = match edge.kind {
                    EdgeKind::Handler => backward.flow_before(edge.from),
                    _ => backward.flow_after(edge.from),
                };
                prop_assert!(backward.flow_along(edge) <= received);
            }
        }
    }
}

/// `0: while (i < 100) { 1: i += 1 }  2:`
fn counting_loop() -> AdjacencyGraph {
    AdjacencyGraph::from_edges(3, [(0, 2), (0, 1), (1, 0)])
}

#[test]
fn narrowing_finds_the_bound_that_widening_lost() {
    let graph = counting_loop();
    for strategy in Strategy::ALL {
        let options = Options::new().strategy(strategy);
        let narrowed = Bound(Up).solve_with(&graph, &options).unwrap();
        assert_eq!(narrowed.flow_before(2), Some(100));
        let widened = Bound(Up).solve_with(&graph, &options.narrowing_passes(0)).unwrap();
        assert_eq!(widened.flow_before(2), Some(INFINITY));
    }
}

#[test]
fn a_long_delay_lets_the_loop_converge_by_itself() {
    let graph = counting_loop();
    let result = Bound(Up).solve_with(&graph, &Options::new().widening_delay(100)).unwrap();
    assert_eq!((result.flow_before(2), result.statistics().widenings), (Some(100), 0));
}
