//! Huge graphs solve on a small stack, with work in proportion to their size.

use std::cell::Cell;

use flowthrough_core::flow::*;
use flowthrough_core::graph::{AdjacencyGraph, DirectedGraph};

/// Whether control can have passed (or can still pass) one node. It counts its own work.
struct Passes<'a, Direction> {
    node: usize,
    steps: &'a Cell<usize>,
    direction: std::marker::PhantomData<Direction>,
}

impl<Direction> GenKill for Passes<'_, Direction> {
    type Node = usize;
    type Fact = usize;
    type Direction = Direction;
    type Paths = May;

    fn effects(&self, node: usize, facts: &mut impl Effects<usize>) {
        self.steps.set(self.steps.get() + 1);
        if node == self.node {
            facts.generate(0);
        }
    }
}

/// Solves in one direction, reads every fact in both orders, and counts the nodes with the fact.
fn count<Direction>(graph: &AdjacencyGraph, node: usize) -> usize
where
    for<'a> GenKillAnalysis<Passes<'a, Direction>>:
        Problem<Direction, Point = usize, Fact = BitSet<usize>>,
{
    let steps = Cell::new(0);
    let analysis = Passes::<Direction> { node, steps: &steps, direction: Default::default() };
    let result = solve(analysis.into_analysis(), graph, &Options::new(), &mut ()).unwrap();
    let mut cursor = result.cursor();
    let mut holds = |&node: &usize| {
        cursor.flow_before(node).unwrap().contains(0) | cursor.flow_after(node).unwrap().contains(0)
    };
    let found = graph.nodes().filter(&mut holds).count();
    assert_eq!(graph.nodes().rev().filter(&mut holds).count(), found);
    assert!(steps.get() <= 8 * graph.node_count(), "{} steps", steps.get());
    found
}

fn check(graph: AdjacencyGraph, node: usize, forward: usize, backward: usize) {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    let counts =
        thread.spawn(move || (count::<Forward>(&graph, node), count::<Backward>(&graph, node)));
    assert_eq!(counts.unwrap().join().unwrap(), (forward, backward));
}

fn line(nodes: usize) -> AdjacencyGraph {
    AdjacencyGraph::from_edges(nodes, (1..nodes).map(|to| (to - 1, to)))
}

/// A line of nests, in each of which the second half of the nodes jump back to the first half.
fn nests(count: usize, depth: usize) -> AdjacencyGraph {
    let mut graph = line(2 * depth * count + 1);
    for start in (0..count).map(|nest| 2 * depth * nest) {
        (0..depth).for_each(|level| graph.add_edge(start + 2 * depth - 1 - level, start + level));
    }
    graph
}

#[test]
fn a_million_nodes_in_a_line() {
    check(line(1_000_000), 400_000, 600_000, 400_001);
}

#[test]
fn a_million_nodes_in_nests_of_depth_20() {
    check(nests(25_000, 20), 400_020, 600_001, 400_040);
}

#[test]
fn one_nest_of_depth_100_000() {
    check(nests(1, 100_000), 100_000, 200_001, 200_000);
}
