//! Entering and leaving SSA form, as passes.

use flowthrough_core::ir::{Body, Scene};
use flowthrough_ssa::{Placement, into_ssa, out_of_ssa};

use crate::{Pass, PassError};

/// Rewrites a body into pruned SSA form.
#[derive(Clone, Copy, Debug, Default)]
pub struct IntoSsa;

impl Pass for IntoSsa {
    fn name(&self) -> &str {
        "into-ssa"
    }

    fn run(&self, scene: &Scene, body: &mut Body) -> Result<bool, PassError> {
        let revision = body.revision();
        into_ssa(scene, body, Placement::Pruned)?;
        Ok(body.revision() != revision)
    }
}

/// Replaces the phis of a body with copies.
#[derive(Clone, Copy, Debug, Default)]
pub struct OutOfSsa;

impl Pass for OutOfSsa {
    fn name(&self) -> &str {
        "out-of-ssa"
    }

    fn run(&self, scene: &Scene, body: &mut Body) -> Result<bool, PassError> {
        let revision = body.revision();
        out_of_ssa(scene, body)?;
        Ok(body.revision() != revision)
    }
}
