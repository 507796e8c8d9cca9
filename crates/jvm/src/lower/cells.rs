//! Cells: the locals that need a slot. Until they have one, loads and stores name cells.

use flowthrough_core::ir::{Body, Local, Type};

use super::{Input, NONE};
use crate::baf::{kind_of, words};
use crate::fault::{Fault, Result};

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub(super) local: Local,
    /// As [`kind_of`] gives it.
    pub(super) kind: Type,
    /// `NONE` until it has one. `this` and the parameters have theirs from the start.
    pub(super) slot: u32,
    pub(super) is_parameter: bool,
    pub(super) is_named: bool,
    /// Whether it keeps its slot to the end of the method, as `this` and named parameters do.
    pub(super) is_pinned: bool,
    /// The first cell with the same source name, which is a parameter if any of them is.
    pub(super) family: u16,
    /// Whether another cell has its source name.
    pub(super) has_namesakes: bool,
}

#[derive(Default)]
pub(super) struct Cells {
    /// The parameters come first.
    pub(super) all: Vec<Cell>,
    by_local: Vec<Option<u16>>,
    named: Vec<u16>,
}

impl Cells {
    pub(super) fn reset(&mut self, body: &Body) {
        self.all.clear();
        self.by_local.clear();
        self.by_local.resize(body.local_count(), None);
    }

    /// The cell of a local, which is added if there is none.
    #[inline]
    pub(super) fn of(&mut self, body: &Body, local: Local) -> Result<u16> {
        self.by_local[local.index()].map_or_else(|| self.add(body, local), Ok)
    }

    fn add(&mut self, body: &Body, local: Local) -> Result<u16> {
        let number = u16::try_from(self.all.len()).map_err(|_| Fault::too_large())?;
        self.all.push(Cell {
            local,
            kind: kind_of(body.local_type(local)),
            slot: NONE,
            is_parameter: false,
            is_named: body.source_name(local).is_some(),
            is_pinned: false,
            family: number,
            has_namesakes: false,
        });
        Ok(*self.by_local[local.index()].insert(number))
    }

    /// Puts a local where the caller has left its value.
    pub(super) fn bind(&mut self, input: &Input, local: Local, slot: usize) -> Result<()> {
        let cell = self.of(input.body, local)?;
        let cell = &mut self.all[usize::from(cell)];
        (cell.slot, cell.is_parameter) = (slot as u32, true);
        cell.is_pinned = cell.is_named || slot == 0 && !input.method.is_static();
        Ok(())
    }

    /// Finds the cells that stand for one variable of the source, or for several of one name.
    pub(super) fn find_namesakes(&mut self, body: &Body) {
        if !self.all.iter().any(|cell| cell.is_named && !cell.is_parameter) {
            return;
        }
        let Self { all, named, .. } = self;
        named.clear();
        named.extend(
            (0..=u16::MAX).zip(&*all).filter(|(_, it)| it.is_named).map(|(number, _)| number),
        );
        let name = |cell: &Cell| body.source_name(cell.local);
        named.sort_unstable_by_key(|&it| (name(&all[usize::from(it)]), it));
        for pair in named.windows(2) {
            let (earlier, later) = (usize::from(pair[0]), usize::from(pair[1]));
            if name(&all[earlier]) == name(&all[later]) {
                all[later].family = all[earlier].family;
                (all[earlier].has_namesakes, all[later].has_namesakes) = (true, true);
            }
        }
    }
}

impl Cell {
    /// The slots that it takes, once it has them.
    #[inline]
    pub(super) fn slots(&self) -> std::ops::Range<usize> {
        self.slot as usize..self.slot as usize + words(self.kind)
    }
}
