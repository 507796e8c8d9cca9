//! Control dependence.

use std::borrow::Cow;
use std::collections::BTreeSet;

use flowthrough_core::graph::{DirectedGraph, Edge, Skeleton};

use crate::{DominanceFrontiers, PostDominators};

/// Which branches decide whether a node runs.
///
/// A node depends on an edge if it post-dominates the edge's target and does not strictly
/// post-dominate its source, the node's *controller*: Ferrante, Ottenstein and Warren, "The program
/// dependence graph and its use in optimization" (1987). A node that may throw is a branch as far
/// as the post-dominators count its exceptions. Unreachable nodes take no part.
///
/// It takes linear space. A query costs about what its answer does.
///
/// ```
/// use flowthrough_cfg::{ControlDependence, Exceptions, PostDominators};
/// use flowthrough_core::graph::AdjacencyGraph;
///
/// let graph = AdjacencyGraph::from_edges(4, [(0, 1), (0, 3), (1, 2), (2, 3)]);
/// let post_dominators = PostDominators::new(&graph, Exceptions::All);
/// let control = ControlDependence::new(&post_dominators);
/// assert_eq!(control.dependents(0), [1, 2]);
/// assert_eq!(control.controllers(2), [0]);
/// assert!(control.controllers(3).is_empty());
/// ```
#[derive(Debug)]
pub struct ControlDependence<'p, G> {
    post_dominators: &'p PostDominators<'p, G>,
    skeleton: Cow<'p, Skeleton>,
    frontiers: DominanceFrontiers<'p, G>,
}

impl<'p, G: DirectedGraph> ControlDependence<'p, G> {
    /// Indexes the dependences in linear time.
    pub fn new(post_dominators: &'p PostDominators<'p, G>) -> Self {
        let skeleton = post_dominators.graph().skeleton();
        Self { post_dominators, skeleton, frontiers: post_dominators.frontiers() }
    }

    /// The nodes on whose edges this one depends, in the graph's order.
    pub fn controllers(&self, node: G::Node) -> Vec<G::Node> {
        let mut controllers = self.frontiers.of(node);
        controllers.retain(|&controller| self.is_reachable(controller));
        controllers
    }

    /// The edges on which a node depends. It looks at every edge of each controller.
    pub fn controlling_edges(&self, node: G::Node) -> impl Iterator<Item = Edge<G::Node>> {
        let edges = self.controllers(node).into_iter().flat_map(|it| self.counted_edges(it));
        edges.filter(move |edge| self.post_dominators.post_dominates(node, edge.to))
    }

    /// The nodes that depend on some edge of this one, in the graph's order.
    pub fn dependents(&self, node: G::Node) -> Vec<G::Node> {
        let graph = self.post_dominators.graph();
        let mut found = BTreeSet::new();
        for edge in self.counted_edges(node) {
            // Paths up the tree that meet go on together.
            self.dependents_of_edge(edge).all(|dependent| found.insert(graph.index_of(dependent)));
        }
        found.into_iter().map(|index| graph.node_at(index)).collect()
    }

    /// The nodes that depend on an edge, in the order in which they run.
    pub fn dependents_of_edge(&self, edge: Edge<G::Node>) -> impl Iterator<Item = G::Node> {
        let tree = self.post_dominators;
        let counts = self.counts(&edge);
        tree.post_dominators(edge.to)
            .take_while(move |&node| counts && !tree.strictly_post_dominates(node, edge.from))
    }

    pub(crate) fn counted_edges(&self, node: G::Node) -> impl Iterator<Item = Edge<G::Node>> {
        self.post_dominators.graph().edges(node).filter(|edge| self.counts(edge))
    }

    pub(crate) fn is_reachable(&self, node: G::Node) -> bool {
        let index = self.post_dominators.graph().index_of(node);
        self.skeleton.is_reachable(self.skeleton.segment_of(index))
    }

    fn counts(&self, edge: &Edge<G::Node>) -> bool {
        self.post_dominators.exceptions().counts(edge.kind) && self.is_reachable(edge.from)
    }
}
