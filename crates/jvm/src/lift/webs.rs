//! Step 2: splits slots into webs. Writes that reach a common read belong to one web, which
//! becomes one local.
//!
//! A slot that is written once is one web. For any other, a search runs back from its reads to the
//! writes, so the cost is the number of blocks in which such slots are live. As for the JVM's
//! verifier, the state before every covered instruction reaches the handler.

use flowthrough_core::ir::Type;

use super::Input;
use super::blocks::{Blocks, ENTRY, NONE};
use super::budget::Budget;
use super::draft::Variable;
use crate::baf::{Instruction, words};
use crate::fault::{Fault, Result};

/// A read or write of a slot. The one that is the root of its web also describes the web.
pub(super) struct Access {
    pub(super) slot: u16,
    pub(super) is_write: bool,
    /// Whether the web is live at the start of a handler. Known only if it has several writes.
    pub(super) is_read_by_handler: bool,
    /// The number of writes in the web.
    pub(super) writes: u32,
    /// The web's variable, once the translation has met it.
    pub(super) variable: Option<Variable>,
    /// The index of the instruction; 0 for a parameter.
    pub(super) instruction: u32,
    pub(super) block: u32,
    parent: u32,
    /// The slot's previous write, or previous exposed read.
    previous: u32,
}

/// The heads of a slot's lists. A read is exposed if no write precedes it in its block.
#[derive(Clone, Copy)]
struct Slot {
    last_write: u32,
    last_exposed_read: u32,
}

/// What is known in a block about one slot; the accesses say which slot that is.
#[derive(Clone, Copy)]
struct Summary {
    first_access: u32,
    last_write: u32,
    /// A read that the slot's value at the start of the block reaches.
    reader: u32,
}

#[derive(Default)]
pub(super) struct Webs {
    /// In the order of the code, from the parameters on. An increment reads, then writes.
    pub(super) accesses: Vec<Access>,
    slots: Vec<Slot>,
    summaries: Vec<Summary>,
    pending: Vec<usize>,
}

impl Webs {
    pub(super) fn find(
        &mut self,
        input: &Input,
        blocks: &Blocks,
        budget: &mut Budget,
    ) -> Result<()> {
        self.log_accesses(input, blocks)?;
        for slot in 0..self.slots.len() {
            let Slot { last_write, last_exposed_read: mut read } = self.slots[slot];
            let is_written_once =
                self.accesses.get(last_write as usize).is_some_and(|it| it.previous == NONE);
            if !is_written_once && read != NONE {
                self.note_writes(last_write);
            }
            while let Some(access) = self.accesses.get_mut(read as usize) {
                let (previous, instruction) = (access.previous, access.instruction as usize);
                if is_written_once {
                    access.parent = last_write;
                } else {
                    let offset = input.listing.origins[instruction].offset;
                    self.trace(read, blocks, budget).map_err(|fault| fault.at(offset))?;
                }
                read = previous;
            }
        }
        for access in 0..self.accesses.len() {
            let root = self.root(access as u32);
            self.accesses[access].parent = root;
            self.accesses[root as usize].writes += u32::from(self.accesses[access].is_write);
        }
        Ok(())
    }

    /// The first of a block's accesses, which follow each other.
    #[inline]
    pub(super) fn first_access(&self, block: usize) -> usize {
        self.summaries[block].first_access as usize
    }

    /// The root of an access's web.
    #[inline]
    pub(super) fn web(&self, access: usize) -> usize {
        self.accesses[access].parent as usize
    }

    fn log_accesses(&mut self, input: &Input, blocks: &Blocks) -> Result<()> {
        self.accesses.clear();
        self.slots.clear();
        self.summaries.clear();
        self.summaries
            .resize(blocks.all.len(), Summary { first_access: 0, last_write: NONE, reader: NONE });
        let mut slot = 0;
        for binding in input.bindings() {
            self.log(slot as u16, true, 0, ENTRY);
            slot += words(binding.1);
        }
        for (number, block) in blocks.all.iter().enumerate().skip(1) {
            self.summaries[number].first_access = self.accesses.len() as u32;
            for index in if block.is_reachable() { block.instructions() } else { 0..0 } {
                let (ty, slot, is_write) = match input.listing.instructions[index] {
                    Instruction::Load(ty, slot) => (ty, slot, false),
                    Instruction::Store(ty, slot) => (ty, slot, true),
                    Instruction::Increment(slot, _) => {
                        self.log(slot, false, index, number);
                        (Type::INT, slot, true)
                    }
                    _ => continue,
                };
                if usize::from(slot) + words(ty) > input.code.max_locals.into() {
                    return Err(input.listing.fault(index, format!("there is no slot {slot}")));
                }
                self.log(slot, is_write, index, number);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn log(&mut self, slot: u16, is_write: bool, instruction: usize, block: usize) {
        if usize::from(slot) >= self.slots.len() {
            let unused = Slot { last_write: NONE, last_exposed_read: NONE };
            self.slots.resize(usize::from(slot) + 1, unused);
        }
        let (heads, this) = (&mut self.slots[usize::from(slot)], self.accesses.len() as u32);
        let block = block as u32;
        let (parent, previous) = if is_write {
            (this, std::mem::replace(&mut heads.last_write, this))
        } else if self.accesses.get(heads.last_write as usize).is_some_and(|it| it.block == block) {
            (heads.last_write, NONE)
        } else {
            (this, std::mem::replace(&mut heads.last_exposed_read, this))
        };
        self.accesses.push(Access {
            slot,
            is_write,
            is_read_by_handler: false,
            writes: 0,
            variable: None,
            instruction: instruction as u32,
            block,
            parent,
            previous,
        });
    }

    /// Tells each block its last write of one slot.
    fn note_writes(&mut self, mut write: u32) {
        let mut latest_block = NONE;
        while let Some(access) = self.accesses.get(write as usize) {
            if std::mem::replace(&mut latest_block, access.block) != access.block {
                self.summaries[access.block as usize].last_write = write;
            }
            write = access.previous;
        }
    }

    /// Unites an exposed read with every write that reaches it.
    fn trace(&mut self, read: u32, blocks: &Blocks, budget: &mut Budget) -> Result<()> {
        let Access { slot, block, .. } = self.accesses[read as usize];

        self.pending.clear();
        self.enter(block as usize, read);
        while let Some(block) = self.pending.pop() {
            if block == ENTRY {
                return Err(Fault::new(format!("slot {slot} is read before it is written")));
            }
            let mut steps = 0;
            for predecessor in blocks.predecessors(block) {
                steps += 1;
                let write = self.summaries[predecessor].last_write;
                let write = Some(write).filter(|&write| self.is_of_slot(write, slot));
                if block >= blocks.landings {
                    steps += self.unite_covered_writes(read, write.unwrap_or(NONE), blocks);
                    self.enter(predecessor, read);
                } else if let Some(write) = write {
                    self.unite(read, write);
                } else {
                    self.enter(predecessor, read);
                }
            }
            budget.spend_lightly(steps, "variables that are live in too many blocks")?;
        }
        Ok(())
    }

    /// Unites a handler's read with the writes of a covered block, from its last one back, and
    /// returns their number. No covered instruction sees a write that ends the block.
    fn unite_covered_writes(&mut self, read: u32, mut write: u32, blocks: &Blocks) -> usize {
        let root = self.root(read);
        self.accesses[root as usize].is_read_by_handler = true;
        let block = self.accesses.get(write as usize).map(|it| it.block);
        let mut count = 0;
        while let Some(access) =
            self.accesses.get(write as usize).filter(|it| Some(it.block) == block)
        {
            let previous = access.previous;
            if access.instruction as usize + 1
                < blocks.all[access.block as usize].instructions().end
            {
                self.unite(read, write);
            }
            write = previous;
            count += 1;
        }
        count
    }

    #[inline]
    fn is_of_slot(&self, access: u32, slot: u16) -> bool {
        self.accesses.get(access as usize).is_some_and(|it| it.slot == slot)
    }

    /// Notes that the value at the start of a block reaches `read`.
    #[inline]
    fn enter(&mut self, block: usize, read: u32) {
        let earlier = self.summaries[block].reader;
        if !self.is_of_slot(earlier, self.accesses[read as usize].slot) {
            self.summaries[block].reader = read;
            self.pending.push(block);
        } else if earlier != read {
            self.unite(read, earlier);
        }
    }

    #[inline]
    fn root(&mut self, mut access: u32) -> u32 {
        loop {
            let parent = self.accesses[access as usize].parent;
            let grandparent = self.accesses[parent as usize].parent;
            if parent == grandparent {
                return parent;
            }
            self.accesses[access as usize].parent = grandparent;
            access = grandparent;
        }
    }

    fn unite(&mut self, one: u32, other: u32) {
        let (one, other) = (self.root(one), self.root(other));
        let (root, child) = (one.min(other), one.max(other));
        self.accesses[child as usize].parent = root;
        let is_read_by_handler = self.accesses[child as usize].is_read_by_handler;
        self.accesses[root as usize].is_read_by_handler |= is_read_by_handler;
    }
}
