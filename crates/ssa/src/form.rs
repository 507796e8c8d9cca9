//! A renamed program as a graph in SSA form, without rewriting it.

use std::convert::Infallible;

use flowthrough_core::DenseId;
use flowthrough_core::graph::{DirectedGraph, EdgeKind, Skeleton, SkeletonBuilder};

use crate::{Operand, Origin, Phi, Renaming, SsaGraph, Version};

/// A node of an [`SsaForm`]. Each node of the program becomes its phis, then its definitions, and
/// then itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SsaNode<Node> {
    /// The one head, which leads to the program's heads.
    Entry,
    /// The phi that defines this version.
    Phi(Version),
    /// One of a node's [`definitions`](crate::Variables::definitions), by position. It reads all
    /// that the node does.
    Definition(Node, usize),
    /// The node itself. It defines nothing, and has the node's edges, with their kinds and indices.
    Node(Node),
}

/// The [`SsaGraph`] of a [`Renaming`], for def-use chains and sparse analyses on any program. Its
/// variables are [`Version`]s, and it has no constant operands.
#[derive(Debug)]
pub struct SsaForm<'r, G: DirectedGraph> {
    renaming: &'r Renaming<'r, G>,
    nodes: Vec<SsaNode<G::Node>>,
    /// By node of the program and one more, the number of the first node that it becomes.
    starts: Vec<usize>,
    /// By the number of a node and one more, where a phi's operands start in the next two.
    operand_starts: Vec<usize>,
    predecessors: Vec<SsaNode<G::Node>>,
    operands: Vec<Version>,
    skeleton: Skeleton,
}

impl<'r, G: DirectedGraph> SsaForm<'r, G> {
    /// Builds the graph, in near-linear time.
    pub fn new(renaming: &'r Renaming<'r, G>) -> Self {
        let graph = renaming.graph;
        let (mut nodes, mut starts) = (vec![SsaNode::Entry], vec![1]);
        let (mut operand_starts, mut predecessors, mut operands) = (vec![0], vec![], vec![]);
        for node in graph.nodes() {
            for phi in renaming.phis_at(node) {
                operand_starts.resize(nodes.len() + 1, operands.len());
                nodes.push(SsaNode::Phi(phi.version));
                for (from, version) in distinct_operands(graph, phi) {
                    let from = from.map(|index| graph.node_at(index));
                    predecessors.push(from.map_or(SsaNode::Entry, SsaNode::Node));
                    operands.push(version);
                }
            }
            nodes.extend((0..renaming.defined(node).len()).map(|it| SsaNode::Definition(node, it)));
            nodes.push(SsaNode::Node(node));
            starts.push(nodes.len());
        }
        operand_starts.resize(nodes.len() + 1, operands.len());
        let skeleton = connect(graph, &nodes, &starts);
        Self { renaming, nodes, starts, operand_starts, predecessors, operands, skeleton }
    }

    fn phi_operands(&self, phi: SsaNode<G::Node>) -> std::ops::Range<usize> {
        let index = self.index_of(phi);
        self.operand_starts[index]..self.operand_starts[index + 1]
    }
}

/// The many cases of a switch that lead to one phi need only one operand.
fn distinct_operands<G: DirectedGraph>(
    graph: &G,
    phi: Phi<'_, G::Node>,
) -> Vec<(Option<usize>, Version)> {
    let operands = phi.operands.iter();
    let mut operands: Vec<_> =
        operands.map(|it| (it.edge.map(|edge| graph.index_of(edge.from)), it.version)).collect();
    operands.dedup();
    operands
}

fn connect<G: DirectedGraph>(graph: &G, nodes: &[SsaNode<G::Node>], starts: &[usize]) -> Skeleton {
    let start = |node| starts[graph.index_of(node)];
    let mut builder = SkeletonBuilder::new(nodes.len());
    builder.head(0);
    graph.heads().for_each(|head| builder.edge(start(head), EdgeKind::Taken));
    builder.end_node(false);
    for &node in &nodes[1..] {
        let SsaNode::Node(node) = node else {
            builder.plain_node(false);
            continue;
        };
        graph.edges(node).for_each(|edge| builder.edge(start(edge.to), edge.kind));
        if graph.is_tail(node) {
            builder.tail();
        }
        builder.end_node(graph.escapes(node));
    }
    builder.finish()
}

impl<G: DirectedGraph> DirectedGraph for SsaForm<'_, G> {
    type Node = SsaNode<G::Node>;

    flowthrough_core::edges_from_skeleton!(skeleton);

    fn index_of(&self, node: Self::Node) -> usize {
        let renaming = self.renaming;
        let last = |node| self.starts[renaming.graph.index_of(node) + 1] - 1;
        match node {
            SsaNode::Entry => 0,
            SsaNode::Node(node) => last(node),
            SsaNode::Definition(node, it) => last(node) - renaming.defined(node).len() + it,
            SsaNode::Phi(version) => {
                let Origin::Phi(node) = renaming.origin(version) else {
                    panic!("no phi defines {version:?}")
                };
                let start = self.starts[renaming.graph.index_of(node)];
                let variable = renaming.variable(version);
                let is_earlier = |it: &Self::Node| match *it {
                    SsaNode::Phi(it) => renaming.variable(it) < variable,
                    _ => false,
                };
                start + self.nodes[start..last(node)].partition_point(is_earlier)
            }
        }
    }

    fn node_at(&self, index: usize) -> Self::Node {
        self.nodes[index]
    }

    fn describe(&self, node: Self::Node) -> String {
        let graph = self.renaming.graph;
        match node {
            SsaNode::Node(node) | SsaNode::Definition(node, _) => graph.describe(node),
            SsaNode::Phi(version) if let Origin::Phi(node) = self.renaming.origin(version) => {
                let variable = self.renaming.variable(version);
                format!("the phi of variable {variable} at {}", graph.describe(node))
            }
            _ => "the entry".to_owned(),
        }
    }
}

impl<G: DirectedGraph> SsaGraph for SsaForm<'_, G> {
    type Variable = Version;
    type Constant = Infallible;

    fn variable_count(&self) -> usize {
        self.renaming.version_count()
    }

    fn defined_variable(&self, node: Self::Node) -> Option<Version> {
        match node {
            SsaNode::Phi(version) => Some(version),
            SsaNode::Definition(node, position) => {
                let first = self.renaming.defined(node).next()?;
                Some(Version::from_index(first.index() + position))
            }
            SsaNode::Entry | SsaNode::Node(_) => None,
        }
    }

    fn operands(&self, node: Self::Node) -> impl Iterator<Item = Operand<Version, Infallible>> {
        let versions = match node {
            SsaNode::Entry => &[],
            SsaNode::Phi(_) => &self.operands[self.phi_operands(node)],
            SsaNode::Definition(node, _) | SsaNode::Node(node) => self.renaming.used(node),
        };
        versions.iter().copied().map(Operand::Variable)
    }

    fn phi_predecessors(&self, node: Self::Node) -> Option<&[Self::Node]> {
        matches!(node, SsaNode::Phi(_)).then(|| &self.predecessors[self.phi_operands(node)])
    }
}
