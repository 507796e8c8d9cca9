//! Reachability, reverse postorder and virtual exits.

use smallvec::{SmallVec, smallvec};

use super::{Segment, Skeleton, UNREACHABLE};
use crate::DenseId;

/// A step of a depth-first search.
pub(super) enum Event<'a> {
    /// The search reaches a segment for the first time.
    Enter(Segment),
    /// The search looks at a link, by its index, from the last segment of this path. It comes
    /// after the `Enter` of a target that is new.
    Link(usize, &'a [(Segment, u32)]),
    /// All links of a segment have been followed.
    Leave(Segment),
}

impl Skeleton {
    /// Searches from the heads. Links are followed from last to first, which keeps reverse
    /// postorder close to program order.
    pub(super) fn depth_first(&self, mut report: impl FnMut(Event<'_>)) {
        let segments = self.segments.as_slice();
        let mut is_seen: SmallVec<[bool; 128]> = smallvec![false; segments.len()];
        let is_seen = is_seen.as_mut_slice();
        // Each segment of the path, with the end of the links that it has yet to follow.
        let mut path = Vec::with_capacity(segments.len());
        for head in self.heads().map(|head| self.segment_of(head)) {
            if std::mem::replace(&mut is_seen[head.index()], true) {
                continue;
            }
            report(Event::Enter(head));
            path.push((head, segments[head.index()].outgoing.end));
            while let Some((segment, remaining)) = path.last_mut() {
                if *remaining == segments[segment.index()].outgoing.start {
                    report(Event::Leave(*segment));
                    path.pop();
                    continue;
                }
                *remaining -= 1;
                let link = *remaining as usize;
                let to = self.links[link].to;
                let is_new = !std::mem::replace(&mut is_seen[to.index()], true);
                if is_new {
                    report(Event::Enter(to));
                }
                report(Event::Link(link, &path));
                if is_new {
                    path.push((to, segments[to.index()].outgoing.end));
                }
            }
        }
    }

    pub(super) fn find_order(&mut self) {
        let mut order = Vec::with_capacity(self.segment_count());
        self.depth_first(|event| {
            if let Event::Leave(segment) = event {
                order.push(segment);
            }
        });
        order.reverse();
        self.segments.iter_mut().for_each(|segment| segment.rank = UNREACHABLE);
        for (rank, segment) in (0..).zip(&order) {
            self.segments[segment.index()].rank = rank;
        }
        for link in &mut self.links {
            let (from, to) = (&self.segments[link.from.index()], &self.segments[link.to.index()]);
            link.is_retreating = (from.rank != UNREACHABLE) & (to.rank <= from.rank);
            self.has_cycle |= link.is_retreating;
        }
        self.order = order.into();
    }

    /// Gives a virtual exit to each strongly connected component that control cannot leave.
    pub(super) fn add_virtual_exits(&mut self) {
        let mut can_leave: SmallVec<[bool; 128]> = smallvec![false; self.segment_count()];
        let can_leave = can_leave.as_mut_slice();
        // From the end, the first exit marks nearly every segment.
        for &segment in self.order.iter().rev() {
            if !can_leave[segment.index()] && self.is_left_directly(segment) {
                self.mark_ancestors(segment, can_leave);
            }
        }
        if self.order.iter().all(|segment| can_leave[segment.index()]) {
            return;
        }
        // Components lie in topological order there, so the last one that is stuck leads nowhere.
        for segment in self.weak_topological_order().to_vec().into_iter().rev() {
            if !can_leave[segment.index()] {
                self.segments[segment.index()].is_exit = true;
                self.mark_ancestors(segment, can_leave);
            }
        }
    }

    fn is_left_directly(&self, segment: Segment) -> bool {
        let nodes = self.nodes(segment);
        // An escape does not help the nodes after it, unless they lead on to another segment.
        let first = if self.outgoing(segment).is_empty() { nodes.end - 1 } else { nodes.start };
        self.is_exit(segment) || (first..nodes.end).any(|node| self.escapes(node))
    }

    #[inline]
    fn mark_ancestors(&self, start: Segment, is_marked: &mut [bool]) {
        let mut pending = Vec::with_capacity(16);
        pending.push(start);
        is_marked[start.index()] = true;
        while let Some(segment) = pending.pop() {
            for link in self.incoming(segment) {
                if !std::mem::replace(&mut is_marked[link.from.index()], true) {
                    pending.push(link.from);
                }
            }
        }
    }
}
