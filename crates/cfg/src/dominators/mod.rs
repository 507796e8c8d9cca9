//! Dominators, post-dominators and their frontiers.

mod frontier_index;
mod frontiers;
mod immediate;
mod post;
mod tree;

use std::borrow::Cow;

use flowthrough_core::graph::{DirectedGraph, Segment, Skeleton};

pub use frontier_index::SegmentFrontiers;
pub use frontiers::DominanceFrontiers;
pub use post::{Exceptions, PostDominators};
pub use tree::SegmentDominators;

/// Which nodes lie on every path from a head to a node. Edges to handlers count as edges.
///
/// An unreachable node dominates nothing and has no dominator, not even itself. A node that is a
/// head, or that two heads reach on paths that share nothing else, has no immediate dominator.
///
/// That a node dominates a handler means that it has started, not that it has completed.
///
/// ```
/// use flowthrough_cfg::Dominators;
/// use flowthrough_core::graph::AdjacencyGraph;
///
/// let diamond = AdjacencyGraph::from_edges(4, [(0, 1), (0, 2), (1, 3), (2, 3)]);
/// let dominators = Dominators::new(&diamond);
/// assert_eq!(dominators.immediate_dominator(3), Some(0));
/// assert!(!dominators.dominates(1, 3));
/// ```
#[doc(alias = "MHGDominatorsFinder", alias = "DominatorsFinder", alias = "DominatorTree")]
#[derive(Debug)]
pub struct Dominators<'g, G> {
    graph: &'g G,
    skeleton: Cow<'g, Skeleton>,
    /// Whether the skeleton is that of the inverse graph, which numbers nodes from the other end.
    is_inverse: bool,
    tree: SegmentDominators,
}

impl<'g, G: DirectedGraph> Dominators<'g, G> {
    /// Finds the dominators of all nodes in near-linear time.
    #[inline]
    pub fn new(graph: &'g G) -> Self {
        let skeleton = graph.skeleton();
        Self { graph, tree: SegmentDominators::new(&skeleton), skeleton, is_inverse: false }
    }

    /// Whether every path from a head to `node` meets `dominator`, in constant time. A reachable
    /// node dominates itself.
    #[doc(alias = "isDominatedBy", alias = "isDominatorOf")]
    #[inline]
    pub fn dominates(&self, dominator: G::Node, node: G::Node) -> bool {
        let (above, below) = (self.index_of(dominator), self.index_of(node));
        let (outer, inner) = (self.skeleton.segment_of(above), self.skeleton.segment_of(below));
        self.tree.dominates(outer, inner) && (outer != inner || above <= below)
    }

    /// Whether `dominator` dominates `node` and is another node.
    #[inline]
    pub fn strictly_dominates(&self, dominator: G::Node, node: G::Node) -> bool {
        self.index_of(dominator) != self.index_of(node) && self.dominates(dominator, node)
    }

    /// Whether every path to `node` has gone from `dominator` to its first successor, so that a
    /// value which `dominator` computes is there even though it might have thrown. It looks at the
    /// edges to that successor.
    pub fn completes_before(&self, dominator: G::Node, node: G::Node) -> bool {
        let index = self.index_of(dominator);
        let from = self.skeleton.segment_of(index);
        if index + 1 < self.skeleton.nodes(from).end {
            return self.strictly_dominates(dominator, node);
        }
        self.skeleton.outgoing(from).first().is_some_and(|link| {
            self.tree.dominates(link.to, self.segment_of(node))
                && self.tree.completion_dominates(&self.skeleton, from, link.to)
        })
    }

    /// The nearest strict dominator, in constant time.
    #[doc(alias = "getImmediateDominator", alias = "getParentOf", alias = "idom")]
    #[inline]
    pub fn immediate_dominator(&self, node: G::Node) -> Option<G::Node> {
        let index = self.index_of(node);
        let segment = self.skeleton.segment_of(index);
        match index == self.skeleton.nodes(segment).start {
            true => self.tree.parent(segment).map(|parent| self.last(parent)),
            false => self.skeleton.is_reachable(segment).then(|| self.node_at(index - 1)),
        }
    }

    /// The dominators of a node, from the node itself to the farthest.
    #[doc(alias = "getDominators")]
    pub fn dominators(&self, node: G::Node) -> impl Iterator<Item = G::Node> {
        let first = self.is_reachable(node).then_some(node);
        std::iter::successors(first, |&node| self.immediate_dominator(node))
    }

    /// The nearest node that dominates both, in time proportional to its distance from `first`.
    pub fn common_dominator(&self, first: G::Node, second: G::Node) -> Option<G::Node> {
        self.dominators(first).find(|&candidate| self.dominates(candidate, second))
    }

    /// The nodes of which this is the immediate dominator.
    #[doc(alias = "getChildrenOf")]
    pub fn children(&self, node: G::Node) -> impl Iterator<Item = G::Node> {
        let index = self.index_of(node);
        let segment = self.skeleton.segment_of(index);
        let subtree = self.tree.subtree(segment);
        let is_last = index + 1 == self.skeleton.nodes(segment).end;
        let next = (!is_last && !subtree.is_empty()).then(|| self.node_at(index + 1));
        let below = if is_last { subtree.start + 1..subtree.end } else { 0..0 };
        next.into_iter().chain(self.tree.siblings(below).map(|child| self.first(child)))
    }

    /// The reachable nodes that have no immediate dominator.
    #[doc(alias = "getHeads")]
    pub fn roots(&self) -> impl Iterator<Item = G::Node> {
        self.tree.siblings(0..self.tree.preorder().len()).map(|root| self.first(root))
    }

    /// The reachable nodes, each followed by all that it dominates.
    pub fn preorder(&self) -> impl DoubleEndedIterator<Item = G::Node> {
        let indices = self.tree.preorder().iter().flat_map(|&it| self.skeleton.nodes(it));
        indices.map(|index| self.node_at(index))
    }

    /// Whether a head leads to the node.
    #[inline]
    pub fn is_reachable(&self, node: G::Node) -> bool {
        self.skeleton.is_reachable(self.segment_of(node))
    }

    /// Indexes the dominance frontiers, in linear time.
    pub fn frontiers(&self) -> DominanceFrontiers<'_, G> {
        DominanceFrontiers::new(self)
    }

    #[inline]
    fn mirror(&self, index: usize) -> usize {
        if self.is_inverse { self.skeleton.node_count() - 1 - index } else { index }
    }

    #[inline]
    fn index_of(&self, node: G::Node) -> usize {
        self.mirror(self.graph.index_of(node))
    }

    #[inline]
    fn node_at(&self, index: usize) -> G::Node {
        self.graph.node_at(self.mirror(index))
    }

    #[inline]
    fn segment_of(&self, node: G::Node) -> Segment {
        self.skeleton.segment_of(self.index_of(node))
    }

    #[inline]
    fn first(&self, segment: Segment) -> G::Node {
        self.node_at(self.skeleton.nodes(segment).start)
    }

    #[inline]
    fn last(&self, segment: Segment) -> G::Node {
        self.node_at(self.skeleton.nodes(segment).end - 1)
    }
}
