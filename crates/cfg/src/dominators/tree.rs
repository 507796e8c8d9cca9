//! The dominator tree of a skeleton's segments.

use std::ops::Range;

use flowthrough_core::DenseId;
use flowthrough_core::graph::{EdgeKind, Link, Segment, Skeleton};
use smallvec::{SmallVec, smallvec};

use super::immediate;

/// Dominance among the reachable segments of a [`Skeleton`], for algorithms that work a segment at
/// a time. [`Dominators`](super::Dominators) answers for nodes.
///
/// A virtual root stands above the heads, so with several heads this is a forest.
#[derive(Clone, Debug)]
pub struct SegmentDominators {
    /// By segment.
    places: SmallVec<[Place; 8]>,
    preorder: SmallVec<[Segment; 8]>,
}

#[derive(Clone, Debug)]
struct Place {
    parent: Option<Segment>,
    /// Empty, and after all others, if the segment is unreachable.
    subtree: Range<u32>,
}

impl SegmentDominators {
    /// Finds the tree in near-linear time.
    pub fn new(skeleton: &Skeleton) -> Self {
        let order = skeleton.reverse_postorder();
        let unplaced = Place { parent: None, subtree: 0..0 };
        let mut tree = Self {
            places: smallvec![unplaced; skeleton.segment_count()],
            preorder: SmallVec::from_slice(order),
        };
        let (places, preorder) = (tree.places.as_mut_slice(), tree.preorder.as_mut_slice());
        immediate::find(skeleton, |segment, parent| places[segment.index()].parent = Some(parent));
        // A dominator comes earlier in `order`. First `end` is the size of the subtree.
        for segment in order.iter().rev() {
            let place = &mut places[segment.index()];
            place.subtree.end += 1;
            if let (Some(parent), size) = (place.parent, place.subtree.end) {
                places[parent.index()].subtree.end += size;
            }
        }
        // Then it is the next free position there, which ends up past the last.
        let mut next_root = 0;
        for &segment in order {
            let Place { parent, subtree: Range { end: size, .. } } = places[segment.index()];
            let next = parent.map_or(&mut next_root, |it| &mut places[it.index()].subtree.end);
            let start = std::mem::replace(next, *next + size);
            places[segment.index()].subtree = start..start + 1;
            preorder[start as usize] = segment;
        }
        if order.len() < places.len() {
            let unreachable = places.iter_mut().filter(|place| place.subtree.is_empty());
            unreachable.for_each(|place| place.subtree = next_root..next_root);
        }
        tree
    }

    /// The immediate dominator.
    #[inline]
    pub fn parent(&self, segment: Segment) -> Option<Segment> {
        self.places[segment.index()].parent
    }

    /// The reachable segments, each followed by all that it dominates.
    #[inline]
    pub fn preorder(&self) -> &[Segment] {
        &self.preorder
    }

    /// The positions in [`preorder`](Self::preorder) of a segment and all that it dominates. For an
    /// unreachable segment, the empty range at the end.
    #[inline]
    pub fn subtree(&self, segment: Segment) -> Range<usize> {
        let subtree = &self.places[segment.index()].subtree;
        subtree.start as usize..subtree.end as usize
    }

    /// Whether both are reachable, and every path from a head to `segment` meets `dominator`.
    #[inline]
    pub fn dominates(&self, dominator: Segment, segment: Segment) -> bool {
        self.subtree(dominator).contains(&self.subtree(segment).start)
    }

    /// Whether every path to `to` has left `from` for it without an exception.
    pub fn completion_dominates(&self, skeleton: &Skeleton, from: Segment, to: Segment) -> bool {
        let is_harmless = |link: &Link| {
            link.from == from && link.kind != EdgeKind::Handler
                || self.dominates(to, link.from)
                || !skeleton.is_reachable(link.from)
        };
        self.parent(to) == Some(from) && skeleton.incoming(to).all(is_harmless)
    }

    /// The roots of the subtrees that fill a range of positions.
    pub(super) fn siblings(&self, mut positions: Range<usize>) -> impl Iterator<Item = Segment> {
        std::iter::from_fn(move || {
            let segment = self.preorder[positions.next()?];
            positions.start = self.subtree(segment).end;
            Some(segment)
        })
    }
}
