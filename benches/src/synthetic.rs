//! Generated graphs, and analyses for them. What a node does follows from a hash of its number,
//! and facts have one size in graphs of every size, so that a visit always costs the same.

use std::marker::PhantomData;

use flowthrough::flow::lattice::{Comparison, Interval, Lattice, Width};
use flowthrough::graph::shapes;
use flowthrough::prelude::*;

/// A name, and the function that makes a graph with so many nodes.
pub type Shape = (&'static str, fn(usize) -> AdjacencyGraph);

/// The shapes that are measured.
pub const SHAPES: [Shape; 6] = [
    ("chain", shapes::chain),
    ("ladder", shapes::ladder),
    ("nests of depth 8", |nodes| shapes::nested_loops(nodes, 8)),
    ("one deep nest", |nodes| shapes::nested_loops(nodes, usize::MAX)),
    ("irreducible", shapes::irreducible),
    ("switch in a loop", shapes::switch_in_loop),
];

/// The visits that a solve may make for each node.
pub const VISITS_PER_NODE: u64 = 100;

/// The powers of ten from 100 to `largest`.
pub fn sizes(largest: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(100_usize), |size| size.checked_mul(10))
        .take_while(move |&size| size <= largest)
}

/// The options for a graph with this many nodes.
pub fn options(nodes: usize) -> Options {
    Options::new().visit_budget(VISITS_PER_NODE * nodes as u64)
}

/// Bytes that look random, and depend on the node alone.
#[inline]
fn choices(node: usize) -> [u8; 8] {
    const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;
    let mixed = (node as u64 + 1).wrapping_mul(SPREAD);
    (mixed ^ (mixed >> 32)).wrapping_mul(SPREAD).to_be_bytes()
}

/// A may-problem over 64 facts, in which each node kills one and generates one.
pub struct Bits<Direction>(PhantomData<Direction>);

impl<Direction> Bits<Direction> {
    /// The analysis, for any graph.
    pub fn analysis() -> GenKillAnalysis<Self> {
        Self(PhantomData).into_analysis()
    }
}

impl<Direction> GenKill for Bits<Direction> {
    type Node = usize;
    type Fact = usize;
    type Direction = Direction;
    type Paths = May;

    #[inline]
    fn effects(&self, node: usize, facts: &mut impl Effects<usize>) {
        let [killed, generated, ..] = choices(node);
        facts.kill(usize::from(killed % 64));
        facts.generate(usize::from(generated % 64));
    }
}

/// The intervals of four variables, with widening. Each node is `x = c`, `x = y` or, half of the
/// time, `x = x < 1000 ? x + 1 : 0`.
pub struct Counters;

impl ForwardFlowAnalysis for Counters {
    type Node = usize;
    type Flow = [Interval; 4];

    #[inline]
    fn new_initial_flow(&self) -> Self::Flow {
        [Interval::EMPTY; 4]
    }

    #[inline]
    fn entry_initial_flow(&self) -> Self::Flow {
        [Interval::constant(0); 4]
    }

    #[inline]
    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.iter_mut().zip(other).for_each(|(into, other)| into.join(other));
    }

    #[inline]
    fn flow_through(&self, values: &mut Self::Flow, node: usize) {
        let [statement, target, operand, ..] = choices(node);
        let target = usize::from(target % 4);
        values[target] = match statement % 4 {
            0 => Interval::constant(operand.into()),
            1 => values[usize::from(operand % 4)],
            _ => count_up(values[target]),
        };
    }

    #[inline]
    fn widen(&self, next: &mut Self::Flow, previous: &Self::Flow, _: usize) {
        next.iter_mut().zip(previous).for_each(|(next, previous)| next.widen(previous));
    }
}

#[inline]
fn count_up(value: Interval) -> Interval {
    let test = |comparison| value.refine(comparison, Interval::constant(1000), Width::Bits64);
    let next = test(Comparison::Lt).add(Interval::constant(1), Width::Bits64);
    if test(Comparison::Lt.negated()).is_empty() { next } else { next.hull(Interval::constant(0)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_intervals_need_widening_on_every_shape_with_a_loop() {
        for (name, shape) in SHAPES {
            let graph = shape(1000);
            let widenings = Counters.solve(&graph).unwrap().statistics().widenings;
            assert_eq!(widenings > 0, graph.skeleton().has_cycle(), "{name}");
        }
    }
}
