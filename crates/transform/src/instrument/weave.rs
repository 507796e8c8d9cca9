//! Lays out the units of a body, with the inserted code between them.
//!
//! Code for an edge stands next to the branch, so it adds no backward jump, which the JVM forbids
//! while an object awaits its constructor. What several places share follows the body, once for
//! each [`Situation`].

use std::collections::BTreeMap;
use std::ops::Range;

use flowthrough_cfg::{ThrowAnalysis, UnitThrowAnalysis};
use flowthrough_core::DenseId;
use flowthrough_core::ir::{
    Binding, Body, ClassName, Label, Local, Operation, Position, Stmt, Type, Unit, Value,
};

use super::code::BAILOUT;
use super::traps::Coverage;
use super::{Insertion, InstrumentError, Instrumentation, Slot, Snippet};
use crate::assembly::Assembly;
use crate::frames::{Frame, Frames};

type Result<T = ()> = std::result::Result<T, InstrumentError>;

/// What paths must agree on to meet: for the verifier, whether `super(…)` has run; and for the
/// JIT compilers, which monitors are held.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Situation {
    awaits_super: bool,
    /// The innermost `entermonitor`.
    monitor: Option<Unit>,
}

struct Weaver<'a> {
    body: &'a Body,
    frames: &'a Frames,
    /// The recorded code. It has the locals of `body`, and more.
    code: &'a Body,
    throws: UnitThrowAnalysis<'a>,
    out: Assembly,
    /// By index, where jumps to a unit lead.
    labels: Vec<Label>,
    coverage: Coverage,
    /// For each `entermonitor`, a copy of its operand that the program cannot overwrite.
    locks: BTreeMap<Unit, Local>,
    /// The code that may throw past the program's handlers while it holds monitors.
    unlockings: BTreeMap<Situation, Vec<Range<usize>>>,
    bailouts: BTreeMap<Situation, Label>,
}

pub(super) fn weave(instrumentation: Instrumentation<'_>) -> Result<Body> {
    let Instrumentation { scene, body, frames, code, mut insertions, on_throw, bailout, .. } =
        instrumentation;
    let code = code.finish()?;
    let mut out = Assembly::new(&code);
    let enters = body.units().filter(|&unit| matches!(body.stmt(unit), Stmt::EnterMonitor(_)));
    let mut weaver = Weaver {
        body,
        frames: &frames,
        code: &code,
        throws: UnitThrowAnalysis::new(scene, &code),
        labels: body.units().map(|_| out.label()).collect(),
        locks: enters.map(|unit| (unit, out.temporary(Type::OBJECT))).collect(),
        out,
        coverage: Coverage::default(),
        unlockings: BTreeMap::new(),
        bailouts: BTreeMap::new(),
    };
    insertions.sort_by_key(|it| (it.index, it.slot));
    let mut pending = insertions.as_slice();
    for (index, unit) in body.units().enumerate() {
        let is_observed = index >= instrumentation.prologue;
        weaver.unit(unit, take_while(&mut pending, |it| it.index == index), is_observed)?;
    }
    weaver.out.set_position(Position::default());
    weaver.coverage.add_program_traps(body, &mut weaver.out);
    weaver.unlock_on_exceptions();
    weaver.observe_exceptions(&on_throw)?;
    bailout.into_iter().try_for_each(|snippet| weaver.bail_out(&snippet))?;
    Ok(weaver.out.finish()?)
}

fn take_while<'i>(
    insertions: &mut &'i [Insertion],
    is_wanted: impl Fn(&Insertion) -> bool,
) -> &'i [Insertion] {
    let taken;
    (taken, *insertions) =
        insertions.split_at(insertions.iter().take_while(|it| is_wanted(it)).count());
    taken
}

impl<'a> Weaver<'a> {
    /// A unit and the code around it. `is_observed` is whether `on_throw` covers the unit.
    fn unit(&mut self, unit: Unit, mut around: &[Insertion], is_observed: bool) -> Result {
        let (body, index) = (self.body, self.body.index_of(unit));
        let (before, after) = (self.frames.before(unit), self.frames.after(unit));
        let observed = |frame: &Frame| is_observed.then_some(frame.awaits_super);
        self.out.set_position(body.position(unit));
        self.insert(take_while(&mut around, |it| it.slot == Slot::Entry), before)?;
        self.coverage.start_unit(self.out.len());
        self.coverage.observe(self.out.len(), observed(before));
        self.insert(take_while(&mut around, |it| it.slot == Slot::AfterPrologue), before)?;
        let landings = take_while(&mut around, |it| matches!(it.slot, Slot::Landing(_)));
        let past_binding = self.land(unit, landings)?;

        self.out.bind(self.labels[index]);
        self.insert(take_while(&mut around, |it| it.slot == Slot::Before), before)?;
        let returns = body.operation(unit) == Operation::Return;
        if returns || before.awaits_super != after.awaits_super {
            self.coverage.observe(self.out.len(), None);
        }
        self.insert(take_while(&mut around, |it| it.slot == Slot::Return), before)?;
        if let Stmt::EnterMonitor(lock) = body.stmt(unit) {
            self.out.push(Stmt::Assign(self.locks[&unit], lock.into()));
        }
        let jumps = take_while(&mut around, |it| matches!(it.slot, Slot::Jump(_)));
        self.statement(unit, jumps)?;
        past_binding.into_iter().for_each(|label| self.out.bind(label));
        self.coverage.observe(self.out.len(), observed(after));
        self.insert(around, after)
    }

    /// Gives each of these edges to `handler` a handler of its own. Returns where they go on.
    fn land(&mut self, handler: Unit, landings: &[Insertion]) -> Result<Option<Label>> {
        let Some(exception) = self.body.defined_local(handler).filter(|_| !landings.is_empty())
        else {
            return Ok(None);
        };
        let past_binding = self.out.label();
        for edge in landings.chunk_by(|one, other| one.slot == other.slot) {
            if let Slot::Landing(from) = edge[0].slot {
                self.coverage.divert(handler, from, self.out.len());
            }
            self.out.push(Stmt::Identity(exception, Binding::CaughtException));
            self.insert(edge, self.frames.after(handler))?;
            self.out.push(Stmt::Goto(past_binding));
        }
        Ok(Some(past_binding))
    }

    /// The unit itself, and the code on its jumps.
    fn statement(&mut self, unit: Unit, jumps: &[Insertion]) -> Result {
        let (body, mut detours) = (self.body, Vec::new());
        let mut targets: Vec<_> =
            body.jump_targets(unit).iter().map(|&it| self.labels[body.index_of(it)]).collect();
        for edge in jumps.chunk_by(|one, other| one.slot == other.slot) {
            if let Slot::Jump(position) = edge[0].slot {
                let detour = self.out.label();
                detours.push((detour, edge, std::mem::replace(&mut targets[position], detour)));
            }
        }
        self.coverage.place_unit(self.out.len());
        let mut untaken = None;
        match body.stmt(unit) {
            Stmt::If(condition, _) if !jumps.is_empty() => {
                let label = *untaken.insert(self.out.label());
                self.out.push(Stmt::If(condition.negated(), label));
            }
            Stmt::Goto(_) if !jumps.is_empty() => self.out.push(Stmt::Nop),
            _ => {
                let mut targets = targets.into_iter();
                self.out.copy(body, unit, |_| targets.next().expect("there is one for each"));
            }
        }
        for (detour, edge, target) in detours {
            self.out.bind(detour);
            self.insert(edge, self.frames.after(unit))?;
            self.out.push(Stmt::Goto(target));
        }
        untaken.into_iter().for_each(|label| self.out.bind(label));
        Ok(())
    }

    fn insert(&mut self, insertions: &[Insertion], frame: &Frame) -> Result {
        let monitor = self.frames.monitors(frame).next();
        let situation = Situation { awaits_super: frame.awaits_super, monitor };
        for Insertion { index, slot, snippet } in insertions {
            self.check_uses(snippet, frame, *index)?;
            let range = self.copy(snippet, situation)?;
            let mut units = snippet.units.clone().map(Unit::from_index);
            if snippet.is_caught && *slot != Slot::Entry {
                self.coverage.extend_unit(range.end);
            } else if units.any(|unit| self.throws.can_throw(unit)) {
                self.coverage.exclude(range.clone());
                if monitor.is_some() {
                    self.unlockings.entry(situation).or_default().push(range);
                }
            }
        }
        Ok(())
    }

    fn check_uses(&self, snippet: &Snippet, frame: &Frame, index: usize) -> Result {
        let looks_inside = |&unit: &Unit| {
            !matches!(self.code.stmt(unit), Stmt::If(..) | Stmt::Assign(_, Value::Local(_)))
        };
        let units = snippet.units.clone().map(Unit::from_index).filter(looks_inside);
        let mut used = units.flat_map(|unit| self.code.used_locals(unit));
        used.find(|&local| frame.is_unconstructed(local)).map_or(Ok(()), |local| {
            let local = self.code.local_name(local).to_owned();
            Err(InstrumentError::Unconstructed { unit: index, local })
        })
    }

    /// Copies recorded code, and returns where it now lies.
    fn copy(&mut self, snippet: &Snippet, situation: Situation) -> Result<Range<usize>> {
        let Range { start: first, end } = snippet.units;
        let (start, label) = (self.out.len(), self.out.labels(end - first + 1));
        for unit in (first..end).map(Unit::from_index) {
            let mut targets = Vec::new();
            for target in self.code.jump_targets(unit) {
                targets.push(match target.index() {
                    BAILOUT => self.bailout(situation),
                    index if (first..=end).contains(&index) => label(index - first),
                    _ => return Err(InstrumentError::UnboundLabel),
                });
            }
            let mut targets = targets.into_iter();
            self.out.bind(label(unit.index() - first));
            self.out.copy(self.code, unit, |_| targets.next().unwrap_or(label(0)));
        }
        self.out.bind(label(end - first));
        let moved = |index: usize| index - first + start;
        for trap in &self.code.traps()[snippet.traps.clone()] {
            let covered = self.code.covered_range(trap);
            let covered = moved(covered.start)..moved(covered.end);
            self.out.trap(trap.exception, covered, moved(trap.handler.index()));
        }
        Ok(start..self.out.len())
    }

    fn bailout(&mut self, situation: Situation) -> Label {
        *self.bailouts.entry(situation).or_insert_with(|| self.out.label())
    }

    fn unlock(&mut self, situation: Situation) {
        let frames = self.frames;
        for enter in situation.monitor.into_iter().flat_map(|it| frames.monitors(frames.after(it)))
        {
            self.out.push(Stmt::ExitMonitor(self.locks[&enter].into()));
        }
    }

    /// A handler for anything. Returns its index, and the local that holds the exception.
    fn catch_all(&mut self) -> (usize, Local) {
        let exception = self.out.temporary(Type::THROWABLE);
        self.out.push(Stmt::Identity(exception, Binding::CaughtException));
        (self.out.len() - 1, exception)
    }

    fn unlock_on_exceptions(&mut self) {
        for (situation, ranges) in std::mem::take(&mut self.unlockings) {
            self.coverage.observe(self.out.len(), None);
            let (handler, exception) = self.catch_all();
            self.unlock(situation);
            self.coverage.observe(self.out.len(), Some(situation.awaits_super));
            self.out.push(Stmt::Throw(exception.into()));
            ranges.into_iter().for_each(|it| self.out.trap(ClassName::THROWABLE, it, handler));
        }
    }

    fn observe_exceptions(&mut self, on_throw: &[(Local, Snippet)]) -> Result {
        self.coverage.observe(self.out.len(), None);
        for awaits_super in [true, false] {
            let ranges: Vec<_> = self.coverage.observed(awaits_super).collect();
            let Some(first) = self.body.first_non_identity() else { continue };
            if on_throw.is_empty() || ranges.is_empty() {
                continue;
            }
            let (handler, exception) = self.catch_all();
            for (local, snippet) in on_throw {
                if awaits_super {
                    self.check_uses(snippet, self.frames.before(first), self.body.index_of(first))?;
                }
                self.out.push(Stmt::Assign(*local, exception.into()));
                self.copy(snippet, Situation { awaits_super, monitor: None })?;
            }
            self.out.push(Stmt::Throw(exception.into()));
            ranges.into_iter().for_each(|it| self.out.trap(ClassName::THROWABLE, it, handler));
        }
        Ok(())
    }

    /// Situations with monitors sort last, and so come first, as they lead on to those without.
    fn bail_out(&mut self, snippet: &Snippet) -> Result {
        while let Some((situation, label)) = self.bailouts.pop_last() {
            self.out.bind(label);
            if situation.monitor.is_some() {
                self.unlock(situation);
                let unlocked = self.bailout(Situation { monitor: None, ..situation });
                self.out.push(Stmt::Goto(unlocked));
            } else {
                self.copy(snippet, situation)?;
            }
        }
        Ok(())
    }
}
