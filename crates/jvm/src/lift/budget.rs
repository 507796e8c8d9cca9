//! A bound on the work that grows faster than the code.

use crate::fault::{Fault, Result};

/// A step stands for some tens of bytes or nanoseconds. Compilers' largest methods take under a
/// tenth of this.
const MAX_STEPS: usize = 4_000_000;

/// Counts the steps that are products, such as traps times blocks or blocks times stack depth.
#[derive(Default)]
pub(super) struct Budget {
    spent: usize,
}

impl Budget {
    #[inline]
    pub(super) fn spend(&mut self, steps: usize, on: &str) -> Result<()> {
        self.spent += steps;
        if self.spent > MAX_STEPS {
            return Err(Fault::new(format_args!("the method has too many {on} to be lifted")));
        }
        Ok(())
    }
}
