//! A graph with its edges reversed.

use super::{DirectedGraph, EdgeKind, Skeleton, SkeletonBuilder};

/// A graph with every edge reversed.
///
/// Its heads are the nodes from which control leaves the original: tails, nodes that throw out of
/// it, and one node of each loop that has no exit. Its tails are the original's heads. Edges to
/// handlers become plain edges. If the original has no exceptional edges, a forward analysis here
/// finds the same facts as a backward one there, at every node that the original's heads reach.
#[derive(Clone, Debug)]
pub struct InverseGraph<'g, G> {
    graph: &'g G,
    skeleton: Skeleton,
}

impl<'g, G: DirectedGraph> InverseGraph<'g, G> {
    /// Reverses a graph, in time proportional to its size.
    pub fn new(graph: &'g G) -> Self {
        let original = graph.skeleton();
        let count = original.node_count();
        // Numbering from the other end keeps straight-line code in long segments.
        let mirror = |index: usize| count - 1 - index;
        let mut builder = SkeletonBuilder::new(count);
        for node in (0..count).rev() {
            for edge in original.edges_to(node) {
                let kind = if edge.kind == EdgeKind::Handler { EdgeKind::Taken } else { edge.kind };
                builder.edge(mirror(edge.from), kind);
            }
            let segment = original.segment_of(node);
            let nodes = original.nodes(segment);
            if original.escapes(node) || node + 1 == nodes.end && original.is_exit(segment) {
                builder.head(mirror(node));
            }
            if node == nodes.start && original.is_entry(segment) {
                builder.tail();
            }
            builder.end_node(false);
        }
        Self { graph, skeleton: builder.finish() }
    }
}

impl<G: DirectedGraph> DirectedGraph for InverseGraph<'_, G> {
    type Node = G::Node;

    crate::edges_from_skeleton!(skeleton);

    #[inline]
    fn index_of(&self, node: G::Node) -> usize {
        self.node_count() - 1 - self.graph.index_of(node)
    }

    #[inline]
    fn node_at(&self, index: usize) -> G::Node {
        self.graph.node_at(self.node_count() - 1 - index)
    }

    fn describe(&self, node: G::Node) -> String {
        self.graph.describe(node)
    }
}
