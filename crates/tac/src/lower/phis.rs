//! Phis, whose operands stand in the order of the statements that lead to them.

use flowthrough_core::ir::{Body, Immediate, Local, Stmt, Unit, UnitBox};

use super::Function;
use crate::syntax::{Checked, Expression, fault};

/// A phi that is a `nop` until all jumps are known.
pub(super) struct PendingPhi {
    unit: Unit,
    local: Local,
    values: Vec<Immediate>,
    offset: usize,
}

impl<'a> Function<'a> {
    pub(crate) fn phi(
        &mut self,
        name: &'a str,
        operands: &[Expression<'a>],
        offset: usize,
    ) -> Checked {
        let local = self.variable(name);
        let Some(values) = operands.iter().map(|operand| self.leaf(operand)).collect() else {
            return fault(offset, "the operands of a phi must be variables or numbers");
        };
        let unit = self.push(Stmt::Nop);
        self.phis.push(PendingPhi { unit, local, values, offset });
        Ok(())
    }
}

pub(super) fn complete(body: &mut Body, phis: &[PendingPhi]) -> Checked {
    let mut predecessors = Vec::new();
    for &PendingPhi { unit, local, ref values, offset } in phis {
        let Some(previous) = body.previous(unit) else {
            return fault(offset, "a phi cannot be the first statement; put `nop` before it");
        };
        if body.next(unit).is_some_and(|next| jumps_to(body, next).next().is_some()) {
            return fault(offset, "a jump leads to just after this phi; put `nop` between them");
        }
        if !body.is_phi(previous) {
            let falling = body.falls_through(previous).then_some(previous);
            predecessors = jumps_to(body, unit).chain(falling).collect();
            predecessors.sort_unstable();
            predecessors.dedup();
        }
        if predecessors.len() != values.len() {
            let (needed, given) = (predecessors.len(), values.len());
            let cause =
                format!("this phi needs an operand for each way here: {needed}, not {given}");
            return fault(offset, cause);
        }
        let phi = Stmt::Phi { local, values, predecessors: &predecessors };
        body.replace(unit, phi).or_else(|error| fault(offset, error.to_string()))?;
    }
    Ok(())
}

fn jumps_to(body: &Body, unit: Unit) -> impl Iterator<Item = Unit> {
    body.boxes_pointing_to(unit).iter().filter_map(|slot| match *slot {
        UnitBox::Jump(jump, _) => Some(jump),
        _ => None,
    })
}
