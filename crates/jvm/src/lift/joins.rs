//! Step 3, between blocks: carries the stack along the edges.
//!
//! A value that all predecessors of a block leave in one place of the stack stays there. Where
//! they differ, each copies its value to a new variable before it jumps. The header of a loop is
//! translated before all its predecessors are, so it takes a variable for every value, and copies
//! it again at once: then no back edge overwrites a value that is still on a stack.

use std::ops::Range;

use super::Input;
use super::blocks::{Blocks, NONE};
use super::budget::Budget;
use super::draft::{Draft, Operand, Variable};
use super::translate::{Stacked, Translator};
use super::webs::Webs;
use crate::baf::Instruction;
use crate::fault::Result;

/// The operand stack, and what it was at the end of each translated block.
#[derive(Default)]
pub(super) struct Stacks {
    current: Vec<Stacked>,
    saved: Vec<Stacked>,
    /// For each block, its final stack in `saved`.
    exits: Vec<Range<usize>>,
    /// The headers of loops, with the variables in `saved` through which their stack arrives.
    headers: Vec<(usize, Range<usize>)>,
}

/// Translates every reachable block into `draft`.
pub(super) fn translate_blocks(
    input: &Input,
    (blocks, webs): (&Blocks, &mut Webs),
    (stacks, draft): (&mut Stacks, &mut Draft),
    budget: &mut Budget,
) -> Result<()> {
    draft.reset(blocks.all.len());
    stacks.saved.clear();
    stacks.headers.clear();
    stacks.exits.clear();
    stacks.exits.resize(blocks.all.len(), 0..0);
    for block in blocks.order.iter().map(|&block| block as usize) {
        stacks.current.clear();
        if block < blocks.landings {
            Joiner { input, blocks, stacks, draft, budget }.enter(block)?;
        }
        let (index, access) = (blocks.all[block].instructions().start, webs.first_access(block));
        let stack = &mut stacks.current;
        Translator { input, blocks, webs, draft, stack, block, index, access, budget }.run()?;
        let start = stacks.saved.len();
        stacks.saved.extend(stacks.current.iter().copied());
        stacks.exits[block] = start..stacks.saved.len();
        budget.spend(stacks.current.len(), "values on the stack")?;
    }
    Joiner { input, blocks, stacks, draft, budget }.close_loops()
}

struct Joiner<'a> {
    input: &'a Input<'a>,
    blocks: &'a Blocks,
    stacks: &'a mut Stacks,
    draft: &'a mut Draft,
    budget: &'a mut Budget,
}

impl Joiner<'_> {
    /// Makes the stack at the start of a block.
    #[inline]
    fn enter(&mut self, block: usize) -> Result<()> {
        let blocks = self.blocks;
        let is_translated = |other: &usize| blocks.all[*other].rank < blocks.all[block].rank;
        let Some(first) = blocks.predecessors(block).find(is_translated) else { return Ok(()) };
        let model = self.stacks.exits[first].clone();
        if !blocks.predecessors(block).all(|it| is_translated(&it)) {
            self.enter_header(block, model);
            return Ok(());
        }
        for predecessor in blocks.predecessors(block).filter(|&it| it != first) {
            self.check_shape(predecessor, block, model.clone())?;
        }
        for (depth, position) in model.enumerate() {
            let mut value = self.stacks.saved[position];
            if blocks.predecessors(block).any(|it| self.exit_value(it, depth) != value) {
                let merged = self.draft.add_variable(value.kind);
                blocks.predecessors(block).for_each(|it| self.pass(it, depth, merged));
                value.operand = merged.into();
            }
            self.stacks.current.push(value);
        }
        Ok(())
    }

    fn enter_header(&mut self, block: usize, model: Range<usize>) {
        let start = self.stacks.saved.len();
        for position in model {
            let kind = self.stacks.saved[position].kind;
            let (arriving, held) = (self.draft.add_variable(kind), self.draft.add_variable(kind));
            let instruction = self.blocks.all[block].instructions().start;
            let copy = self.draft.copy(held, arriving.into(), instruction);
            self.draft.append(block, copy);
            self.stacks.saved.push(Stacked { operand: arriving.into(), kind });
            self.stacks.current.push(Stacked { operand: held.into(), kind });
        }
        self.stacks.headers.push((block, start..self.stacks.saved.len()));
    }

    fn close_loops(&mut self) -> Result<()> {
        while let Some((header, arriving)) = self.stacks.headers.pop() {
            for predecessor in self.blocks.predecessors(header) {
                self.check_shape(predecessor, header, arriving.clone())?;
                for (depth, position) in arriving.clone().enumerate() {
                    if let Operand::Variable(variable) = self.stacks.saved[position].operand {
                        self.pass(predecessor, depth, variable);
                    }
                }
            }
        }
        Ok(())
    }

    /// Checks that `predecessor` leaves values of the same kinds as `model` has.
    #[inline]
    fn check_shape(&mut self, predecessor: usize, block: usize, model: Range<usize>) -> Result<()> {
        self.budget.spend(model.len(), "values on the stack")?;
        let kinds = |values: Range<usize>| self.stacks.saved[values].iter().map(|it| it.kind);
        if kinds(self.stacks.exits[predecessor].clone()).eq(kinds(model)) {
            return Ok(());
        }
        let instruction = self.blocks.all[block].instructions().start;
        Err(self.input.listing.fault(instruction, "paths with different stacks meet here"))
    }

    #[inline]
    fn exit_value(&self, block: usize, depth: usize) -> Stacked {
        self.stacks.saved[self.stacks.exits[block].start + depth]
    }

    /// Makes a block leave one value of its final stack in `target`.
    fn pass(&mut self, block: usize, depth: usize, target: Variable) {
        let value = self.exit_value(block, depth).operand;
        let instructions = self.blocks.all[block].instructions();
        let index = instructions.clone().last().unwrap_or(instructions.start);
        let instruction = &self.input.listing.instructions[index];
        let jumps = !instructions.is_empty() && instruction.branches();
        let last = self.draft.last[block];
        // The statement before the jump, unless the value goes to other blocks too.
        let source = match instruction {
            _ if !jumps => last,
            Instruction::Goto(_) => self.draft.statements[last as usize].previous,
            _ => NONE,
        };
        if self.draft.is_sole_source(source, value) {
            self.draft.statements[source as usize].defined = Some(target);
            return;
        }
        let copy = self.draft.copy(target, value, index);
        match jumps {
            true => self.draft.insert_before(last as usize, copy),
            false => self.draft.append(block, copy),
        }
    }
}
