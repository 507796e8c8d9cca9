//! A graph with its skeleton kept.

use super::{DirectedGraph, Edge, Skeleton};

/// A graph together with all that the solver derives from it, so that several analyses share the
/// work. It also knows each node's predecessors.
#[derive(Clone, Debug)]
pub struct PreparedGraph<'g, G> {
    graph: &'g G,
    skeleton: Skeleton,
}

impl<'g, G: DirectedGraph> PreparedGraph<'g, G> {
    /// Prepares a graph, in time proportional to its size.
    pub fn new(graph: &'g G) -> Self {
        Self { graph, skeleton: graph.skeleton().into_owned() }
    }

    /// The edges that lead to a node, exceptional ones included.
    #[doc(alias = "getPredsOf", alias = "predecessors")]
    pub fn edges_to(&self, node: G::Node) -> impl Iterator<Item = Edge<G::Node>> {
        self.skeleton.edges_to(self.index_of(node)).map(|edge| edge.map(|it| self.node_at(it)))
    }
}

impl<G: DirectedGraph> DirectedGraph for PreparedGraph<'_, G> {
    type Node = G::Node;

    crate::edges_from_skeleton!(skeleton);

    #[inline]
    fn index_of(&self, node: G::Node) -> usize {
        self.graph.index_of(node)
    }

    #[inline]
    fn node_at(&self, index: usize) -> G::Node {
        self.graph.node_at(index)
    }

    fn describe(&self, node: G::Node) -> String {
        self.graph.describe(node)
    }
}
