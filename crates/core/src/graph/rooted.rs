//! Graphs of the petgraph crate.

use std::fmt::Debug;
use std::hash::BuildHasher;

use petgraph::Directed;
use petgraph::graph::{Graph, IndexType};
use petgraph::graphmap::{GraphMap, NodeTrait};
use petgraph::stable_graph::StableGraph;
use petgraph::visit::{GraphBase, IntoNeighbors, IntoNodeIdentifiers, NodeIndexable};

use super::{AdjacencyGraph, DirectedGraph, Skeleton};

/// A directed petgraph `Graph`, `StableGraph` or `GraphMap`, with the node at which control enters.
///
/// Its nodes are petgraph's own ids. A node's successors are in the order in which their edges
/// were added, so the first falls through and the others are taken. (A `GraphMap` forgets that
/// order at the ends of an edge that is removed.)
///
/// ```
/// use flowthrough_core::flow::{FlowSet, ForwardFlowAnalysis, SparseSet};
/// use flowthrough_core::graph::Rooted;
/// use petgraph::graph::{DiGraph, NodeIndex};
///
/// /// The steps that may have been taken.
/// struct Taken<'g>(&'g DiGraph<&'static str, ()>);
///
/// impl ForwardFlowAnalysis for Taken<'_> {
///     type Node = NodeIndex;
///     type Flow = SparseSet<&'static str>;
///
///     fn new_initial_flow(&self) -> Self::Flow { SparseSet::default() }
///     fn entry_initial_flow(&self) -> Self::Flow { SparseSet::default() }
///     fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) { into.union_with(other) }
///     fn flow_through(&self, flow: &mut Self::Flow, node: NodeIndex) { flow.insert(self.0[node]) }
/// }
///
/// let mut steps = DiGraph::new();
/// let [open, read, close] = ["open", "read", "close"].map(|step| steps.add_node(step));
/// steps.extend_with_edges([(open, read), (read, read), (read, close)]);
/// let graph = Rooted::new(&steps, open);
/// let result = Taken(&steps).solve(&graph)?;
/// assert_eq!(result.flow_before(read), Some(SparseSet::from_iter(["open", "read"])));
/// # Ok::<(), flowthrough_core::flow::SolveError>(())
/// ```
#[derive(Debug)]
pub struct Rooted<'g, G: Petgraph> {
    graph: &'g G,
    nodes: Vec<G::NodeId>,
    /// Our number for each of petgraph's, which may have holes.
    numbers: Vec<usize>,
    skeleton: Skeleton,
}

/// The number of a hole, which no table has an entry for.
const HOLE: usize = usize::MAX;

impl<'g, G: Petgraph> Rooted<'g, G>
where
    &'g G: IntoNeighbors + IntoNodeIdentifiers + GraphBase<NodeId = G::NodeId>,
{
    /// Reads the graph's edges, in time proportional to its size.
    ///
    /// # Panics
    /// If the entry is not in the graph.
    pub fn new(graph: &'g G, entry: G::NodeId) -> Self {
        Self::with_heads(graph, [entry])
    }

    /// As [`new`](Self::new), for a graph that control enters at several nodes.
    pub fn with_heads(graph: &'g G, heads: impl IntoIterator<Item = G::NodeId>) -> Self {
        let nodes: Vec<_> = graph.node_identifiers().collect();
        let mut numbers = vec![HOLE; G::node_bound(graph)];
        for (number, &node) in nodes.iter().enumerate() {
            numbers[G::to_index(graph, node)] = number;
        }
        let number = |node| numbers[G::to_index(graph, node)];
        let mut edges = AdjacencyGraph::new(nodes.len());
        for head in heads {
            assert!(graph.has_node(head), "the entry {head:?} is not in the graph");
            edges.add_head(number(head));
        }
        let mut successors = Vec::new();
        for (from, &node) in nodes.iter().enumerate() {
            successors.extend(graph.neighbors(node).map(number));
            if G::LISTS_NEWEST_EDGE_FIRST {
                successors.reverse();
            }
            successors.drain(..).for_each(|to| edges.add_edge(from, to));
        }
        Self { graph, nodes, numbers, skeleton: edges.skeleton().into_owned() }
    }

    /// The petgraph graph.
    pub fn graph(&self) -> &'g G {
        self.graph
    }
}

impl<G: Petgraph> DirectedGraph for Rooted<'_, G> {
    type Node = G::NodeId;

    crate::edges_from_skeleton!(skeleton);

    #[inline]
    fn index_of(&self, node: G::NodeId) -> usize {
        self.numbers[G::to_index(self.graph, node)]
    }

    #[inline]
    fn node_at(&self, index: usize) -> G::NodeId {
        self.nodes[index]
    }

    fn describe(&self, node: G::NodeId) -> String {
        format!("{node:?}")
    }
}

/// The types of petgraph that [`Rooted`] takes.
pub trait Petgraph: NodeIndexable + GraphBase<NodeId: Debug> {
    /// Whether `neighbors` goes against the order in which edges were added.
    const LISTS_NEWEST_EDGE_FIRST: bool;

    /// Whether the graph has this node.
    fn has_node(&self, node: Self::NodeId) -> bool;
}

impl<N, E, Index: IndexType> Petgraph for Graph<N, E, Directed, Index> {
    const LISTS_NEWEST_EDGE_FIRST: bool = true;

    fn has_node(&self, node: Self::NodeId) -> bool {
        node.index() < self.node_count()
    }
}

impl<N, E, Index: IndexType> Petgraph for StableGraph<N, E, Directed, Index> {
    const LISTS_NEWEST_EDGE_FIRST: bool = true;

    fn has_node(&self, node: Self::NodeId) -> bool {
        self.contains_node(node)
    }
}

impl<N: NodeTrait + Debug, E, Hasher: BuildHasher> Petgraph for GraphMap<N, E, Directed, Hasher> {
    const LISTS_NEWEST_EDGE_FIRST: bool = false;

    fn has_node(&self, node: N) -> bool {
        self.contains_node(node)
    }
}
