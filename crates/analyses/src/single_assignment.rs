//! The guard of the analyses that need SSA form, and would be wrong without it.

use flowthrough_core::flow::{BitSet, FlowSet};
use flowthrough_core::ir::{Body, Local};

/// An analysis needs a body in SSA form, which [`into_ssa`](flowthrough_ssa::into_ssa) makes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the body is not in SSA form: unit {index} gives {local} a second value")]
#[non_exhaustive]
pub struct NotInSsaForm {
    /// The name of a local that is assigned twice, or is an input and is assigned.
    pub local: String,
    /// The position in the body of the unit that does so.
    pub index: usize,
}

/// The locals that a body assigns, if it gives each one value.
pub(crate) fn assigned_once(body: &Body) -> Result<BitSet<Local>, NotInSsaForm> {
    let mut assigned = BitSet::new();
    for (index, unit) in body.units().enumerate() {
        let Some(local) = body.defined_local(unit) else { continue };
        if assigned.contains(local) || body.is_input(local) {
            return Err(NotInSsaForm { local: body.local_name(local).to_owned(), index });
        }
        assigned.insert(local);
    }
    Ok(assigned)
}
