//! Shimple: the SSA form of Flowthrough's IR.

mod enter;
mod leave;
mod names;
mod verify;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::ir::{Binding, Body, Constant, Immediate, Local, Stmt, Unit};

pub use enter::into_ssa;
pub use leave::out_of_ssa;
pub use verify::verify;

use crate::{Operand, SsaGraph};

/// The reason why edits cannot fail.
const WELL_FORMED: &str = "the edit names what exists, and keeps phis and handlers whole";

impl SsaGraph for UnitGraph<'_> {
    type Variable = Local;
    type Constant = Constant;

    #[inline]
    fn variable_count(&self) -> usize {
        self.body().local_count()
    }

    #[inline]
    fn defined_variable(&self, unit: Unit) -> Option<Local> {
        self.body().defined_local(unit)
    }

    #[inline]
    fn operands(&self, unit: Unit) -> impl Iterator<Item = Operand<Local, Constant>> {
        self.body().operands(unit).iter().map(|&operand| match operand {
            Immediate::Local(local) => Operand::Variable(local),
            Immediate::Constant(constant) => Operand::Constant(constant),
        })
    }

    #[inline]
    fn phi_predecessors(&self, unit: Unit) -> Option<&[Unit]> {
        let body = self.body();
        match body.is_phi(unit).then(|| body.stmt(unit))? {
            Stmt::Phi { predecessors, .. } => Some(predecessors),
            _ => None,
        }
    }
}

fn has_phis(body: &Body) -> bool {
    body.units().any(|unit| body.is_phi(unit))
}

fn is_catch(body: &Body, unit: Unit) -> bool {
    matches!(body.stmt(unit), Stmt::Identity(_, Binding::CaughtException))
}

/// What stands in for the value of a local that has none.
fn zero_for(body: &Body, local: Local) -> Immediate {
    Constant::zero(body.local_type(local)).into()
}
