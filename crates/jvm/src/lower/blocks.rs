//! The basic blocks of a listing, which also end where a guard begins or ends.

use std::ops::Range;

use super::NONE;
use crate::baf::Listing;

/// Some consecutive blocks that lead to another.
#[derive(Clone)]
pub(super) struct Arrival {
    pub(super) blocks: Range<u32>,
    /// Whether they lead there from each of their instructions, and not only from the last.
    pub(super) is_exceptional: bool,
    next: u32,
}

#[derive(Default)]
pub(super) struct Blocks {
    /// The first instruction of each block, and the end of the code.
    starts: Vec<u32>,
    /// By instruction, and one for the end of the code.
    containing: Vec<u32>,
    /// By block.
    first_arrival: Vec<u32>,
    arrivals: Vec<Arrival>,
    /// The instructions that jump, return or throw.
    exits: Vec<usize>,
}

impl Blocks {
    pub(super) fn find(&mut self, listing: &Listing) {
        self.split(listing);
        self.arrivals.clear();
        self.first_arrival.clear();
        self.first_arrival.resize(self.count(), NONE);
        for block in 0..self.count() as u32 {
            let last = self.instructions(block as usize).end - 1;
            let next = listing.instructions[last].falls_through().then_some(last + 1);
            for target in listing.jump_targets(last).map(|it| it.index()).chain(next) {
                self.link(block..block + 1, target, false);
            }
        }
        for guard in &listing.guards {
            let covered = self.containing[guard.covered.start]..self.containing[guard.covered.end];
            self.link(covered, guard.handler.index(), true);
        }
    }

    fn split(&mut self, listing: &Listing) {
        let Self { starts, containing, exits, .. } = self;
        let count = listing.instructions.len();
        exits.clear();
        let instructions = listing.instructions.iter().enumerate();
        exits.extend(
            instructions
                .filter(|(_, it)| it.branches() || !it.falls_through())
                .map(|(index, _)| index),
        );
        starts.clear();
        starts.push(0);
        for &exit in &*exits {
            starts.extend(listing.jump_targets(exit).map(|it| it.0).chain([exit as u32 + 1]));
        }
        for guard in &listing.guards {
            starts.extend([guard.covered.start as u32, guard.covered.end as u32, guard.handler.0]);
        }
        starts.sort_unstable();
        starts.dedup();
        containing.clear();
        for (block, &end) in (0..).zip(&starts[1..]) {
            containing.resize(end as usize, block);
        }
        containing.resize(count + 1, starts.len() as u32 - 1);
    }

    #[inline]
    fn link(&mut self, blocks: Range<u32>, target: usize, is_exceptional: bool) {
        let first = &mut self.first_arrival[self.containing[target] as usize];
        let next = std::mem::replace(first, self.arrivals.len() as u32);
        self.arrivals.push(Arrival { blocks, is_exceptional, next });
    }

    #[inline]
    pub(super) fn count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(super) fn instructions(&self, block: usize) -> Range<usize> {
        self.starts[block] as usize..self.starts[block + 1] as usize
    }

    #[inline]
    pub(super) fn containing(&self, instruction: usize) -> usize {
        self.containing[instruction] as usize
    }

    #[inline]
    pub(super) fn arrivals(&self, block: usize) -> impl Iterator<Item = &Arrival> {
        let first = self.arrivals.get(self.first_arrival[block] as usize);
        std::iter::successors(first, |it| self.arrivals.get(it.next as usize))
    }
}
