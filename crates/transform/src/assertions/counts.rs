//! How many claims are checked.

use std::fmt;
use std::ops::AddAssign;

use super::ClaimKind;

/// The number of checks that were inserted, by kind. It shows as `12 (10 nullness, 2 type)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClaimCounts {
    checked: [u64; ClaimKind::ALL.len()],
    pub(super) unchecked: u64,
}

impl ClaimCounts {
    /// The checks of one kind.
    pub fn of(&self, kind: ClaimKind) -> u64 {
        self.checked[kind as usize]
    }

    /// The checks of all kinds.
    pub fn total(&self) -> u64 {
        self.checked.iter().sum()
    }

    /// The claims that have no check: those about a local that is unassigned, unconstructed or of
    /// another type, those that name a class which the method may not, and those past a limit.
    pub fn unchecked(&self) -> u64 {
        self.unchecked
    }

    pub(super) fn add(&mut self, kind: ClaimKind) {
        self.checked[kind as usize] += 1;
    }
}

impl AddAssign for ClaimCounts {
    fn add_assign(&mut self, other: Self) {
        self.checked.iter_mut().zip(other.checked).for_each(|(ours, theirs)| *ours += theirs);
        self.unchecked += other.unchecked;
    }
}

impl fmt::Display for ClaimCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = ClaimKind::ALL.into_iter().filter(|&kind| self.of(kind) > 0);
        let parts: Vec<_> =
            kinds.map(|kind| format!("{} {}", self.of(kind), kind.name())).collect();
        match self.total() {
            0 => f.write_str("0"),
            total => write!(f, "{total} ({})", parts.join(", ")),
        }
    }
}
