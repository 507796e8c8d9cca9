//! Solves a program without recursion by inlining every call, with the intraprocedural solver.

use std::collections::HashMap;

use flowthrough_core::flow::{BackwardsFlowAnalysis, ForwardFlowAnalysis};
use flowthrough_core::graph::AdjacencyGraph;
use flowthrough_interproc::ifds::{EdgeFunction, Stage};

use crate::supergraph::{Arc, Crossing, Location, Spot, arcs_of, live_seeds};
use crate::toy::{Bits, Call, FACTS, Rules, Toy, ZERO_VALUE};

/// By fact, its value if it holds.
pub type State = [Option<u8>; FACTS as usize];

/// One graph, with a node for each arc and each location of each copy of a method.
struct Inlined<'r> {
    rules: &'r Rules,
    graph: AdjacencyGraph,
    arcs: HashMap<usize, Arc>,
    /// By the calls that lead to the copy.
    locations: HashMap<(Vec<Call>, Location), usize>,
    seeds: Vec<(usize, u8)>,
}

impl Inlined<'_> {
    fn node(&mut self, calls: &[Call], location: Location) -> usize {
        *self.locations.entry((calls.to_vec(), location)).or_insert_with(|| self.graph.add_node())
    }

    fn copy(&mut self, toy: &Toy, method: usize, calls: &[Call]) {
        for arc in arcs_of(toy, self.rules, method) {
            let inside = |call| [calls, &[call]].concat();
            let (from, to) = match arc.crossing {
                Crossing::Within => (self.node(calls, arc.from), self.node(calls, arc.to)),
                Crossing::Up(call) => {
                    (self.node(&inside(call), arc.from), self.node(calls, arc.to))
                }
                Crossing::Down(call) => {
                    self.copy(toy, call.callee, &inside(call));
                    (self.node(calls, arc.from), self.node(&inside(call), arc.to))
                }
            };
            let node = self.graph.add_node();
            self.arcs.insert(node, arc);
            self.graph.add_edge(from, node);
            self.graph.add_edge(node, to);
        }
    }

    /// The intraprocedural solver visits only reachable nodes, so zero needs no fact of its own.
    fn transfer(&self, state: &mut State, node: usize) {
        if let Some(arc) = self.arcs.get(&node) {
            let zero = (!self.rules.methods.is_empty()).then_some((None, ZERO_VALUE.0));
            let facts = (0..).zip(std::mem::take(state));
            for (fact, value) in facts.filter_map(|(fact, it)| Some((Some(fact), it?))).chain(zero)
            {
                for (target, mask) in arc.flow(self.rules, fact) {
                    target.inspect(|&it| add(state, it, mask.apply(&Bits(value)).0));
                }
            }
        }
        for &(_, fact) in self.seeds.iter().filter(|seed| seed.0 == node) {
            add(state, fact, ZERO_VALUE.0);
        }
    }
}

fn add(state: &mut State, fact: u8, value: u8) {
    *state[usize::from(fact)].get_or_insert(0) |= value;
}

fn merge(into: &mut State, other: &State) {
    (0..).zip(other).for_each(|(fact, value)| value.iter().for_each(|&it| add(into, fact, it)));
}

macro_rules! analysis {
    ($($direction:ident),*) => {$(
        impl $direction for &Inlined<'_> {
            type Node = usize;
            type Flow = State;

            fn new_initial_flow(&self) -> State { State::default() }
            fn entry_initial_flow(&self) -> State { State::default() }
            fn merge(&self, into: &mut State, other: &State) { merge(into, other) }
            fn flow_through(&self, state: &mut State, node: usize) { self.transfer(state, node) }
        }
    )*};
}

analysis!(ForwardFlowAnalysis, BackwardsFlowAnalysis);

/// The state at each location that control reaches. All seeds must lie in method 0.
pub fn solve(toy: &Toy, rules: &Rules, is_forward: bool) -> HashMap<Location, State> {
    let (graph, arcs, locations, seeds) = Default::default();
    let mut inlined = Inlined { rules, graph, arcs, locations, seeds };
    let entry = inlined.node(&[], (0, Spot::At(Stage::Entry)));
    inlined.graph.add_head(entry);
    inlined.copy(toy, 0, &[]);
    for (location, fact) in live_seeds(toy, rules) {
        let node = inlined.node(&[], location);
        inlined.seeds.push((node, fact));
    }
    let state_at: Box<dyn Fn(usize) -> Option<State>> = if is_forward {
        let result = ForwardFlowAnalysis::solve(&inlined, &inlined.graph).unwrap();
        Box::new(move |node| result.flow_after(node))
    } else {
        let result = BackwardsFlowAnalysis::solve(&inlined, &inlined.graph).unwrap();
        Box::new(move |node| result.flow_before(node))
    };
    let mut states = HashMap::new();
    for ((_, location), &node) in &inlined.locations {
        state_at(node).inspect(|state| merge(states.entry(*location).or_default(), state));
    }
    states
}
