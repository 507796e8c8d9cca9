//! Step 1: the basic blocks that control can reach, in reverse postorder.
//!
//! Blocks also end where traps begin and end, so a trap covers whole blocks. Two kinds of block
//! have no instructions: the entry, which binds the parameters, and for each handler a *landing*,
//! which binds the exception and goes on to the handler. Only exceptions lead to a landing.

use std::ops::Range;

use super::budget::Budget;
use crate::baf::Listing;
use crate::fault::Result;

/// Ends a linked list, or marks a missing index.
pub(super) const NONE: u32 = u32::MAX;

/// The number of the entry block. The blocks of the code follow in its order, then the landings.
pub(super) const ENTRY: usize = 0;

#[derive(Clone)]
pub(super) struct Block {
    start: u32,
    end: u32,
    /// The position in reverse postorder; `NONE` if the block is unreachable.
    pub(super) rank: u32,
    /// The landing that leads to this block, if it is a handler.
    pub(super) landing: Option<u32>,
    pub(super) is_covered: bool,
    first_out: u32,
    first_in: u32,
    /// The source of the latest edge to this block, by which repeats are left out.
    latest_source: u32,
}

impl Block {
    fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
            rank: NONE,
            landing: None,
            is_covered: false,
            first_out: NONE,
            first_in: NONE,
            latest_source: NONE,
        }
    }

    /// The indices of its instructions. A landing's range is empty, and lies at its handler.
    #[inline]
    pub(super) fn instructions(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub(super) fn is_reachable(&self) -> bool {
        self.rank != NONE
    }
}

struct Edge {
    source: u32,
    target: u32,
    next_out: u32,
    next_in: u32,
}

#[derive(Default)]
pub(super) struct Blocks {
    pub(super) all: Vec<Block>,
    /// The reachable blocks in reverse postorder.
    pub(super) order: Vec<u32>,
    /// The number of the first landing.
    pub(super) landings: usize,
    /// For an instruction that starts a block, that block; for the end of the code, `landings`.
    numbers: Vec<u32>,
    edges: Vec<Edge>,
    /// The blocks on the path of the search, each with its next edge.
    path: Vec<(u32, u32)>,
}

impl Blocks {
    pub(super) fn find(&mut self, listing: &Listing, budget: &mut Budget) -> Result<()> {
        self.split(listing);
        self.connect(listing, budget)?;
        self.search();
        let last = listing.instructions.len() - 1;
        if self.all[self.landings - 1].is_reachable() && listing.instructions[last].falls_through()
        {
            return Err(listing.fault(last, "control runs off the end of the code"));
        }
        Ok(())
    }

    /// The block that starts at this instruction.
    #[inline]
    pub(super) fn starting_at(&self, instruction: usize) -> usize {
        self.numbers[instruction] as usize
    }

    /// The block that has this instruction.
    pub(super) fn containing(&self, instruction: usize) -> usize {
        self.all[..self.landings].partition_point(|block| block.end as usize <= instruction)
    }

    /// The blocks that make up a range of instructions.
    #[inline]
    pub(super) fn spanning(&self, instructions: &Range<usize>) -> Range<usize> {
        self.starting_at(instructions.start)..self.starting_at(instructions.end)
    }

    /// The reachable blocks that lead to this one. Only a landing's may repeat.
    #[inline]
    pub(super) fn predecessors(&self, block: usize) -> impl Iterator<Item = usize> + Clone {
        let first = self.edges.get(self.all[block].first_in as usize);
        std::iter::successors(first, |edge| self.edges.get(edge.next_in as usize))
            .map(|edge| edge.source as usize)
    }

    fn split(&mut self, listing: &Listing) {
        let count = listing.instructions.len();
        let starts = &mut self.numbers;
        starts.clear();
        starts.resize(count + 1, NONE);
        for (index, instruction) in listing.instructions.iter().enumerate() {
            if instruction.branches() || !instruction.falls_through() {
                listing.jump_targets(index).for_each(|target| starts[target.index()] = 0);
                starts[index + 1] = 0;
            }
        }
        for guard in &listing.guards {
            for index in [guard.covered.start, guard.covered.end, guard.handler.index()] {
                starts[index] = 0;
            }
        }
        (starts[0], starts[count]) = (0, 0);
        self.all.clear();
        let mut start = 0;
        for (index, number) in starts.iter_mut().enumerate().filter(|it| *it.1 != NONE) {
            self.all.push(Block::new(start, index));
            *number = self.all.len() as u32;
            start = index;
        }
        self.landings = self.all.len();
    }

    fn connect(&mut self, listing: &Listing, budget: &mut Budget) -> Result<()> {
        self.edges.clear();
        self.add_edge(ENTRY, ENTRY + 1);
        for block in ENTRY + 1..self.landings {
            let last = self.all[block].end as usize - 1;
            let instruction = &listing.instructions[last];
            if instruction.falls_through() && block + 1 < self.landings {
                self.add_edge(block, block + 1);
            }
            if instruction.branches() {
                listing
                    .jump_targets(last)
                    .for_each(|target| self.add_edge(block, self.starting_at(target.index())));
            }
        }
        for guard in &listing.guards {
            let handler = self.starting_at(guard.handler.index());
            let fresh = self.all.len();
            let landing = *self.all[handler].landing.get_or_insert(fresh as u32) as usize;
            if landing == fresh {
                self.all.push(Block::new(guard.handler.index(), guard.handler.index()));
                self.add_edge(landing, handler);
            }
            let covered = self.spanning(&guard.covered);
            budget.spend(covered.len(), "traps over too many blocks")?;
            for block in covered {
                self.all[block].is_covered = true;
                self.add_edge(block, landing);
            }
        }
        Ok(())
    }

    #[inline]
    fn add_edge(&mut self, source: usize, target: usize) {
        if std::mem::replace(&mut self.all[target].latest_source, source as u32) != source as u32 {
            let next_out =
                std::mem::replace(&mut self.all[source].first_out, self.edges.len() as _);
            self.edges.push(Edge {
                source: source as _,
                target: target as _,
                next_out,
                next_in: NONE,
            });
        }
    }

    /// Ranks the blocks depth first, and enters each edge that it crosses among its target's.
    fn search(&mut self) {
        self.order.clear();
        self.path.push((ENTRY as u32, self.all[ENTRY].first_out));
        while let Some((block, next)) = self.path.last_mut() {
            let number = *next;
            let Some(edge) = self.edges.get_mut(number as usize) else {
                self.order.push(*block);
                self.path.pop();
                continue;
            };
            *next = edge.next_out;
            let target = &mut self.all[edge.target as usize];
            edge.next_in = std::mem::replace(&mut target.first_in, number);
            if edge.next_in == NONE {
                self.path.push((edge.target, target.first_out));
            }
        }
        self.order.reverse();
        for (rank, &block) in self.order.iter().enumerate() {
            self.all[block as usize].rank = rank as u32;
        }
    }
}
