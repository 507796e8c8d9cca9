//! Basic blocks, by the leader rule.

use std::fmt::{self, Display};

use flowthrough_core::graph::{DirectedGraph, EdgeKind, Skeleton, SkeletonBuilder};

/// A node of a [`BlockGraph`]. It shows as `Entry`, `B1`, `B2`, ... or `Exit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Block {
    /// The empty block that leads to every head.
    Entry,
    /// A basic block, numbered from 1 in program order.
    Basic(u32),
    /// The empty block that every tail leads to.
    Exit,
}

impl Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entry => f.pad("Entry"),
            Self::Basic(number) => f.pad(&format!("B{number}")),
            Self::Exit => f.pad("Exit"),
        }
    }
}

/// The basic blocks of any graph whose nodes are numbered in program order.
///
/// A block starts at each *leader*: a head, the target of a jump, and the node after a jump or a
/// tail. A node that may throw is a block of its own, so that the facts before and after a block
/// are all that an exception can carry.
#[doc(alias = "BriefBlockGraph", alias = "ExceptionalBlockGraph")]
#[derive(Clone, Debug)]
pub struct BlockGraph<'g, G> {
    graph: &'g G,
    /// The first node of each basic block, then the number of nodes.
    leaders: Vec<usize>,
    skeleton: Skeleton,
}

impl<'g, G: DirectedGraph> BlockGraph<'g, G> {
    /// Finds the blocks of a graph.
    pub fn new(graph: &'g G) -> Self {
        Self::build(graph, true)
    }

    /// Finds the blocks as if no exception left the graph, so that only a node that throws to a
    /// handler is cut out. These longer blocks are the ones to show to people.
    pub fn without_escapes(graph: &'g G) -> Self {
        Self::build(graph, false)
    }

    fn build(graph: &'g G, has_escapes: bool) -> Self {
        let nodes = graph.skeleton();
        let escapes = |node| has_escapes && nodes.escapes(node);
        // Node 0 is a leader by the rule.
        let leads = |&node: &usize| is_leader(&nodes, node) || escapes(node) || escapes(node - 1);
        let mut leaders: Vec<_> = (0..nodes.node_count()).filter(leads).collect();
        leaders.push(nodes.node_count());
        let exit = leaders.len();
        let block_of = |node| leaders.partition_point(|&leader| leader <= node);
        let mut builder = SkeletonBuilder::new(exit + 1);
        builder.head(0);
        for (position, head) in nodes.heads().enumerate() {
            let kind = if position == 0 { EdgeKind::FallThrough } else { EdgeKind::Taken };
            builder.edge(block_of(head), kind);
        }
        if nodes.node_count() == 0 {
            builder.edge(exit, EdgeKind::FallThrough);
        }
        builder.end_node(false);
        for &[first, end] in leaders.array_windows() {
            let edges = |to_handlers| {
                nodes
                    .edges_from(end - 1)
                    .filter(move |it| (it.kind == EdgeKind::Handler) == to_handlers)
            };
            edges(false).for_each(|edge| builder.edge(block_of(edge.to), edge.kind));
            if nodes.is_tail(end - 1) {
                builder.edge(exit, EdgeKind::FallThrough);
            }
            edges(true).for_each(|edge| builder.edge(block_of(edge.to), edge.kind));
            builder.end_node(escapes(first));
        }
        builder.tail();
        builder.end_node(false);
        Self { graph, leaders, skeleton: builder.finish() }
    }

    /// The graph whose blocks these are.
    pub fn graph(&self) -> &'g G {
        self.graph
    }

    /// The block that holds a node.
    pub fn block_of(&self, node: G::Node) -> Block {
        let index = self.graph.index_of(node);
        Block::Basic(self.leaders.partition_point(|&leader| leader <= index) as u32)
    }

    /// The nodes of a block, in order. Entry and Exit have none.
    pub fn members(
        &self,
        block: Block,
    ) -> impl DoubleEndedIterator<Item = G::Node> + ExactSizeIterator {
        let indices = match block {
            Block::Basic(number) => {
                self.leaders[number as usize - 1]..self.leaders[number as usize]
            }
            Block::Entry | Block::Exit => 0..0,
        };
        indices.map(|index| self.graph.node_at(index))
    }

    /// The blocks that lead to a block, once for each edge.
    #[doc(alias = "getPreds")]
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> {
        self.skeleton.edges_to(self.index_of(block)).map(|edge| self.node_at(edge.from))
    }

    /// Lists each block with its successors and its nodes. `text` shows a node; to print
    /// `goto B4`, it names jump targets with [`block_of`](Self::block_of).
    pub fn listing<Text: Display>(&self, text: impl Fn(G::Node) -> Text) -> impl Display {
        fmt::from_fn(move |f| {
            for block in self.nodes() {
                write!(f, "{block}")?;
                for edge in self.edges(block) {
                    let opening = if edge.kind == EdgeKind::Handler { " throws to" } else { " ->" };
                    write!(f, "{} {}", if edge.index == 0 { opening } else { "," }, edge.to)?;
                }
                writeln!(f)?;
                self.members(block).try_for_each(|node| writeln!(f, "    {}", text(node)))?;
            }
            Ok(())
        })
    }
}

fn is_leader(nodes: &Skeleton, node: usize) -> bool {
    let segment = nodes.segment_of(node);
    let only_continues = || {
        let falls_in = |from, kind| from + 1 == node && kind == EdgeKind::FallThrough;
        nodes.edges_to(node).map(|edge| falls_in(edge.from, edge.kind)).eq([true])
            && nodes.edges_from(node - 1).count() == 1
            && !nodes.is_tail(node - 1)
            && !nodes.is_entry(segment)
    };
    let range = nodes.nodes(segment);
    node == range.start && !only_continues()
        || node + 1 == range.end && nodes.throws_to_handler(segment)
}

impl<G: DirectedGraph> DirectedGraph for BlockGraph<'_, G> {
    type Node = Block;

    flowthrough_core::edges_from_skeleton!(skeleton);

    fn index_of(&self, block: Block) -> usize {
        match block {
            Block::Entry => 0,
            Block::Basic(number) => number as usize,
            Block::Exit => self.leaders.len(),
        }
    }

    fn node_at(&self, index: usize) -> Block {
        match index {
            0 => Block::Entry,
            _ if index == self.leaders.len() => Block::Exit,
            _ => Block::Basic(index as u32),
        }
    }

    fn describe(&self, block: Block) -> String {
        block.to_string()
    }
}
