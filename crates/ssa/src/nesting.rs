//! Finding the innermost of some subtrees of the dominator tree, without walking the tree.

use std::ops::Range;

use flowthrough_core::DenseId;
use smallvec::SmallVec;

/// Ranges of positions, any two of which are nested or disjoint.
#[derive(Default)]
pub(crate) struct Nesting {
    /// From each position until the next, the number of the innermost range.
    steps: SmallVec<[(usize, Option<u32>); 16]>,
}

impl Nesting {
    /// Replaces the ranges. None is empty, they are sorted by their starts, and outer ones come first.
    #[inline]
    pub(crate) fn set(&mut self, mut ranges: impl Iterator<Item = Range<usize>>) {
        self.steps.clear();
        let mut open: SmallVec<[(usize, u32); 16]> = SmallVec::new();
        for number in 0.. {
            let range = ranges.next();
            while let Some(&(end, _)) = open.last()
                && range.as_ref().is_none_or(|range| end <= range.start)
            {
                open.pop();
                self.steps.push((end, open.last().map(|&(_, outer)| outer)));
            }
            let Some(range) = range else { break };
            open.push((range.end, number));
            self.steps.push((range.start, Some(number)));
        }
    }

    /// The number of the innermost range around a position, in logarithmic time.
    #[inline]
    pub(crate) fn innermost(&self, position: usize) -> Option<usize> {
        let passed = &self.steps[..self.steps.partition_point(|step| step.0 <= position)];
        passed.last()?.1.map(u32::index)
    }
}
