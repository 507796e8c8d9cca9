//! Placing phis and numbering versions, for any IR.
//!
//! One scan numbers the definitions, and settles the uses that follow a definition in their own
//! segment. The other uses are settled a variable at a time, in `reaching`.

mod reaching;
mod scan;

use std::ops::Range;

use flowthrough_core::DenseId;
use flowthrough_core::graph::{DirectedGraph, Edge};

use self::reaching::Resolver;
use self::scan::Scan;

/// Says what the nodes of a graph read and write. Variables are numbered densely from 0.
///
/// A node reads before it writes, and writes nothing if it throws to a handler.
pub trait Variables {
    /// An instruction, or a handle to one.
    type Node: Copy;

    /// The number of variables.
    fn variable_count(&self) -> usize;

    /// The variables that a node reads.
    fn uses(&self, node: Self::Node) -> impl Iterator<Item = usize>;

    /// The variables that a node writes.
    fn definitions(&self, node: Self::Node) -> impl Iterator<Item = usize>;
}

/// Where phis are placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Placement {
    /// Wherever different definitions of a variable meet, its value at entry being one.
    Minimal,
    /// As `Minimal`, but only where the variable is live.
    #[default]
    Pruned,
}

/// One definition of a variable. Versions are numbered densely: first the value that each variable
/// has at entry, then the definitions in the order of their nodes, then the phis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Version(u32);

impl DenseId for Version {
    #[inline]
    fn from_index(index: usize) -> Self {
        Self(u32::from_index(index))
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// What defines a [`Version`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin<Node> {
    /// Nothing: it is the variable's value at entry, if it has one.
    Entry,
    /// This node.
    Node(Node),
    /// A phi that stands before this node.
    Phi(Node),
}

/// A phi that the program needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phi<'r, Node> {
    /// The node before which it stands.
    pub node: Node,
    /// What it defines.
    pub version: Version,
    /// One for each edge to the node, in the order of their sources. If the node is a head, one
    /// more comes first.
    pub operands: &'r [PhiOperand<Node>],
}

/// What a [`Phi`] yields for one way in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PhiOperand<Node> {
    /// The edge, or `None` for entering the graph.
    pub edge: Option<Edge<Node>>,
    /// The version that arrives.
    pub version: Version,
}

/// The SSA form of a program, as tables from which to rewrite it: the phis, and the version that
/// each use reads and each definition writes.
///
/// Unreachable code gets no phis. What it passes to one, or reads from another segment, is the
/// version at entry.
///
/// ```
/// use flowthrough_core::graph::AdjacencyGraph;
/// use flowthrough_ssa::{Origin, Placement, Renaming, Variables};
///
/// /// 0: x = 0;  1: x = x + 1, and perhaps again;  2: return x
/// struct Counter;
///
/// impl Variables for Counter {
///     type Node = usize;
///     fn variable_count(&self) -> usize { 1 }
///     fn uses(&self, node: usize) -> impl Iterator<Item = usize> {
///         (node > 0).then_some(0).into_iter()
///     }
///     fn definitions(&self, node: usize) -> impl Iterator<Item = usize> {
///         (node < 2).then_some(0).into_iter()
///     }
/// }
///
/// let graph = AdjacencyGraph::from_edges(3, [(0, 1), (1, 2), (1, 1)]);
/// let renaming = Renaming::new(&graph, &Counter, Placement::Pruned);
/// assert_eq!(renaming.origin(renaming.used(1)[0]), Origin::Phi(1));
/// assert_eq!(renaming.origin(renaming.used(2)[0]), Origin::Node(1));
/// ```
#[derive(Debug)]
pub struct Renaming<'g, G: DirectedGraph> {
    pub(crate) graph: &'g G,
    tables: Tables<G::Node>,
}

/// A renaming apart from its graph, so that the program can be edited. Nodes are numbers here.
#[derive(Debug)]
pub(crate) struct Tables<Node> {
    variable_count: usize,
    /// By node and one more: where its uses start in `used`, and its definitions in `versions`.
    starts: Vec<[u32; 2]>,
    used: Vec<Version>,
    /// By version, without those at entry.
    versions: Vec<VersionData>,
    /// By node, and then by variable.
    phis: Vec<PhiData>,
    operands: Vec<PhiOperand<Node>>,
}

#[derive(Clone, Copy, Debug)]
struct VersionData {
    variable: u32,
    node: u32,
    /// The definition of the same variable that comes before it in the graph's order.
    previous: Option<Version>,
}

#[derive(Debug)]
pub(crate) struct PhiData {
    pub(crate) node: u32,
    pub(crate) version: Version,
    operands: Range<usize>,
}

impl<'g, G: DirectedGraph> Renaming<'g, G> {
    /// Renames a program, in time that is near-linear in it and in its minimal SSA form.
    pub fn new(
        graph: &'g G,
        program: &impl Variables<Node = G::Node>,
        placement: Placement,
    ) -> Self {
        Self { graph, tables: Tables::new(graph, program, placement) }
    }

    /// The number of versions.
    pub fn version_count(&self) -> usize {
        self.tables.version_count()
    }

    /// The variable of which this is a version.
    pub fn variable(&self, version: Version) -> usize {
        self.tables.variable(version)
    }

    /// What defines a version.
    pub fn origin(&self, version: Version) -> Origin<G::Node> {
        let Some(data) = self.tables.data(version) else { return Origin::Entry };
        let is_phi = version.0 >= self.tables.starts[self.graph.node_count()][1];
        let node = self.graph.node_at(data.node.index());
        if is_phi { Origin::Phi(node) } else { Origin::Node(node) }
    }

    /// The version of each of a node's [`uses`](Variables::uses).
    pub fn used(&self, node: G::Node) -> &[Version] {
        self.tables.used(self.graph.index_of(node))
    }

    /// The version of each of a node's [`definitions`](Variables::definitions).
    pub fn defined(&self, node: G::Node) -> impl ExactSizeIterator<Item = Version> + use<G> {
        self.tables.defined(self.graph.index_of(node))
    }

    /// All phis, by node and then by variable.
    pub fn phis(&self) -> impl ExactSizeIterator<Item = Phi<'_, G::Node>> {
        self.tables.phis.iter().map(|data| self.phi(data))
    }

    /// The phis that stand before a node.
    pub fn phis_at(&self, node: G::Node) -> impl Iterator<Item = Phi<'_, G::Node>> {
        let (phis, node) = (&self.tables.phis, self.graph.index_of(node) as u32);
        let rest = &phis[phis.partition_point(|data| data.node < node)..];
        rest.iter().take_while(move |data| data.node == node).map(|data| self.phi(data))
    }

    fn phi(&self, data: &PhiData) -> Phi<'_, G::Node> {
        let node = self.graph.node_at(data.node.index());
        Phi { node, version: data.version, operands: self.tables.operands(data) }
    }
}

impl<Node: Copy> Tables<Node> {
    pub(crate) fn new<G: DirectedGraph<Node = Node>>(
        graph: &G,
        program: &impl Variables<Node = Node>,
        placement: Placement,
    ) -> Self {
        let skeleton = graph.skeleton();
        let (mut tables, scan) = Scan::run(graph, &skeleton, program);
        if skeleton.segment_count() > 1 || skeleton.has_cycle() {
            Resolver::run(graph, &skeleton, &scan, placement, &mut tables);
            // Variables were taken in order, and the sort is stable.
            tables.phis.sort_by_key(|phi| phi.node);
        }
        tables
    }

    pub(crate) fn version_count(&self) -> usize {
        self.variable_count + self.versions.len()
    }

    pub(crate) fn variable(&self, version: Version) -> usize {
        self.data(version).map_or(version.index(), |data| data.variable.index())
    }

    pub(crate) fn used(&self, node: usize) -> &[Version] {
        &self.used[self.starts[node][0].index()..self.starts[node + 1][0].index()]
    }

    pub(crate) fn defined(
        &self,
        node: usize,
    ) -> impl ExactSizeIterator<Item = Version> + use<Node> {
        (self.starts[node][1]..self.starts[node + 1][1]).map(Version)
    }

    pub(crate) fn operands(&self, phi: &PhiData) -> &[PhiOperand<Node>] {
        &self.operands[phi.operands.clone()]
    }

    fn data(&self, version: Version) -> Option<&VersionData> {
        self.versions.get(version.index().wrapping_sub(self.variable_count))
    }

    fn add_version(&mut self, variable: usize, node: usize, previous: Option<Version>) -> Version {
        self.versions.push(VersionData { variable: variable as u32, node: node as u32, previous });
        Version::from_index(self.version_count() - 1)
    }
}

/// What rewriting a body in place needs besides.
#[cfg(feature = "ir")]
impl<Node: Copy> Tables<Node> {
    pub(crate) fn phis(&self) -> &[PhiData] {
        &self.phis
    }

    /// The nodes that read a version at entry, each with that version.
    pub(crate) fn reads_at_entry(&self) -> impl Iterator<Item = (usize, Version)> {
        let reads = (0..).zip(&self.used).filter(|it| it.1.index() < self.variable_count);
        reads.map(|(slot, &version)| (self.starts.partition_point(|it| it[0] <= slot) - 1, version))
    }

    /// The versions that nodes define, each with its node, in their order.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (usize, Version)> {
        let written = &self.versions[..self.versions.len() - self.phis.len()];
        let versions = (self.variable_count..).map(Version::from_index);
        written.iter().map(|data| data.node.index()).zip(versions)
    }

    /// Whether each variable has one version besides that at entry, which nothing reads.
    pub(crate) fn changes_nothing(&self) -> bool {
        self.phis.is_empty()
            && self.versions.iter().all(|data| data.previous.is_none())
            && self.reads_at_entry().next().is_none()
    }
}
