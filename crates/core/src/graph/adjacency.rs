//! A graph of plain numbers.

use smallvec::SmallVec;

use super::DirectedGraph;

/// A graph whose nodes are the numbers from 0, described edge by edge.
#[doc(alias = "HashMutableDirectedGraph")]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AdjacencyGraph {
    heads: Vec<usize>,
    nodes: Vec<Adjacent>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Adjacent {
    successors: SmallVec<[usize; 2]>,
    handlers: Vec<usize>,
    escapes: bool,
    is_tail: Option<bool>,
}

/// The methods that take nodes panic if one is not below the number of nodes.
impl AdjacencyGraph {
    /// A graph with this many nodes, and no edges or heads.
    pub fn new(node_count: usize) -> Self {
        Self { heads: Vec::new(), nodes: vec![Adjacent::default(); node_count] }
    }

    /// A graph with these edges, whose head is node 0.
    pub fn from_edges(node_count: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut graph = Self::new(node_count);
        graph.heads.extend((node_count > 0).then_some(0));
        edges.into_iter().for_each(|(from, to)| graph.add_edge(from, to));
        graph
    }

    /// Adds a node, and returns its number.
    pub fn add_node(&mut self) -> usize {
        self.nodes.push(Adjacent::default());
        self.nodes.len() - 1
    }

    /// Lets control enter at a node.
    pub fn add_head(&mut self, node: usize) {
        self.heads.push(self.checked(node));
    }

    /// Adds a successor to `from`.
    pub fn add_edge(&mut self, from: usize, to: usize) {
        let to = self.checked(to);
        self.nodes[from].successors.push(to);
    }

    /// Adds a handler to which `from` may throw.
    pub fn add_handler(&mut self, from: usize, handler: usize) {
        let handler = self.checked(handler);
        self.nodes[from].handlers.push(handler);
    }

    /// Says whether a node may throw out of the graph.
    pub fn set_escapes(&mut self, node: usize, escapes: bool) {
        self.nodes[node].escapes = escapes;
    }

    /// Says whether a node is a tail, whatever its successors.
    pub fn set_tail(&mut self, node: usize, is_tail: bool) {
        self.nodes[node].is_tail = Some(is_tail);
    }

    fn checked(&self, node: usize) -> usize {
        assert!(node < self.nodes.len(), "node {node} is not in a graph of {}", self.nodes.len());
        node
    }
}

impl DirectedGraph for AdjacencyGraph {
    type Node = usize;

    #[inline]
    fn node_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    fn index_of(&self, node: usize) -> usize {
        node
    }

    #[inline]
    fn node_at(&self, index: usize) -> usize {
        index
    }

    fn heads(&self) -> impl Iterator<Item = usize> {
        self.heads.iter().copied()
    }

    #[inline]
    fn successors(&self, node: usize) -> impl Iterator<Item = usize> {
        self.nodes[node].successors.iter().copied()
    }

    #[inline]
    fn handlers(&self, node: usize) -> impl Iterator<Item = usize> {
        self.nodes[node].handlers.iter().copied()
    }

    #[inline]
    fn escapes(&self, node: usize) -> bool {
        self.nodes[node].escapes
    }

    #[inline]
    fn is_tail(&self, node: usize) -> bool {
        self.nodes[node].is_tail.unwrap_or(self.nodes[node].successors.is_empty())
    }
}
