//! How far things reach out along a line of slots.

use std::ops::Range;

/// A height for each slot, at first 0. Each operation takes logarithmic time.
pub(super) struct Skyline {
    /// A binary tree whose second half is the slots. Each node has the greatest height beneath it,
    /// and a height to which everything beneath it has been raised.
    highest: Vec<i64>,
    floor: Vec<i64>,
}

impl Skyline {
    pub(super) fn new(slots: usize) -> Self {
        let nodes = 2 * slots.next_power_of_two();
        Self { highest: vec![0; nodes], floor: vec![0; nodes] }
    }

    /// The greatest height in a range, which is not empty.
    pub(super) fn height(&self, slots: &Range<usize>) -> i64 {
        let mut height = self.above_ends(slots).map(|node| self.floor[node]).fold(0, i64::max);
        cover(self.leaves(slots), |node| height = height.max(self.highest[node]));
        height
    }

    /// Makes each slot of a range at least this high.
    pub(super) fn raise(&mut self, slots: &Range<usize>, height: i64) {
        for node in self.above_ends(slots) {
            self.highest[node] = self.highest[node].max(height);
        }
        cover(self.leaves(slots), |node| {
            self.highest[node] = self.highest[node].max(height);
            self.floor[node] = self.floor[node].max(height);
        });
    }

    fn leaves(&self, slots: &Range<usize>) -> Range<usize> {
        let first = self.floor.len() / 2;
        first + slots.start..first + slots.end
    }

    fn above_ends(&self, slots: &Range<usize>) -> impl Iterator<Item = usize> + use<> {
        let Range { start, end } = self.leaves(slots);
        let to_root = |leaf| std::iter::successors(Some(leaf), |&it| (it > 1).then_some(it / 2));
        to_root(start).chain(to_root(end - 1))
    }
}

/// Visits the fewest nodes that have just these leaves beneath them.
fn cover(Range { mut start, mut end }: Range<usize>, mut visit: impl FnMut(usize)) {
    while start < end {
        if start % 2 == 1 {
            visit(start);
        }
        if end % 2 == 1 {
            visit(end - 1);
        }
        (start, end) = (start.div_ceil(2), end / 2);
    }
}
