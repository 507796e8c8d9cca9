//! Sets of accesses, by the numbers of their locations.

use flowthrough_core::flow::{FlowSet, SharedSet};

/// What some code reads, or what it writes. A caller's sets share storage with its callees'.
#[derive(Clone, Debug, Default)]
pub(super) struct Accesses {
    pub locations: SharedSet<u32>,
    /// Those of the locations that may be of any object.
    pub of_any_object: SharedSet<u32>,
    /// For the others, pairs of a location and an object.
    pub cells: SharedSet<u32>,
}

impl Accesses {
    fn add(&mut self, other: &Self) {
        self.locations.union_with(&other.locations);
        self.of_any_object.union_with(&other.of_any_object);
        self.cells.union_with(&other.cells);
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let meet = |left: &SharedSet<u32>, right| {
            let mut common = left.clone();
            common.intersect_with(right);
            !common.is_empty()
        };
        meet(&self.of_any_object, &other.locations)
            || meet(&self.locations, &other.of_any_object)
            || meet(&self.cells, &other.cells)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Summary {
    pub reads: Accesses,
    pub writes: Accesses,
    pub runs_unknown_code: bool,
}

impl Summary {
    pub fn add(&mut self, other: &Self) {
        self.reads.add(&other.reads);
        self.writes.add(&other.writes);
        self.runs_unknown_code |= other.runs_unknown_code;
    }
}
