//! Cutting a graph into segments, in one pass over its nodes and one over its edges.

use smallvec::{SmallVec, smallvec};

use super::{Link, Segment, SegmentData, Skeleton};
use crate::graph::EdgeKind;

// Until `finish` replaces them with segments, the words of `Skeleton::nodes` hold these flags.
const ESCAPES: u32 = 1;
const STARTS_SEGMENT: u32 = 2;
const HEAD: u32 = 4;
const TAIL: u32 = 8;
/// The node's only edge falls through to the next node, and was not recorded.
const PLAIN: u32 = 16;

/// Makes a [`Skeleton`] from the edges of each node in turn, for a graph that keeps no other copy
/// of them. See [`edges_from_skeleton`](crate::edges_from_skeleton).
///
/// Its methods panic on a node at or above the count given to [`new`](Self::new).
#[derive(Debug)]
pub struct SkeletonBuilder {
    nodes: SmallVec<[u32; 8]>,
    /// Their ends are nodes, not yet segments.
    edges: SmallVec<[Link; 16]>,
    heads: SmallVec<[u32; 4]>,
    current: u32,
    successors: u32,
    handlers: u32,
}

impl SkeletonBuilder {
    /// Starts at node 0 of a graph with this many nodes.
    #[inline]
    pub fn new(node_count: usize) -> Self {
        assert!(node_count < 1 << 31, "a graph has fewer than 2^31 nodes");
        Self {
            nodes: smallvec![0; node_count],
            edges: SmallVec::new(),
            heads: SmallVec::new(),
            current: 0,
            successors: 0,
            handlers: 0,
        }
    }

    /// Makes any node a head.
    #[inline]
    pub fn head(&mut self, node: usize) {
        if self.nodes[node] & HEAD == 0 {
            self.heads.push(node as u32);
        }
        self.nodes[node] |= HEAD | STARTS_SEGMENT;
    }

    /// Adds an edge from the current node. Those to handlers come after the others.
    #[inline]
    pub fn edge(&mut self, to: usize, kind: EdgeKind) {
        assert!(to < self.nodes.len(), "an edge leads to node {to}, which is not in the graph");
        let count =
            if kind == EdgeKind::Handler { &mut self.handlers } else { &mut self.successors };
        let (from, to) = (Segment(self.current), Segment(to as u32));
        self.edges.push(Link { from, to, index: *count, kind, is_retreating: false });
        *count += 1;
    }

    /// Makes the current node a tail.
    #[inline]
    pub fn tail(&mut self) {
        self.nodes[self.current as usize] |= TAIL;
    }

    /// Moves on to the next node. `escapes` says whether the current one may throw out of the graph.
    #[inline]
    pub fn end_node(&mut self, escapes: bool) {
        let count = (self.successors + self.handlers) as usize;
        (self.successors, self.handlers) = (0, 0);
        let edges = &self.edges[self.edges.len() - count..];
        let nodes = self.nodes.as_mut_slice();
        if let [Link { to, kind: EdgeKind::FallThrough, .. }] = edges
            && to.0 == self.current + 1
            && nodes[self.current as usize] & TAIL == 0
        {
            self.edges.pop();
            return self.plain_node(escapes);
        }
        edges.iter().for_each(|edge| nodes[edge.to.0 as usize] |= STARTS_SEGMENT);
        nodes[self.current as usize] |= u32::from(escapes);
        self.current += 1;
        if let Some(next) = nodes.get_mut(self.current as usize) {
            *next |= STARTS_SEGMENT;
        }
    }

    /// Describes a whole node whose only edge falls through to the next: a quicker way to say
    /// [`edge`](Self::edge) and [`end_node`](Self::end_node).
    #[inline]
    pub fn plain_node(&mut self, escapes: bool) {
        self.nodes[self.current as usize] |= PLAIN | u32::from(escapes);
        self.current += 1;
    }

    /// The skeleton.
    ///
    /// # Panics
    /// If some node has not been described, or the last one falls through.
    pub fn finish(mut self) -> Skeleton {
        assert_eq!(self.current as usize, self.nodes.len(), "every node is described");
        assert!(
            self.nodes.last().is_none_or(|last| last & PLAIN == 0),
            "the last node has no next"
        );
        let mut segments = cut(&mut self.nodes);
        let links = self.link(&mut segments);
        let incoming = index_by_target(&links, &mut segments);
        let mut skeleton = Skeleton {
            has_handlers: segments.iter().any(|segment| segment.has_handlers),
            nodes: self.nodes,
            segments,
            links,
            incoming,
            heads: self.heads,
            order: SmallVec::new(),
            ranks: SmallVec::new(),
            has_cycle: false,
            nesting: Default::default(),
        };
        skeleton.find_order();
        skeleton.add_virtual_exits();
        skeleton
    }

    fn link(&self, segments: &mut [SegmentData]) -> Vec<Link> {
        let plain_ends = segments.iter().map(|it| it.outgoing.len()).sum::<usize>();
        let mut links = Vec::with_capacity(self.edges.len() + plain_ends);
        let mut edges = self.edges.iter().peekable();
        let nodes = self.nodes.as_slice();
        for (index, segment) in segments.iter_mut().enumerate() {
            let (from, start) = (Segment(index as u32), links.len() as u32);
            if !segment.outgoing.is_empty() {
                let (to, kind) = (Segment(from.0 + 1), EdgeKind::FallThrough);
                links.push(Link { from, to, index: 0, kind, is_retreating: false });
            }
            while let Some(edge) = edges.next_if(|edge| edge.from.0 < segment.nodes.end) {
                segment.has_handlers |= edge.kind == EdgeKind::Handler;
                links.push(Link { from, to: Segment(nodes[edge.to.0 as usize] >> 1), ..*edge });
            }
            segment.outgoing = start..links.len() as u32;
        }
        links
    }
}

/// Replaces the nodes' flags with their segments. A segment that ends with a plain node gets an
/// `outgoing` range of length one.
fn cut(nodes: &mut [u32]) -> SmallVec<[SegmentData; 1]> {
    let starts = nodes.iter().filter(|&&flags| flags & STARTS_SEGMENT != 0).count();
    let mut segments = SmallVec::with_capacity(starts + nodes.len() / Segment::MAX_LENGTH);
    let mut start = 0;
    while start < nodes.len() {
        let segment = (segments.len() as u32) << 1;
        let is_entry = nodes[start] & HEAD != 0;
        let limit = nodes.len().min(start + Segment::MAX_LENGTH);
        let (mut end, mut last) = (start, 0);
        while end < limit && (end == start || nodes[end] & STARTS_SEGMENT == 0) {
            last = nodes[end];
            nodes[end] = segment | last & ESCAPES;
            end += 1;
        }
        let is_tail = last & TAIL != 0;
        segments.push(SegmentData {
            nodes: start as u32..end as u32,
            outgoing: 0..u32::from(last & PLAIN != 0),
            is_entry,
            is_tail,
            is_exit: is_tail,
            ..SegmentData::default()
        });
        start = end;
    }
    segments
}

/// Sorts the indices of links by target, by counting, and fills in the `incoming` ranges.
fn index_by_target(links: &[Link], segments: &mut [SegmentData]) -> SmallVec<[u32; 4]> {
    for link in links {
        segments[link.to.0 as usize].incoming.end += 1;
    }
    let mut start = 0;
    for segment in segments.iter_mut() {
        let count = segment.incoming.end;
        segment.incoming = start..start;
        start += count;
    }
    let mut incoming: SmallVec<_> = smallvec![0; links.len()];
    let slots = incoming.as_mut_slice();
    for (index, link) in links.iter().enumerate() {
        let range = &mut segments[link.to.0 as usize].incoming;
        slots[range.end as usize] = index as u32;
        range.end += 1;
    }
    incoming
}
