//! The few segments that decide whether the variables of a web conflict.
//!
//! They are those that write one of its variables, and the iterated dominance frontier of these:
//! Choi, Cytron and Ferrante, "Automatic construction of sparse data flow evaluation graphs" (1991).
//! On every path to any other segment, the last landmark is the nearest one that dominates it. So
//! what is live there is live at the end of that landmark, and the segments between can be skipped.

use flowthrough_cfg::{SegmentDominators, SegmentFrontiers};
use flowthrough_core::graph::{EdgeKind, Segment, Skeleton};

use super::plan::Instant;
use crate::nesting::Nesting;

pub(super) struct Landmarks<'a> {
    skeleton: &'a Skeleton,
    tree: &'a SegmentDominators,
    frontiers: SegmentFrontiers<'a>,
    /// In preorder.
    segments: Vec<Segment>,
    subtrees: Nesting,
}

impl<'a> Landmarks<'a> {
    pub(super) fn new(skeleton: &'a Skeleton, tree: &'a SegmentDominators) -> Self {
        let frontiers = SegmentFrontiers::new(skeleton, tree);
        Self { skeleton, tree, frontiers, segments: Vec::new(), subtrees: Nesting::default() }
    }

    /// Moves on to the web that is written at these instants of reachable code.
    pub(super) fn set(&mut self, writes: impl Iterator<Item = Instant>) {
        let (skeleton, tree) = (self.skeleton, self.tree);
        // Nothing is live where no write dominates.
        let (mut sites, mut start, mut end) = (Vec::new(), usize::MAX, 0);
        for write in writes {
            let segment = skeleton.segment_of(write.index());
            let subtree = tree.subtree(segment);
            (start, end) = (start.min(subtree.start), end.max(subtree.end));
            sites.push(segment);
            // A value that only a handler reads is dead by the time of such a write.
            if !write.is_before_unit() && write.index() + 1 == skeleton.nodes(segment).end {
                let links = skeleton.outgoing(segment).iter();
                sites.extend(links.filter(|it| it.kind == EdgeKind::Handler).map(|it| it.to));
            }
        }
        self.segments.clear();
        self.frontiers.iterated(sites.iter().copied(), start..end, &mut self.segments);
        self.segments.append(&mut sites);
        self.segments.sort_unstable_by_key(|&segment| tree.subtree(segment).start);
        self.segments.dedup();
        self.subtrees.set(self.segments.iter().map(|&segment| tree.subtree(segment)));
    }

    /// The nearest landmark that dominates a segment, which may be that segment.
    pub(super) fn nearest(&self, segment: Segment) -> Option<Segment> {
        Some(self.segments[self.subtrees.innermost(self.tree.subtree(segment).start)?])
    }
}
