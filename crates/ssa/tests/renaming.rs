//! Renaming on random graphs, against searches along their paths.

use std::collections::BTreeSet;
use std::convert::Infallible;

use flowthrough_cfg::Dominators;
use flowthrough_core::graph::{AdjacencyGraph, DirectedGraph, Edge, EdgeKind, PreparedGraph};
use flowthrough_laws::graphs;
use flowthrough_ssa::{
    Origin, Placement, Renaming, SparseAnalysis, SsaForm, SsaGraph, SsaNode, Values, Variables,
    Version,
};
use proptest::collection::vec;
use proptest::prelude::*;

const VARIABLES: usize = 5;
const NODES: usize = 40;

/// By node, what it reads and what it writes.
#[derive(Debug)]
struct Program(Vec<(Vec<usize>, Vec<usize>)>);

impl Variables for Program {
    type Node = usize;

    fn variable_count(&self) -> usize {
        VARIABLES
    }

    fn uses(&self, node: usize) -> impl Iterator<Item = usize> {
        self.0[node].0.iter().copied()
    }

    fn definitions(&self, node: usize) -> impl Iterator<Item = usize> {
        self.0[node].1.iter().copied()
    }
}

struct Case<'a> {
    graph: PreparedGraph<'a, AdjacencyGraph>,
    program: &'a Program,
    is_reachable: Vec<bool>,
}

/// The nodes that `step` leads to from `start`, and `start`.
fn closure<T: Ord + Copy>(start: T, mut step: impl FnMut(T) -> Vec<T>) -> BTreeSet<T> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(item) = pending.pop() {
        if seen.insert(item) {
            pending.extend(step(item));
        }
    }
    seen
}

impl Case<'_> {
    fn assigns(&self, edge: &Edge<usize>, variable: usize) -> bool {
        edge.kind != EdgeKind::Handler && self.program.0[edge.from].1.contains(&variable)
    }

    /// The nodes whose definitions reach the start of a node; `None` is the entry.
    fn reaching(&self, variable: usize, node: usize) -> BTreeSet<Option<usize>> {
        let mut found = BTreeSet::new();
        closure(node, |node| {
            found.extend(self.graph.heads().any(|head| head == node).then_some(None));
            let edges = self.graph.edges_to(node).filter(|edge| self.is_reachable[edge.from]);
            let (ends, others): (Vec<_>, _) = edges.partition(|edge| self.assigns(edge, variable));
            found.extend(ends.iter().map(|edge| Some(edge.from)));
            others.iter().map(|edge| edge.from).collect()
        });
        found
    }

    fn is_live(&self, variable: usize, node: usize) -> bool {
        let keeps = |node| self.graph.edges(node).filter(|edge| !self.assigns(edge, variable));
        let later = closure(node, |node| keeps(node).map(|edge| edge.to).collect());
        later.into_iter().any(|node| self.program.0[node].0.contains(&variable))
    }

    /// The iterated frontier of the definitions, where a node that may throw makes its own in a new
    /// node before each successor.
    fn joins(&self, variable: usize) -> Vec<usize> {
        let (mut split, mut sites) = (AdjacencyGraph::new(self.graph.node_count()), Vec::new());
        self.graph.heads().for_each(|head| split.add_head(head));
        for node in self.graph.nodes() {
            let first_site = sites.len();
            let throws = self.graph.handlers(node).next().is_some();
            self.graph.handlers(node).for_each(|handler| split.add_edge(node, handler));
            for successor in self.graph.successors(node).collect::<BTreeSet<_>>() {
                let from = if throws { split.add_node() } else { node };
                throws.then(|| split.add_edge(node, from));
                split.add_edge(from, successor);
                sites.push(from);
            }
            if !self.program.0[node].1.contains(&variable) {
                sites.truncate(first_site);
            }
        }
        Dominators::new(&split).frontiers().iterated(sites)
    }

    fn check(&self, placement: Placement) {
        let renaming = Renaming::new(&self.graph, self.program, placement);
        let mut expected = Vec::new();
        for variable in 0..VARIABLES {
            let is_needed =
                |&it: &usize| placement == Placement::Minimal || self.is_live(variable, it);
            expected.extend(
                self.joins(variable).into_iter().filter(is_needed).map(|it| (it, variable)),
            );
        }
        expected.sort_unstable();
        let phis = renaming.phis().map(|phi| (phi.node, renaming.variable(phi.version)));
        assert_eq!(phis.collect::<Vec<_>>(), expected);

        let operands = |version: Version| {
            let operands =
                renaming.phis().filter(|phi| phi.version == version).flat_map(|it| it.operands);
            let operands =
                operands.filter(|it| it.edge.is_none_or(|edge| self.is_reachable[edge.from]));
            operands.map(|operand| operand.version).collect()
        };
        let form = SsaForm::new(&renaming);
        let solved = Sources.solve(&form).unwrap();
        for (index, node) in form.nodes().enumerate() {
            assert_eq!(form.index_of(node), index);
            if let SsaNode::Definition(defining, position) = node {
                assert_eq!(form.defined_variable(node), renaming.defined(defining).nth(position));
            }
        }
        for node in self.graph.nodes() {
            assert_eq!(solved.is_executable(SsaNode::Node(node)), self.is_reachable[node]);
            let edges = form.edges(SsaNode::Node(node)).map(|it| (it.index, it.kind));
            assert!(edges.eq(self.graph.edges(node).map(|it| (it.index, it.kind))));
        }
        for node in self.graph.nodes().filter(|&node| self.is_reachable[node]) {
            assert!(
                renaming
                    .defined(node)
                    .map(|it| renaming.variable(it))
                    .eq(self.program.definitions(node))
            );
            for (variable, &version) in self.program.uses(node).zip(renaming.used(node)) {
                let sources = closure(version, operands).into_iter().filter_map(|version| {
                    assert_eq!(renaming.variable(version), variable);
                    match renaming.origin(version) {
                        Origin::Entry => Some(None),
                        Origin::Node(node) => Some(Some(node)),
                        Origin::Phi(_) => None,
                    }
                });
                assert_eq!(sources.collect::<BTreeSet<_>>(), self.reaching(variable, node));
                assert_eq!(*solved.value(version), self.reaching(variable, node));
            }
        }
    }
}

/// The nodes whose definitions a version may hold; `None` is the entry.
struct Sources;

impl SparseAnalysis for Sources {
    type Node = SsaNode<usize>;
    type Variable = Version;
    type Constant = Infallible;
    type Value = BTreeSet<Option<usize>>;

    fn new_initial_value(&self) -> Self::Value {
        BTreeSet::new()
    }

    fn entry_value(&self, _: Version) -> Self::Value {
        [None].into()
    }

    fn constant_value(&self, constant: Infallible) -> Self::Value {
        match constant {}
    }

    fn merge(&self, into: &mut Self::Value, other: &Self::Value) {
        into.extend(other);
    }

    fn evaluate(&self, node: Self::Node, _: &Values<Version, Self::Value>) -> Self::Value {
        let SsaNode::Definition(node, _) = node else { panic!("{node:?} needs no evaluation") };
        [Some(node)].into()
    }
}

proptest! {
    #![proptest_config(graphs::seeded(500))]

    #[test]
    fn phis_are_just_enough_to_connect_definitions_with_uses(
        graph in prop_oneof![graphs::exceptional(10), graphs::exceptional(NODES)],
        accesses in vec((vec(0..VARIABLES, 0..2), vec(0..VARIABLES, 0..3)), NODES),
    ) {
        let dominators = Dominators::new(&graph);
        let is_reachable = graph.nodes().map(|node| dominators.is_reachable(node)).collect();
        let case = Case { graph: PreparedGraph::new(&graph), program: &Program(accesses), is_reachable };
        case.check(Placement::Minimal);
        case.check(Placement::Pruned);
    }
}
