//! Dominance frontiers of nodes.

use flowthrough_core::graph::{DirectedGraph, Segment};

use super::frontier_index::TakenLinks;
use super::{Dominators, SegmentFrontiers};

/// Where the dominance of each node ends: the nodes that it does not strictly dominate, though it
/// dominates one of their predecessors. A head counts as having a predecessor outside the graph.
///
/// It takes linear time and space to build, even where the frontiers together are quadratic.
///
/// ```
/// use flowthrough_cfg::Dominators;
/// use flowthrough_core::graph::AdjacencyGraph;
///
/// // A loop from 1 to 4 around a diamond.
/// let graph = AdjacencyGraph::from_edges(5, [(0, 1), (1, 2), (1, 3), (2, 4), (3, 4), (4, 1)]);
/// let dominators = Dominators::new(&graph);
/// let frontiers = dominators.frontiers();
/// assert_eq!(frontiers.of(2), [4]);
/// assert_eq!(frontiers.iterated([2]), [1, 4]);
/// ```
#[doc(alias = "DominanceFrontier", alias = "CytronDominanceFrontier")]
#[derive(Debug)]
pub struct DominanceFrontiers<'d, G> {
    dominators: &'d Dominators<'d, G>,
    index: SegmentFrontiers<'d>,
}

impl<'d, G: DirectedGraph> DominanceFrontiers<'d, G> {
    pub(super) fn new(dominators: &'d Dominators<'d, G>) -> Self {
        Self { dominators, index: SegmentFrontiers::new(&dominators.skeleton, &dominators.tree) }
    }

    /// The frontier of a node, in the graph's order. It costs logarithmic time for each member.
    #[doc(alias = "getDominanceFrontierOf")]
    pub fn of(&self, node: G::Node) -> Vec<G::Node> {
        let mut found = Vec::new();
        self.index.frontier(self.dominators.segment_of(node), |segment| found.push(segment));
        self.first_nodes(found)
    }

    /// The frontiers of the nodes, the frontiers of those, and so on, in the graph's order. That is
    /// where a variable that the nodes assign needs a phi. It costs time linear in the graph; for
    /// many sets use [`SegmentFrontiers::iterated`].
    pub fn iterated(&self, nodes: impl IntoIterator<Item = G::Node>) -> Vec<G::Node> {
        let segments = nodes.into_iter().map(|node| self.dominators.segment_of(node));
        let mut found = Vec::new();
        self.index.clone().iterated(segments, 0..usize::MAX, &mut found);
        self.first_nodes(found)
    }

    /// As [`of`](Self::of), without the nodes that it has returned before. All calls together
    /// take near-linear time.
    pub(crate) fn take(&mut self, node: G::Node) -> Vec<G::Node> {
        let (segment, mut found) = (self.dominators.segment_of(node), Vec::new());
        self.index.take_frontier(segment, &(0..usize::MAX), &mut TakenLinks::new(), &mut found);
        self.first_nodes(found)
    }

    fn first_nodes(&self, segments: Vec<Segment>) -> Vec<G::Node> {
        let mut nodes: Vec<_> = segments.into_iter().map(|it| self.dominators.first(it)).collect();
        nodes.sort_unstable_by_key(|&node| self.dominators.graph.index_of(node));
        nodes
    }
}
