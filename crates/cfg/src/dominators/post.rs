//! Post-dominators: the dominators of the inverse graph.

use std::borrow::Cow;

use flowthrough_core::graph::{DirectedGraph, EdgeKind, InverseGraph, Skeleton, SkeletonBuilder};

use super::{DominanceFrontiers, Dominators, SegmentDominators};

/// Which exceptional ways out of a node count as paths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Exceptions {
    /// Edges to handlers, and exceptions that leave the graph. Only this is true of every run, but
    /// in Java little post-dominates a call.
    #[default]
    All,
    /// Edges to handlers. An exception leaves the graph only from a node without successors, such
    /// as a `throw`.
    Caught,
    /// None. Every node without successors is an exit.
    Ignored,
}

impl Exceptions {
    /// Whether an edge of this kind counts.
    #[inline]
    pub fn counts(self, kind: EdgeKind) -> bool {
        self != Self::Ignored || kind != EdgeKind::Handler
    }
}

/// Which nodes lie on every path from a node to an exit.
///
/// One virtual exit follows the tails, the nodes whose [`Exceptions`] count as leaving, and one node
/// of each loop or dead end that control enters and cannot leave. So every reachable node has a
/// path to it. A node without such a path post-dominates nothing and has no post-dominator.
///
/// ```
/// use flowthrough_cfg::{Exceptions, PostDominators};
/// use flowthrough_core::graph::AdjacencyGraph;
///
/// let mut graph = AdjacencyGraph::from_edges(4, [(0, 1), (0, 2), (1, 3), (2, 3)]);
/// graph.set_escapes(1, true);
/// assert!(!PostDominators::new(&graph, Exceptions::All).post_dominates(3, 0));
/// assert!(PostDominators::new(&graph, Exceptions::Caught).post_dominates(3, 0));
/// ```
#[doc(alias = "MHGPostDominatorsFinder")]
#[derive(Debug)]
pub struct PostDominators<'g, G> {
    inverse: Dominators<'g, G>,
    exceptions: Exceptions,
}

impl<'g, G: DirectedGraph> PostDominators<'g, G> {
    /// Finds the post-dominators of all nodes in near-linear time.
    pub fn new(graph: &'g G, exceptions: Exceptions) -> Self {
        let skeleton = match exceptions {
            Exceptions::All => InverseGraph::new(graph).skeleton().into_owned(),
            _ => {
                let counted = CountedEdges::new(&graph.skeleton(), exceptions);
                InverseGraph::new(&counted).skeleton().into_owned()
            }
        };
        let (tree, skeleton) = (SegmentDominators::new(&skeleton), Cow::Owned(skeleton));
        Self { inverse: Dominators { graph, skeleton, is_inverse: true, tree }, exceptions }
    }

    /// The graph.
    pub fn graph(&self) -> &'g G {
        self.inverse.graph
    }

    /// Which exceptions count.
    pub fn exceptions(&self) -> Exceptions {
        self.exceptions
    }

    /// Whether every path from `node` to the exit meets `post_dominator`, in constant time.
    #[inline]
    pub fn post_dominates(&self, post_dominator: G::Node, node: G::Node) -> bool {
        self.inverse.dominates(post_dominator, node)
    }

    /// Whether `post_dominator` post-dominates `node` and is another node.
    #[inline]
    pub fn strictly_post_dominates(&self, post_dominator: G::Node, node: G::Node) -> bool {
        self.inverse.strictly_dominates(post_dominator, node)
    }

    /// The nearest strict post-dominator, in constant time; none if that is the virtual exit.
    #[inline]
    pub fn immediate_post_dominator(&self, node: G::Node) -> Option<G::Node> {
        self.inverse.immediate_dominator(node)
    }

    /// The post-dominators of a node, from the node itself to the farthest.
    pub fn post_dominators(&self, node: G::Node) -> impl Iterator<Item = G::Node> {
        self.inverse.dominators(node)
    }

    /// The nodes that lead straight to the virtual exit, in the graph's order.
    pub fn exits(&self) -> impl Iterator<Item = G::Node> {
        let skeleton = &self.inverse.skeleton;
        skeleton
            .segments()
            .rev()
            .filter(|&it| skeleton.is_entry(it))
            .map(|it| self.inverse.first(it))
    }

    /// Indexes the post-dominance frontiers, in linear time.
    pub fn frontiers(&self) -> DominanceFrontiers<'_, G> {
        self.inverse.frontiers()
    }

    /// The same relation as dominators of the inverse graph, for walking the tree.
    pub fn tree(&self) -> &Dominators<'g, G> {
        &self.inverse
    }
}

/// A graph without the exceptions that do not count.
struct CountedEdges {
    skeleton: Skeleton,
}

impl CountedEdges {
    fn new(original: &Skeleton, exceptions: Exceptions) -> Self {
        let mut builder = SkeletonBuilder::new(original.node_count());
        original.heads().for_each(|head| builder.head(head));
        for segment in original.segments() {
            let nodes = original.nodes(segment);
            (1..nodes.len()).for_each(|_| builder.plain_node(false));
            let links = original.outgoing(segment);
            for edge in links.iter().map(|link| original.edge(link)) {
                if exceptions.counts(edge.kind) {
                    builder.edge(edge.to, edge.kind);
                } else if original.is_reachable(segment) {
                    // Loops without an exit in a handler need their virtual one too.
                    builder.head(edge.to);
                }
            }
            let last = nodes.end - 1;
            let stops = links.iter().all(|link| link.kind == EdgeKind::Handler);
            let leaves = exceptions == Exceptions::Ignored || original.escapes(last);
            if original.is_tail(last) || stops && leaves {
                builder.tail();
            }
            builder.end_node(false);
        }
        Self { skeleton: builder.finish() }
    }
}

impl DirectedGraph for CountedEdges {
    type Node = usize;

    flowthrough_core::edges_from_skeleton!(skeleton);

    fn index_of(&self, node: usize) -> usize {
        node
    }

    fn node_at(&self, index: usize) -> usize {
        index
    }
}
