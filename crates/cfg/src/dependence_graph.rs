//! The program dependence graph, and slicing.

use std::collections::BTreeSet;

use flowthrough_core::DenseId;
use flowthrough_core::graph::DirectedGraph;

use crate::{ControlDependence, Exceptions, PostDominators};

/// A point that data passes on its way between nodes, as it passes a phi. With it, `m` nodes can
/// each depend on `n` others in `m + n` edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Junction(pub u32);

/// An end of a data dependence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vertex<Node> {
    /// A node of the graph.
    Node(Node),
    /// A junction. Number them densely from 0.
    Junction(Junction),
}

/// Says which nodes use data that others produce. Any collection of `(source, user)` pairs of
/// nodes does.
pub trait DataDependences<Node> {
    /// Calls `add(source, user)` for each dependence.
    fn add_each(self, add: impl FnMut(Vertex<Node>, Vertex<Node>));
}

impl<Node, I: IntoIterator<Item = (Node, Node)>> DataDependences<Node> for I {
    fn add_each(self, mut add: impl FnMut(Vertex<Node>, Vertex<Node>)) {
        self.into_iter().for_each(|(source, user)| add(Vertex::Node(source), Vertex::Node(user)));
    }
}

/// The [`ControlDependence`] of a graph's nodes together with their data dependences.
///
/// ```
/// use flowthrough_cfg::{Exceptions, ProgramDependenceGraph};
/// use flowthrough_core::graph::AdjacencyGraph;
///
/// // 0: x = 1;  1: y = 2;  2: if c { 3: x = 3 };  4: return x
/// let graph = AdjacencyGraph::from_edges(5, [(0, 1), (1, 2), (2, 3), (2, 4), (3, 4)]);
/// let dependences = ProgramDependenceGraph::new(&graph, Exceptions::All, [(0, 4), (3, 4)]);
/// assert_eq!(dependences.backward_slice([4]), [0, 2, 3, 4]);
/// assert_eq!(dependences.forward_slice([2]), [2, 3, 4]);
/// ```
#[doc(alias = "HashMutablePDG", alias = "pdg")]
#[derive(Debug)]
pub struct ProgramDependenceGraph<'g, G> {
    graph: &'g G,
    post_dominators: PostDominators<'g, G>,
    /// Vertices are numbered as the nodes, and then the junctions.
    vertex_count: usize,
    users: Relation,
    sources: Relation,
}

/// Pairs of vertices, sorted.
#[derive(Debug)]
struct Relation(Vec<(u32, u32)>);

impl Relation {
    fn new(mut pairs: Vec<(u32, u32)>) -> Self {
        pairs.sort_unstable();
        Self(pairs)
    }

    fn of(&self, vertex: usize) -> impl Iterator<Item = usize> {
        let start = self.0.partition_point(|pair| pair.0.index() < vertex);
        self.0[start..].iter().take_while(move |it| it.0.index() == vertex).map(|it| it.1.index())
    }
}

impl<'g, G: DirectedGraph> ProgramDependenceGraph<'g, G> {
    /// Builds the graph in near-linear time.
    pub fn new(graph: &'g G, exceptions: Exceptions, data: impl DataDependences<G::Node>) -> Self {
        let number = |vertex| match vertex {
            Vertex::Node(node) => u32::from_index(graph.index_of(node)),
            Vertex::Junction(Junction(it)) => u32::from_index(graph.node_count() + it.index()),
        };
        let mut pairs = Vec::new();
        data.add_each(|source, user| pairs.push((number(source), number(user))));
        let ends = pairs.iter().map(|&(source, user)| source.max(user).index() + 1);
        Self {
            graph,
            post_dominators: PostDominators::new(graph, exceptions),
            vertex_count: ends.fold(graph.node_count(), usize::max),
            sources: Relation::new(pairs.iter().map(|&(source, user)| (user, source)).collect()),
            users: Relation::new(pairs),
        }
    }

    /// Indexes the control dependences, in linear time.
    pub fn control(&self) -> ControlDependence<'_, G> {
        ControlDependence::new(&self.post_dominators)
    }

    /// The nodes whose data this one uses, in the graph's order.
    pub fn data_sources(&self, node: G::Node) -> Vec<G::Node> {
        self.past_junctions(&self.sources, node)
    }

    /// The nodes that use this one's data, in the graph's order.
    pub fn data_users(&self, node: G::Node) -> Vec<G::Node> {
        self.past_junctions(&self.users, node)
    }

    /// The nodes and all on which they depend, in the graph's order: whatever can affect whether
    /// they run and what they compute, apart from never getting there. It takes near-linear time.
    pub fn backward_slice(&self, nodes: impl IntoIterator<Item = G::Node>) -> Vec<G::Node> {
        let (control, mut frontiers) = (self.control(), self.post_dominators.frontiers());
        self.closure(nodes, &self.sources, |node, pending| {
            let controllers =
                frontiers.take(node).into_iter().filter(|&it| control.is_reachable(it));
            pending.extend(controllers.map(|controller| self.graph.index_of(controller)));
        })
    }

    /// The nodes and all that depend on them, in the graph's order. It takes near-linear time.
    pub fn forward_slice(&self, nodes: impl IntoIterator<Item = G::Node>) -> Vec<G::Node> {
        let (control, tree) = (self.control(), &self.post_dominators);
        // By node, a post-dominator before which all have been reported; itself if it has not.
        let mut skips: Vec<_> = self.graph.nodes().map(Some).collect();
        let mut passed = Vec::new();
        self.closure(nodes, &self.users, |node, pending| {
            for edge in control.counted_edges(node) {
                let mut next = Some(edge.to);
                while let Some(above) = next.filter(|&it| !tree.strictly_post_dominates(it, node)) {
                    let index = self.graph.index_of(above);
                    next = skips[index];
                    if next.is_some_and(|skip| self.graph.index_of(skip) == index) {
                        pending.push(index);
                        next = tree.immediate_post_dominator(above);
                    }
                    passed.push(index);
                }
                passed.drain(..).for_each(|index| skips[index] = next);
            }
        })
    }

    fn closure(
        &self,
        nodes: impl IntoIterator<Item = G::Node>,
        data: &Relation,
        mut add_control: impl FnMut(G::Node, &mut Vec<usize>),
    ) -> Vec<G::Node> {
        let mut is_member = vec![false; self.vertex_count];
        let mut pending: Vec<_> = nodes.into_iter().map(|node| self.graph.index_of(node)).collect();
        while let Some(vertex) = pending.pop() {
            if !std::mem::replace(&mut is_member[vertex], true) {
                pending.extend(data.of(vertex));
                if vertex < self.graph.node_count() {
                    add_control(self.graph.node_at(vertex), &mut pending);
                }
            }
        }
        self.graph.nodes().zip(is_member).filter(|it| it.1).map(|it| it.0).collect()
    }

    fn past_junctions(&self, data: &Relation, node: G::Node) -> Vec<G::Node> {
        let node_count = self.graph.node_count();
        let mut seen = BTreeSet::new();
        let mut pending: Vec<_> = data.of(self.graph.index_of(node)).collect();
        while let Some(vertex) = pending.pop() {
            if seen.insert(vertex) && vertex >= node_count {
                pending.extend(data.of(vertex));
            }
        }
        seen.range(..node_count).map(|&index| self.graph.node_at(index)).collect()
    }
}
