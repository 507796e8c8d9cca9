//! Rewriting a body into SSA form.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::DenseId;
use flowthrough_core::ir::{Body, Immediate, InvalidBody, Local, Scene, Stmt, Unit};
use smallvec::{SmallVec, smallvec};

use super::names::Versions;
use super::verify::check_form;
use super::{WELL_FORMED, has_phis, is_catch, zero_for};
use crate::renaming::{PhiData, Tables};
use crate::{Placement, Variables, Version};

/// Rewrites a valid body into SSA form, on its exceptional graph.
///
/// Units and locals keep their ids. A local stands for its first version, which for an input is the
/// value at entry; the others are new locals with its type and source name, and are named `i0_1`,
/// `i0_2` and so on. Where a local may be read before it has a value, it is zero or `null`.
///
/// ```
/// use flowthrough_core::ir::Scene;
/// use flowthrough_jimple::{Printer, parse_body};
/// use flowthrough_ssa::{Placement, into_ssa};
///
/// let scene = Scene::new();
/// let mut body = parse_body(&scene, "
///     static int abs(int) {
///         int n;
///         n := @parameter0: int;
///         if n >= 0 goto done;
///         n = neg n;
///       done:
///         return n;
///     }")?;
/// into_ssa(&scene, &mut body, Placement::Pruned)?;
/// let phi = Printer::new(&scene, &body).stmt(body.unit_at(3)).to_string();
/// assert_eq!(phi, "n_2 = Phi(n #0, n_1 #1)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// A body that has phis is left as it is. It is an error if that is not in SSA form.
#[doc(alias = "Shimple", alias = "ShimpleBody")]
pub fn into_ssa(scene: &Scene, body: &mut Body, placement: Placement) -> Result<(), InvalidBody> {
    if placement == Placement::Pruned && is_plainly_in_ssa(body) {
        return Ok(());
    }
    let graph = UnitGraph::exceptional(scene, body);
    if has_phis(body) {
        return check_form(scene, &graph);
    }
    let tables = Tables::new(&graph, &Locals(body), placement);
    if !tables.changes_nothing() {
        let unset = read_while_unset(&graph, &tables);
        Rewriter::new(body, &tables, &unset).run(&unset);
    }
    Ok(())
}

/// Whether the body has no phi, trap or backward jump, assigns each local once, and has no jump past
/// a definition to before one of its uses. Most methods are like that, and need no graph.
fn is_plainly_in_ssa(body: &Body) -> bool {
    if !body.traps().is_empty() {
        return false;
    }
    // By local, the first unit that control may reach without its value; 0 until it is assigned.
    let mut limits: SmallVec<[usize; 32]> = smallvec![0; body.local_count()];
    let limits = limits.as_mut_slice();
    let mut targets_ahead = BinaryHeap::new();
    for (index, unit) in body.units().enumerate() {
        while targets_ahead.peek() == Some(&Reverse(index)) {
            targets_ahead.pop();
        }
        if body.is_phi(unit) || body.used_locals(unit).any(|local| limits[local.index()] <= index) {
            return false;
        }
        if let Some(local) = body.defined_local(unit) {
            let limit = targets_ahead.peek().map_or(usize::MAX, |nearest| nearest.0);
            if std::mem::replace(&mut limits[local.index()], limit) != 0 || body.is_input(local) {
                return false;
            }
        }
        for target in body.jump_targets(unit).iter().map(|&target| body.index_of(target)) {
            if target <= index {
                return false;
            }
            targets_ahead.push(Reverse(target));
        }
    }
    true
}

struct Locals<'b>(&'b Body);

impl Variables for Locals<'_> {
    type Node = Unit;

    fn variable_count(&self) -> usize {
        self.0.local_count()
    }

    #[inline]
    fn uses(&self, unit: Unit) -> impl Iterator<Item = usize> {
        self.0.used_locals(unit).map(Local::index)
    }

    #[inline]
    fn definitions(&self, unit: Unit) -> impl Iterator<Item = usize> {
        self.0.defined_local(unit).map(Local::index).into_iter()
    }
}

/// The locals, other than inputs, that a reachable unit reads where no definition can have run.
fn read_while_unset(graph: &UnitGraph<'_>, tables: &Tables<Unit>) -> Vec<Local> {
    let (body, mut unset) = (graph.body(), Vec::new());
    for (index, version) in tables.reads_at_entry() {
        let local = Local::from_index(version.index());
        if !body.is_input(local) && graph.is_reachable(body.unit_at(index)) {
            unset.push(local);
        }
    }
    unset.sort_unstable();
    unset.dedup();
    unset
}

struct Rewriter<'a> {
    body: &'a mut Body,
    tables: &'a Tables<Unit>,
    /// By version. One at entry has a local only if it has a value.
    locals: Vec<Option<Local>>,
}

impl<'a> Rewriter<'a> {
    /// Gives the versions their locals, numbered in the order of the body.
    fn new(body: &'a mut Body, tables: &'a Tables<Unit>, unset: &[Local]) -> Self {
        let mut is_taken: SmallVec<[bool; 128]> = smallvec![false; body.local_count()];
        let is_taken = is_taken.as_mut_slice();
        body.locals().for_each(|local| is_taken[local.index()] = body.is_input(local));
        unset.iter().for_each(|local| is_taken[local.index()] = true);
        let mut locals = Vec::with_capacity(tables.version_count());
        locals.extend(body.locals().map(|local| is_taken[local.index()].then_some(local)));
        locals.resize(tables.version_count(), None);
        let mut versions = Versions::new(body);
        let mut name = |version: Version| {
            let old = Local::from_index(tables.variable(version));
            let needs_new = std::mem::replace(&mut is_taken[old.index()], true);
            locals[version.index()] = Some(if needs_new { versions.add(body, old) } else { old });
        };
        let mut phis = tables.phis().iter().peekable();
        for (index, version) in tables.definitions() {
            while let Some(phi) = phis.next_if(|phi| phi.node.index() <= index) {
                name(phi.version);
            }
            name(version);
        }
        phis.for_each(|phi| name(phi.version));
        Self { body, tables, locals }
    }

    fn run(mut self, unset: &[Local]) {
        self.rename();
        let joins = self.tables.phis().chunk_by(|left, right| left.node == right.node);
        let joins: SmallVec<[_; 8]> =
            joins.map(|it| (self.body.unit_at(it[0].node.index()), it)).collect();
        joins.into_iter().for_each(|(unit, phis)| self.insert_phis(unit, phis));
        unset.iter().for_each(|&local| self.set_at_entry(local));
    }

    /// The local of the variable, and that of the version. They are the same for a version without
    /// a value, which only unreachable code reads.
    fn old_and_new(&self, version: Version) -> (Local, Local) {
        let old = Local::from_index(self.tables.variable(version));
        (old, self.locals[version.index()].unwrap_or(old))
    }

    fn rename(&mut self) {
        for index in 0..self.body.unit_count() {
            let unit = self.body.unit_at(index);
            for &version in self.tables.used(index) {
                let (old, new) = self.old_and_new(version);
                if old != new {
                    self.body.replace_uses(unit, old, new).expect(WELL_FORMED);
                }
            }
            for version in self.tables.defined(index) {
                let (old, new) = self.old_and_new(version);
                if old != new {
                    self.body.set_defined_local(unit, new).expect(WELL_FORMED);
                }
            }
        }
    }

    fn insert_phis(&mut self, unit: Unit, phis: &[PhiData]) {
        // A loop at the first unit needs a unit before it, for its phis to name.
        let entry =
            (phis[0].node == 0).then(|| self.body.push_front(Stmt::Nop).expect(WELL_FORMED));
        let mut values = SmallVec::<[Immediate; 8]>::new();
        let mut predecessors = SmallVec::<[Unit; 8]>::new();
        let mut previous = None;
        for phi in phis {
            let (_, local) = self.old_and_new(phi.version);
            values.clear();
            predecessors.clear();
            for operand in self.tables.operands(phi) {
                let from = operand.edge.map(|edge| edge.from).or(entry);
                if from != predecessors.last().copied() {
                    let value = self.locals[operand.version.index()];
                    values.push(value.map_or_else(|| zero_for(self.body, local), Immediate::Local));
                    predecessors.extend_from_slice(from.as_slice());
                }
            }
            let stmt = Stmt::Phi { local, values: &values, predecessors: &predecessors };
            let inserted = match previous {
                None => self.body.insert_before(unit, stmt),
                Some(previous) => self.body.insert_after(previous, stmt),
            };
            previous = Some(inserted.expect(WELL_FORMED));
        }
    }

    fn set_at_entry(&mut self, local: Local) {
        let body = &mut *self.body;
        let binds =
            |&unit: &Unit| matches!(body.stmt(unit), Stmt::Identity(..)) && !is_catch(body, unit);
        let prologue =
            std::iter::successors(body.first_unit(), |&it| body.next(it)).take_while(binds);
        let stmt = Stmt::Assign(local, zero_for(body, local).into());
        match prologue.last() {
            Some(last) => body.insert_after(last, stmt).expect(WELL_FORMED),
            None => body.push_front(stmt).expect(WELL_FORMED),
        };
    }
}
