//! Step 7: lets go of objects where the program does.
//!
//! The JVM's interpreter keeps whatever a slot refers to, so programs write `x = null` to let it be
//! collected. In Jimple that assigns a local which nothing reads. If it has a source name, it goes
//! to the slot of its namesakes. If not, it stands here for emptying the slots of all unnamed
//! references that are no longer needed.

use flowthrough_core::ir::{Constant, Type};

use super::Variable;
use super::blocks::Blocks;
use super::cells::Cells;
use super::liveness::ends_in_release;
use super::slots::Slots;
use crate::baf::Instruction::{Push, Store};
use crate::baf::Listing;

/// The slots that are looked after, as a set of bits.
type SlotSet = u128;

/// Adds the stores, and makes the blocks and variables follow.
pub(super) fn insert(
    listing: &mut Listing,
    blocks: &mut Blocks,
    cells: &Cells,
    slots: &Slots,
    variables: &mut [Variable],
) {
    let releases = find(listing, blocks, cells, slots);
    let mut releases = releases.into_iter().peekable();
    let old = std::mem::take(&mut listing.instructions)
        .into_iter()
        .zip(std::mem::take(&mut listing.origins));
    let mut moved = Vec::with_capacity(old.len() + 1);
    for (index, (instruction, origin)) in old.enumerate() {
        moved.push(listing.instructions.len());
        listing.instructions.push(instruction);
        while let Some((_, cell)) = releases.next_if(|&(after, _)| after == index) {
            listing.instructions.extend([Push(Constant::Null), Store(Type::OBJECT, cell)]);
        }
        listing.origins.resize(listing.instructions.len(), origin);
    }
    moved.push(listing.instructions.len());
    listing.renumber(|index| moved[index]);
    for Variable { covered, .. } in variables {
        *covered = moved[covered.start]..moved[covered.end];
    }
    blocks.find(listing);
}

/// Each instruction after which a slot is to be emptied, with a cell that has that slot. One pass
/// is enough: what a loop leaves for its next round is overwritten then.
fn find(listing: &Listing, blocks: &Blocks, cells: &Cells, slots: &Slots) -> Vec<(usize, u16)> {
    let mut holders = [0; SlotSet::BITS as usize];
    let mut store = |held: SlotSet, number: u16| {
        let cell = &cells.all[usize::from(number)];
        let Some(bit) = SlotSet::checked_shl(1, cell.slot) else { return held };
        holders[cell.slot as usize] = number;
        if cell.kind == Type::OBJECT && !cell.is_named { held | bit } else { held & !bit }
    };
    let parameters = (0..=u16::MAX).zip(&cells.all).filter(|(_, cell)| cell.is_parameter);
    let at_entry = parameters.fold(0, |held, (number, _)| store(held, number));
    // By block, the slots that may hold an unnamed reference at its end, and anywhere in it.
    let mut summaries: Vec<[SlotSet; 2]> = Vec::with_capacity(blocks.count());
    let mut emptied = Vec::new();
    for block in 0..blocks.count() {
        let mut held = if block == 0 { at_entry } else { 0 };
        for arrival in blocks.arrivals(block) {
            let sources = arrival.blocks.clone().map_while(|it| summaries.get(it as usize));
            sources.for_each(|summary| held |= summary[usize::from(arrival.is_exceptional)]);
        }
        let (instructions, mut anywhere) = (blocks.instructions(block), held);
        for index in instructions.clone() {
            if let Store(_, cell) = listing.instructions[index] {
                held = store(held, cell);
                anywhere |= held;
            } else if ends_in_release(&listing.instructions[instructions.start..=index]) {
                for slot in 0..(SlotSet::BITS - held.leading_zeros()) as usize {
                    if held >> slot & 1 == 1 && slots.is_free_after(slot, index) {
                        held &= !(1 << slot);
                        emptied.push((index, slot));
                    }
                }
            }
        }
        summaries.push([held, anywhere]);
    }
    emptied.into_iter().map(|(index, slot)| (index, holders[slot])).collect()
}
