//! What a solve cost.

use std::ops::AddAssign;

/// The work of one solve, or the sum of several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// Sweeps through the visiting order: one, and one more each time that the solver goes back.
    pub passes: u64,
    /// Nodes of the blocks that the solver took up, once for each time that it did.
    pub visits: u64,
    /// Times that two different facts met at a join and were merged.
    pub merges: u64,
    /// Times that the fact flowing into a block was set or changed.
    pub changes: u64,
    /// Times that widening enlarged a fact.
    pub widenings: u64,
}

impl AddAssign for Statistics {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.passes += other.passes;
        self.visits += other.visits;
        self.merges += other.merges;
        self.changes += other.changes;
        self.widenings += other.widenings;
    }
}
