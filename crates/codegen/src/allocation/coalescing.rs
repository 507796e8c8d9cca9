//! Joins the two locals of a copy if their ranges do not overlap, so that the copy disappears.

use std::cmp::Reverse;

use flowthrough_core::ir::{Body, Local, Stmt, Unit, Value};

use super::live_range::LiveRange;

/// Locals that share a location. A group is known by the index of one of them, its leader.
pub(super) struct Groups {
    parents: Vec<usize>,
    /// By leader, the range of the whole group. That of any other local is empty.
    pub(super) ranges: Vec<LiveRange>,
}

impl Groups {
    pub(super) fn new(ranges: Vec<LiveRange>) -> Self {
        Self { parents: (0..ranges.len()).collect(), ranges }
    }

    /// The smaller group always joins the larger, so the path has logarithmic length.
    pub(super) fn leader(&self, local: Local) -> usize {
        let mut index = local.index();
        while self.parents[index] != index {
            index = self.parents[index];
        }
        index
    }

    /// The copies that run most often go first.
    pub(super) fn coalesce(&mut self, body: &Body, units: &[(Unit, u64)]) {
        let copy = |&(unit, frequency)| match body.stmt(unit) {
            Stmt::Assign(target, Value::Local(source)) => Some((frequency, [target, source])),
            _ => None,
        };
        let mut copies: Vec<_> = units.iter().filter_map(copy).collect();
        copies.sort_by_key(|&(frequency, _)| Reverse(frequency));
        for (_, locals) in copies {
            let mut leaders = locals.map(|local| self.leader(local));
            leaders.sort_by_key(|&leader| self.ranges[leader].interval_count());
            let [small, large] = leaders;
            if small != large && !self.ranges[small].overlaps(&self.ranges[large]) {
                let range = std::mem::take(&mut self.ranges[small]);
                self.ranges[large].absorb(&range);
                self.parents[small] = large;
            }
        }
    }
}
