//! One analysis in each direction, with a fault that can be switched on in each hook.

use std::cell::Cell;

use flowthrough_core::flow::{
    BackwardsFlowAnalysis, BitSet, Feasibility, FlowSet, ForwardBranchedFlowAnalysis,
    ForwardFlowAnalysis,
};
use flowthrough_core::graph::{AdjacencyGraph, Edge};
use flowthrough_laws::{FixedPoint, Law, check, check_fixed_point, check_on, graphs, values};
use proptest::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    CopyKeepsOldMembers,
    MergeCancelsOut,
    MergeKeepsTheLast,
    MergeForgetsSmallPairs,
    InitialFlowHasAMember,
    TransferActsOnAbsence,
    TransferFailsOnUnmetFact,
    EdgeActsOnAbsence,
    EdgeClosesAsFactsGrow,
    HandlerGetsTheDifference,
    HandlersSkipTheNode,
    WideningGoesBack,
    NarrowingDropsAll,
    NarrowingAdds,
}

type Set = BitSet<usize>;

/// The nodes that may have run, or may yet run.
struct Visited<const IS_FORWARD: bool>(Cell<Fault>);

fn forward(fault: Fault) -> Visited<true> {
    Visited(fault.into())
}

fn backward(fault: Fault) -> Visited<false> {
    Visited(fault.into())
}

macro_rules! common_hooks {
    () => {
        type Node = usize;
        type Flow = Set;

        fn new_initial_flow(&self) -> Set {
            (self.0.get() == Fault::InitialFlowHasAMember).then_some(9).into_iter().collect()
        }

        fn entry_initial_flow(&self) -> Set {
            Set::new()
        }

        fn copy(&self, into: &mut Set, source: &Set) {
            match self.0.get() {
                Fault::CopyKeepsOldMembers => into.union_with(source),
                _ => into.clone_from(source),
            }
        }

        fn merge(&self, into: &mut Set, other: &Set) {
            let is_uneven = !into.is_subset(other) && !other.is_subset(into);
            match self.0.get() {
                Fault::MergeCancelsOut if into == other => into.clear(),
                Fault::MergeKeepsTheLast => into.clone_from(other),
                Fault::MergeForgetsSmallPairs if is_uneven => into.intersect_with(other),
                _ => into.union_with(other),
            }
        }

        fn flow_through(&self, flow: &mut Set, node: usize) {
            match self.0.get() {
                Fault::TransferActsOnAbsence if node == 4 && flow.contains(2) => {}
                Fault::TransferFailsOnUnmetFact if flow.contains(11) => flow.clear(),
                _ => flow.insert(node),
            }
        }

        fn widen(&self, next: &mut Set, previous: &Set, _: usize) {
            if self.0.get() == Fault::WideningGoesBack {
                next.clone_from(previous);
            }
        }

        fn narrow(&self, next: &mut Set, _: &Set, _: usize) {
            match self.0.get() {
                Fault::NarrowingDropsAll => next.clear(),
                Fault::NarrowingAdds => next.insert(9),
                _ => {}
            }
        }
    };
}

impl ForwardBranchedFlowAnalysis for Visited<true> {
    common_hooks!();

    fn flow_through_edge(&self, flow: &mut Set, edge: Edge<usize>) -> Feasibility {
        match self.0.get() {
            Fault::EdgeActsOnAbsence if edge.to == 5 && !flow.contains(3) => flow.insert(9),
            Fault::EdgeClosesAsFactsGrow if edge.to == 5 && flow.contains(3) => {
                return Feasibility::Infeasible;
            }
            _ => {}
        }
        Feasibility::Feasible
    }

    fn flow_to_handler(&self, flow: &mut Set, after: &Set, _: usize) {
        let before = std::mem::replace(flow, after.clone());
        if self.0.get() == Fault::HandlerGetsTheDifference {
            flow.subtract(&before);
        }
    }
}

impl BackwardsFlowAnalysis for Visited<false> {
    common_hooks!();

    fn flow_from_handlers(&self, flow: &mut Set, handlers: &Set, node: usize) {
        if self.0.get() != Fault::HandlersSkipTheNode {
            self.flow_through(flow, node);
        }
        match self.0.get() {
            Fault::HandlerGetsTheDifference => flow.subtract(handlers),
            _ => flow.union_with(handlers),
        }
    }
}

/// A loop around a diamond, one arm of which may throw.
fn graph() -> AdjacencyGraph {
    let mut graph =
        AdjacencyGraph::from_edges(7, [(0, 1), (1, 2), (1, 3), (2, 4), (3, 4), (4, 1), (4, 5)]);
    graph.add_handler(2, 6);
    graph
}

fn sets() -> impl Strategy<Value = Set> {
    values::set(0..12usize)
}

macro_rules! assert_breaks {
    ($analysis:expr, $law:expr) => {
        let analysis = $analysis;
        for outcome in [check(&analysis, &graph()), check_on(&analysis, &graph(), sets())] {
            assert_eq!(outcome.map_err(|it| it.law), Err($law), "{:?}", analysis.0);
        }
    };
}

#[test]
fn each_fault_breaks_its_own_law() {
    for (fault, law) in [
        (Fault::CopyKeepsOldMembers, Law::Copy),
        (Fault::MergeCancelsOut, Law::Idempotent),
        (Fault::MergeKeepsTheLast, Law::Commutative),
        (Fault::MergeForgetsSmallPairs, Law::Associative),
        (Fault::InitialFlowHasAMember, Law::Identity),
        (Fault::TransferActsOnAbsence, Law::MonotoneTransfer),
        (Fault::HandlerGetsTheDifference, Law::MonotoneException),
        (Fault::WideningGoesBack, Law::WideningIsUpperBound),
        (Fault::NarrowingDropsAll, Law::NarrowingIsBetween),
        (Fault::NarrowingAdds, Law::NarrowingIsBetween),
    ] {
        assert_breaks!(forward(fault), law);
        assert_breaks!(backward(fault), law);
    }
    assert_breaks!(forward(Fault::EdgeActsOnAbsence), Law::MonotoneEdge);
    assert_breaks!(forward(Fault::EdgeClosesAsFactsGrow), Law::MonotoneEdge);
    assert_breaks!(backward(Fault::HandlersSkipTheNode), Law::QuietHandlers);
}

#[test]
fn a_counterexample_is_small_and_names_the_node() {
    let analysis = forward(Fault::TransferActsOnAbsence);
    let generated = check_on(&analysis, &graph(), sets()).unwrap_err().to_string();
    let expected = "\
`flow_through` is not monotone at node 4
  smaller input    = {}
  larger input     = {2}
  from the smaller = {4}
  from the larger  = {2}
A fact that covers more paths";
    assert!(generated.starts_with(expected), "{generated}");
    let met = check(&analysis, &graph()).unwrap_err().to_string();
    assert!(met.starts_with(expected), "{met}");
}

#[test]
fn a_strategy_finds_what_the_graph_does_not_show() {
    let analysis = forward(Fault::TransferFailsOnUnmetFact);
    assert_eq!(check(&analysis, &graph()), Ok(()));
    assert_eq!(check_on(&analysis, &graph(), sets()).unwrap_err().law, Law::MonotoneTransfer);
}

#[test]
fn facts_that_double_at_each_join_do_not_exhaust_memory() {
    struct Lists;

    impl ForwardFlowAnalysis for Lists {
        type Node = usize;
        type Flow = Vec<usize>;

        fn new_initial_flow(&self) -> Vec<usize> {
            Vec::new()
        }

        fn entry_initial_flow(&self) -> Vec<usize> {
            Vec::new()
        }

        fn merge(&self, into: &mut Vec<usize>, other: &Vec<usize>) {
            into.extend(other);
        }

        fn flow_through(&self, flow: &mut Vec<usize>, node: usize) {
            flow.push(node);
        }
    }

    let ladder =
        AdjacencyGraph::from_edges(202, (0..200).flat_map(|it| [(it, it + 1), (it, it + 2)]));
    assert_eq!(check(&Lists, &ladder).unwrap_err().law, Law::Idempotent);
}

#[test]
fn facts_of_another_analysis_are_no_fixed_point() {
    let graph = graph();
    let result = forward(Fault::EdgeClosesAsFactsGrow).solve(&graph).unwrap();
    result.analysis().0.set(Fault::None);
    let violation = check_fixed_point(&result).unwrap_err();
    assert_eq!((violation.law, violation.place.as_deref()), (Law::FixedPoint, Some("node 5")));
    assert_eq!(violation.facts[0].1, "unreachable");

    let result = backward(Fault::TransferFailsOnUnmetFact).solve(&graph).unwrap();
    result.analysis().0.set(Fault::InitialFlowHasAMember);
    assert_eq!(check_fixed_point(&result).unwrap_err().law, Law::FixedPoint);
}

proptest! {
    #![proptest_config(graphs::seeded(100))]

    #[test]
    fn without_a_fault_all_is_well(graph in graphs::exceptional(12)) {
        let (forward, backward) = (forward(Fault::None), backward(Fault::None));
        check(&forward, &graph)?;
        check(&backward, &graph)?;
        prop_assert_eq!(check_fixed_point(&forward.solve(&graph)?)?, FixedPoint::Exact);
        prop_assert_eq!(check_fixed_point(&backward.solve(&graph)?)?, FixedPoint::Exact);
    }
}
