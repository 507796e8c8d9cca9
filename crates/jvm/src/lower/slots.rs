//! Step 5: packs the cells into slots.
//!
//! The cells with the most loads and stores choose first, and take the lowest slot that is free
//! wherever they are live: the first four have one-byte instructions. A cell brings its partners
//! along if they fit, which saves a copy, makes an `iinc`, or keeps a source variable in one place.

use std::cmp::Reverse;
use std::ops::Range;

use flowthrough_core::ir::Symbol;

use super::cells::{Cell, Cells};
use super::liveness::Liveness;
use super::tenants::Tenants;
use super::{Input, NONE};
use crate::baf::{Instruction, Listing, words};
use crate::fault::{Fault, Result};

/// The slots that need no `wide` instruction. They are packed tightly.
const NARROW: usize = 256;
/// Of the others, a cell tries only this many, which keeps the search linear.
const WIDE_TRIES: usize = 64;

/// The positions at which each slot is taken.
#[derive(Default)]
struct Occupancy {
    /// A row of bits for each narrow slot that has been used.
    rows: Vec<u64>,
    row_length: usize,
    /// For each wide slot, one range around all that it holds.
    hulls: Vec<Range<u32>>,
}

impl Occupancy {
    #[inline]
    fn is_free(&self, slot: usize, spans: &[Range<u32>]) -> bool {
        if slot >= NARROW {
            let is_apart = |hull: &Range<u32>| {
                spans.iter().all(|it| it.end <= hull.start || hull.end <= it.start)
            };
            return self.hulls.get(slot - NARROW).is_none_or(is_apart);
        }
        let row = self.rows.get(slot * self.row_length..(slot + 1) * self.row_length);
        row.is_none_or(|row| {
            spans.iter().all(|span| masks(span).all(|(word, mask)| row[word] & mask == 0))
        })
    }

    #[inline]
    fn take(&mut self, slot: usize, spans: &[Range<u32>]) {
        if slot >= NARROW {
            self.hulls
                .resize(self.hulls.len().max(slot - NARROW + 1), Range { start: NONE, end: 0 });
            let hull = &mut self.hulls[slot - NARROW];
            spans.iter().for_each(|it| *hull = hull.start.min(it.start)..hull.end.max(it.end));
            return;
        }
        self.rows.resize(self.rows.len().max((slot + 1) * self.row_length), 0);
        let row = &mut self.rows[slot * self.row_length..];
        spans.iter().for_each(|span| masks(span).for_each(|(word, mask)| row[word] |= mask));
    }
}

/// The words of a row that a span, which is not empty, lies in, each with its bits.
#[inline]
fn masks(span: &Range<u32>) -> impl Iterator<Item = (usize, u64)> {
    let (first, last) = (span.start as usize, span.end as usize - 1);
    (first / 64..last / 64 + 1).map(move |word| {
        let low = if word == first / 64 { u64::MAX << (first % 64) } else { u64::MAX };
        let high = if word == last / 64 { u64::MAX >> (63 - last % 64) } else { u64::MAX };
        (word, low & high)
    })
}

#[derive(Default)]
pub(super) struct Slots {
    occupancy: Occupancy,
    /// Cells that would do well in one slot, both ways round, and sorted.
    partners: Vec<(u16, u16)>,
    order: Vec<usize>,
    pending: Vec<usize>,
    tenants: Tenants,
    /// One more than the highest slot that is taken.
    count: usize,
}

impl Slots {
    /// Gives each cell that is live anywhere a slot, and returns how many slots the method needs.
    pub(super) fn assign(
        &mut self,
        input: &Input,
        listing: &Listing,
        cells: &mut Cells,
        liveness: &Liveness,
    ) -> Result<u16> {
        let parameters = &input.scene[input.method.signature.ty].parameters;
        self.count = usize::from(!input.method.is_static())
            + parameters.iter().map(|&ty| words(ty)).sum::<usize>();
        if !liveness.is_trivial {
            self.tenants.reset(input, &cells.all);
            self.find_partners(listing, &cells.all);
            self.place_parameters(input, listing, &mut cells.all, liveness);
            self.place_others(&mut cells.all, liveness);
        }
        u16::try_from(self.count).map_err(|_| Fault::too_large())
    }

    /// From now on, a parameter that is assigned again takes its slot only where it is live.
    pub(super) fn unpin(
        &mut self,
        input: &Input,
        listing: &Listing,
        cells: &Cells,
        liveness: &Liveness,
    ) {
        let everywhere = 0..2 * listing.instructions.len() as u32;
        let is_constructor = input.method.signature.name == Symbol::INIT;
        self.occupancy.rows.clear();
        for (number, cell) in cells.all.iter().enumerate().filter(|(_, it)| it.slot != NONE) {
            let stays = cell.is_pinned && (!cell.has_namesakes || is_constructor && cell.slot == 0);
            let spans =
                if stays { std::slice::from_ref(&everywhere) } else { liveness.spans(number) };
            cell.slots().for_each(|slot| self.occupancy.take(slot, spans));
        }
    }

    /// Whether no cell needs a slot when the instruction with this index is about to run.
    pub(super) fn is_free_before(&self, slot: usize, index: usize) -> bool {
        let position = 2 * index as u32;
        self.occupancy.is_free(slot, std::slice::from_ref(&(position..position + 1)))
    }

    fn find_partners(&mut self, listing: &Listing, cells: &[Cell]) {
        use Instruction::{Binary, Load, Push, Store};
        self.partners.clear();
        let mut add = |one: u16, other: u16| {
            let (first, second) = (&cells[usize::from(one)], &cells[usize::from(other)]);
            // A debugger would lose the one variable where it is copied to the other.
            let are_different = first.is_named && second.is_named && first.family != second.family;
            if one != other && first.kind == second.kind && !are_different {
                self.partners.extend([(one, other), (other, one)]);
            }
        };
        for (index, instruction) in listing.instructions.iter().enumerate() {
            if let Store(_, target) = *instruction
                && let [.., Load(_, source)] | [.., Load(_, source), Push(_), Binary(..)] =
                    listing.instructions[..index]
            {
                add(source, target);
            }
        }
        (0..=u16::MAX).zip(cells).for_each(|(number, cell)| add(cell.family, number));
        self.partners.sort_unstable();
        self.partners.dedup();
    }

    fn place_parameters(
        &mut self,
        input: &Input,
        listing: &Listing,
        cells: &mut [Cell],
        liveness: &Liveness,
    ) {
        let everywhere = 0..2 * listing.instructions.len() as u32;
        let everywhere = std::slice::from_ref(&everywhere);
        self.occupancy.rows.clear();
        self.occupancy.hulls.clear();
        self.occupancy.row_length = (2 * listing.instructions.len()).div_ceil(64);
        let parameters = 0..cells.partition_point(|cell| cell.is_parameter);
        for number in parameters.clone() {
            cells[number]
                .slots()
                .for_each(|slot| self.occupancy.take(slot, liveness.spans(number)));
        }
        // The verifier looks for `this` in a constructor's first slot.
        if input.method.signature.name == Symbol::INIT {
            self.occupancy.take(0, everywhere);
        }
        // A parameter that is assigned again is several cells, which take over from each other.
        for number in parameters.end..cells.len() {
            let head = cells[usize::from(cells[number].family)];
            if head.is_pinned && head.kind == cells[number].kind {
                self.try_place(&mut cells[number], liveness.spans(number), head.slot as usize);
            }
        }
        for cell in cells[parameters.clone()].iter().filter(|cell| cell.is_pinned) {
            cell.slots().for_each(|slot| self.occupancy.take(slot, everywhere));
        }
        if !input.method.is_static() {
            self.occupancy.take(0, everywhere);
        }
        parameters.for_each(|number| self.bring_partners(cells, liveness, number));
    }

    fn place_others(&mut self, cells: &mut [Cell], liveness: &Liveness) {
        self.order.clear();
        self.order.extend((0..cells.len()).filter(|&it| !liveness.spans(it).is_empty()));
        self.order.sort_unstable_by_key(|&it| (Reverse(liveness.weights[it]), it));
        for rank in 0..self.order.len() {
            let number = self.order[rank];
            if cells[number].slot == NONE {
                let wide = self.count.saturating_sub(WIDE_TRIES).max(NARROW)..;
                (0..NARROW)
                    .chain(wide)
                    .any(|slot| self.try_place(&mut cells[number], liveness.spans(number), slot));
                self.bring_partners(cells, liveness, number);
            }
        }
    }

    fn bring_partners(&mut self, cells: &mut [Cell], liveness: &Liveness, first: usize) {
        let slot = cells[first].slot as usize;
        self.pending.push(first);
        while let Some(number) = self.pending.pop() {
            let start = self.partners.partition_point(|pair| usize::from(pair.0) < number);
            let end = self.partners.partition_point(|pair| usize::from(pair.0) <= number);
            for rank in start..end {
                let partner = usize::from(self.partners[rank].1);
                let cell = &mut cells[partner];
                if cell.slot == NONE && self.try_place(cell, liveness.spans(partner), slot) {
                    self.pending.push(partner);
                }
            }
        }
    }

    #[inline]
    fn try_place(&mut self, cell: &mut Cell, spans: &[Range<u32>], slot: usize) -> bool {
        let slots = slot..slot + words(cell.kind);
        let fits = slots.clone().all(|it| self.occupancy.is_free(it, spans))
            && self.tenants.admit(cell.local, slot);
        if fits {
            (cell.slot, self.count) = (slot as u32, self.count.max(slots.end));
            slots.for_each(|it| self.occupancy.take(it, spans));
        }
        fits
    }
}
