//! Step 6: where a debugger can show each variable of the source.
//!
//! A variable shows wherever it is live. It goes on showing after its last use, until its slot or
//! its name goes to another value, or until a path that may have missed it joins.

use std::ops::Range;

use flowthrough_core::ir::Type;

use super::blocks::Blocks;
use super::cells::{Cell, Cells};
use super::liveness::Liveness;
use super::{Input, Variable};

/// A variable that shows at the current position.
#[derive(Clone, Copy)]
struct Showing {
    cell: usize,
    /// The first instruction before which it shows.
    start: usize,
    /// The position at which its latest span ends.
    live_until: usize,
}

#[derive(Default)]
pub(super) struct Scopes {
    /// By cell, whether a parameter's row for the whole method stands for it.
    is_permanent: Vec<bool>,
    /// The start and end of each span, with its cell.
    spans: Vec<(u32, u32, usize)>,
    showing: Vec<Showing>,
    rows: Vec<(usize, Range<usize>)>,
}

impl Scopes {
    pub(super) fn find(
        &mut self,
        input: &Input,
        blocks: &Blocks,
        cells: &Cells,
        liveness: &Liveness,
    ) -> Vec<Variable> {
        let (cells, end) = (&cells.all[..], blocks.instructions(blocks.count() - 1).end);
        self.rows.clear();
        self.find_permanent(input, cells);
        let is_permanent = &self.is_permanent;
        let parameters = (0..cells.len()).take_while(|&it| cells[it].is_parameter);
        self.rows.extend(parameters.filter(|&it| is_permanent[it]).map(|it| (it, 0..end)));
        if cells.iter().zip(is_permanent).any(|(cell, is_permanent)| cell.is_named && !is_permanent)
        {
            self.sweep(blocks, cells, liveness);
            self.rows.extend(self.showing.drain(..).map(|it| (it.cell, it.start..end)));
            self.rows.sort_unstable_by_key(|(cell, covered)| (covered.start, *cell));
        }
        let row = |(cell, covered): (usize, Range<usize>)| {
            let Cell { local, slot, .. } = cells[cell];
            let ty = Some(input.body.local_type(local)).filter(|&ty| ty != Type::NULL);
            let name = input.body.source_name(local).unwrap_or_default().into();
            Variable { name, ty: ty.unwrap_or(Type::OBJECT), slot: slot as u16, covered }
        };
        self.rows.drain(..).map(row).collect()
    }

    /// A named parameter shows throughout, if all its namesakes are in its slot and of its type.
    fn find_permanent(&mut self, input: &Input, cells: &[Cell]) {
        self.is_permanent.clear();
        self.is_permanent.extend(cells.iter().map(|cell| cell.is_named && cell.is_parameter));
        let namesakes =
            || cells.iter().enumerate().filter(|(_, it)| it.has_namesakes && !it.is_parameter);
        for (_, cell) in namesakes() {
            let (family, head) = (usize::from(cell.family), &cells[usize::from(cell.family)]);
            let [ty, declared] = [cell, head].map(|it| input.body.local_type(it.local));
            self.is_permanent[family] = self.is_permanent[family]
                && cell.slot == head.slot
                && (cell.kind != Type::OBJECT
                    || input.scene.is_subtype(ty, declared) == Some(true));
        }
        for (number, cell) in namesakes() {
            self.is_permanent[number] = self.is_permanent[usize::from(cell.family)];
        }
    }

    fn sweep(&mut self, blocks: &Blocks, cells: &[Cell], liveness: &Liveness) {
        self.spans.clear();
        for cell in (0..cells.len()).filter(|&it| !self.is_permanent[it]) {
            self.spans.extend(liveness.spans(cell).iter().map(|it| (it.start, it.end, cell)));
            if cells[cell].is_pinned && cells[cell].is_named {
                self.showing.push(Showing { cell, start: 0, live_until: 0 });
            }
        }
        self.spans.sort_unstable();
        let mut next = 0;
        for block in 0..blocks.count() {
            let instructions = blocks.instructions(block);
            let entry = 2 * instructions.start;
            self.begin_spans(cells, &mut next, entry + 1);
            // Every path to here must come from where the variable has been showing.
            let (mut first, mut last) = (usize::MAX, 0);
            for arrival in blocks.arrivals(block) {
                let source = blocks.instructions(arrival.blocks.start as usize);
                first =
                    first.min(if arrival.is_exceptional { source.start } else { source.end - 1 });
                last = last.max(arrival.blocks.end as usize);
            }
            self.hide(instructions.start, |it| {
                it.live_until <= entry && (first < it.start || last > block)
            });
            self.begin_spans(cells, &mut next, 2 * instructions.end);
        }
    }

    /// Goes through the spans that start before a position.
    fn begin_spans(&mut self, cells: &[Cell], next: &mut usize, position: usize) {
        while let Some(&(start, end, cell)) =
            self.spans.get(*next).filter(|it| (it.0 as usize) < position)
        {
            *next += 1;
            let (start, end, new) = (start as usize, end as usize, &cells[cell]);
            if let Some(showing) = self.showing.iter_mut().find(|it| it.cell == cell) {
                showing.live_until = showing.live_until.max(end);
            } else if new.is_named {
                self.showing.push(Showing { cell, start: start.div_ceil(2), live_until: end });
            }
            self.hide(start.div_ceil(2), |it| {
                let old = &cells[it.cell];
                let overlaps =
                    old.slots().start < new.slots().end && new.slots().start < old.slots().end;
                it.cell != cell && (overlaps || old.family == new.family && it.live_until <= start)
            });
        }
    }

    /// Ends the rows of some variables before the instruction with this index.
    #[inline]
    fn hide(&mut self, end: usize, is_hidden: impl Fn(&Showing) -> bool) {
        let hidden = self.showing.extract_if(.., |it| is_hidden(it));
        self.rows.extend(hidden.map(|it| (it.cell, it.start..end)));
    }
}
