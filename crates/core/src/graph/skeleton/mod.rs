//! What the solver derives from a graph: straight-line segments, their links and their orders.

mod builder;
mod loops;
mod order;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use smallvec::SmallVec;

pub use builder::SkeletonBuilder;

use self::loops::Nesting;
use super::{DirectedGraph, Edge, EdgeKind};
use crate::DenseId;

/// A graph cut into straight-line [`Segment`]s, with predecessors, reachability and visiting
/// orders. Nodes appear here by their numbers.
///
/// It is derived once for a graph, in time proportional to its size, and serves every analysis.
#[derive(Clone, Debug)]
pub struct Skeleton {
    /// For each node, its segment shifted left by one, and whether it escapes in the lowest bit.
    nodes: Vec<u32>,
    segments: Vec<SegmentData>,
    /// Those of one source stand together, the ones to successors before those to handlers.
    links: Vec<Link>,
    heads: SmallVec<[u32; 4]>,
    /// The reachable segments in reverse postorder.
    order: Cow<'static, [Segment]>,
    has_cycle: bool,
    has_handlers: bool,
    nesting: OnceLock<Box<Nesting>>,
}

const UNREACHABLE: u32 = u32::MAX;
const NO_LINK: u32 = u32::MAX;

/// A run of consecutive nodes that is entered only at its first, and left only at its last or by
/// an exception that escapes. It has at most [`Segment::MAX_LENGTH`] nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Segment(u32);

impl Segment {
    /// The solver stores one fact for each segment, so this bounds the work of finding any other.
    pub const MAX_LENGTH: usize = 128;
}

impl DenseId for Segment {
    #[inline]
    fn from_index(index: usize) -> Self {
        Self(u32::from_index(index))
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
struct SegmentData {
    nodes: Range<u32>,
    outgoing: Range<u32>,
    /// Starts the list, chained through the links, of those that lead here.
    first_incoming: u32,
    incoming_count: u32,
    /// The position in reverse postorder, or `UNREACHABLE`.
    rank: u32,
    is_entry: bool,
    is_tail: bool,
    /// A tail, or the source of a virtual edge to the exit.
    is_exit: bool,
    has_handlers: bool,
}

#[inline]
fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// An edge from the last node of one segment to the first of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// The segment that control leaves.
    pub from: Segment,
    /// The segment that control reaches.
    pub to: Segment,
    /// As [`Edge::index`].
    pub index: u32,
    /// As [`Edge::kind`].
    pub kind: EdgeKind,
    /// Whether it leads back in reverse postorder. Every reachable cycle has such a link.
    pub is_retreating: bool,
    from_node: u32,
    to_node: u32,
    next_incoming: u32,
}

impl Link {
    /// A link that does not know its segments yet.
    #[inline]
    fn between(from_node: u32, to_node: u32, index: u32, kind: EdgeKind) -> Self {
        let (from, to, next_incoming) = (Segment(0), Segment(0), NO_LINK);
        Self { from, to, index, kind, is_retreating: false, from_node, to_node, next_incoming }
    }
}

/// An order in which to visit the reachable segments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule<'a> {
    pub(crate) slots: &'a [Segment],
    /// By segment, its first slot.
    pub(crate) first: &'a [u32],
    /// By segment, the slot for a visit that a retreating link asks for.
    pub(crate) again: &'a [u32],
}

/// Segments.
impl Skeleton {
    /// Derives the skeleton of a graph.
    ///
    /// # Panics
    /// If the graph numbers a node at or above its count of nodes.
    pub fn of<G: DirectedGraph + ?Sized>(graph: &G) -> Self {
        let mut builder = SkeletonBuilder::new(graph.node_count());
        graph.heads().for_each(|head| builder.head(graph.index_of(head)));
        for node in graph.nodes() {
            graph.edges(node).for_each(|edge| builder.edge(graph.index_of(edge.to), edge.kind));
            if graph.is_tail(node) {
                builder.tail();
            }
            builder.end_node(graph.escapes(node));
        }
        builder.finish()
    }

    /// The number of segments.
    #[inline]
    pub fn segment_count(&self) -> usize {
        self.segments.len()
    }

    /// All segments, in the order of their nodes.
    #[inline]
    pub fn segments(&self) -> impl DoubleEndedIterator<Item = Segment> + use<> {
        (0..self.segments.len() as u32).map(Segment)
    }

    /// The nodes of a segment.
    #[inline]
    pub fn nodes(&self, segment: Segment) -> Range<usize> {
        widen(&self.segments[segment.index()].nodes)
    }

    /// The links that leave a segment: those to successors, then those to handlers.
    #[inline]
    pub fn outgoing(&self, segment: Segment) -> &[Link] {
        &self.links[widen(&self.segments[segment.index()].outgoing)]
    }

    /// The links that lead to a segment, also from unreachable ones.
    #[inline]
    pub fn incoming(&self, segment: Segment) -> impl ExactSizeIterator<Item = &Link> + Clone {
        let SegmentData { first_incoming: mut next, incoming_count, .. } =
            self.segments[segment.index()];
        (0..incoming_count).map(move |_| {
            let link = &self.links[next as usize];
            next = link.next_incoming;
            link
        })
    }

    /// Whether a segment starts with a head.
    #[inline]
    pub fn is_entry(&self, segment: Segment) -> bool {
        self.segments[segment.index()].is_entry
    }

    /// Whether a segment ends with a tail, or has a virtual edge to the exit. Each reachable cycle
    /// or dead end that control cannot leave, not even by an exception, has one such edge.
    #[inline]
    pub fn is_exit(&self, segment: Segment) -> bool {
        self.segments[segment.index()].is_exit
    }

    /// Whether the last node of a segment has handlers. No other node has.
    #[inline]
    pub fn throws_to_handler(&self, segment: Segment) -> bool {
        self.segments[segment.index()].has_handlers
    }

    /// Whether any node has handlers.
    #[inline]
    pub fn has_handlers(&self) -> bool {
        self.has_handlers
    }

    /// Whether a head leads to a cycle.
    #[inline]
    pub fn has_cycle(&self) -> bool {
        self.has_cycle
    }

    /// Whether a head leads to the segment.
    #[inline]
    pub fn is_reachable(&self, segment: Segment) -> bool {
        self.segments[segment.index()].rank != UNREACHABLE
    }

    /// The reachable segments, each before all that it links to, retreating links aside.
    #[inline]
    pub fn reverse_postorder(&self) -> &[Segment] {
        &self.order
    }

    /// A segment's position in [`reverse_postorder`](Self::reverse_postorder).
    #[inline]
    pub fn rank(&self, segment: Segment) -> Option<usize> {
        self.is_reachable(segment).then(|| self.segments[segment.index()].rank as usize)
    }

    /// The edge that a link stands for.
    #[inline]
    pub fn edge(&self, link: &Link) -> Edge<usize> {
        let (from, to) = (link.from_node as usize, link.to_node as usize);
        Edge { from, to, index: link.index as usize, kind: link.kind }
    }
}

/// Nodes.
impl Skeleton {
    /// The number of nodes.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The segment that holds a node.
    #[inline]
    pub fn segment_of(&self, node: usize) -> Segment {
        Segment(self.nodes[node] >> 1)
    }

    /// The heads, each once, in the graph's order.
    pub fn heads(&self) -> impl Iterator<Item = usize> {
        self.heads.iter().map(|&node| node as usize)
    }

    /// Whether a node may throw out of the graph.
    #[inline]
    pub fn escapes(&self, node: usize) -> bool {
        self.nodes[node] & 1 != 0
    }

    /// Whether a node is a tail.
    #[inline]
    pub fn is_tail(&self, node: usize) -> bool {
        let segment = &self.segments[self.segment_of(node).index()];
        segment.is_tail && node + 1 == segment.nodes.end as usize
    }

    /// The edges that leave a node: those to successors, then those to handlers.
    #[inline]
    pub fn edges_from(&self, node: usize) -> impl Iterator<Item = Edge<usize>> {
        let links = self.links_from(node);
        let inner = links.is_none().then(|| Self::inner_edge(node));
        inner.into_iter().chain(links.unwrap_or_default().iter().map(|link| self.edge(link)))
    }

    /// The edges that lead to a node.
    #[inline]
    pub fn edges_to(&self, node: usize) -> impl Iterator<Item = Edge<usize>> {
        let segment = self.segment_of(node);
        let is_first = node == self.nodes(segment).start;
        let links = self.incoming(segment).take(if is_first { usize::MAX } else { 0 });
        let inner = (!is_first).then(|| Self::inner_edge(node - 1));
        inner.into_iter().chain(links.map(|link| self.edge(link)))
    }

    /// The kind of the edge to a node's successor at `index`.
    #[inline]
    pub fn edge_kind(&self, node: usize, index: usize) -> EdgeKind {
        self.links_from(node).map_or(EdgeKind::FallThrough, |links| links[index].kind)
    }

    /// The links of a node's segment, if it is the last node there.
    #[inline]
    fn links_from(&self, node: usize) -> Option<&[Link]> {
        let segment = self.segment_of(node);
        (node + 1 == self.nodes(segment).end).then(|| self.outgoing(segment))
    }

    /// The edge from a node to the next one of its segment.
    #[inline]
    pub(crate) fn inner_edge(from: usize) -> Edge<usize> {
        Edge { from, to: from + 1, index: 0, kind: EdgeKind::FallThrough }
    }
}
