//! The counts of `--summary`.

use std::fmt::{self, Display};
use std::ops::AddAssign;

use flowthrough::flow::Statistics;

#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub(crate) classes: usize,
    /// Those with a body.
    pub(crate) methods: usize,
    pub(crate) units: usize,
    /// Inputs, classes and methods.
    pub(crate) failed: usize,
    pub(crate) solver: Statistics,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.classes += other.classes;
        self.methods += other.methods;
        self.units += other.units;
        self.failed += other.failed;
        self.solver += other.solver;
    }
}

/// As one JSON object.
impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { classes, methods, units, failed, solver } = self;
        let Statistics { passes, visits, merges, changes, widenings, .. } = solver;
        write!(
            f,
            "{{\"classes\": {classes}, \"methods\": {methods}, \"units\": {units}, \
             \"failed\": {failed}, \"passes\": {passes}, \"visits\": {visits}, \
             \"merges\": {merges}, \"changes\": {changes}, \"widenings\": {widenings}}}"
        )
    }
}
