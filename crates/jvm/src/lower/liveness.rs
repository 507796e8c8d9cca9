//! Step 4: where the slot of each cell must hold its value.
//!
//! As for the JVM's verifier, every covered instruction leads to its handler. Each cell is traced
//! back from its loads, which takes time in proportion to the blocks that it is live in.
//!
//! The instruction with index `i` reads at the *position* `2i`, and writes at `2i + 1`.

use std::ops::Range;

use flowthrough_core::ir::Constant;

use super::NONE;
use super::blocks::Blocks;
use super::cells::Cells;
use crate::baf::{Instruction, Listing, words};
use crate::fault::{Fault, Result};

/// How many edges the cells of one method may be live along.
const MAX_STEPS: usize = 64_000_000;

/// What the current cell does in one block.
#[derive(Clone, Copy, Default)]
struct Marks {
    is_touched: bool,
    is_accessed: bool,
    is_stored: bool,
    is_live_in: bool,
    is_live_out: bool,
    /// Whether a handler of the block reads it.
    is_live_throughout: bool,
}

#[derive(Default)]
pub(super) struct Liveness {
    /// The cells, other than parameters, that are live at the start of the code.
    pub(super) unassigned: Vec<u16>,
    /// Whether it has nothing to tell, as only parameters have slots and none of them is emptied.
    pub(super) is_trivial: bool,
    /// Whether the code has a `null` that nothing reads; see [`releases`](super::releases).
    pub(super) has_releases: bool,
    /// By cell, how many loads and stores it has.
    pub(super) weights: Vec<u32>,
    /// Ranges of positions, in no order within each cell.
    spans: Vec<Range<u32>>,
    /// By cell, where its spans start; and their end.
    bounds: Vec<usize>,
    /// By cell, its first load or store; and by instruction, the next one of the same cell.
    first_access: Vec<u32>,
    next_access: Vec<u32>,
    accesses: Vec<usize>,
    /// By block.
    marks: Vec<Marks>,
    touched: Vec<usize>,
    pending: Vec<usize>,
    steps: usize,
}

impl Liveness {
    /// Finds the spans, and turns the stores that nobody could see into pops.
    pub(super) fn find(
        &mut self,
        listing: &mut Listing,
        blocks: &Blocks,
        cells: &Cells,
    ) -> Result<()> {
        self.unassigned.clear();
        self.weights.clear();
        self.spans.clear();
        self.bounds.clear();
        self.bounds.push(0);
        self.steps = 0;
        let code = &listing.instructions;
        self.has_releases = code.windows(2).any(ends_in_release);
        self.is_trivial = !self.has_releases && cells.all.iter().all(|cell| cell.is_parameter);
        if self.is_trivial {
            self.bounds.resize(cells.all.len() + 1, 0);
            return Ok(());
        }
        self.link_accesses(listing, cells.all.len());
        self.marks.clear();
        self.marks.resize(blocks.count(), Marks::default());
        for (number, cell) in (0..=u16::MAX).zip(&cells.all) {
            self.accesses.clear();
            if !cell.is_pinned || cell.has_namesakes {
                let mut next = self.first_access[usize::from(number)];
                while next != NONE {
                    self.accesses.push(next as usize);
                    next = self.next_access[next as usize];
                }
                self.trace(listing, blocks)?;
                if self.marks[0].is_live_in && !cell.is_parameter {
                    self.unassigned.push(number);
                }
                self.collect(listing, blocks, cell.is_named);
            }
            self.weights.push(self.accesses.len() as u32);
            self.bounds.push(self.spans.len());
        }
        Ok(())
    }

    /// The positions at which a cell is live. They are left out for a cell whose slot no other
    /// could take.
    #[inline]
    pub(super) fn spans(&self, cell: usize) -> &[Range<u32>] {
        &self.spans[self.bounds[cell]..self.bounds[cell + 1]]
    }

    fn link_accesses(&mut self, listing: &Listing, cell_count: usize) {
        self.touched.clear();
        self.pending.clear();
        self.first_access.clear();
        self.first_access.resize(cell_count, NONE);
        self.next_access.resize(listing.instructions.len(), NONE);
        for (index, instruction) in listing.instructions.iter().enumerate().rev() {
            if let Instruction::Load(_, cell) | Instruction::Store(_, cell) = *instruction {
                let first = &mut self.first_access[usize::from(cell)];
                self.next_access[index] = std::mem::replace(first, index as u32);
            }
        }
    }

    #[inline]
    fn mark(&mut self, block: usize) -> &mut Marks {
        let marks = &mut self.marks[block];
        if !std::mem::replace(&mut marks.is_touched, true) {
            self.touched.push(block);
        }
        marks
    }

    #[inline]
    fn enter(&mut self, block: usize) {
        if !std::mem::replace(&mut self.marks[block].is_live_in, true) {
            self.pending.push(block);
        }
    }

    /// Marks the blocks of the current cell.
    fn trace(&mut self, listing: &Listing, blocks: &Blocks) -> Result<()> {
        for rank in 0..self.accesses.len() {
            let index = self.accesses[rank];
            let (block, is_store) = (blocks.containing(index), is_store(listing, index));
            let marks = self.mark(block);
            marks.is_accessed = true;
            marks.is_stored |= is_store;
            if !marks.is_stored {
                self.enter(block);
            }
        }
        while let Some(block) = self.pending.pop() {
            for arrival in blocks.arrivals(block) {
                self.steps += arrival.blocks.len();
                for source in arrival.blocks.clone().map(|it| it as usize) {
                    let marks = self.mark(source);
                    marks.is_live_out = true;
                    marks.is_live_throughout |= arrival.is_exceptional;
                    if arrival.is_exceptional || !marks.is_stored {
                        self.enter(source);
                    }
                }
            }
            if self.steps > MAX_STEPS {
                return Err(Fault::too_large());
            }
        }
        Ok(())
    }

    /// Turns the marks into spans, and clears them.
    fn collect(&mut self, listing: &mut Listing, blocks: &Blocks, is_named: bool) {
        let Self { spans, accesses, marks, touched, has_releases, .. } = self;
        let first = spans.len();
        let mut add =
            |span: Range<usize>| match (span.start as u32..span.end as u32, &mut spans[first..]) {
                (span, _) if span.is_empty() => {}
                (span, [.., last]) if last.end == span.start => last.end = span.end,
                (span, [.., last]) if last.start == span.end => last.start = span.start,
                (span, _) => spans.push(span),
            };
        let whole =
            |block| 2 * blocks.instructions(block).start..2 * blocks.instructions(block).end;
        for group in accesses.chunk_by(|&a, &b| blocks.containing(a) == blocks.containing(b)) {
            let block = blocks.containing(group[0]);
            if marks[block].is_live_throughout {
                continue;
            }
            // From the last access back, with the position up to which the value is needed.
            let mut end = marks[block].is_live_out.then(|| whole(block).end);
            for &index in group.iter().rev() {
                let Instruction::Store(kind, _) = listing.instructions[index] else {
                    end.get_or_insert(2 * index + 1);
                    continue;
                };
                *has_releases |= end.is_none()
                    && matches!(
                        listing.instructions[..index],
                        [.., Instruction::Push(Constant::Null)]
                    );
                match end.take() {
                    None if !is_named => {
                        listing.instructions[index] = Instruction::Pop(words(kind) as u8);
                    }
                    end => add(2 * index + 1..end.unwrap_or(2 * index + 2)),
                }
            }
            add(whole(block).start..end.unwrap_or(0));
        }
        for block in touched.drain(..) {
            let marks = std::mem::take(&mut marks[block]);
            if marks.is_live_throughout || !marks.is_accessed {
                add(whole(block));
            }
        }
    }
}

#[inline]
fn is_store(listing: &Listing, index: usize) -> bool {
    matches!(listing.instructions[index], Instruction::Store(..))
}

/// Whether some code ends by dropping a `null`.
#[inline]
pub(super) fn ends_in_release(code: &[Instruction]) -> bool {
    matches!(code, [.., Instruction::Push(Constant::Null), Instruction::Pop(_)])
}
