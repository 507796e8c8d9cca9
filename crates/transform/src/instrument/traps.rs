//! Which of the laid-out statements each trap covers. All positions count those statements.

use std::collections::BTreeMap;
use std::ops::Range;

use flowthrough_core::ir::{Body, Trap, Unit};

use crate::assembly::Assembly;

/// Where a unit of the program went.
#[derive(Clone, Copy)]
struct Placement {
    /// The start of the code before it.
    start: usize,
    statement: usize,
    /// The end of the statement, or of later code that shares its handlers.
    end: usize,
}

/// Is told of the statements as they are laid out.
#[derive(Default)]
pub(super) struct Coverage {
    /// By the index of the unit.
    units: Vec<Placement>,
    /// In order, the code that the program's handlers must not catch.
    excluded: Vec<Range<usize>>,
    /// By a handler and the index of a unit, the handler that stands in for it there.
    diversions: BTreeMap<(Unit, usize), usize>,
    /// From each position on, which handler of `on_throw` is in force, if any: that for the code
    /// before `super(…)`, or the other.
    observers: Vec<(usize, Option<bool>)>,
}

impl Coverage {
    pub(super) fn start_unit(&mut self, start: usize) {
        self.units.push(Placement { start, statement: start, end: start });
    }

    pub(super) fn place_unit(&mut self, statement: usize) {
        if let Some(unit) = self.units.last_mut() {
            *unit = Placement { statement, end: statement + 1, ..*unit };
        }
    }

    pub(super) fn extend_unit(&mut self, end: usize) {
        self.units.last_mut().into_iter().for_each(|unit| unit.end = end);
    }

    pub(super) fn exclude(&mut self, range: Range<usize>) {
        self.excluded.push(range);
    }

    pub(super) fn divert(&mut self, handler: Unit, from: usize, to: usize) {
        self.diversions.insert((handler, from), to);
    }

    pub(super) fn observe(&mut self, from: usize, awaits_super: Option<bool>) {
        self.observers.pop_if(|(start, _)| *start == from);
        if self.observers.last().and_then(|&(_, last)| last) != awaits_super {
            self.observers.push((from, awaits_super));
        }
    }

    pub(super) fn observed(&self, awaits_super: bool) -> impl Iterator<Item = Range<usize>> {
        let runs = self.observers.windows(2).filter(move |run| run[0].1 == Some(awaits_super));
        runs.map(|run| run[0].0..run[1].0)
    }

    pub(super) fn add_program_traps(&self, body: &Body, out: &mut Assembly) {
        for trap @ &Trap { exception, handler, .. } in body.traps() {
            let covered = body.covered_range(trap);
            if covered.is_empty() {
                continue;
            }
            let diverted = self.diversions.range((handler, covered.start)..(handler, covered.end));
            for (&(_, from), &to) in diverted {
                let statement = self.units[from].statement;
                out.trap(exception, statement..statement + 1, to);
            }
            let handler = self.units[body.index_of(handler)].statement;
            let (mut start, end) =
                (self.units[covered.start].start, self.units[covered.end - 1].end);
            let first = self.excluded.partition_point(|gap| gap.start < start);
            for gap in self.excluded[first..].iter().take_while(|gap| gap.start < end) {
                out.trap(exception, start..gap.start, handler);
                start = gap.end;
            }
            out.trap(exception, start..end, handler);
        }
    }
}
