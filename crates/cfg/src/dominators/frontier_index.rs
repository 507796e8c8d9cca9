//! Dominance frontiers of segments, in linear space.
//!
//! Written out, frontiers can take quadratic space. But `t` is in the frontier of `s` just if a
//! link leads to `t` from the subtree of `s`, and the immediate dominator of `t` precedes `s` in
//! preorder. With links sorted by the preorder of their sources, the first is a range of links. A
//! link's key is the position of the previous source with the same target, or of that dominator if
//! there is none. So the links in the range with a key before `s` give each member once, and a tree
//! of minima finds them.

use std::ops::Range;

use flowthrough_core::DenseId;
use flowthrough_core::graph::{Segment, Skeleton};
use smallvec::{SmallVec, smallvec};

use super::SegmentDominators;

/// Links that are out of the index, with their keys.
pub(super) type TakenLinks = SmallVec<[(usize, u32); 32]>;

/// The dominance frontiers of a [`Skeleton`]'s segments, for algorithms that work a segment at a
/// time. [`DominanceFrontiers`](super::DominanceFrontiers) answers for nodes.
///
/// It takes linear time and space to build, and logarithmic time for each segment of an answer.
#[derive(Clone, Debug)]
pub struct SegmentFrontiers<'t> {
    tree: &'t SegmentDominators,
    /// By position in preorder, the first link from that segment or a later one.
    starts: SmallVec<[u32; 32]>,
    /// By link. Links from the target's immediate dominator are in no frontier, and left out.
    targets: SmallVec<[Segment; 32]>,
    /// A binary tree rooted at 1, whose second half are the links' keys. These count positions from
    /// 1, as 0 is the virtual root.
    minima: SmallVec<[u32; 64]>,
    /// By segment, whether it is in the answer so far. All false between queries.
    is_found: SmallVec<[bool; 64]>,
}

impl<'t> SegmentFrontiers<'t> {
    /// Indexes the frontiers of a skeleton with these dominators.
    pub fn new(skeleton: &Skeleton, tree: &'t SegmentDominators) -> Self {
        let key = |segment| tree.subtree(segment).start as u32 + 1;
        let mut previous: SmallVec<[u32; 32]> =
            skeleton.segments().map(|it| tree.parent(it).map_or(0, key)).collect();
        let mut starts = SmallVec::with_capacity(tree.preorder().len() + 1);
        let (mut targets, mut keys) = (SmallVec::new(), SmallVec::<[u32; 32]>::new());
        for &source in tree.preorder() {
            starts.push(targets.len() as u32);
            for link in skeleton.outgoing(source) {
                let previous = std::mem::replace(&mut previous[link.to.index()], key(source));
                if previous != key(source) {
                    targets.push(link.to);
                    keys.push(previous);
                }
            }
        }
        starts.push(targets.len() as u32);
        let mut minima: SmallVec<[u32; 64]> = smallvec![u32::MAX; keys.len()];
        minima.extend_from_slice(&keys);
        for index in (1..keys.len()).rev() {
            minima[index] = minima[2 * index].min(minima[2 * index + 1]);
        }
        Self { tree, starts, targets, minima, is_found: smallvec![false; previous.len()] }
    }

    /// Reports each segment in the frontier of `segment` once, in no particular order.
    pub fn frontier(&self, segment: Segment, mut report: impl FnMut(Segment)) {
        self.links_out_of(segment, |link| report(self.targets[link]));
    }

    /// Appends the iterated frontier of `segments` to `found`, each member once.
    ///
    /// Segments outside `within`, a range of positions in preorder, are neither reported nor
    /// followed, though each that is met costs as much as a member. The index is left as it was; it
    /// is borrowed mutably so that a query costs what its frontiers do, and not what the graph does.
    pub fn iterated(
        &mut self,
        segments: impl IntoIterator<Item = Segment>,
        within: Range<usize>,
        found: &mut Vec<Segment>,
    ) {
        let mut segments = segments.into_iter();
        let (first, mut next) = (found.len(), found.len());
        let mut taken = TakenLinks::new();
        while let Some(segment) =
            segments.next().or_else(|| found.get(next).copied().inspect(|_| next += 1))
        {
            self.take_frontier(segment, &within, &mut taken, found);
        }
        for (link, key) in taken {
            self.replace_key(link, key);
        }
        found[first..].iter().for_each(|segment| self.is_found[segment.index()] = false);
    }

    /// Appends the members of a frontier that have not been found before, and takes the links that
    /// lead to them out of the index, so that no later call pays for them.
    pub(super) fn take_frontier(
        &mut self,
        segment: Segment,
        within: &Range<usize>,
        taken: &mut TakenLinks,
        found: &mut Vec<Segment>,
    ) {
        let old = taken.len();
        self.links_out_of(segment, |link| taken.push((link, 0)));
        for (link, key) in &mut taken[old..] {
            *key = self.replace_key(*link, u32::MAX);
            let target = self.targets[*link];
            if within.contains(&self.tree.subtree(target).start)
                && !std::mem::replace(&mut self.is_found[target.index()], true)
            {
                found.push(target);
            }
        }
    }

    fn links_out_of(&self, segment: Segment, mut report: impl FnMut(usize)) {
        let subtree = self.tree.subtree(segment);
        let (minima, leaves) = (self.minima.as_slice(), self.targets.len());
        let mut low = leaves + self.starts[subtree.start] as usize;
        let mut high = leaves + self.starts[subtree.end] as usize;
        // Walks the part of the tree under `top`, without a stack.
        let mut descend = |top: usize| {
            let mut index = top;
            loop {
                if minima[index] as usize <= subtree.start {
                    if index < leaves {
                        index *= 2;
                        continue;
                    }
                    report(index - leaves);
                }
                while index != top && index % 2 == 1 {
                    index /= 2;
                }
                if index == top {
                    return;
                }
                index += 1;
            }
        };
        while low < high {
            if low % 2 == 1 {
                descend(low);
            }
            if high % 2 == 1 {
                descend(high - 1);
            }
            (low, high) = (low.div_ceil(2), high / 2);
        }
    }

    fn replace_key(&mut self, link: usize, key: u32) -> u32 {
        let mut index = self.targets.len() + link;
        let minima = self.minima.as_mut_slice();
        let old = std::mem::replace(&mut minima[index], key);
        while index > 1 {
            index /= 2;
            let least = minima[2 * index].min(minima[2 * index + 1]);
            if std::mem::replace(&mut minima[index], least) == least {
                break;
            }
        }
        old
    }
}
