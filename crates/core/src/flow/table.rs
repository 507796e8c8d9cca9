//! A result that owns its facts.

use std::hash::Hash;

use indexmap::IndexMap;

/// The facts before and after every reachable node, from
/// [`FlowResult::to_table`](super::FlowResult::to_table). It takes memory for each of them.
#[derive(Clone, Debug)]
pub struct FlowTable<Node, Flow> {
    flows: IndexMap<Node, [Flow; 2]>,
}

impl<Node: Copy + Hash + Eq, Flow> FlowTable<Node, Flow> {
    pub(super) fn new(flows: impl Iterator<Item = (Node, [Flow; 2])>) -> Self {
        Self { flows: flows.collect() }
    }

    /// The fact before a node, or `None` if it was unreachable or not in the graph.
    pub fn flow_before(&self, node: Node) -> Option<&Flow> {
        self.flows.get(&node).map(|[before, _]| before)
    }

    /// The fact after a node, or `None` if it was unreachable or not in the graph.
    pub fn flow_after(&self, node: Node) -> Option<&Flow> {
        self.flows.get(&node).map(|[_, after]| after)
    }

    /// Each reachable node with the facts before and after it, in the order of the graph.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Node, &Flow, &Flow)> {
        self.flows.iter().map(|(&node, [before, after])| (node, before, after))
    }
}

impl<Node: Hash + Eq, Flow: PartialEq> PartialEq for FlowTable<Node, Flow> {
    fn eq(&self, other: &Self) -> bool {
        self.flows == other.flows
    }
}

impl<Node: Hash + Eq, Flow: Eq> Eq for FlowTable<Node, Flow> {}
