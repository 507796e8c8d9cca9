//! Edits that are recorded now and applied later.

use super::store::Store;
use super::{Body, EditError, Local, Unit, UnitBox, ValueBox};
use crate::ir::{Binding, Immediate, MethodSignature, Stmt, Type, Value};

/// Edits to a body, recorded while a graph or a result still borrows it.
///
/// Each method stands for the [`Body`] method of its name. [`apply`](Self::apply) makes the edits
/// in the order of recording, but the removals last, so a unit can be both removed and used as a
/// place to insert at. The ids of new units and locals can be used in later edits at once.
/// Phis lose the operands for edges that are gone only after the edits, so their boxes stay good.
#[derive(Debug)]
#[must_use = "a patch does nothing until it is applied"]
pub struct Patch {
    origin: Origin,
    statements: Store,
    edits: Vec<Edit>,
    removals: Vec<Unit>,
    new_locals: Vec<(String, Type)>,
    new_units: usize,
}

/// The state of the body that the patch is for.
#[derive(Debug, PartialEq, Eq)]
struct Origin {
    signature: MethodSignature,
    revision: u32,
    units: usize,
    locals: usize,
}

impl Origin {
    fn of(body: &Body) -> Self {
        let (units, locals) = (body.unit_id_bound(), body.local_count());
        Self { signature: body.signature, revision: body.revision, units, locals }
    }
}

/// The id of a statement in the patch's own store.
type Recorded = Unit;

#[derive(Debug)]
enum Edit {
    InsertBefore(Unit, Recorded),
    InsertAfter(Unit, Recorded),
    Replace(Unit, Recorded),
    /// The value is the right side of the recorded assignment.
    SetValue(ValueBox, Recorded),
    SetTarget(UnitBox, Unit),
    RedirectJumps(Unit, Unit),
    AddPhiOperand(Unit, Unit, Immediate),
}

impl Patch {
    /// An empty patch for the body as it is now. It does not borrow the body.
    pub fn new(body: &Body) -> Self {
        Self {
            origin: Origin::of(body),
            statements: Store::default(),
            edits: Vec::new(),
            removals: Vec::new(),
            new_locals: Vec::new(),
            new_units: 0,
        }
    }

    /// Whether nothing has been recorded.
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.removals.is_empty() && self.new_locals.is_empty()
    }

    /// Records [`Body::add_local`].
    pub fn add_local(&mut self, name: &str, ty: Type) -> Local {
        self.new_locals.push((name.to_owned(), ty));
        Local::new(self.origin.locals + self.new_locals.len() - 1)
    }

    /// Records [`Body::insert_before`].
    pub fn insert_before(&mut self, point: Unit, stmt: Stmt<'_>) -> Unit {
        self.record(stmt, |stmt| Edit::InsertBefore(point, stmt));
        self.new_unit()
    }

    /// Records [`Body::insert_after`].
    pub fn insert_after(&mut self, point: Unit, stmt: Stmt<'_>) -> Unit {
        self.record(stmt, |stmt| Edit::InsertAfter(point, stmt));
        self.new_unit()
    }

    /// Records [`Body::replace`].
    pub fn replace(&mut self, unit: Unit, stmt: Stmt<'_>) {
        self.record(stmt, |stmt| Edit::Replace(unit, stmt));
    }

    /// Records [`Body::remove`].
    pub fn remove(&mut self, unit: Unit) {
        self.removals.push(unit);
    }

    /// Records [`Body::set_value`].
    pub fn set_value(&mut self, slot: ValueBox, value: Value<'_>) {
        self.record(Stmt::Assign(Local::new(0), value), |stmt| Edit::SetValue(slot, stmt));
    }

    /// Records [`Body::set_target`].
    pub fn set_target(&mut self, slot: UnitBox, target: Unit) {
        self.edits.push(Edit::SetTarget(slot, target));
    }

    /// Records [`Body::redirect_jumps`].
    pub fn redirect_jumps(&mut self, from: Unit, to: Unit) {
        self.edits.push(Edit::RedirectJumps(from, to));
    }

    /// Records [`Body::add_phi_operand`].
    pub fn add_phi_operand(&mut self, phi: Unit, predecessor: Unit, value: Immediate) {
        self.edits.push(Edit::AddPhiOperand(phi, predecessor, value));
    }

    fn record(&mut self, stmt: Stmt<'_>, edit: impl FnOnce(Recorded) -> Edit) {
        self.edits.push(edit(self.statements.push(stmt, |target| target)));
    }

    fn new_unit(&mut self) -> Unit {
        self.new_units += 1;
        Unit::new(self.origin.units + self.new_units - 1)
    }

    /// Makes all the edits, or none if one is refused. Unless it only removes ordinary units, it
    /// copies the body to be able to go back, so one patch with many edits is quicker than many.
    pub fn apply(self, body: &mut Body) -> Result<(), EditError> {
        if self.origin != Origin::of(body) {
            return Err(EditError::StalePatch);
        }
        if self.cannot_fail(body) {
            return self.make_all(body);
        }
        let original = body.clone();
        self.make_all(body).inspect_err(|_| *body = original)
    }

    /// A removal is refused only for the last unit, or for one that catches an exception.
    fn cannot_fail(&self, body: &Body) -> bool {
        let is_ordinary = |&unit: &Unit| {
            body.contains(unit)
                && body.last_unit() != Some(unit)
                && !matches!(body.stmt(unit), Stmt::Identity(_, Binding::CaughtException))
        };
        self.edits.is_empty() && self.removals.iter().all(is_ordinary)
    }

    fn make_all(self, body: &mut Body) -> Result<(), EditError> {
        for (name, ty) in &self.new_locals {
            body.add_local(name, *ty);
        }
        body.with_phi_operands_kept(|body| {
            self.edits.iter().try_for_each(|it| self.make(it, body))
        })?;
        remove_all(body, self.removals)
    }

    fn make(&self, edit: &Edit, body: &mut Body) -> Result<(), EditError> {
        let stmt = |recorded| self.statements.stmt(recorded);
        match *edit {
            Edit::InsertBefore(point, new) => body.insert_before(point, stmt(new)).map(drop),
            Edit::InsertAfter(point, new) => body.insert_after(point, stmt(new)).map(drop),
            Edit::Replace(unit, new) => body.replace(unit, stmt(new)),
            Edit::SetValue(slot, new) => match stmt(new) {
                Stmt::Assign(_, value) => body.set_value(slot, value),
                Stmt::Identity(_, binding) => body.set_value(slot, binding.into()),
                _ => unreachable!("values are recorded as assignments"),
            },
            Edit::SetTarget(slot, target) => body.set_target(slot, target),
            Edit::RedirectJumps(from, to) => body.redirect_jumps(from, to),
            Edit::AddPhiOperand(phi, from, value) => body.add_phi_operand(phi, from, value),
        }
    }
}

/// Phis and branches go first, so that what only they named can go too. Then units go from the
/// last to the first, so that a jump into a run of removed units is moved once.
fn remove_all(body: &mut Body, mut units: Vec<Unit>) -> Result<(), EditError> {
    units.iter().try_for_each(|&unit| body.check_unit(unit))?;
    units.sort_unstable_by_key(|&unit| std::cmp::Reverse(body.index_of(unit)));
    units.dedup();
    let (phis, others): (Vec<_>, Vec<_>) = units.iter().partition(|&&unit| body.is_phi(unit));
    phis.into_iter().try_for_each(|phi| body.remove(phi))?;
    for &unit in &others {
        if body.branches(unit) {
            body.replace(unit, Stmt::Nop)?;
        }
    }
    others.into_iter().try_for_each(|unit| body.remove(unit))
}
