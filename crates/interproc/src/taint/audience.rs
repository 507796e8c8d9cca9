//! For each cell, the units that touch it and the frames that lead to those.

use std::cell::{Cell as Counter, RefCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::graph::At;
use super::heap::{Cell, Stage, Usage};
use super::moves::Moves;
use crate::points_to::frames::Frame;

pub(super) struct Audience {
    /// Sorted.
    pub(super) accesses: Vec<(At, Usage)>,
    /// A tainted cell passes the other frames by.
    pub(super) frames: HashSet<Frame>,
}

#[derive(Default)]
pub(super) struct Audiences {
    known: RefCell<HashMap<Cell, Rc<Audience>>>,
    /// The stages, accesses and calls that have been looked at.
    pub(super) work: Counter<u64>,
}

impl Audience {
    pub(super) fn at(&self, at: At) -> impl Iterator<Item = Usage> {
        let rest = &self.accesses[self.accesses.partition_point(|it| it.0 < at)..];
        rest.iter().take_while(move |it| it.0 == at).map(|it| it.1)
    }
}

impl Audiences {
    pub(super) fn of(&self, moves: &Moves, cell: Cell) -> Rc<Audience> {
        self.known
            .borrow_mut()
            .entry(cell)
            .or_insert_with(|| Rc::new(self.find(moves, cell)))
            .clone()
    }

    fn find(&self, moves: &Moves, cell: Cell) -> Audience {
        let (mut accesses, mut work) = (Vec::new(), 0);
        let (mut seen, mut pending) = (HashSet::default(), vec![Stage::Cell(cell)]);
        while let Some(stage) = pending.pop() {
            accesses.extend(moves.heap.accesses(stage));
            moves.heap.next(stage, |next| {
                work += 1;
                pending.extend(seen.insert(next).then_some(next));
            });
        }
        accesses.sort_unstable();
        accesses.dedup();
        let mut pending: Vec<_> = accesses.iter().map(|it| it.0.method).collect();
        let mut frames = HashSet::default();
        while let Some(frame) = pending.pop() {
            work += 1;
            if frames.insert(frame) {
                pending.extend(moves.graph.incoming(frame).iter().map(|it| it.caller));
            }
        }
        self.work.set(self.work.get() + work);
        Audience { accesses, frames }
    }
}
