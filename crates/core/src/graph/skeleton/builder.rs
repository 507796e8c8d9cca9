//! Cutting a graph into segments, in one pass over its nodes and one over its edges.

use smallvec::SmallVec;

use super::{Link, NO_LINK, Segment, SegmentData, Skeleton};
use crate::graph::EdgeKind;

// Until `finish` replaces them with segments, the words of `Skeleton::nodes` hold these flags.
const ESCAPES: u32 = 1;
const STARTS_SEGMENT: u32 = 2;
const HEAD: u32 = 4;
const TAIL: u32 = 8;
/// The node's only edge falls through to the next node, and was not recorded.
const PLAIN: u32 = 16;

/// Spares a small graph an allocation.
const PROGRAM_ORDER: &[Segment] = &{
    let mut order = [Segment(0); 64];
    let mut index = 0;
    while index < order.len() {
        order[index] = Segment(index as u32);
        index += 1;
    }
    order
};

/// Makes a [`Skeleton`] from the edges of each node in turn, for a graph that keeps no other copy
/// of them. See [`edges_from_skeleton`](crate::edges_from_skeleton).
///
/// Its methods panic on a node at or above the count given to [`new`](Self::new).
#[derive(Debug)]
pub struct SkeletonBuilder {
    nodes: Vec<u32>,
    /// They know their nodes, but not yet their segments.
    links: Vec<Link>,
    heads: SmallVec<[u32; 4]>,
    current: u32,
    /// Where the current node's links start, and how many of them lead to successors.
    first_link: usize,
    successors: u32,
}

impl SkeletonBuilder {
    /// Starts at node 0 of a graph with this many nodes.
    #[inline]
    pub fn new(node_count: usize) -> Self {
        assert!(node_count < 1 << 31, "a graph has fewer than 2^31 nodes");
        // Filling is quicker than asking the allocator for zeros, at these sizes.
        let mut nodes = vec![PLAIN; node_count];
        if let Some(first) = nodes.first_mut() {
            *first |= STARTS_SEGMENT;
        }
        let (links, heads) = (Vec::new(), SmallVec::new());
        Self { nodes, links, heads, current: 0, first_link: 0, successors: 0 }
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
    #[inline(always)]
    pub fn edge(&mut self, to: usize, kind: EdgeKind) {
        assert!(to < self.nodes.len(), "an edge leads to a node that is not in the graph");
        if self.links.capacity() == 0 {
            self.links = Vec::with_capacity(self.nodes.len() / 2 + 2);
        }
        let earlier = (self.links.len() - self.first_link) as u32;
        let index = if kind == EdgeKind::Handler { earlier - self.successors } else { earlier };
        self.successors += u32::from(kind != EdgeKind::Handler);
        self.links.push(Link::between(self.current, to as u32, index, kind));
    }

    /// Makes the current node a tail.
    #[inline]
    pub fn tail(&mut self) {
        self.nodes[self.current as usize] |= TAIL;
    }

    /// Moves on to the next node. `escapes` says whether the current one may throw out of the graph.
    #[inline(always)]
    pub fn end_node(&mut self, escapes: bool) {
        let (current, links) = (self.current as usize, &self.links[self.first_link..]);
        if let [Link { to_node, kind: EdgeKind::FallThrough, .. }] = *links
            && to_node == self.current + 1
            && self.nodes[current] & TAIL == 0
        {
            self.links.pop();
        } else {
            links.iter().for_each(|link| self.nodes[link.to_node as usize] |= STARTS_SEGMENT);
            self.nodes[current] &= !PLAIN;
            if let Some(next) = self.nodes.get_mut(current + 1) {
                *next |= STARTS_SEGMENT;
            }
        }
        (self.first_link, self.successors) = (self.links.len(), 0);
        self.plain_node(escapes);
    }

    /// Describes a whole node whose only edge falls through to the next: a quicker way to say
    /// [`edge`](Self::edge) and [`end_node`](Self::end_node).
    #[inline]
    pub fn plain_node(&mut self, escapes: bool) {
        self.nodes[self.current as usize] |= u32::from(escapes);
        self.current += 1;
    }

    /// The skeleton.
    ///
    /// # Panics
    /// If some node has not been described, or the last one falls through.
    #[inline]
    pub fn finish(self) -> Skeleton {
        let Self { mut nodes, links, heads, current, .. } = self;
        assert_eq!(current as usize, nodes.len(), "every node is described");
        assert!(nodes.last().is_none_or(|last| last & PLAIN == 0), "the last node has no next");
        let mut skeleton = Skeleton {
            segments: cut(&mut nodes),
            nodes,
            links,
            heads,
            order: Default::default(),
            has_cycle: false,
            has_handlers: false,
            nesting: Default::default(),
        };
        if connect(&mut skeleton) {
            let ready = PROGRAM_ORDER.get(..skeleton.segment_count());
            skeleton.order = ready.map_or_else(|| skeleton.segments().collect(), Into::into);
        } else {
            skeleton.find_order();
            skeleton.add_virtual_exits();
        }
        skeleton
    }
}

/// Replaces the nodes' flags with their segments. A segment that ends with a plain node gets an
/// `outgoing` range that is not empty.
#[inline]
fn cut(nodes: &mut [u32]) -> Vec<SegmentData> {
    let starts: u32 = nodes.iter().map(|flags| flags / STARTS_SEGMENT % 2).sum();
    let mut segments = Vec::with_capacity(starts as usize + nodes.len() / Segment::MAX_LENGTH);
    let (mut start, mut rest) = (0, nodes);
    while let Some(&first) = rest.first() {
        let rank = segments.len() as u32;
        let (mut length, mut last) = (1, first);
        rest[0] = rank << 1 | first & ESCAPES;
        let limit = rest.len().min(Segment::MAX_LENGTH);
        for node in rest[1..limit].iter_mut().take_while(|node| **node & STARTS_SEGMENT == 0) {
            last = std::mem::replace(node, rank << 1 | *node & ESCAPES);
            length += 1;
        }
        segments.push(SegmentData {
            nodes: start..start + length,
            outgoing: 0..last & PLAIN,
            first_incoming: NO_LINK,
            incoming_count: 0,
            rank,
            is_entry: first & HEAD != 0,
            is_tail: last & TAIL != 0,
            is_exit: last & TAIL != 0,
            has_handlers: false,
        });
        (start, rest) = (start + length, &mut rest[length as usize..]);
    }
    segments
}

/// Attaches links to their segments. Returns whether program order will do, as it does for most
/// methods: every link leads forwards, and every segment is both reached and left.
#[inline]
fn connect(skeleton: &mut Skeleton) -> bool {
    let Skeleton { nodes, segments, links, has_handlers, .. } = skeleton;
    let (mut unclaimed, mut is_simple) = (links.len(), true);
    for from in (0..segments.len()).rev() {
        let last = segments[from].nodes.end - 1;
        let falls_into_leader = !segments[from].outgoing.is_empty();
        if falls_into_leader {
            links.push(Link::between(last, last + 1, 0, EdgeKind::FallThrough));
        }
        let end = if falls_into_leader { links.len() } else { unclaimed };
        let (mut start, mut throws) = (end, false);
        for link in links[..end].iter_mut().rev().take_while(|link| link.from_node == last) {
            start -= 1;
            (link.from, link.to) =
                (Segment(from as u32), Segment(nodes[link.to_node as usize] >> 1));
            let target = &mut segments[link.to.0 as usize];
            link.next_incoming = std::mem::replace(&mut target.first_incoming, start as u32);
            target.incoming_count += 1;
            throws |= link.kind == EdgeKind::Handler;
            is_simple &= link.from < link.to;
        }
        unclaimed = unclaimed.min(start);
        let segment = &mut segments[from];
        (segment.outgoing, segment.has_handlers) = (start as u32..end as u32, throws);
        *has_handlers |= throws;
        is_simple &= (start < end) | segment.is_tail | (nodes[last as usize] & ESCAPES != 0);
    }
    is_simple && segments.iter().all(|segment| segment.is_entry | (segment.incoming_count > 0))
}
