//! The graph along which objects flow, with difference propagation.
//!
//! A node passes on only the objects that it has got since its last turn. Nodes take turns in
//! waves, in the order that [`cycles`](super::cycles) has last given them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use flowthrough_core::ir::Scene;
use smallvec::SmallVec;

use super::filters::{Filter, Filters};
use super::set::{Block, ObjectSet};

/// The number of a local in one context, of a field of one object, or of a static field.
pub(super) type NodeId = u32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub(super) to: NodeId,
    pub(super) filter: Filter,
}

/// What is to be done for each object of a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Use {
    /// The filter is for the elements of an array whose type is not known.
    Load {
        field: u32,
        to: NodeId,
        filter: Filter,
    },
    Store {
        field: u32,
        from: NodeId,
    },
    Receiver {
        call: u32,
    },
}

#[derive(Default)]
pub(super) struct Node {
    pub(super) set: ObjectSet,
    /// The part of `set` that its edges and uses have not seen, in no order. A node that has any
    /// is queued.
    pub(super) pending: Vec<Block>,
    pub(super) edges: SmallVec<[Edge; 2]>,
    pub(super) uses: Vec<Use>,
}

pub(super) struct Flow<'s> {
    pub(super) filters: Filters<'s>,
    pub(super) nodes: Vec<Node>,
    /// By node, the one that it has been merged into, which has not been merged itself.
    pub(super) leaders: Vec<NodeId>,
    /// By node, its place in a wave.
    pub(super) ranks: Vec<u32>,
    /// The number of edges that have ever been added.
    pub(super) edge_count: usize,
    /// The number of blocks that have been offered to nodes.
    pub(super) work: usize,
    /// The rank of the node whose turn it is.
    position: u32,
    wave: BinaryHeap<Reverse<(u32, NodeId)>>,
    next_wave: Vec<NodeId>,
    /// Buffers: a whole set, what of an offer passes its filter, and what of that is new.
    scratch: Vec<Block>,
    selected: Vec<Block>,
    news: Vec<Block>,
}

impl<'s> Flow<'s> {
    pub(super) fn new(scene: &'s Scene) -> Self {
        Self {
            filters: Filters::new(scene),
            nodes: Vec::new(),
            leaders: Vec::new(),
            ranks: Vec::new(),
            edge_count: 0,
            work: 0,
            position: 0,
            wave: BinaryHeap::new(),
            next_wave: Vec::new(),
            scratch: Vec::new(),
            selected: Vec::new(),
            news: Vec::new(),
        }
    }

    /// Adds nodes with consecutive numbers, and gives the first.
    pub(super) fn add_nodes(&mut self, count: u32) -> NodeId {
        let first = self.nodes.len() as NodeId;
        self.nodes.resize_with((first + count) as usize, Node::default);
        self.leaders.extend(first..first + count);
        self.ranks.extend(first..first + count);
        first
    }

    #[inline]
    pub(super) fn leader(&self, node: NodeId) -> NodeId {
        self.leaders[node as usize]
    }

    /// From now on, the objects of `from` that pass the filter are also those of `to`.
    pub(super) fn add_edge(&mut self, from: NodeId, to: NodeId, filter: Filter) {
        let (from, edge) = (self.leader(from), Edge { to: self.leader(to), filter });
        let node = &mut self.nodes[from as usize];
        if from == edge.to || node.edges.iter().rev().take(4).any(|&it| it == edge) {
            return;
        }
        node.edges.push(edge);
        self.edge_count += 1;
        if !node.set.is_empty() {
            let mut blocks = mem::take(&mut self.scratch);
            blocks.clear();
            node.set.blocks().for_each(|block| blocks.push(block));
            self.offer(&blocks, edge);
            self.scratch = blocks;
        }
    }

    /// Adds a use, and gives the objects that it will not be told of.
    pub(super) fn add_use(&mut self, node: NodeId, new: Use) -> Vec<Block> {
        let node = &mut self.nodes[self.leaders[node as usize] as usize];
        node.uses.push(new);
        node.passed_on()
    }

    /// Gives a node objects.
    #[inline]
    pub(super) fn add(&mut self, to: NodeId, block: Block) {
        self.offer(&[block], Edge { to, filter: Filter::NONE });
    }

    /// Sends objects along an edge. The blocks are sorted.
    #[inline]
    pub(super) fn offer(&mut self, blocks: &[Block], Edge { to, filter }: Edge) {
        self.work += blocks.len();
        let blocks = if filter == Filter::NONE {
            blocks
        } else {
            self.filters.select(filter, blocks, &mut self.selected);
            &self.selected
        };
        if blocks.is_empty() {
            return;
        }
        let to = self.leader(to);
        let Node { set, pending, .. } = &mut self.nodes[to as usize];
        let was_idle = pending.is_empty();
        set.insert_all(blocks, &mut self.news);
        match (pending.last_mut(), &self.news[..]) {
            (Some(last), [new]) if last.index == new.index => last.bits |= new.bits,
            (_, news) => pending.extend_from_slice(news),
        }
        if was_idle && !pending.is_empty() {
            match self.ranks[to as usize] {
                rank if rank > self.position => self.wave.push(Reverse((rank, to))),
                _ => self.next_wave.push(to),
            }
        }
    }

    /// Gives the next node its turn: sends its new objects along its edges, and gives them back
    /// for its uses.
    pub(super) fn step(&mut self) -> Option<(NodeId, Vec<Block>)> {
        if self.wave.is_empty() {
            let ranked = self.next_wave.drain(..).map(|it| Reverse((self.ranks[it as usize], it)));
            self.wave.extend(ranked);
        }
        let Reverse((rank, id)) = self.wave.pop()?;
        self.position = rank;
        let node = &mut self.nodes[id as usize];
        let (mut blocks, edges) = (mem::take(&mut node.pending), mem::take(&mut node.edges));
        compact(&mut blocks);
        edges.iter().for_each(|&edge| self.offer(&blocks, edge));
        self.nodes[id as usize].edges = edges;
        Some((id, blocks))
    }

    /// Starts a wave from the beginning, after nodes have been merged and ranked.
    pub(super) fn restart(&mut self) {
        let queued = self.wave.drain().map(|Reverse((_, node))| node);
        self.next_wave.extend(queued);
        self.next_wave.retain(|&node| !self.nodes[node as usize].pending.is_empty());
        self.position = u32::MAX;
    }

    /// The bytes that the nodes take.
    pub(super) fn size(&self) -> usize {
        let size = |node: &Node| {
            let lists = node.pending.capacity() + node.uses.capacity();
            size_of::<Node>() + 8 + node.set.size() + 16 * lists + 8 * node.edges.capacity()
        };
        self.nodes.iter().map(size).sum()
    }
}

impl Node {
    /// Its objects that are not pending.
    pub(super) fn passed_on(&mut self) -> Vec<Block> {
        compact(&mut self.pending);
        let mut pending = self.pending.iter().peekable();
        let blocks = self.set.blocks().map(|block| {
            block.with(
                block.bits & !pending.next_if(|it| it.index == block.index).map_or(0, |it| it.bits),
            )
        });
        blocks.filter(|block| block.bits != 0).collect()
    }
}

/// Sorts blocks, and joins those of one index.
fn compact(blocks: &mut Vec<Block>) {
    blocks.sort_unstable_by_key(|block| block.index);
    blocks.dedup_by(|block, kept| {
        let is_same = block.index == kept.index;
        kept.bits |= if is_same { block.bits } else { 0 };
        is_same
    });
}
