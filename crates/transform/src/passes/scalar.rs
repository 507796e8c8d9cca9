//! How scalar passes run: each plans edits from a [`Context`], which the next one shares if there
//! are none.

use flowthrough_core::ir::{Body, Scene};

use super::context::Context;
use super::edits::Edits;
use crate::PassError;

/// The whole of a scalar pass.
pub(super) type Plan = fn(&Context<'_>, &mut Edits);

/// Defines the public face of the pass that a module's function `plan` is.
macro_rules! scalar_pass {
    ($(#[$attribute:meta])* $pass:ident, $name:literal) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $pass;

        impl crate::Pass for $pass {
            fn name(&self) -> &str {
                $name
            }

            fn run(
                &self,
                scene: &flowthrough_core::ir::Scene,
                body: &mut flowthrough_core::ir::Body,
            ) -> Result<bool, crate::PassError> {
                super::scalar::run(scene, body, &[plan], 1, false)
            }
        }
    };
}

pub(super) use scalar_pass;

/// Runs plans in turn until none has an edit to make, or each has run `rounds` times.
pub(super) fn run(
    scene: &Scene,
    body: &mut Body,
    plans: &[Plan],
    rounds: usize,
    is_frugal: bool,
) -> Result<bool, PassError> {
    let mut schedule = plans.iter().cycle().take(rounds * plans.len());
    let (mut changed, mut remaining) = (false, rounds * plans.len());
    while remaining > 0 {
        let (context, mut edits) = (Context::new(scene, body, is_frugal), Edits::new(body));
        for plan in schedule.by_ref().take(plans.len()) {
            plan(&context, &mut edits);
            remaining -= 1;
            if !edits.is_empty() {
                break;
            }
        }
        if edits.is_empty() {
            break;
        }
        drop(context);
        edits.apply(body)?;
        changed = true;
    }
    Ok(changed)
}
