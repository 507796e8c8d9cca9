//! Graphs to solve analyses on.
//!
//! Implement [`DirectedGraph`] for a program of your own, or describe one with an
//! [`AdjacencyGraph`]. The solver derives a [`Skeleton`] from it; [`PreparedGraph`] keeps that
//! for the next analysis.

mod adjacency;
mod inverse;
mod prepared;
#[cfg(feature = "petgraph")]
mod rooted;
pub mod shapes;
mod skeleton;

use std::borrow::Cow;

pub use adjacency::AdjacencyGraph;
pub use inverse::InverseGraph;
pub use prepared::PreparedGraph;
#[cfg(feature = "petgraph")]
pub use rooted::{Petgraph, Rooted};
pub(crate) use skeleton::Schedule;
pub use skeleton::{Link, Segment, Skeleton, SkeletonBuilder};

/// A control-flow graph whose nodes are numbered densely from 0.
///
/// Any numbering gives the same results. Program order is the fastest and takes the least memory,
/// as facts are stored only where node `n + 1` is not simply the continuation of node `n`.
pub trait DirectedGraph {
    /// A statement, block or instruction, or a handle to one.
    type Node: Copy;

    /// The number of nodes.
    #[doc(alias = "size")]
    fn node_count(&self) -> usize;

    /// A node's number, below [`node_count`](Self::node_count).
    fn index_of(&self, node: Self::Node) -> usize;

    /// The node with this number.
    fn node_at(&self, index: usize) -> Self::Node;

    /// The nodes at which control enters.
    #[doc(alias = "getHeads")]
    fn heads(&self) -> impl Iterator<Item = Self::Node>;

    /// Where control goes when the node completes, in a fixed order. A node may appear twice, and
    /// then there are two edges.
    #[doc(alias = "getSuccsOf")]
    fn successors(&self, node: Self::Node) -> impl Iterator<Item = Self::Node>;

    /// The kind of the edge to the node's successor at `index`. By default the first falls
    /// through and the others are taken.
    fn edge_kind(&self, node: Self::Node, index: usize) -> EdgeKind {
        let _ = node;
        if index == 0 { EdgeKind::FallThrough } else { EdgeKind::Taken }
    }

    /// The handlers to which the node may throw, in order of precedence. By default none.
    #[doc(alias = "getExceptionalSuccsOf")]
    fn handlers(&self, node: Self::Node) -> impl Iterator<Item = Self::Node> {
        let _ = node;
        std::iter::empty()
    }

    /// Whether the node may throw an exception that leaves the graph. By default it does not.
    fn escapes(&self, node: Self::Node) -> bool {
        let _ = node;
        false
    }

    /// Whether control may leave the graph when the node completes. By default that is so for a
    /// node without successors.
    fn is_tail(&self, node: Self::Node) -> bool {
        self.successors(node).next().is_none()
    }

    /// How errors name the node. By default, `node 7`.
    fn describe(&self, node: Self::Node) -> String {
        format!("node {}", self.index_of(node))
    }

    /// What the solver derives from the graph. By default it is derived at each call; a graph
    /// that keeps its own returns it here.
    fn skeleton(&self) -> Cow<'_, Skeleton> {
        Cow::Owned(Skeleton::of(self))
    }

    /// All nodes, by number.
    #[doc(alias = "iterator")]
    fn nodes(&self) -> impl DoubleEndedIterator<Item = Self::Node> + ExactSizeIterator {
        (0..self.node_count()).map(|index| self.node_at(index))
    }

    /// The nodes for which [`is_tail`](Self::is_tail) holds.
    #[doc(alias = "getTails")]
    fn tails(&self) -> impl Iterator<Item = Self::Node> {
        self.nodes().filter(|&node| self.is_tail(node))
    }

    /// The edges that leave a node: those to its successors, then those to its handlers.
    fn edges(&self, from: Self::Node) -> impl Iterator<Item = Edge<Self::Node>> {
        let normal = self.successors(from).enumerate();
        let exceptional = self.handlers(from).enumerate();
        normal
            .map(move |(index, to)| Edge { from, to, index, kind: self.edge_kind(from, index) })
            .chain(exceptional.map(move |(index, to)| Edge {
                from,
                to,
                index,
                kind: EdgeKind::Handler,
            }))
    }
}

/// An edge, in the direction of execution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge<Node> {
    /// The node that control leaves.
    pub from: Node,
    /// The node that control reaches.
    pub to: Node,
    /// The edge's position among the successors of `from`, or among its handlers.
    pub index: usize,
    /// Why control takes it.
    pub kind: EdgeKind,
}

impl<Node> Edge<Node> {
    /// The same edge, with its ends converted.
    #[inline]
    pub fn map<Other>(self, mut convert: impl FnMut(Node) -> Other) -> Edge<Other> {
        Edge { from: convert(self.from), to: convert(self.to), index: self.index, kind: self.kind }
    }
}

/// Why control takes an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgeKind {
    /// On to the next statement; for a conditional jump, the condition is false.
    FallThrough,
    /// A jump; for a conditional one, the condition is true.
    Taken,
    /// A case of a switch. The edge's index says which.
    Case,
    /// The default of a switch.
    Default,
    /// An exception is caught. Only edges to [`DirectedGraph::handlers`] have this kind.
    Handler,
}

/// Implements the methods of [`DirectedGraph`] that describe edges, for a type that keeps its
/// [`Skeleton`] in the given field. The type supplies `Node`, `index_of` and `node_at`.
#[macro_export]
macro_rules! edges_from_skeleton {
    ($field:ident) => {
        #[inline]
        fn node_count(&self) -> usize {
            self.$field.node_count()
        }

        fn heads(&self) -> impl Iterator<Item = Self::Node> {
            self.$field.heads().map(|index| self.node_at(index))
        }

        #[inline]
        fn successors(&self, node: Self::Node) -> impl Iterator<Item = Self::Node> {
            let edges = self.edges(node);
            edges.filter(|edge| edge.kind != $crate::graph::EdgeKind::Handler).map(|edge| edge.to)
        }

        #[inline]
        fn edge_kind(&self, node: Self::Node, index: usize) -> $crate::graph::EdgeKind {
            self.$field.edge_kind(self.index_of(node), index)
        }

        #[inline]
        fn handlers(&self, node: Self::Node) -> impl Iterator<Item = Self::Node> {
            let edges = self.edges(node);
            edges.filter(|edge| edge.kind == $crate::graph::EdgeKind::Handler).map(|edge| edge.to)
        }

        #[inline]
        fn escapes(&self, node: Self::Node) -> bool {
            self.$field.escapes(self.index_of(node))
        }

        #[inline]
        fn is_tail(&self, node: Self::Node) -> bool {
            self.$field.is_tail(self.index_of(node))
        }

        #[inline]
        fn skeleton(&self) -> ::std::borrow::Cow<'_, $crate::graph::Skeleton> {
            ::std::borrow::Cow::Borrowed(&self.$field)
        }

        #[inline]
        fn edges(&self, from: Self::Node) -> impl Iterator<Item = $crate::graph::Edge<Self::Node>> {
            let edges = self.$field.edges_from(self.index_of(from));
            edges.map(|edge| edge.map(|index| self.node_at(index)))
        }
    };
}
