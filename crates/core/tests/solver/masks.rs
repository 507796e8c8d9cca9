//! A random analysis on 16 bits that uses every hook, in all three traits.

use flowthrough_core::flow::{
    BackwardsFlowAnalysis, ExceptionPolicy, Feasibility, ForwardBranchedFlowAnalysis,
    ForwardFlowAnalysis,
};
use flowthrough_core::graph::Edge;
use proptest::prelude::*;

#[derive(Clone, Copy, Debug)]
pub struct Masks {
    pub seed: u64,
    pub is_must: bool,
    pub policy: ExceptionPolicy,
    pub boundary: u16,
    pub has_edge_effects: bool,
}

pub fn masks() -> impl Strategy<Value = Masks> {
    let policy =
        prop_oneof![Just(ExceptionPolicy::BeforeAndAfter), Just(ExceptionPolicy::BeforeOnly)];
    let boundary = prop_oneof![Just(0), Just(!0), any::<u16>()];
    (any::<u64>(), any::<bool>(), policy, boundary, any::<bool>()).prop_map(
        |(seed, is_must, policy, boundary, has_edge_effects)| Masks {
            seed,
            is_must,
            policy,
            boundary,
            has_edge_effects,
        },
    )
}

impl Masks {
    fn random(&self, key: usize) -> [u16; 4] {
        let mut bits = self.seed ^ (key as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        for _ in 0..2 {
            bits = (bits ^ bits >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        }
        [0, 16, 32, 48].map(|shift| (bits >> shift) as u16)
    }

    fn edge_key(edge: Edge<usize>) -> usize {
        ((edge.from * 1009 + edge.to) * 13 + edge.index) * 7 + edge.kind as usize + 5000
    }

    /// What a node generates and kills: about two bits each.
    pub fn effects(&self, key: usize) -> (u16, u16) {
        let [a, b, c, d] = self.random(key);
        (a & b & c, !a & b & d)
    }

    pub fn identity(&self) -> u16 {
        if self.is_must { !0 } else { 0 }
    }

    pub fn join(&self, a: u16, b: u16) -> u16 {
        if self.is_must { a & b } else { a | b }
    }

    pub fn node(&self, flow: u16, key: usize) -> u16 {
        let (generated, killed) = self.effects(key);
        flow & !killed | generated
    }

    pub fn edge(&self, flow: u16, edge: Edge<usize>) -> u16 {
        if self.has_edge_effects { self.node(flow, Self::edge_key(edge)) } else { flow }
    }

    /// Some edges are closed until one bit of the flow has left the identity.
    pub fn is_feasible(&self, flow: u16, edge: Edge<usize>) -> bool {
        let [choice, bit, ..] = self.random(Self::edge_key(edge) + 1);
        choice % 5 != 0 || (flow ^ self.identity()) >> (bit % 16) & 1 != 0
    }
}

macro_rules! analysis {
    ($name:ident: $analysis:ident, $($edge_hook:tt)*) => {
        pub struct $name(pub Masks);

        impl $analysis for $name {
            type Node = usize;
            type Flow = u16;

            fn new_initial_flow(&self) -> u16 {
                self.0.identity()
            }

            fn entry_initial_flow(&self) -> u16 {
                self.0.boundary
            }

            fn merge(&self, into: &mut u16, other: &u16) {
                *into = self.0.join(*into, *other);
            }

            fn flow_through(&self, flow: &mut u16, node: usize) {
                *flow = self.0.node(*flow, node);
            }

            fn exception_policy(&self) -> ExceptionPolicy {
                self.0.policy
            }

            $($edge_hook)*
        }
    };
}

analysis!(Forwards: ForwardFlowAnalysis,
    fn flow_through_edge(&self, flow: &mut u16, edge: Edge<usize>) {
        *flow = self.0.edge(*flow, edge);
    }
);

analysis!(Backwards: BackwardsFlowAnalysis,
    fn flow_through_edge(&self, flow: &mut u16, edge: Edge<usize>) {
        *flow = self.0.edge(*flow, edge);
    }
);

analysis!(Branching: ForwardBranchedFlowAnalysis,
    fn flow_through_edge(&self, flow: &mut u16, edge: Edge<usize>) -> Feasibility {
        let is_feasible = self.0.is_feasible(*flow, edge);
        *flow = self.0.edge(*flow, edge);
        if is_feasible { Feasibility::Feasible } else { Feasibility::Infeasible }
    }
);
