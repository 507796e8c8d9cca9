//! The loop forest.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use flowthrough_core::DenseId;
use flowthrough_core::graph::{DirectedGraph, Edge, Link, Segment, Skeleton};

/// The loops among the reachable nodes of a graph, and how they nest. Edges to handlers count.
///
/// An outermost loop is a strongly connected component with a cycle. Its header is the node that a
/// depth-first search reaches first, and its inner loops are the components that remain without
/// the header. In a reducible graph these are the natural loops, one for each header.
///
/// ```
/// use flowthrough_cfg::LoopForest;
/// use flowthrough_core::graph::AdjacencyGraph;
///
/// let graph = AdjacencyGraph::from_edges(5, [(0, 1), (1, 2), (2, 2), (2, 3), (3, 1), (1, 4)]);
/// let forest = LoopForest::new(&graph);
/// let outer = forest.innermost(2).and_then(|inner| inner.parent()).unwrap();
/// assert_eq!((outer.header(), outer.latches()), (1, vec![3]));
/// assert_eq!(outer.exits().map(|edge| edge.to).collect::<Vec<_>>(), [4]);
/// assert_eq!([0, 1, 2].map(|node| forest.depth(node)), [0, 1, 2]);
/// ```
#[doc(alias = "LoopFinder", alias = "LoopNestTree")]
#[derive(Debug)]
pub struct LoopForest<'g, G> {
    graph: &'g G,
    skeleton: Cow<'g, Skeleton>,
    /// Each loop is followed by those inside it.
    loops: Vec<LoopData>,
    /// By segment. Empty if there are no loops.
    innermost: Vec<Option<u32>>,
}

#[derive(Debug)]
struct LoopData {
    parent: Option<u32>,
    depth: u32,
    /// The first loop after those inside this one.
    end: u32,
    /// Positions in the weak topological order.
    segments: Range<usize>,
}

impl<'g, G: DirectedGraph> LoopForest<'g, G> {
    /// Finds the loops in near-linear time.
    pub fn new(graph: &'g G) -> Self {
        let skeleton = graph.skeleton();
        if !skeleton.has_cycle() {
            return Self { graph, skeleton, loops: Vec::new(), innermost: Vec::new() };
        }
        let mut loops: Vec<LoopData> = Vec::new();
        let mut innermost: Vec<Option<u32>> = vec![None; skeleton.segment_count()];
        for (position, &segment) in skeleton.weak_topological_order().iter().enumerate() {
            let mut around = skeleton.enclosing_loop(segment).and_then(|it| innermost[it.index()]);
            if skeleton.is_loop_header(segment) {
                let depth = around.map_or(0, |parent| loops[parent.index()].depth) + 1;
                let number = loops.len() as u32;
                let parent = around.replace(number);
                loops.push(LoopData {
                    parent,
                    depth,
                    end: number + 1,
                    segments: position..position,
                });
            }
            innermost[segment.index()] = around;
            around.inspect(|number| loops[number.index()].segments.end = position + 1);
        }
        for number in (0..loops.len()).rev() {
            let (end, last) = (loops[number].end, loops[number].segments.end);
            if let Some(parent) = loops[number].parent.map(|it| &mut loops[it.index()]) {
                parent.end = parent.end.max(end);
                parent.segments.end = parent.segments.end.max(last);
            }
        }
        Self { graph, skeleton, loops, innermost }
    }

    /// All loops, each before those inside it.
    #[doc(alias = "getLoops")]
    pub fn loops(&self) -> impl DoubleEndedIterator<Item = Loop<'_, G>> + ExactSizeIterator {
        (0..self.loops.len() as u32).map(|number| Loop { forest: self, number })
    }

    /// The loops that are inside no other.
    pub fn outermost(&self) -> impl Iterator<Item = Loop<'_, G>> {
        self.siblings(0..self.loops.len() as u32)
    }

    /// The smallest loop that holds a node.
    #[inline]
    pub fn innermost(&self, node: G::Node) -> Option<Loop<'_, G>> {
        let number = self.number_at(self.skeleton.segment_of(self.graph.index_of(node)))?;
        Some(Loop { forest: self, number })
    }

    /// The number of loops that hold a node.
    #[inline]
    pub fn depth(&self, node: G::Node) -> usize {
        self.innermost(node).map_or(0, Loop::depth)
    }

    fn number_at(&self, segment: Segment) -> Option<u32> {
        *self.innermost.get(segment.index())?
    }

    fn siblings(&self, mut numbers: Range<u32>) -> impl Iterator<Item = Loop<'_, G>> {
        std::iter::from_fn(move || {
            let found = Loop { forest: self, number: numbers.next()? };
            numbers.start = found.data().end;
            Some(found)
        })
    }

    fn edge(&self, link: &Link) -> Edge<G::Node> {
        self.skeleton.edge(link).map(|index| self.graph.node_at(index))
    }
}

/// A loop of a [`LoopForest`]. Its nodes include those of the loops inside it.
///
/// Listing its nodes, entries or exits takes time proportional to its size.
pub struct Loop<'f, G> {
    forest: &'f LoopForest<'f, G>,
    number: u32,
}

impl<'f, G: DirectedGraph> Loop<'f, G> {
    /// Its position in [`LoopForest::loops`].
    pub fn index(self) -> usize {
        self.number.index()
    }

    /// The entry to which its latches lead.
    #[doc(alias = "getHead")]
    pub fn header(self) -> G::Node {
        self.forest.graph.node_at(self.forest.skeleton.nodes(self.segments()[0]).start)
    }

    /// The loop around this one.
    pub fn parent(self) -> Option<Self> {
        self.data().parent.map(|number| Self { number, ..self })
    }

    /// The loops directly inside this one.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.forest.siblings(self.number + 1..self.data().end)
    }

    /// 1 for an outermost loop, and one more for each loop around it.
    pub fn depth(self) -> usize {
        self.data().depth.index()
    }

    /// Whether it holds a node, in constant time.
    #[inline]
    pub fn contains(self, node: G::Node) -> bool {
        self.holds(self.forest.skeleton.segment_of(self.forest.graph.index_of(node)))
    }

    /// Its nodes, the header first.
    #[doc(alias = "getLoopStatements")]
    pub fn nodes(self) -> impl Iterator<Item = G::Node> {
        let indices = self.segments().iter().flat_map(move |&it| self.forest.skeleton.nodes(it));
        indices.map(move |index| self.forest.graph.node_at(index))
    }

    /// Its nodes that are heads or have a reachable predecessor outside it, the header first.
    pub fn entries(self) -> impl Iterator<Item = G::Node> {
        let skeleton = &*self.forest.skeleton;
        let enters = move |link: &Link| skeleton.is_reachable(link.from) && !self.holds(link.from);
        (self.segments().iter())
            .filter(move |&&it| skeleton.is_entry(it) || skeleton.incoming(it).any(enters))
            .map(move |&it| self.forest.graph.node_at(skeleton.nodes(it).start))
    }

    /// Whether the header is its only entry, and so dominates it.
    pub fn is_reducible(self) -> bool {
        self.entries().nth(1).is_none()
    }

    /// Its nodes with an edge to the header, in the graph's order.
    #[doc(alias = "getBackJumpStmt")]
    pub fn latches(self) -> Vec<G::Node> {
        let links = self.forest.skeleton.incoming(self.segments()[0]);
        let mut links: Vec<_> = links.filter(|link| link.is_retreating).collect();
        links.dedup_by_key(|link| link.from);
        links.into_iter().map(|link| self.forest.edge(link).from).collect()
    }

    /// The edges from its nodes to others. Leaving the graph takes no edge, and is not among them.
    #[doc(alias = "getLoopExits")]
    pub fn exits(self) -> impl Iterator<Item = Edge<G::Node>> {
        let links = self.segments().iter().flat_map(move |&it| self.forest.skeleton.outgoing(it));
        links.filter(move |link| !self.holds(link.to)).map(move |link| self.forest.edge(link))
    }

    fn data(self) -> &'f LoopData {
        &self.forest.loops[self.index()]
    }

    fn segments(self) -> &'f [Segment] {
        &self.forest.skeleton.weak_topological_order()[self.data().segments.clone()]
    }

    fn holds(self, segment: Segment) -> bool {
        self.forest
            .number_at(segment)
            .is_some_and(|it| (self.number..self.data().end).contains(&it))
    }
}

impl<G> Clone for Loop<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Loop<'_, G> {}

impl<G> PartialEq for Loop<'_, G> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.forest, other.forest) && self.number == other.number
    }
}

impl<G> Eq for Loop<'_, G> {}

impl<G> fmt::Debug for Loop<'_, G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Loop").field(&self.number).finish()
    }
}
