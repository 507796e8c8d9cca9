//! One fact that is generated and killed at random, and every path that could explain it.

use std::collections::HashSet;

use flowthrough_core::flow::{
    BackwardsFlowAnalysis, Cause, ExceptionPolicy, Explanation, ForwardFlowAnalysis, Reason,
};
use flowthrough_core::graph::{AdjacencyGraph, DirectedGraph, Edge, EdgeKind};
use flowthrough_laws::graphs;
use proptest::prelude::*;

const NODES: usize = 7;

/// An effect sets the fact, or leaves it alone.
#[derive(Clone, Debug)]
struct Program {
    graph: AdjacencyGraph,
    on_nodes: Vec<Option<bool>>,
    on_edges: Vec<Option<bool>>,
    at_boundary: bool,
    is_must: bool,
    is_forward: bool,
    may_complete_before_throwing: bool,
}

struct Analysis<'p, const IS_FORWARD: bool>(&'p Program);

macro_rules! analysis {
    ($kind:ident, $is_forward:literal) => {
        impl $kind for Analysis<'_, $is_forward> {
            type Node = usize;
            type Flow = bool;

            fn new_initial_flow(&self) -> bool {
                self.0.is_must
            }

            fn entry_initial_flow(&self) -> bool {
                self.0.at_boundary
            }

            fn merge(&self, into: &mut bool, other: &bool) {
                *into = if self.0.is_must { *into && *other } else { *into || *other };
            }

            fn flow_through(&self, flow: &mut bool, node: usize) {
                *flow = self.0.on_nodes[node].unwrap_or(*flow);
            }

            fn flow_through_edge(&self, flow: &mut bool, edge: Edge<usize>) {
                *flow = self.0.on_edge(edge).unwrap_or(*flow);
            }

            fn exception_policy(&self) -> ExceptionPolicy {
                match self.0.may_complete_before_throwing {
                    true => ExceptionPolicy::BeforeAndAfter,
                    false => ExceptionPolicy::BeforeOnly,
                }
            }
        }
    };
}

analysis!(ForwardFlowAnalysis, true);
analysis!(BackwardsFlowAnalysis, false);

/// A path from the point in question to the nearest effect on it.
#[derive(Debug)]
struct Path {
    cause: Cause<usize>,
    value: bool,
    /// In the order of execution.
    edges: Vec<Edge<usize>>,
}

impl Program {
    fn on_edge(&self, edge: Edge<usize>) -> Option<bool> {
        self.on_edges[(edge.from * NODES + edge.to + edge.index) % self.on_edges.len()]
    }

    fn explain(&self, node: usize, is_after: bool) -> Explanation<usize> {
        macro_rules! ask {
            ($is_forward:literal) => {{
                let result = Analysis::<$is_forward>(self).solve(&self.graph).unwrap();
                match is_after {
                    true => result.explain_after(node, |&it| it),
                    false => result.explain_before(node, |&it| it),
                }
            }};
        }
        if self.is_forward { ask!(true) } else { ask!(false) }
    }

    fn reachable(&self) -> HashSet<usize> {
        let mut reached: HashSet<_> = self.graph.heads().collect();
        for _ in 0..NODES {
            let next = reached.iter().flat_map(|&it| self.graph.edges(it)).map(|it| it.to);
            reached.extend(next.collect::<Vec<_>>());
        }
        reached
    }

    /// All paths that repeat no edge.
    fn paths(&self, node: usize, is_after: bool) -> Vec<Path> {
        let mut walk = Walk { program: self, edges: Vec::new(), paths: Vec::new() };
        match (self.is_forward, is_after) {
            (true, false) => walk.back_from(node),
            (true, true) => walk.through(node, false, |walk| walk.back_from(node)),
            (false, true) => walk.on_from(node, false),
            (false, false) => walk.run(node),
        }
        walk.paths
    }
}

struct Walk<'p> {
    program: &'p Program,
    edges: Vec<Edge<usize>>,
    paths: Vec<Path>,
}

impl Walk<'_> {
    fn meet(&mut self, cause: Cause<usize>, effect: Option<bool>, go_on: impl Fn(&mut Self)) {
        let Some(value) = effect else { return go_on(self) };
        let mut edges = self.edges.clone();
        if self.program.is_forward {
            edges.reverse();
        }
        self.paths.push(Path { cause, value, edges });
    }

    fn boundary(&mut self, node: usize) {
        self.meet(Cause::Boundary(node), Some(self.program.at_boundary), |_| {});
    }

    fn through(&mut self, node: usize, throws: bool, go_on: impl Fn(&mut Self)) {
        let completes = !throws || self.program.may_complete_before_throwing;
        let effect = self.program.on_nodes[node].filter(|_| completes);
        self.meet(Cause::Node(node), effect, &go_on);
        if throws && effect.is_some() {
            go_on(self);
        }
    }

    fn along(&mut self, edge: Edge<usize>, go_on: impl Fn(&mut Self)) {
        if !self.edges.contains(&edge) {
            self.edges.push(edge);
            self.meet(Cause::Edge(edge), self.program.on_edge(edge), go_on);
            self.edges.pop();
        }
    }

    fn back_from(&mut self, node: usize) {
        let graph = &self.program.graph;
        if graph.heads().any(|head| head == node) {
            self.boundary(node);
        }
        let edges = self.program.reachable().into_iter().flat_map(|it| graph.edges(it));
        for edge in edges.filter(|edge| edge.to == node) {
            let throws = edge.kind == EdgeKind::Handler;
            self.along(edge, |it| it.through(edge.from, throws, |it| it.back_from(edge.from)));
        }
    }

    fn run(&mut self, node: usize) {
        let graph = &self.program.graph;
        self.through(node, false, |walk| walk.on_from(node, false));
        if graph.escapes(node) || graph.handlers(node).next().is_some() {
            self.through(node, true, |walk| walk.on_from(node, true));
        }
    }

    fn on_from(&mut self, node: usize, throws: bool) {
        let graph = &self.program.graph;
        let skeleton = graph.skeleton();
        let segment = skeleton.segment_of(node);
        let is_exit = skeleton.is_exit(segment) && skeleton.nodes(segment).end == node + 1;
        if if throws { graph.escapes(node) } else { is_exit } {
            self.boundary(node);
        }
        for edge in graph.edges(node).filter(|edge| throws == (edge.kind == EdgeKind::Handler)) {
            self.along(edge, |walk| walk.run(edge.to));
        }
    }
}

fn programs() -> impl Strategy<Value = Program> {
    let effects =
        |share| proptest::collection::vec(proptest::option::weighted(share, any::<bool>()), NODES);
    let graphs = graphs::exceptional(NODES).prop_filter("few enough paths to list", |graph| {
        graph.nodes().flat_map(|it| graph.edges(it)).count() <= 11
    });
    (graphs, effects(0.35), effects(0.1), any::<[bool; 4]>()).prop_map(
        |(graph, on_nodes, on_edges, flags)| {
            let [at_boundary, is_must, is_forward, may_complete_before_throwing] = flags;
            Program {
                graph,
                on_nodes,
                on_edges,
                at_boundary,
                is_must,
                is_forward,
                may_complete_before_throwing,
            }
        },
    )
}

fn causes<'p>(paths: impl IntoIterator<Item = &'p Path>) -> HashSet<Cause<usize>> {
    paths.into_iter().map(|path| path.cause).collect()
}

/// Whether a may-fact holds just before the effect that ends a path, in the analysis's direction.
fn arrives_at(program: &Program, cause: Cause<usize>) -> bool {
    let holds = |node, is_after| program.paths(node, is_after).iter().any(|path| path.value);
    match cause {
        Cause::Node(node) => holds(node, !program.is_forward),
        Cause::Edge(edge) if !program.is_forward => holds(edge.to, false),
        Cause::Edge(edge) if edge.kind != EdgeKind::Handler => holds(edge.from, true),
        Cause::Edge(Edge { from, .. }) => {
            holds(from, false) || program.may_complete_before_throwing && holds(from, true)
        }
        Cause::Boundary(_) | Cause::Merge(_) => false,
    }
}

fn check(program: &Program, node: usize, is_after: bool) -> Result<(), TestCaseError> {
    let Explanation { holds, reason } = program.explain(node, is_after);
    prop_assert_eq!(reason == Reason::Unreachable, !program.reachable().contains(&node));
    let paths = program.paths(node, is_after);
    let deciding: Vec<_> = paths.iter().filter(|path| path.value != program.is_must).collect();
    if reason != Reason::Unreachable {
        prop_assert_eq!(holds, deciding.is_empty() == program.is_must);
        prop_assert_eq!(matches!(reason, Reason::OnePath { .. }), !deciding.is_empty());
    }
    match reason {
        Reason::Unreachable => {}
        Reason::OnePath { origin, path, other_origins } => {
            prop_assert!(deciding.iter().any(|it| it.cause == origin && it.edges == path));
            prop_assert!(deciding.iter().all(|it| it.edges.len() >= path.len()));
            let all = causes(deciding);
            prop_assert!(other_origins.iter().all(|it| all.contains(it) && *it != origin));
        }
        Reason::AllPaths(found) if holds => {
            // A node that throws cannot be relied on to have generated the fact.
            let mut relied_on = Program { may_complete_before_throwing: false, ..program.clone() };
            // A fact that is never lost anywhere is put down to the boundary alone.
            let reachable = program.reachable();
            let mut edges = reachable.iter().flat_map(|&it| program.graph.edges(it));
            if program.at_boundary
                && reachable.iter().all(|&it| program.on_nodes[it] != Some(false))
                && edges.all(|edge| program.on_edge(edge) != Some(false))
            {
                (relied_on.on_nodes, relied_on.on_edges) = (vec![None; NODES], vec![None]);
            }
            prop_assert_eq!(HashSet::from_iter(found), causes(&relied_on.paths(node, is_after)));
        }
        Reason::AllPaths(killers) => {
            prop_assert!(!killers.is_empty());
            prop_assert!(killers.iter().all(|&it| arrives_at(program, it)));
            for cause in causes(&paths).into_iter().filter(|&it| arrives_at(program, it)) {
                prop_assert!(killers.contains(&cause));
            }
        }
        Reason::NeverGenerated => {
            let without_kills = Program {
                on_nodes: program.on_nodes.iter().map(|it| it.filter(|&it| it)).collect(),
                on_edges: program.on_edges.iter().map(|it| it.filter(|&it| it)).collect(),
                ..program.clone()
            };
            prop_assert!(without_kills.paths(node, is_after).iter().all(|path| !path.value));
        }
        Reason::Approximate(_) => prop_assert!(false, "the fact is gen/kill"),
    }
    Ok(())
}

proptest! {
    #![proptest_config(graphs::seeded(1000))]

    #[test]
    fn explanations_agree_with_all_paths(program in programs()) {
        for node in program.graph.nodes() {
            check(&program, node, false)?;
            check(&program, node, true)?;
        }
    }
}

#[test]
fn a_long_path_needs_no_deep_stack() {
    let length = 100_000;
    let program = Program {
        graph: AdjacencyGraph::from_edges(length, (1..length).map(|to| (to - 1, to))),
        on_nodes: vec![None; length],
        on_edges: vec![None],
        at_boundary: true,
        is_must: false,
        is_forward: false,
        may_complete_before_throwing: false,
    };
    let Reason::OnePath { origin, path, .. } = program.explain(0, false).reason else { panic!() };
    assert_eq!((origin, path.len()), (Cause::Boundary(length - 1), length - 1));
}
