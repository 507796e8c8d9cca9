//! A bound on the work that grows faster than the code.

use crate::fault::{Fault, Result};

/// A step stands for some tens of bytes or nanoseconds.
const MAX_STEPS: u64 = 4_000_000;
/// How many light steps, which take no memory and little time, count as one step.
const LIGHT_STEPS: u64 = 32;

/// Counts the steps that are products, such as traps times blocks or blocks times stack depth.
#[derive(Default)]
pub(super) struct Budget {
    light_steps: u64,
}

impl Budget {
    #[inline]
    pub(super) fn spend(&mut self, steps: usize, on: &str) -> Result<()> {
        self.spend_lightly(steps.saturating_mul(LIGHT_STEPS as usize), on)
    }

    #[inline]
    pub(super) fn spend_lightly(&mut self, light_steps: usize, on: &str) -> Result<()> {
        self.light_steps += light_steps as u64;
        if self.light_steps > MAX_STEPS * LIGHT_STEPS {
            return Err(Fault::new(format_args!("the method has too many {on} to be lifted")));
        }
        Ok(())
    }
}
