//! Inserting, replacing and removing units.

use super::store::Form;
use super::{Body, Local, Unit, UnitBox};
use crate::ir::{Binding, Stmt};

/// Why an edit was refused. The body is as it was before that edit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The unit was removed, or belongs to another body.
    #[error("{0:?} is not in the body")]
    UnknownUnit(Unit),
    /// The local belongs to another body.
    #[error("{0:?} is not in the body")]
    UnknownLocal(Local),
    /// The box's owner was removed or has changed shape.
    #[error("the box no longer exists")]
    StaleBox,
    /// The value cannot stand in that box.
    #[error("this slot of {unit:?} takes {expected}")]
    DoesNotFit {
        /// The box's unit.
        unit: Unit,
        /// What the slot takes.
        expected: &'static str,
    },
    /// A handler would no longer start with `@caughtexception`.
    #[error("{0:?} receives a handler's exception; insert after it, or remove its traps first")]
    BreaksHandler(Unit),
    /// A statement would come before a phi of the same join.
    #[error("{0:?} is a phi, and only phis can stand before it")]
    SplitsPhis(Unit),
    /// The last unit is the target of a jump or a trap, which would have nowhere to go.
    #[error("{0:?} is the last unit and a jump or a trap leads to it")]
    DanglingJump(Unit),
    /// The patch was recorded for another body, or before another edit.
    #[error("the body has changed since the patch was started")]
    StalePatch,
}

/// Editing. Each edit takes time in proportion to what it touches, and keeps jumps, traps and phis
/// attached to the right units. The one thing that it cannot know is a phi's value for an edge
/// that did not exist before: give that with [`add_phi_operand`](Self::add_phi_operand).
impl Body {
    /// Inserts a statement that runs whenever `point` is about to: jumps to `point` now lead to
    /// the new unit. It has the traps and the position of `point`.
    #[doc(alias = "insertBefore")]
    pub fn insert_before(&mut self, point: Unit, stmt: Stmt<'_>) -> Result<Unit, EditError> {
        self.check_unit(point)?;
        self.check_may_precede(&stmt, Some(point))?;
        let unit = self.stage(stmt)?;
        self.place(unit, self.previous(point), Some(point));
        self.set_position(unit, self.position(point));
        // A new branch to `point` skips ahead to it, and must not become a loop. Phis keep naming
        // `point`, which is still the unit that control leaves from.
        self.move_boxes(point, Some(unit), |slot| match slot {
            UnitBox::Jump(owner, _) => owner != unit,
            UnitBox::PhiPredecessor(..) => false,
            _ => true,
        });
        Ok(unit)
    }

    /// Inserts a statement that runs when `point` falls through; jumps to the next unit pass it
    /// by. It has the traps and the position of `point`.
    #[doc(alias = "insertAfter", alias = "insertBeforeNoRedirect")]
    pub fn insert_after(&mut self, point: Unit, stmt: Stmt<'_>) -> Result<Unit, EditError> {
        self.check_unit(point)?;
        let next = self.next(point);
        if self.is_phi(point) {
            self.check_may_precede(&stmt, next)?;
        }
        let unit = self.stage(stmt)?;
        self.place(unit, Some(point), next);
        self.set_position(unit, self.position(point));
        if let Some(next) = next.filter(|&next| self.is_phi(next) && !self.is_phi(point))
            && self.leads_to(unit, next)
        {
            if self.leads_to(point, next) {
                self.copy_phi_operands(next, point, unit);
            } else {
                self.move_phi_operands(next, point, unit);
            }
        }
        self.prune_phi_operands(point);
        Ok(unit)
    }

    /// Inserts a statement at the very start, outside all traps. No jump leads to it.
    #[doc(alias = "addFirst")]
    pub fn push_front(&mut self, stmt: Stmt<'_>) -> Result<Unit, EditError> {
        let unit = self.stage(stmt)?;
        self.place(unit, None, self.first_unit());
        Ok(unit)
    }

    /// Adds a statement at the very end, outside all traps.
    #[doc(alias = "addLast")]
    pub fn push(&mut self, stmt: Stmt<'_>) -> Result<Unit, EditError> {
        let unit = self.stage(stmt)?;
        self.place(unit, self.last_unit(), None);
        for end in std::mem::take(&mut self.references_mut().open_ends) {
            self.point(end, Some(unit));
        }
        Ok(unit)
    }

    /// Changes what a unit does. It keeps its id, its position and all that points to it.
    #[doc(alias = "swapWith")]
    pub fn replace(&mut self, unit: Unit, stmt: Stmt<'_>) -> Result<(), EditError> {
        self.check_unit(unit)?;
        if self.is_phi(unit) {
            self.check_may_precede(&stmt, self.next(unit))?;
        }
        let catches = matches!(stmt, Stmt::Identity(_, Binding::CaughtException));
        if !catches && self.receives_exception(unit) {
            return Err(EditError::BreaksHandler(unit));
        }
        self.stage(stmt)?;
        self.replace_with_staged(unit);
        self.prune_phi_operands(unit);
        Ok(())
    }

    /// Removes a unit; jumps and traps that named it name the next one. In SSA form a `nop` is
    /// left in its place where the phis that follow could not otherwise tell two edges apart, or
    /// where it is all that stands between phis and the next join.
    pub fn remove(&mut self, unit: Unit) -> Result<(), EditError> {
        self.check_unit(unit)?;
        if self.receives_exception(unit) {
            return Err(EditError::BreaksHandler(unit));
        }
        let next = self.next(unit);
        let leads_here = |slot: &UnitBox| match *slot {
            UnitBox::Jump(owner, _) => owner != unit,
            slot => matches!(slot, UnitBox::TrapHandler(_)),
        };
        if next.is_none() && self.boxes_pointing_to(unit).iter().any(leads_here) {
            return Err(EditError::DanglingJump(unit));
        }
        let was_phi = self.is_phi(unit);
        self.stage(Stmt::Nop)?;
        self.replace_with_staged(unit);
        if was_phi || self.release_from_phis(unit) {
            self.drop_phi_operands(unit);
            self.take_out(unit, next);
        } else {
            self.prune_phi_operands(unit);
        }
        Ok(())
    }

    fn take_out(&mut self, unit: Unit, next: Option<Unit>) {
        if next.is_none() {
            // A trap that begins at the last unit is left empty.
            for slot in self.boxes_pointing_to(unit).to_vec() {
                if let UnitBox::TrapBegin(trap) = slot {
                    let handler = Some(self.traps[trap as usize].handler);
                    self.point(slot, handler);
                    self.point(UnitBox::TrapEnd(trap), handler);
                }
            }
        }
        self.move_boxes(unit, next, |_| true);
        self.layout.remove(unit);
    }

    /// Stores a statement under the next id, outside the order, if all that it names exists.
    pub(super) fn stage(&mut self, stmt: Stmt<'_>) -> Result<Unit, EditError> {
        let unit = self.store.push(stmt, |target| target);
        let mut locals = self.used_locals(unit).chain(self.defined_local(unit));
        let checked = locals.try_for_each(|local| self.check_local(local)).and_then(|()| {
            self.store.targets(unit).iter().try_for_each(|&target| self.check_unit(target))
        });
        drop(locals);
        match checked {
            Ok(()) => self.revise(),
            Err(_) => self.store.pop(),
        }
        checked.map(|()| unit)
    }

    fn place(&mut self, staged: Unit, previous: Option<Unit>, next: Option<Unit>) {
        self.layout.insert(previous, next);
        self.unit_boxes(staged).for_each(|slot| self.link(slot));
    }

    pub(super) fn replace_with_staged(&mut self, unit: Unit) {
        self.unit_boxes(unit).for_each(|slot| self.unlink(slot));
        self.store.pop_into(unit);
        self.unit_boxes(unit).for_each(|slot| self.link(slot));
    }

    /// Whether the unit is the `@caughtexception` of a handler that a trap leads to.
    fn receives_exception(&self, unit: Unit) -> bool {
        matches!(self.store.form(unit), Form::Identity(Binding::CaughtException))
            && self.is_handler(self.join_start(unit))
    }

    /// Checks that a statement can stand between the start of a join and `next`.
    fn check_may_precede(&self, stmt: &Stmt<'_>, next: Option<Unit>) -> Result<(), EditError> {
        match next {
            _ if matches!(stmt, Stmt::Phi { .. }) => Ok(()),
            Some(next) if self.is_phi(next) => Err(EditError::SplitsPhis(next)),
            Some(next) if self.receives_exception(next) => Err(EditError::BreaksHandler(next)),
            _ => Ok(()),
        }
    }

    pub(super) fn check_unit(&self, unit: Unit) -> Result<(), EditError> {
        self.contains(unit).then_some(()).ok_or(EditError::UnknownUnit(unit))
    }

    pub(super) fn check_local(&self, local: Local) -> Result<(), EditError> {
        (local.index() < self.local_count()).then_some(()).ok_or(EditError::UnknownLocal(local))
    }

    pub(super) fn revise(&mut self) {
        self.revision = self.revision.wrapping_add(1);
        self.is_verified = false;
    }
}
