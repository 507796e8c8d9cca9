//! Turning the copies of each instant, which happen at once, into statements.

use flowthrough_core::ir::{Body, Immediate, Local, Stmt, Unit};
use foldhash::{HashMap, HashSet};

use super::plan::{Plan, Source};
use crate::shimple::WELL_FORMED;
use crate::shimple::names::Versions;

/// `target = source`, to be inserted beside a unit.
pub(super) struct Insertion {
    unit: Unit,
    is_before: bool,
    target: Local,
    source: Immediate,
}

/// The copies that are still needed once each variable is its local in `locals`, in order.
pub(super) fn order(body: &mut Body, plan: &Plan, locals: &[Local]) -> Vec<Insertion> {
    let (mut versions, mut history) = (Versions::new(body), History::new(body));
    let mut insertions = Vec::new();
    for transfers in plan.transfers.chunk_by(|left, right| left.at == right.at) {
        let at = transfers[0].at;
        let (unit, is_before) = (body.unit_at(at.index()), at.is_before_unit());
        history.advance(body, at.index(), is_before);
        let copies = transfers.iter().map(|transfer| match transfer.source {
            Source::Variable(source) => (locals[transfer.target], locals[source].into()),
            Source::Constant(constant) => (locals[transfer.target], constant.into()),
        });
        let copies = copies.filter(|&(target, source)| !history.holds(target, source)).collect();
        let emit = |target, source| {
            history.write(target, Some(source));
            insertions.push(Insertion { unit, is_before, target, source });
        };
        sequentialize(copies, |local| versions.add(body, local), emit);
    }
    insertions
}

pub(super) fn insert(body: &mut Body, insertions: &[Insertion]) {
    let mut last_after = None;
    for &Insertion { unit, is_before, target, source } in insertions {
        let stmt = Stmt::Assign(target, source.into());
        if is_before {
            body.insert_before(unit, stmt).expect(WELL_FORMED);
        } else {
            let point = last_after.filter(|&(anchor, _)| anchor == unit).map_or(unit, |(_, it)| it);
            last_after = Some((unit, body.insert_after(point, stmt).expect(WELL_FORMED)));
        }
    }
}

/// Emits parallel copies so that none overwrites what a later one reads. Each cycle takes a spare
/// local like one of its own. Copies to the same target are alike.
fn sequentialize(
    mut copies: Vec<(Local, Immediate)>,
    mut spare_like: impl FnMut(Local) -> Local,
    mut emit: impl FnMut(Local, Immediate),
) {
    copies.sort_unstable();
    copies.dedup();
    let mut readers: HashMap<Local, usize> = HashMap::default();
    for source in copies.iter().filter_map(|(_, source)| source.as_local()) {
        *readers.entry(source).or_default() += 1;
    }
    let mut waiting: HashMap<_, _> = copies.iter().copied().collect();
    for &(first, _) in &copies {
        // A copy is free once nothing has yet to read its target, and may then free another.
        let mut next = Some(first);
        while let Some(target) = next.filter(|it| readers.get(it).is_none_or(|&count| count == 0))
            && let Some(source) = waiting.remove(&target)
        {
            emit(target, source);
            next = source.as_local();
            next.inspect(|local| *readers.entry(*local).or_insert(1) -= 1);
        }
    }
    // Only cycles are left.
    for &(first, _) in &copies {
        if waiting.contains_key(&first) {
            let spare = spare_like(first);
            emit(spare, first.into());
            let mut next = Some(first);
            while let Some((target, source)) = next.and_then(|it| waiting.remove_entry(&it)) {
                emit(target, if source == first.into() { spare.into() } else { source });
                next = source.as_local();
            }
        }
    }
}

/// Which copies still hold in the straight line of code so far. Without it, a handler's phi would
/// load the same value again before each unit that may throw.
struct History {
    joins: HashSet<Unit>,
    /// Two steps for each unit: arriving at it, and running it.
    steps: usize,
    clock: usize,
    /// When control last came to a join.
    joined_at: usize,
    /// When each local was last written, and what with.
    writes: HashMap<Local, (usize, Option<Immediate>)>,
}

impl History {
    fn new(body: &Body) -> Self {
        let jumps = body.units().flat_map(|unit| body.jump_targets(unit)).copied();
        let joins = jumps.chain(body.traps().iter().map(|trap| trap.handler)).collect();
        Self { joins, steps: 0, clock: 0, joined_at: 0, writes: HashMap::default() }
    }

    fn advance(&mut self, body: &Body, index: usize, is_before: bool) {
        while self.steps < 2 * index + 2 - usize::from(is_before) {
            let unit = body.unit_at(self.steps / 2);
            let has_run = self.steps % 2 == 1;
            let ends_line =
                if has_run { !body.falls_through(unit) } else { self.joins.contains(&unit) };
            if let Some(local) = body.defined_local(unit).filter(|_| has_run) {
                self.write(local, None);
            }
            if ends_line {
                self.joined_at = self.clock;
            }
            self.steps += 1;
        }
    }

    fn write(&mut self, local: Local, source: Option<Immediate>) {
        self.clock += 1;
        self.writes.insert(local, (self.clock, source));
    }

    fn holds(&self, target: Local, source: Immediate) -> bool {
        let changed = source.as_local().and_then(|it| self.writes.get(&it)).map_or(0, |it| it.0);
        let is_current =
            |&(at, copied): &(usize, _)| copied == Some(source) && at > changed.max(self.joined_at);
        source == target.into() || self.writes.get(&target).is_some_and(is_current)
    }
}
