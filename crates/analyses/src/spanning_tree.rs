//! A quick proof that a path leads from one node to another.

use flowthrough_core::DenseId;
use flowthrough_core::graph::{Segment, Skeleton};
use smallvec::SmallVec;

/// One path from a head to each reachable segment. It passes every dominator of the segment.
#[derive(Clone, Debug)]
pub(crate) struct SpanningTree {
    /// By segment.
    subtrees: Subtrees,
}

type Subtrees = SmallVec<[Subtree; 16]>;

/// The segments of a subtree have the `size` numbers from `first` on, its root the last of them.
#[derive(Clone, Copy, Debug, Default)]
struct Subtree {
    parent: Option<Segment>,
    first: u32,
    size: u32,
}

impl SpanningTree {
    #[inline]
    pub(crate) fn new(skeleton: &Skeleton) -> Self {
        let mut subtrees = Subtrees::from_elem(Subtree::default(), skeleton.segment_count());
        let (all, order) = (subtrees.as_mut_slice(), skeleton.reverse_postorder());
        let mut unrooted = 0;
        // Children come first here. Each takes the next numbers of its parent, counted from 0.
        for &segment in order.iter().rev() {
            let links = skeleton.incoming(segment).filter(|link| !link.is_retreating);
            let parent = links.map(|link| link.from).find(|&it| skeleton.is_reachable(it));
            let size = all[segment.index()].size + 1;
            let taken = parent.map_or(&mut unrooted, |parent| &mut all[parent.index()].size);
            let first = std::mem::replace(taken, *taken + size);
            all[segment.index()] = Subtree { parent, first, size };
        }
        for &segment in order {
            let parent = all[segment.index()].parent;
            all[segment.index()].first += parent.map_or(0, |parent| all[parent.index()].first);
        }
        Self { subtrees }
    }

    /// Whether the path to `to` passes the reachable node `from`, or the two are one.
    #[inline]
    pub(crate) fn leads(&self, skeleton: &Skeleton, from: usize, to: usize) -> bool {
        let (start, end) = (skeleton.segment_of(from), skeleton.segment_of(to));
        if start == end {
            return from <= to;
        }
        let (outer, inner) = (self.subtrees[start.index()], self.subtrees[end.index()]);
        let numbers = outer.first..outer.first + outer.size;
        inner.size > 0 && numbers.contains(&(inner.first + inner.size - 1))
    }
}

#[cfg(test)]
mod tests {
    use flowthrough_cfg::Dominators;
    use flowthrough_core::graph::DirectedGraph;
    use flowthrough_laws::graphs::{exceptional, seeded};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(seeded(300))]

        /// A path that it misses costs only time, so no test of results would notice.
        #[test]
        fn it_shows_the_path_from_every_dominator(graph in exceptional(20)) {
            let (skeleton, dominators) = (graph.skeleton(), Dominators::new(&graph));
            let tree = SpanningTree::new(&skeleton);
            for node in dominators.preorder() {
                prop_assert!(dominators.dominators(node).all(|it| tree.leads(&skeleton, it, node)));
            }
        }
    }
}
