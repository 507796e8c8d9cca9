//! Removal of the locals that no unit mentions.

use flowthrough_core::flow::{BitSet, FlowSet};
use flowthrough_core::ir::{Body, Local, Scene};

use crate::{Pass, PassError};

/// Removes the locals that no unit mentions. The others get new ids.
#[doc(alias = "UnusedLocalEliminator")]
#[derive(Clone, Copy, Debug, Default)]
pub struct UnusedLocals;

impl Pass for UnusedLocals {
    fn name(&self) -> &str {
        "unused-locals"
    }

    fn run(&self, _: &Scene, body: &mut Body) -> Result<bool, PassError> {
        // A local that is assigned is mentioned, and most bodies assign them all.
        let assigned: BitSet<Local> =
            body.units().filter_map(|it| body.defined_local(it)).collect();
        Ok(assigned.len() < body.local_count() && body.remove_unused_locals() > 0)
    }
}
