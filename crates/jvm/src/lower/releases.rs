//! Step 7: lets go of objects where the program does.
//!
//! The JVM's interpreter keeps whatever a slot refers to, so programs write `x = null` to let it be
//! collected. In Jimple that assigns a local which nothing reads, while the object may be in any
//! slot, and still have uses to come. So in a method with such an assignment, slots are *doomed*:
//!
//! - by a temporary, as the program had its value on the stack or in the frame of a callee;
//! - by `x = null`, if they hold another local with the source name of `x`;
//! - by `x = null` without a source name, if they hold any local without one.
//!
//! A doomed slot is emptied once nothing needs it, before the next call or allocation of an array.

use flowthrough_core::ir::{Body, Constant, Type};

use super::Variable;
use super::blocks::Blocks;
use super::cells::Cells;
use super::liveness::ends_in_release;
use super::slots::Slots;
use crate::baf::Instruction::{self, Invoke, NewArray, NewMultiArray, Push, Store};
use crate::baf::Listing;

/// The slots that are looked after, as a set of bits.
type SlotSet = u128;

/// Adds the stores, and makes the blocks and variables follow.
pub(super) fn insert(
    body: &Body,
    listing: &mut Listing,
    blocks: &mut Blocks,
    cells: &Cells,
    slots: &Slots,
    variables: &mut [Variable],
) {
    let releases = Search::new(body, cells, slots).run(listing, blocks);
    if releases.is_empty() {
        return;
    }
    let mut releases = releases.into_iter().peekable();
    let old = std::mem::take(&mut listing.instructions)
        .into_iter()
        .zip(std::mem::take(&mut listing.origins));
    let mut moved = Vec::with_capacity(old.len() + 1);
    for (index, (instruction, origin)) in old.enumerate() {
        moved.push(listing.instructions.len());
        while let Some((_, cell)) = releases.next_if(|&(before, _)| before == index) {
            listing.instructions.extend([Push(Constant::Null), Store(Type::OBJECT, cell)]);
        }
        listing.instructions.push(instruction);
        listing.origins.resize(listing.instructions.len(), origin);
    }
    moved.push(listing.instructions.len());
    listing.renumber(|index| moved[index]);
    for Variable { covered, .. } in variables {
        *covered = moved[covered.start]..moved[covered.end];
    }
    blocks.find(listing);
}

/// The slots that may hold an object.
#[derive(Clone, Copy, Default)]
struct Held {
    named: SlotSet,
    unnamed: SlotSet,
    doomed: SlotSet,
}

impl Held {
    fn include(&mut self, other: Self) {
        self.named |= other.named;
        self.unnamed |= other.unnamed;
        self.doomed |= other.doomed;
    }

    fn clear(&mut self, slots: SlotSet) {
        self.named &= !slots;
        self.unnamed &= !slots;
        self.doomed &= !slots;
    }
}

struct Search<'a> {
    body: &'a Body,
    cells: &'a Cells,
    slots: &'a Slots,
    /// By slot, a cell that has it.
    holders: [u16; SlotSet::BITS as usize],
    /// By the first cell of a family, the slots of its references.
    families: Vec<SlotSet>,
    /// Each instruction before which a slot is to be emptied, with a cell that has that slot.
    emptied: Vec<(usize, u16)>,
}

impl<'a> Search<'a> {
    fn new(body: &'a Body, cells: &'a Cells, slots: &'a Slots) -> Self {
        let (mut holders, mut families) = ([0; SlotSet::BITS as usize], vec![0; cells.all.len()]);
        for (number, cell) in (0..=u16::MAX).zip(&cells.all) {
            if let Some(bit) = SlotSet::checked_shl(1, cell.slot)
                && cell.kind == Type::OBJECT
            {
                holders[cell.slot as usize] = number;
                families[usize::from(cell.family)] |= bit;
            }
        }
        Self { body, cells, slots, holders, families, emptied: Vec::new() }
    }

    /// Two sweeps: the second sees what the first has left at the ends of loops.
    fn run(mut self, listing: &Listing, blocks: &Blocks) -> Vec<(usize, u16)> {
        let mut at_entry = Held::default();
        let parameters = (0..=u16::MAX).zip(&self.cells.all).filter(|(_, it)| it.is_parameter);
        parameters.for_each(|(number, _)| self.store(&mut at_entry, number, false));
        // By block, what is held at its end, and anywhere in it.
        let mut summaries = vec![[Held::default(); 2]; blocks.count()];
        for _ in 0..blocks.count().min(2) {
            self.emptied.clear();
            for block in 0..blocks.count() {
                let mut held = if block == 0 { at_entry } else { Held::default() };
                for arrival in blocks.arrivals(block) {
                    let sources = arrival.blocks.clone().map(|it| summaries[it as usize]);
                    sources.for_each(|it| held.include(it[usize::from(arrival.is_exceptional)]));
                }
                let (instructions, mut anywhere) = (blocks.instructions(block), held);
                for index in instructions.clone() {
                    self.step(&mut held, &listing.instructions[instructions.start..=index], index);
                    anywhere.include(held);
                }
                summaries[block] = [held, anywhere];
            }
        }
        self.emptied
    }

    /// Passes the instruction with this index, with which `code` ends.
    fn step(&mut self, held: &mut Held, code: &[Instruction], index: usize) {
        match *code {
            [.., Push(Constant::Null), Store(_, cell)] => self.store(held, cell, true),
            [.., Store(_, cell)] => self.store(held, cell, false),
            [.., Invoke { .. } | NewArray(_) | NewMultiArray(..)] => self.empty(held, index),
            _ if ends_in_release(code) => {
                held.doomed |= held.unnamed;
                // Here one store serves all the calls to come.
                self.empty(held, index - 1);
            }
            _ => {}
        }
    }

    fn store(&self, held: &mut Held, number: u16, is_null: bool) {
        let cell = &self.cells.all[usize::from(number)];
        let bit = SlotSet::checked_shl(1, cell.slot).unwrap_or(0);
        held.clear(bit);
        if is_null {
            held.doomed |= held.named & self.families[usize::from(cell.family)];
        } else if cell.kind == Type::OBJECT && cell.is_named {
            held.named |= bit;
        } else if cell.kind == Type::OBJECT {
            held.unnamed |= bit;
            held.doomed |= if self.body.local_name(cell.local).starts_with('$') { bit } else { 0 };
        }
    }

    fn empty(&mut self, held: &mut Held, index: usize) {
        for slot in 0..(SlotSet::BITS - held.doomed.leading_zeros()) as usize {
            if held.doomed >> slot & 1 == 1 && self.slots.is_free_before(slot, index) {
                held.clear(1 << slot);
                self.emptied.push((index, self.holders[slot]));
            }
        }
    }
}
