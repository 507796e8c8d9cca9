//! Disjoint sets of variables.

use super::plan::Variable;

/// A union-find forest with path halving.
pub(super) struct Partition {
    parents: Vec<Variable>,
}

impl Partition {
    /// Each variable by itself.
    pub(super) fn new(variable_count: usize) -> Self {
        Self { parents: (0..variable_count).collect() }
    }

    pub(super) fn root(&mut self, mut variable: Variable) -> Variable {
        while self.parents[variable] != variable {
            self.parents[variable] = self.parents[self.parents[variable]];
            variable = self.parents[variable];
        }
        variable
    }

    /// Joins two sets, under the root of the first.
    pub(super) fn join(&mut self, first: Variable, second: Variable) {
        let (first, second) = (self.root(first), self.root(second));
        self.parents[second] = first;
    }
}
