//! The tools with which users study convergence, and the graphs that they bring.

mod comparison;
#[cfg(feature = "petgraph")]
mod rooted;
mod shapes;

use flowthrough_core::flow::{BitSet, FlowSet, ForwardFlowAnalysis};

/// The nodes that can have run, each under the number that the function gives it.
struct Ancestors<Node>(fn(Node) -> usize);

impl<Node: Copy> ForwardFlowAnalysis for Ancestors<Node> {
    type Node = Node;
    type Flow = BitSet<usize>;

    fn new_initial_flow(&self) -> Self::Flow {
        BitSet::new()
    }
    fn entry_initial_flow(&self) -> Self::Flow {
        BitSet::new()
    }
    fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) {
        into.union_with(other);
    }
    fn flow_through(&self, flow: &mut Self::Flow, node: Node) {
        flow.insert(self.0(node));
    }
}

const ANCESTORS: Ancestors<usize> = Ancestors(|node| node);
