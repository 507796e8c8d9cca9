//! Stack map frames (JVMS 4.7.4) and the depth of the stack, by dataflow over a listing.
//!
//! 1. [`blocks`] finds where frames stand, and which slots are live there.
//! 2. [`machine`] runs each instruction on types, and this module merges those into the frames
//!    until nothing changes. That asks nothing of the hierarchy: a dead slot is `Top`, and a cell
//!    in which different classes meet is only marked as joined.
//! 3. [`joins`] chooses the types of the joined cells, if need be with [`evidence`] from the input.
//! 4. [`table`] writes each frame as its difference from the one before.

mod blocks;
mod evidence;
mod hierarchy;
mod joins;
mod machine;
mod table;
mod value;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use flowthrough_core::ir::{Class, Method, Scene, Symbol, Type};

use self::blocks::Blocks;
use self::hierarchy::{Hierarchy, element};
use self::joins::{Joins, Need};
use self::machine::{Machine, State};
use self::value::Value;
use super::assemble::Assembly;
use super::notice::{NoticeKind, Obstacle, Result};
use crate::baf::{Instruction, Listing};
use crate::classfile::{Code, Pool};

/// The most cells that the frames of one method may hold, and that may be merged into them.
const MAX_CELLS: usize = 1 << 25;
const MAX_STEPS: usize = 1 << 28;

/// The method whose frames are wanted.
pub(super) struct Input<'a> {
    pub(super) scene: &'a Scene,
    pub(super) class: &'a Class,
    pub(super) method: &'a Method,
    pub(super) listing: &'a Listing,
    pub(super) max_locals: u16,
    pub(super) assembly: &'a Assembly,
    /// Its code in the input, with the pool that goes with it.
    pub(super) original: Option<(&'a Pool<'a>, &'a Code<'a>)>,
    /// Whether the frames will be written. The JVM infers those of an old class by itself.
    pub(super) has_frames: bool,
}

impl Input<'_> {
    fn hierarchy(&self) -> Hierarchy<'_> {
        Hierarchy { scene: self.scene, class: self.class, facts: None }
    }
}

/// The types at the start of a block, as ranges of cells. Any further slots are `Top`.
#[derive(Clone)]
struct Frame {
    locals: Range<usize>,
    stack: Range<usize>,
    is_constructing: bool,
    is_pending: bool,
}

/// The frames of a method. Its tables serve one method after another.
#[derive(Default)]
pub(super) struct Frames {
    blocks: Blocks,
    /// By block; `None` until it is reached, and if it has no frame.
    frames: Vec<Option<Frame>>,
    cells: Vec<Value>,
    /// `this` and the parameters.
    entry: Vec<Value>,
    state: State,
    joins: Joins,
    pending: BinaryHeap<Reverse<usize>>,
    steps: usize,
}

impl Frames {
    pub(super) fn compute(&mut self, input: &Input) -> Result<()> {
        self.blocks.find(input.listing, input.assembly, input.max_locals.into())?;
        self.frames.clear();
        self.frames.resize(self.blocks.list.len(), None);
        self.cells.clear();
        self.joins.clear();
        self.pending.clear();
        self.steps = 0;
        self.state.enter(input);
        self.entry.clone_from(&self.state.locals);
        self.state.locals.resize(input.max_locals.into(), Value::Top);
        self.go_on_at(input, 0)?;
        while let Some(Reverse(block)) = self.pending.pop() {
            self.restore(block);
            if self.run_block(input, block)? {
                self.go_on_at(input, block + 1)?;
            }
        }
        let mut blocks = self.blocks.list.iter().zip(&self.frames);
        if let Some((block, _)) = blocks.find(|(block, frame)| block.has_frame && frame.is_none()) {
            return Err(fault(input, block.instructions.start, "the code is unreachable"));
        }
        self.resolve_joins(input)
    }

    fn resolve_joins(&mut self, input: &Input) -> Result<()> {
        match (self.joins.resolve(input.hierarchy(), &mut self.cells), input.original) {
            (Err(it), _) if it.kind() == NoticeKind::MissingClass && !input.has_frames => Ok(()),
            (Err(it), Some((pool, code))) if it.kind() == NoticeKind::MissingClass => {
                let facts = Some(&evidence::collect(input, pool, code));
                self.joins.resolve(Hierarchy { facts, ..input.hierarchy() }, &mut self.cells)
            }
            (outcome, _) => outcome,
        }
    }

    /// The most words on the stack.
    pub(super) fn max_stack(&self) -> usize {
        self.state.max_stack
    }

    /// The calls of `Object.clone` on arrays, each with the type of its array. If a call is listed
    /// twice, the later holds.
    pub(super) fn array_clones(&self) -> impl Iterator<Item = (usize, Type)> {
        self.state.clones.iter().filter_map(|&(index, receiver)| {
            let (value, depth) = match receiver {
                Value::Joined { cell, depth } => (self.cells[cell as usize], depth),
                value => (value, 0),
            };
            let Value::Object(ty) = value else { return None };
            (ty.dimensions() > depth).then(|| (index, element(ty, depth)))
        })
    }

    /// Runs blocks from `start` on, until control leaves or comes to a frame.
    fn go_on_at(&mut self, input: &Input, start: usize) -> Result<()> {
        for block in start..self.blocks.list.len() {
            if self.blocks.list[block].has_frame {
                return self.merge(input, block, None);
            }
            if !self.run_block(input, block)? {
                return Ok(());
            }
        }
        Err(Obstacle::invalid("control runs off the end of the code"))
    }

    fn restore(&mut self, block: usize) {
        let frame = self.frames[block].as_mut().expect("a pending block has been reached");
        frame.is_pending = false;
        let (known, rest) = self.state.locals.split_at_mut(frame.locals.len());
        known.copy_from_slice(&self.cells[frame.locals.clone()]);
        rest.fill(Value::Top);
        self.cells[frame.stack.clone()].clone_into(&mut self.state.stack);
        self.state.is_constructing = frame.is_constructing;
        self.state.max_stack = self.state.max_stack.max(frame.stack.len());
    }

    /// Runs a block from the current state, and says whether control falls out of it.
    fn run_block(&mut self, input: &Input, block: usize) -> Result<bool> {
        let (listing, range) = (input.listing, self.blocks.list[block].instructions.clone());
        let is_covered = !self.blocks.guards(block).is_empty();
        self.throw(input, block)?;
        for index in range.clone() {
            let instruction = &listing.instructions[index];
            let mut machine = Machine { input, state: &mut self.state, joins: &mut self.joins };
            machine
                .execute(index, instruction)
                .map_err(|it| fault(input, index, it.into_parts().1))?;
            match *instruction {
                _ if !is_covered => {}
                // The handlers see a store only if they cover the instruction after it.
                Instruction::Store(_, slot) if index + 1 < range.end => {
                    self.throw_after_store(input, block, slot.into());
                }
                Instruction::Invoke { method, .. } if method.name == Symbol::INIT => {
                    self.throw(input, block)?;
                }
                _ => {}
            }
        }
        for target in listing.jump_targets(range.end - 1) {
            self.merge(input, self.blocks.starting_at(target), None)?;
        }
        Ok(listing.instructions[range.end - 1].falls_through())
    }

    /// Merges the current slots into the handlers of a block.
    #[inline]
    fn throw(&mut self, input: &Input, block: usize) -> Result<()> {
        for position in 0..self.blocks.guards(block).len() {
            let guard = &input.listing.guards[self.blocks.guards(block)[position] as usize];
            self.merge(
                input,
                self.blocks.starting_at(guard.handler),
                Some(guard.exception.into()),
            )?;
        }
        Ok(())
    }

    /// As `throw`, for just the slots that a store can change.
    fn throw_after_store(&mut self, input: &Input, block: usize, slot: usize) {
        for position in 0..self.blocks.guards(block).len() {
            let guard = &input.listing.guards[self.blocks.guards(block)[position] as usize];
            let handler = self.blocks.starting_at(guard.handler);
            if self.merge_slots(handler, slot.saturating_sub(1)..slot + 2) {
                self.schedule(handler);
            }
        }
    }

    /// Merges the current state into a block's frame; with a caught exception as the whole stack.
    fn merge(&mut self, input: &Input, block: usize, caught: Option<Type>) -> Result<()> {
        self.steps += self.state.locals.len() + self.state.stack.len();
        if self.steps > MAX_STEPS || self.cells.len() > MAX_CELLS {
            return Err(Obstacle::too_large("it has too many locals for its branches and traps"));
        }
        let caught = caught.map(Value::Object);
        let Some(frame) = self.frames[block].clone() else {
            self.create_frame(block, caught);
            return Ok(());
        };
        let mut has_changed = self.merge_slots(block, 0..frame.locals.len());
        let mut fits = frame.stack.len() == caught.map_or(self.state.stack.len(), |_| 1);
        for (position, cell) in frame.stack.enumerate().take(if fits { usize::MAX } else { 0 }) {
            let value = caught.unwrap_or_else(|| self.state.stack[position]);
            if self.cells[cell] != value {
                has_changed |= self.join(cell, value);
                fits &= self.cells[cell] != Value::Top;
            }
            if caught.is_some() {
                self.joins.add_use(self.cells[cell], Need::Type(Type::THROWABLE));
            }
        }
        let start = self.blocks.list[block].instructions.start;
        if !fits {
            return Err(fault(input, start, "paths with different stacks meet"));
        } else if input.has_frames && frame.is_constructing != self.state.is_constructing {
            let cause = "paths meet from before and after the constructor's call of another";
            return Err(fault(input, start, cause));
        } else if has_changed {
            self.schedule(block);
        }
        Ok(())
    }

    /// A dead slot stays only if it is a parameter's, as most frames then equal the one before, or
    /// if it holds the unconstructed `this`, which the verifier must not lose sight of.
    fn create_frame(&mut self, block: usize, caught: Option<Value>) {
        let start = self.cells.len();
        let mut end = start;
        for (slot, &value) in self.state.locals.iter().enumerate() {
            let is_kept = value != Value::Top
                && (self.blocks.is_live(block, slot)
                    || value == Value::UninitializedThis
                    || slot < self.entry.len() && !matches!(value, Value::Joined { .. }));
            if is_kept {
                self.cells.resize(start + slot, Value::Top);
                self.cells.push(value);
                end = self.cells.len();
            }
        }
        match caught {
            Some(exception) => self.cells.push(exception),
            None => self.cells.extend_from_slice(&self.state.stack),
        }
        for (cell, value) in self.cells.iter_mut().enumerate().skip(start) {
            if let Value::Joined { .. } = value {
                self.joins.add_inflow(cell, *value);
                *value = Value::Joined { cell: cell as u32, depth: 0 };
            }
        }
        let (locals, stack) = (start..end, end..self.cells.len());
        let is_constructing = self.state.is_constructing;
        self.frames[block] = Some(Frame { locals, stack, is_constructing, is_pending: false });
        self.schedule(block);
    }

    /// Merges some of the current slots into a frame that has been reached.
    #[inline]
    fn merge_slots(&mut self, block: usize, slots: Range<usize>) -> bool {
        let cells = self.frames[block].as_ref().map_or(0..0, |it| it.locals.clone());
        let mut has_changed = false;
        for slot in slots.start..slots.end.min(cells.len()) {
            let (cell, value) = (cells.start + slot, self.state.locals[slot]);
            if self.cells[cell] != value && self.cells[cell] != Value::Top {
                let value = if self.blocks.is_live(block, slot) { value } else { Value::Top };
                has_changed |= self.join(cell, value);
            }
        }
        has_changed
    }

    /// Merges a value into a cell that holds another, and says whether the cell has changed.
    fn join(&mut self, cell: usize, value: Value) -> bool {
        let old = self.cells[cell];
        self.cells[cell] = match (old, value) {
            _ if !old.is_initialized() || !value.is_initialized() => Value::Top,
            (_, Value::Null) => old,
            (Value::Null, Value::Object(_)) => value,
            _ => {
                if let Value::Object(_) = old {
                    self.joins.add_inflow(cell, old);
                }
                self.joins.add_inflow(cell, value);
                Value::Joined { cell: cell as u32, depth: 0 }
            }
        };
        self.cells[cell] != old
    }

    fn schedule(&mut self, block: usize) {
        if let Some(frame) = self.frames[block].as_mut().filter(|it| !it.is_pending) {
            frame.is_pending = true;
            self.pending.push(Reverse(block));
        }
    }
}

/// Blames an instruction by its line, or else by its offset in the input.
#[cold]
fn fault(input: &Input, index: usize, cause: impl std::fmt::Display) -> Obstacle {
    let origin = input.listing.origins[index];
    Obstacle::invalid(match (origin.line, origin.offset) {
        (0, u16::MAX) => cause.to_string(),
        (0, offset) => format!("{cause} (at offset {offset})"),
        (line, _) => format!("{cause} (at line {line})"),
    })
}
