//! The standard optimisations.

use flowthrough_core::ir::{Body, Scene};

use super::scalar::{self, Plan};
use super::{
    UnusedLocals, branch_folding, common_subexpressions, constant_propagation, copy_propagation,
    dead_assignments, loop_invariants, null_tests, redundant_casts, unreachable_code,
};
use crate::{Pass, PassError};

/// Control is settled first, then what is computed, and the last two clear up after the others.
const PLANS: [Plan; 9] = [
    constant_propagation::plan,
    null_tests::plan,
    branch_folding::plan,
    unreachable_code::plan,
    redundant_casts::plan,
    common_subexpressions::plan,
    loop_invariants::plan,
    copy_propagation::plan,
    dead_assignments::plan,
];

/// Each round finds less than the last, so a large body gets fewer: as many as this many units
/// allow, within [`ROUNDS`].
const BUDGET: usize = 100_000;
const ROUNDS: std::ops::RangeInclusive<usize> = 2..=12;

/// All the scalar passes, repeated. It makes no edit that would cost bytes in a class file.
pub(crate) struct Optimize;

impl Pass for Optimize {
    fn name(&self) -> &str {
        "optimize"
    }

    fn run(&self, scene: &Scene, body: &mut Body) -> Result<bool, PassError> {
        let rounds = (BUDGET / body.unit_count().max(1)).clamp(*ROUNDS.start(), *ROUNDS.end());
        let changed = scalar::run(scene, body, &PLANS, rounds, true)?;
        Ok(UnusedLocals.run(scene, body)? | changed)
    }
}
