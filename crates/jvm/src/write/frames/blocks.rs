//! The basic blocks of a listing, and the slots that are live where each starts.

use std::ops::Range;

use crate::baf::{BafUnit, Instruction, Listing};
use crate::write::assemble::Assembly;
use crate::write::notice::{Obstacle, Result};

/// The most pairs of a block and a guard that covers it, and the most words of live slots.
const MAX_TABLE_SIZE: usize = 1 << 23;
const NONE: u32 = u32::MAX;

/// Instructions that run one after another, and that the same guards cover.
pub(super) struct Block {
    pub(super) instructions: Range<usize>,
    /// Whether a jump or an exception leads here.
    pub(super) has_frame: bool,
    guards: Range<usize>,
    /// The first of the links to the blocks that lead here.
    predecessors: u32,
    is_pending: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Inside,
    Start,
    Frame,
}

#[derive(Default)]
pub(super) struct Blocks {
    pub(super) list: Vec<Block>,
    marks: Vec<Mark>,
    /// For each instruction that starts a block, that block.
    starts: Vec<u32>,
    /// The guards of each block, by their index in the listing.
    guards: Vec<u32>,
    /// A predecessor, and the next link of the same list.
    links: Vec<(u32, u32)>,
    /// A row of `width` words for each block, with a bit for each slot.
    live: Vec<u64>,
    width: usize,
    row: Vec<u64>,
    pending: Vec<u32>,
}

impl Blocks {
    pub(super) fn find(
        &mut self,
        listing: &Listing,
        assembly: &Assembly,
        slots: usize,
    ) -> Result<()> {
        self.mark(listing, assembly);
        let count = listing.instructions.len();
        self.list.clear();
        self.starts.resize(count + 1, NONE);
        for (index, &mark) in self.marks.iter().enumerate().filter(|(_, it)| **it != Mark::Inside) {
            self.starts[index] = self.list.len() as u32;
            if let Some(previous) = self.list.last_mut() {
                previous.instructions.end = index;
            }
            if index < count {
                self.list.push(Block {
                    instructions: index..count,
                    has_frame: mark == Mark::Frame,
                    guards: 0..0,
                    predecessors: NONE,
                    is_pending: true,
                });
            }
        }
        if self.list.iter().any(|it| it.has_frame) {
            self.width = slots.div_ceil(64);
            self.find_guards(listing)?;
            self.find_live_slots(listing);
        }
        Ok(())
    }

    fn mark(&mut self, listing: &Listing, assembly: &Assembly) {
        self.marks.clear();
        self.marks.resize(listing.instructions.len() + 1, Mark::Inside);
        let mut mark = |index: usize, mark: Mark| self.marks[index] = self.marks[index].max(mark);
        mark(0, Mark::Start);
        mark(listing.instructions.len(), Mark::Start);
        for (index, instruction) in listing.instructions.iter().enumerate() {
            if instruction.branches() || !instruction.falls_through() {
                listing.jump_targets(index).for_each(|target| mark(target.index(), Mark::Frame));
                let is_plain = instruction.falls_through() && !assembly.is_far(index);
                mark(index + 1, if is_plain { Mark::Start } else { Mark::Frame });
            }
        }
        for guard in &listing.guards {
            mark(guard.covered.start, Mark::Start);
            mark(guard.covered.end, Mark::Start);
            mark(guard.handler.index(), Mark::Frame);
        }
    }

    fn find_guards(&mut self, listing: &Listing) -> Result<()> {
        let covered =
            |it: &Range<usize>| self.starts[it.start] as usize..self.starts[it.end] as usize;
        let total: usize = listing.guards.iter().map(|it| covered(&it.covered).len()).sum();
        if total.max(self.list.len() * self.width) > MAX_TABLE_SIZE {
            return Err(Obstacle::too_large("it has too many traps or locals for its branches"));
        }
        for guard in &listing.guards {
            self.list[covered(&guard.covered)].iter_mut().for_each(|it| it.guards.end += 1);
        }
        let mut start = 0;
        for block in &mut self.list {
            start += std::mem::replace(&mut block.guards, start..start).len();
        }
        self.guards.resize(total, 0);
        for (index, guard) in listing.guards.iter().enumerate() {
            for block in &mut self.list[covered(&guard.covered)] {
                self.guards[block.guards.end] = index as u32;
                block.guards.end += 1;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn starting_at(&self, unit: BafUnit) -> usize {
        self.starts[unit.index()] as usize
    }

    /// The guards that cover a block, by their index in the listing.
    #[inline]
    pub(super) fn guards(&self, block: usize) -> &[u32] {
        &self.guards[self.list[block].guards.clone()]
    }

    #[inline]
    pub(super) fn is_live(&self, block: usize, slot: usize) -> bool {
        self.live[block * self.width + slot / 64] >> (slot % 64) & 1 != 0
    }

    fn successors(&self, listing: &Listing, block: usize) -> impl Iterator<Item = usize> {
        let last = self.list[block].instructions.end - 1;
        let falls = listing.instructions[last].falls_through() && block + 1 < self.list.len();
        listing.jump_targets(last).map(|it| self.starting_at(it)).chain(falls.then_some(block + 1))
    }

    fn handlers(&self, listing: &Listing, block: usize) -> impl Iterator<Item = usize> {
        self.guards(block).iter().map(|&it| self.starting_at(listing.guards[it as usize].handler))
    }

    fn link_predecessors(&mut self, listing: &Listing) {
        let mut links = std::mem::take(&mut self.links);
        links.clear();
        for block in 0..self.list.len() {
            let next = self.successors(listing, block).chain(self.handlers(listing, block));
            links.extend(next.map(|successor| (block as u32, successor as u32)));
        }
        for (index, (_, next)) in links.iter_mut().enumerate() {
            *next = std::mem::replace(&mut self.list[*next as usize].predecessors, index as u32);
        }
        self.links = links;
    }

    /// Backward, with the verifier's view that every covered instruction leads to the handler.
    fn find_live_slots(&mut self, listing: &Listing) {
        self.link_predecessors(listing);
        self.live.clear();
        self.live.resize(self.list.len() * self.width, 0);
        self.pending.clear();
        self.pending.extend(0..self.list.len() as u32);
        let mut row = std::mem::take(&mut self.row);
        while let Some(block) = self.pending.pop().map(|it| it as usize) {
            self.list[block].is_pending = false;
            self.live_before(listing, block, &mut row);
            let stored = &mut self.live[block * self.width..][..self.width];
            if !stored.iter().eq(&row) {
                stored.copy_from_slice(&row);
                let mut link = self.list[block].predecessors;
                while let Some(&(predecessor, next)) = self.links.get(link as usize) {
                    if !std::mem::replace(&mut self.list[predecessor as usize].is_pending, true) {
                        self.pending.push(predecessor);
                    }
                    link = next;
                }
            }
        }
        self.row = row;
    }

    fn live_before(&self, listing: &Listing, block: usize, row: &mut Vec<u64>) {
        let add = |row: &mut [u64], other: usize| {
            row.iter_mut().zip(&self.live[other * self.width..]).for_each(|(a, b)| *a |= b);
        };
        row.clear();
        row.resize(self.width, 0);
        self.successors(listing, block).for_each(|it| add(row, it));
        for instruction in listing.instructions[self.list[block].instructions.clone()].iter().rev()
        {
            match *instruction {
                Instruction::Store(_, slot) => row[usize::from(slot / 64)] &= !(1 << (slot % 64)),
                Instruction::Load(_, slot) | Instruction::Increment(slot, _) => {
                    row[usize::from(slot / 64)] |= 1 << (slot % 64);
                }
                _ => {}
            }
        }
        self.handlers(listing, block).for_each(|it| add(row, it));
    }
}
