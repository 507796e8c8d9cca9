//! The path edges that a solve has found, and how it found each.
//!
//! A *context* is a method with the fact that entered it. For one context and one fact, a *row*
//! has a bit for each of 64 consecutive positions. So a fact that passes a statement unchanged
//! costs a bit and no look-up, and a short-lived fact in a huge method costs one row.

use std::fmt::Debug;
use std::hash::Hash;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::layout::Position;
use super::{EdgeFunction, Exit};

pub(super) const ROW_LENGTH: Position = 64;

/// Ends a list that is chained through a vector.
pub(super) const NONE: u32 = u32::MAX;

/// The id of the zero fact. The others are numbered in the order in which they were made.
pub(super) const ZERO: u32 = 0;

/// Stands for the entering fact in the context that has a method's seeds.
pub(super) const SEEDED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Context {
    pub method: u32,
    pub fact: u32,
    /// Whether a path may start here, and not only at a call.
    pub has_seeds: bool,
    pub last_entrance: u32,
    pub last_departure: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub bits: u64,
    pub context: u32,
    pub fact: u32,
    /// Its first position.
    pub base: Position,
    /// The previous row for the same positions of the same method.
    previous: u32,
    last_walk: u32,
}

/// One fact's way over consecutive positions of a row: the unit of work, and of witnesses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walk {
    pub row: u32,
    pub cause: Cause,
    /// The previous walk in the row.
    previous: u32,
    pub first: u8,
    pub last: u8,
}

/// A position that a walk has passed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub walk: u32,
    pub position: Position,
}

/// Why a walk began. It names only earlier walks.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    Seed,
    Flow(Mark),
    Call {
        entrance: u32,
    },
    Return {
        entrance: u32,
        departure: u32,
    },
    /// A return past the seeds, to this call of the walk's method.
    Unbalanced {
        call: u32,
        departure: u32,
    },
}

/// A call that has entered a context.
#[derive(Clone, Debug)]
pub(super) struct Entrance<Function> {
    pub from: Mark,
    pub caller: u32,
    pub call: u32,
    pub callee: u32,
    /// From the start of the caller to the start of the callee.
    pub function: Function,
    pub previous: u32,
}

/// A walk at the end of a context: a summary edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Departure {
    pub walk: u32,
    pub previous: u32,
}

pub(super) struct Table<Fact, Function> {
    facts: IndexSet<Fact, RandomState>,
    pub contexts: Vec<Context>,
    context_ids: HashMap<(u32, u32, Exit), u32>,
    pub rows: Vec<Row>,
    row_ids: HashMap<(u32, u32, Position), u32>,
    /// By row, the jump function of each bit that is set; empty if functions have no size.
    functions: Vec<Vec<Function>>,
    /// By method, where its stretches of 64 positions start in `last_rows`.
    first_stretch: Vec<u32>,
    last_rows: Vec<u32>,
    pub walks: Vec<Walk>,
    pub entrances: Vec<Entrance<Function>>,
    pub departures: Vec<Departure>,
    /// The nodes of the methods that have contexts.
    pub node_count: usize,
}

impl<Fact: Eq + Hash + Debug, Function: EdgeFunction> Table<Fact, Function> {
    pub const HAS_FUNCTIONS: bool = size_of::<Function>() > 0;

    pub fn new(method_count: usize) -> Self {
        Self {
            facts: IndexSet::default(),
            contexts: Vec::new(),
            context_ids: HashMap::default(),
            rows: Vec::new(),
            row_ids: HashMap::default(),
            functions: Vec::new(),
            first_stretch: vec![NONE; method_count],
            last_rows: Vec::new(),
            walks: Vec::new(),
            entrances: Vec::new(),
            departures: Vec::new(),
            node_count: 0,
        }
    }

    #[inline]
    pub fn fact_count(&self) -> usize {
        self.facts.len()
    }

    #[inline]
    pub fn intern(&mut self, fact: Fact) -> u32 {
        self.facts.insert_full(fact).0 as u32 + 1
    }

    pub fn id_of(&self, fact: &Fact) -> Option<u32> {
        self.facts.get_index_of(fact).map(|index| index as u32 + 1)
    }

    /// `None` for the zero fact.
    #[inline]
    pub fn fact(&self, id: u32) -> Option<&Fact> {
        self.facts.get_index(id.wrapping_sub(1) as usize)
    }

    /// The start of a fact's text, for an error.
    pub fn describe(&self, id: u32) -> String {
        let Some(fact) = self.fact(id) else { return "the zero fact".to_owned() };
        let mut text = format!("{fact:?}");
        if let Some((cut, _)) = text.char_indices().nth(200) {
            text.replace_range(cut.., "...");
        }
        text
    }

    pub fn has_reached(&self, method: u32) -> bool {
        self.first_stretch[method as usize] != NONE
    }

    pub fn add_method(&mut self, method: u32, node_count: usize) {
        let positions = super::layout::FIRST_NODE as usize + 2 * node_count;
        self.first_stretch[method as usize] = self.last_rows.len() as u32;
        self.last_rows.extend(std::iter::repeat_n(NONE, positions.div_ceil(ROW_LENGTH as usize)));
        self.node_count += node_count;
    }

    /// The context, and whether it is new.
    #[inline]
    pub fn context(&mut self, method: u32, fact: u32, exit: Exit) -> (u32, bool) {
        let next = self.contexts.len() as u32;
        let id = *self.context_ids.entry((method, fact, exit)).or_insert(next);
        if id == next {
            let (has_seeds, last_entrance, last_departure) = (fact == SEEDED, NONE, NONE);
            self.contexts.push(Context { method, fact, has_seeds, last_entrance, last_departure });
        }
        (id, id == next)
    }

    /// The row that has a position, which is made if need be.
    #[inline]
    pub fn row(&mut self, context: u32, fact: u32, position: Position) -> u32 {
        let (base, next) = (position - position % ROW_LENGTH, self.rows.len() as u32);
        let id = *self.row_ids.entry((context, fact, base)).or_insert(next);
        if id == next {
            let stretch = self.stretch(self.contexts[context as usize].method, position);
            let previous = std::mem::replace(&mut self.last_rows[stretch], id);
            self.rows.push(Row { bits: 0, context, fact, base, previous, last_walk: NONE });
            if Self::HAS_FUNCTIONS {
                self.functions.push(Vec::new());
            }
        }
        id
    }

    #[inline]
    fn stretch(&self, method: u32, position: Position) -> usize {
        (self.first_stretch[method as usize] + position / ROW_LENGTH) as usize
    }

    /// Adds a path edge. If that is new or its jump function grows, returns the function.
    #[inline(always)]
    pub fn update(&mut self, row: u32, position: Position, new: Function) -> Option<Function> {
        let (bits, bit) = (&mut self.rows[row as usize].bits, 1 << (position % ROW_LENGTH));
        let is_new = *bits & bit == 0;
        *bits |= bit;
        if !Self::HAS_FUNCTIONS {
            return is_new.then_some(new);
        }
        let rank = (*bits & (bit - 1)).count_ones() as usize;
        let functions = &mut self.functions[row as usize];
        if is_new {
            functions.insert(rank, new.clone());
            return Some(new);
        }
        let joined = functions[rank].join(&new);
        (joined != functions[rank]).then(|| {
            functions[rank].clone_from(&joined);
            joined
        })
    }

    /// The jump function of a path edge.
    #[inline]
    pub fn function(&self, row: u32, position: Position) -> Function {
        if !Self::HAS_FUNCTIONS {
            return Function::identity();
        }
        let below = self.rows[row as usize].bits & ((1 << (position % ROW_LENGTH)) - 1);
        self.functions[row as usize][below.count_ones() as usize].clone()
    }

    #[inline]
    pub fn begin_walk(&mut self, row: u32, position: Position, cause: Cause) -> u32 {
        let (id, first) = (self.walks.len() as u32, (position % ROW_LENGTH) as u8);
        let previous = std::mem::replace(&mut self.rows[row as usize].last_walk, id);
        self.walks.push(Walk { row, cause, previous, first, last: first });
        id
    }

    /// A walk's row and first position.
    #[inline]
    pub fn start_of(&self, walk: u32) -> (Row, Position) {
        let walk = &self.walks[walk as usize];
        let row = self.rows[walk.row as usize];
        (row, row.base + Position::from(walk.first))
    }

    /// The rows, newest first, that have a path edge to a position of a method that was reached.
    pub fn rows_at(&self, method: u32, position: Position) -> impl Iterator<Item = (u32, &Row)> {
        let row = |id: u32| Some((id, self.rows.get(id as usize)?));
        let last = row(self.last_rows[self.stretch(method, position)]);
        let rows = std::iter::successors(last, move |(_, it)| row(it.previous));
        rows.filter(move |(_, row)| row.bits >> (position % ROW_LENGTH) & 1 != 0)
    }

    /// The first walk that came to a position of a row.
    pub fn first_walk_to(&self, row: u32, position: Position) -> Option<u32> {
        let offset = (position % ROW_LENGTH) as u8;
        let walk = |id: u32| Some((id, self.walks.get(id as usize)?));
        let last = walk(self.rows[row as usize].last_walk);
        let walks = std::iter::successors(last, |(_, it)| walk(it.previous));
        walks.filter(|(_, it)| (it.first..=it.last).contains(&offset)).last().map(|(id, _)| id)
    }
}
