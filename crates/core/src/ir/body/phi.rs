//! Keeping the operands of phis attached to the right edges.

use smallvec::SmallVec;

use super::{Body, EditError, Unit, UnitBox};
use crate::ir::{Immediate, Stmt};

/// Phis.
impl Body {
    /// The phis that stand together from `start` on; none if `start` is not a phi.
    pub fn phis_at(&self, start: Unit) -> impl Iterator<Item = Unit> {
        std::iter::successors(Some(start), |&unit| self.next(unit))
            .take_while(|&unit| self.is_phi(unit))
    }

    /// The value that a phi takes when control comes from `predecessor`.
    pub fn phi_operand(&self, phi: Unit, predecessor: Unit) -> Option<Immediate> {
        let Stmt::Phi { values, predecessors, .. } = self.stmt(phi) else { return None };
        values.get(predecessors.iter().position(|&unit| unit == predecessor)?).copied()
    }

    /// Gives a phi its value for the edge from `predecessor`, in place of any that it had.
    #[doc(alias = "addArg")]
    pub fn add_phi_operand(
        &mut self,
        phi: Unit,
        predecessor: Unit,
        value: Immediate,
    ) -> Result<(), EditError> {
        self.check_unit(phi)?;
        self.rewrite_phi(phi, predecessor, Some(value))
    }

    /// Sets or removes the operand for `predecessor`.
    fn rewrite_phi(
        &mut self,
        phi: Unit,
        predecessor: Unit,
        value: Option<Immediate>,
    ) -> Result<(), EditError> {
        let Stmt::Phi { local, values, predecessors } = self.stmt(phi) else {
            return Err(EditError::DoesNotFit { unit: phi, expected: "no phi operand" });
        };
        let operands = predecessors.iter().copied().zip(values.iter().copied());
        let (predecessors, values): (Vec<_>, Vec<_>) = operands
            .filter(|&(unit, _)| unit != predecessor)
            .chain(value.map(|value| (predecessor, value)))
            .unzip();
        self.stage(Stmt::Phi { local, values: &values, predecessors: &predecessors })?;
        self.replace_with_staged(phi);
        Ok(())
    }

    /// The first of the phis that stand directly before a unit, or else the unit itself.
    pub(crate) fn join_start(&self, mut unit: Unit) -> Unit {
        while let Some(previous) = self.previous(unit).filter(|&it| self.is_phi(it)) {
            unit = previous;
        }
        unit
    }

    /// Whether control can pass from one unit to the other without an exception.
    pub(crate) fn leads_to(&self, from: Unit, to: Unit) -> bool {
        self.falls_through(from) && self.next(from) == Some(to)
            || self.jump_targets(from).contains(&to)
    }

    /// The units that lead to this one without an exception, each once.
    pub(crate) fn normal_predecessors(&self, unit: Unit) -> SmallVec<[Unit; 4]> {
        let jumps = self.boxes_pointing_to(unit).iter().filter_map(|slot| match slot {
            UnitBox::Jump(owner, _) => Some(*owner),
            _ => None,
        });
        let mut units: SmallVec<_> =
            jumps.chain(self.previous(unit).filter(|&it| self.falls_through(it))).collect();
        units.sort_unstable();
        units.dedup();
        units
    }

    /// Gives the phis at `start` the same values for `to` as they have for `from`.
    pub(super) fn copy_phi_operands(&mut self, start: Unit, from: Unit, to: Unit) {
        for phi in self.phis_at(start).collect::<Vec<_>>() {
            if let Some(value) = self.phi_operand(phi, from) {
                self.rewrite_phi(phi, to, Some(value)).expect("all that it names exists");
            }
        }
    }

    /// Drops the operands for edges that `unit` no longer has. A handler's phis keep theirs, as an
    /// operand for a unit that has stopped throwing does no harm.
    pub(super) fn prune_phi_operands(&mut self, unit: Unit) {
        self.drop_phi_operands(unit, |body, phi| {
            let start = body.join_start(phi);
            !body.is_handler(start) && !body.leads_to(unit, start)
        });
    }

    /// Drops the operand for `unit` from the phis that are `chosen`.
    pub(super) fn drop_phi_operands(&mut self, unit: Unit, chosen: impl Fn(&Self, Unit) -> bool) {
        let phis = self.boxes_pointing_to(unit).iter().filter_map(|slot| match *slot {
            UnitBox::PhiPredecessor(phi, _) if chosen(self, phi) => Some(phi),
            _ => None,
        });
        for phi in phis.collect::<Vec<_>>() {
            self.rewrite_phi(phi, unit, None).expect("all that it names exists");
        }
    }

    /// Prepares the phis after `unit` for its removal, or returns false if they need it to stay.
    pub(super) fn hand_phi_operands_to_predecessors(&mut self, unit: Unit) -> bool {
        let Some(start) = self.next(unit).filter(|&next| self.is_phi(next)) else { return true };
        let predecessors = self.normal_predecessors(unit);
        let is_needed = self.first_unit() == Some(unit)
            || predecessors.iter().any(|&it| self.is_phi(it) || self.leads_to(it, start));
        if !is_needed {
            predecessors.iter().for_each(|&it| self.copy_phi_operands(start, unit, it));
        }
        !is_needed
    }
}
