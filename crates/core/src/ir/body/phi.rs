//! Keeping the operands of phis attached to the right edges.

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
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

    /// Gives a phi its value for the edge from `predecessor`, in place of any that it had. The
    /// other operands keep their positions. It takes time in proportion to their number.
    #[doc(alias = "addArg")]
    pub fn add_phi_operand(
        &mut self,
        phi: Unit,
        predecessor: Unit,
        value: Immediate,
    ) -> Result<(), EditError> {
        self.check_unit(phi)?;
        let Stmt::Phi { local, values, predecessors } = self.stmt(phi) else {
            return Err(EditError::DoesNotFit { unit: phi, expected: "no phi operand" });
        };
        let (mut predecessors, mut values): (Vec<_>, Vec<_>) =
            predecessors.iter().copied().zip(values.iter().copied()).unzip();
        match predecessors.iter().position(|&unit| unit == predecessor) {
            Some(position) => values[position] = value,
            None => {
                predecessors.push(predecessor);
                values.push(value);
            }
        }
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

    /// The phis that have an operand for `unit`, each with its position, the highest first.
    fn phis_naming(&self, unit: Unit) -> Vec<(Unit, u32)> {
        if !self.references().has_phi_operands() {
            return Vec::new();
        }
        let operands = self.boxes_pointing_to(unit).iter().filter_map(|slot| match *slot {
            UnitBox::PhiPredecessor(phi, position) => Some((phi, position)),
            _ => None,
        });
        let mut operands: Vec<_> = operands.collect();
        operands.sort_unstable_by(|left, right| right.cmp(left));
        operands
    }

    /// Gives the phis at `start` the same values for `to` as they have for `from`.
    pub(super) fn copy_phi_operands(&mut self, start: Unit, from: Unit, to: Unit) {
        for phi in self.phis_at(start).collect::<Vec<_>>() {
            if let Some(value) = self.phi_operand(phi, from) {
                self.add_phi_operand(phi, to, value).expect("all that it names exists");
            }
        }
    }

    /// Has the phis at `start` name `to`, which they do not yet, in place of `from`.
    pub(super) fn move_phi_operands(&mut self, start: Unit, from: Unit, to: Unit) {
        let join: HashSet<_> = self.phis_at(start).collect();
        for (phi, position) in self.phis_naming(from) {
            if join.contains(&phi) {
                self.point(UnitBox::PhiPredecessor(phi, position), Some(to));
            }
        }
    }

    /// Drops the operands for edges that `unit` no longer has. A handler's phis keep theirs, as an
    /// operand for a unit that has stopped throwing does no harm.
    pub(super) fn prune_phi_operands(&mut self, unit: Unit) {
        if let Some(unpruned) = &mut self.references_mut().unpruned {
            unpruned.push(unit);
            return;
        }
        let mut is_lost = HashMap::default();
        for (phi, position) in self.phis_naming(unit) {
            if !is_lost.contains_key(&phi) {
                let start = self.join_start(phi);
                let lost = !self.leads_to(unit, start) && !self.is_handler(start);
                is_lost.extend(self.phis_at(start).map(|phi| (phi, lost)));
            }
            if is_lost[&phi] {
                self.drop_phi_operand(phi, position);
            }
        }
    }

    /// Drops the operands for exceptions from the phis at `start`, if no trap leads there any more.
    pub(super) fn prune_former_handler(&mut self, start: Unit) {
        if self.is_phi(start) && !self.is_handler(start) {
            let named = self.phis_at(start).flat_map(|phi| self.store.targets(phi));
            let named: IndexSet<_> = named.copied().collect();
            named.into_iter().for_each(|unit| self.prune_phi_operands(unit));
        }
    }

    /// Makes edits, and only then drops the operands for edges that are gone, so that the boxes of
    /// phis mean the same throughout.
    pub(super) fn with_phi_operands_kept<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> T {
        self.references_mut().unpruned = Some(Vec::new());
        let result = edit(self);
        let unpruned = self.references_mut().unpruned.take().unwrap_or_default();
        unpruned.into_iter().for_each(|unit| self.prune_phi_operands(unit));
        result
    }

    /// Drops the operand for `unit` from every phi.
    pub(super) fn drop_phi_operands(&mut self, unit: Unit) {
        for (phi, position) in self.phis_naming(unit) {
            self.drop_phi_operand(phi, position);
        }
    }

    fn drop_phi_operand(&mut self, phi: Unit, position: u32) {
        let last = self.store.targets(phi).len() as u32 - 1;
        self.revise();
        self.unlink(UnitBox::PhiPredecessor(phi, position));
        if position != last {
            self.unlink(UnitBox::PhiPredecessor(phi, last));
        }
        self.store.swap_remove_phi_operand(phi, position as usize);
        if position != last {
            self.link(UnitBox::PhiPredecessor(phi, position));
        }
    }

    /// Prepares the phis around `unit` for its removal, or returns false if they need it to stay.
    pub(super) fn release_from_phis(&mut self, unit: Unit) -> bool {
        let Some(next) = self.next(unit) else { return true };
        if self.previous(unit).is_some_and(|previous| self.is_phi(previous)) {
            // Without it, control could enter at `next` past the phis, or two joins run together.
            let enters = |it: &UnitBox| matches!(it, UnitBox::Jump(..) | UnitBox::TrapHandler(_));
            return !self.is_phi(next) && !self.boxes_pointing_to(next).iter().any(enters);
        }
        if !self.is_phi(next) {
            return true;
        }
        let predecessors = self.normal_predecessors(unit);
        if self.first_unit() == Some(unit) || predecessors.iter().any(|&it| self.leads_to(it, next))
        {
            return false;
        }
        if let Some((&first, others)) = predecessors.split_first() {
            others.iter().for_each(|&other| self.copy_phi_operands(next, unit, other));
            self.move_phi_operands(next, unit, first);
        }
        true
    }
}
