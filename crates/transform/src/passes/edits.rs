//! The edits that a scalar pass plans while its analyses borrow the body.

use flowthrough_core::flow::{BitSet, FlowSet};
use flowthrough_core::ir::{Body, Constant, EditError, Local, Patch, Stmt, Type, Unit};

use crate::assembly::FreshNames;

/// A patch, and what a patch cannot do.
pub(super) struct Edits {
    pub(super) patch: Patch,
    /// By trap, whether it goes. Empty if none does.
    pub(super) dropped_traps: Vec<bool>,
    /// They go after the traps, as a handler cannot go before.
    pub(super) unreachable: Vec<Unit>,
    names: Option<FreshNames>,
}

impl Edits {
    pub(super) fn new(body: &Body) -> Self {
        let (dropped_traps, unreachable) = (Vec::new(), Vec::new());
        Self { patch: Patch::new(body), dropped_traps, unreachable, names: None }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.patch.is_empty() && self.dropped_traps.is_empty() && self.unreachable.is_empty()
    }

    /// Removes a unit that control passes through.
    pub(super) fn remove(&mut self, body: &Body, unit: Unit) {
        match body.next(unit) {
            Some(_) => self.patch.remove(unit),
            // Jumps may lead to the last unit of a textbook body, whose end returns.
            None => self.patch.replace(unit, Stmt::ReturnVoid),
        }
    }

    /// Makes a branch always lead to `target`.
    pub(super) fn decide(&mut self, body: &Body, branch: Unit, target: Option<Unit>) {
        match target {
            Some(target) if body.next(branch) != Some(target) => {
                self.patch.replace(branch, Stmt::Goto(target));
            }
            _ => self.remove(body, branch),
        }
    }

    pub(super) fn temporary(&mut self, body: &Body, ty: Type) -> Local {
        self.patch.add_local(&self.names.get_or_insert_with(|| FreshNames::new(body)).take(), ty)
    }

    pub(super) fn apply(self, body: &mut Body) -> Result<(), EditError> {
        self.patch.apply(body)?;
        if !self.dropped_traps.is_empty() {
            let mut dropped = self.dropped_traps.into_iter();
            body.retain_traps(|_| dropped.next() != Some(true));
        }
        let mut removal = Patch::new(body);
        self.unreachable.into_iter().for_each(|unit| removal.remove(unit));
        if !removal.is_empty() {
            removal.apply(body)?;
        }
        if body.traps().is_empty() { Ok(()) } else { assign_orphans(body) }
    }
}

/// A handler stays while it covers any unit, even if all that could throw to it has gone, and with
/// that every assignment of a local that it reads. Such a local is given a zero at the entry.
fn assign_orphans(body: &mut Body) -> Result<(), EditError> {
    let mut orphans: BitSet<Local> = body.units().flat_map(|it| body.used_locals(it)).collect();
    body.units().filter_map(|it| body.defined_local(it)).for_each(|local| orphans.remove(local));
    let last_binding = body.first_non_identity().and_then(|first| body.previous(first));
    for local in orphans.iter() {
        let zero = Stmt::Assign(local, Constant::zero(body.local_type(local)).into());
        match last_binding {
            Some(binding) => body.insert_after(binding, zero)?,
            None => body.push_front(zero)?,
        };
    }
    Ok(())
}
