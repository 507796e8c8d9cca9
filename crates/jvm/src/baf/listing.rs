//! Instructions in order, with the tables that refer to them.

use std::ops::Range;

use flowthrough_core::ir::{ClassName, Position};

use super::{BafUnit, Cases, Instruction};
use crate::fault::Fault;

/// Decoded code. The lifter fills one again and again; a [`BafBody`](super::BafBody) keeps one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Listing {
    pub(crate) instructions: Vec<Instruction>,
    /// One for each instruction.
    pub(crate) origins: Vec<Origin>,
    pub(crate) case_values: Vec<i32>,
    /// One for each of `case_values`.
    pub(crate) case_targets: Vec<BafUnit>,
    pub(crate) guards: Vec<Guard>,
    pub(crate) has_subroutines: bool,
}

/// Where an instruction came from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub(crate) offset: u16,
    /// 0 if it is not known.
    pub(crate) line: u16,
}

impl From<Origin> for Position {
    #[inline]
    fn from(Origin { offset, line }: Origin) -> Self {
        Self { line: (line != 0).then_some(line.into()), offset: Some(offset.into()) }
    }
}

/// A row of the exception table, in terms of instructions. It covers at least one.
#[derive(Clone, Debug)]
pub(crate) struct Guard {
    pub(crate) exception: ClassName,
    pub(crate) covered: Range<usize>,
    pub(crate) handler: BafUnit,
}

impl Cases {
    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Listing {
    pub(crate) fn clear(&mut self) {
        self.instructions.clear();
        self.origins.clear();
        self.case_values.clear();
        self.case_targets.clear();
        self.guards.clear();
        self.has_subroutines = false;
    }

    /// Where an instruction jumps to. For a switch, the cases come first and the default last.
    #[inline]
    pub(crate) fn jump_targets(&self, index: usize) -> impl Iterator<Item = BafUnit> {
        let instruction = &self.instructions[index];
        let cases = instruction.cases().map_or(0..0, Cases::range);
        self.case_targets[cases].iter().copied().chain(instruction.target())
    }

    /// Changes the target of every jump.
    pub(crate) fn retarget(&mut self, new_target: impl Fn(BafUnit) -> BafUnit) {
        let targets = self.instructions.iter_mut().filter_map(Instruction::target_mut);
        targets.chain(&mut self.case_targets).for_each(|target| *target = new_target(*target));
    }

    /// Makes jumps and guards follow instructions that have moved.
    pub(crate) fn renumber(&mut self, new_index: impl Fn(usize) -> usize) {
        let moved = |unit: BafUnit| BafUnit(new_index(unit.index()) as u32);
        self.retarget(moved);
        for Guard { covered, handler, .. } in &mut self.guards {
            *covered = new_index(covered.start)..new_index(covered.end);
            *handler = moved(*handler);
        }
    }

    /// Blames the instruction with this index.
    #[cold]
    pub(crate) fn fault(&self, index: usize, cause: impl ToString) -> Fault {
        Fault::new(cause).at(self.origins[index].offset)
    }
}
