//! Step 3: writes the instructions of each reachable unit, as the schedule says.

use flowthrough_core::ir::{
    BinaryOp, Binding, Constant, Immediate, Local, Operation, Stmt, Type, Unit,
};

use super::cells::Cells;
use super::schedule::{Schedule, Shuffle, Site};
use super::select::{Selector, stacked_operands};
use super::survey::Survey;
use super::{Input, refusal};
use crate::baf::{BafUnit, Guard, Instruction, Listing, Origin, kind_of, words};
use crate::fault::{Fault, Result};

/// Four for each byte that a method can have, which leaves room for those that later steps remove.
const MAX_INSTRUCTIONS: usize = 4 << 16;

const NO_ORIGIN: Origin = Origin { offset: u16::MAX, line: 0 };

#[derive(Default)]
pub(super) struct Output {
    /// By time, the index of the first instruction.
    starts: Vec<u32>,
    /// The slot of each parameter.
    parameters: Vec<usize>,
    /// Instructions before this index cannot trade places with later ones.
    fence: usize,
}

pub(super) struct Emitter<'a> {
    pub(super) input: &'a Input<'a>,
    pub(super) survey: &'a Survey,
    pub(super) schedule: &'a Schedule,
    pub(super) cells: &'a mut Cells,
    pub(super) listing: &'a mut Listing,
    pub(super) output: &'a mut Output,
}

impl Emitter<'_> {
    pub(super) fn run(mut self) -> Result<()> {
        let body = self.input.body;
        self.listing.clear();
        self.cells.reset(body);
        self.output.starts.clear();
        self.output.fence = 0;
        for index in self.bind_parameters()?..body.unit_count() {
            let point = &self.survey.points[index];
            self.output.starts.push(self.listing.instructions.len() as u32);
            if point.is_target() {
                self.output.fence = self.listing.instructions.len();
            }
            if point.joined.is_some() {
                self.finish(self.schedule.sites[2 * index])?;
                let fed_by = if self.survey.points[index - 1].feeds_join {
                    index
                } else {
                    point.first_source as usize
                };
                self.attribute(self.origin(self.input.unit(fed_by - 1)));
            }
            self.output.starts.push(self.listing.instructions.len() as u32);
            if point.begins_trap | point.ends_trap {
                self.output.fence = self.listing.instructions.len();
            }
            if self.survey.is_needed(self.input, index) {
                self.statement(index)?;
            }
        }
        if self.listing.instructions.len() > MAX_INSTRUCTIONS {
            return Err(Fault::too_large());
        }
        self.output.starts.extend([self.listing.instructions.len() as u32; 2]);
        self.resolve_jumps();
        self.add_guards();
        Ok(())
    }

    /// Returns how many units bind `this` and the parameters.
    fn bind_parameters(&mut self) -> Result<usize> {
        let Input { scene, method, body, .. } = *self.input;
        let types = &scene[method.signature.ty].parameters;
        let slots = types.iter().scan(usize::from(!method.is_static()), |next, &ty| {
            Some(std::mem::replace(next, *next + words(ty)))
        });
        self.output.parameters.clear();
        self.output.parameters.extend(slots);
        for (index, unit) in body.units().enumerate() {
            if body.operation(unit) != Operation::Identity || self.survey.points[index].is_target()
            {
                return Ok(index);
            }
            let Stmt::Identity(local, binding) = body.stmt(unit) else { return Ok(index) };
            let passed = match binding {
                Binding::This(_) => (!method.is_static()).then_some((0, Type::OBJECT)),
                Binding::Parameter(number, _) => {
                    let slot = self.output.parameters.get(number as usize);
                    slot.map(|&slot| (slot, kind_of(types[number as usize])))
                }
                Binding::CaughtException => return Ok(index),
            };
            match passed {
                Some((slot, kind)) if kind == self.input.kind(local.into()) => {
                    self.cells.bind(self.input, local, slot)?
                }
                _ => return Err(refusal(index, "the method is passed no such value")),
            }
            self.output.starts.extend([0; 2]);
        }
        Ok(body.unit_count())
    }

    #[inline]
    fn statement(&mut self, index: usize) -> Result<()> {
        let (unit, step) = (self.input.unit(index), self.schedule.steps[index]);
        let (operation, origin) = (self.input.body.operation(unit), self.origin(unit));
        if operation == Operation::Identity || self.survey.points[index].is_handler {
            self.check_binding(index)?;
        }
        let mut next = step.early;
        while let Some(early) = self.schedule.early.get(next as usize) {
            self.push(early.operand, origin, false)?;
            next = early.next;
        }
        let operands = stacked_operands(self.input, unit);
        let mut ready = step.ready as usize;
        match step.shuffle {
            Shuffle::None => {}
            Shuffle::Swap => {
                self.push(operands[ready - 2], origin, false)?;
                self.listing.instructions.push(Instruction::Swap);
            }
            Shuffle::Repeat => {
                self.duplicate(self.input.kind(operands[ready]));
                ready += 1;
            }
        }
        for &operand in &operands[ready..] {
            self.push(operand, origin, operation == Operation::If)?;
        }
        let selected = Selector { input: self.input, listing: self.listing }.statement(unit);
        selected.map_err(|cause| refusal(index, cause))?;
        self.finish(self.schedule.sites[2 * index + 1])?;
        self.attribute(origin);
        Ok(())
    }

    fn check_binding(&self, index: usize) -> Result<()> {
        match self.input.body.stmt(self.input.unit(index)) {
            Stmt::Identity(_, Binding::CaughtException) => {
                self.survey.check_entry(self.input, index, true)
            }
            Stmt::Identity(..) => {
                Err(refusal(index, "@this and parameters must be bound first, where no jump leads"))
            }
            // The selector has the better message.
            Stmt::Phi { .. } => Ok(()),
            _ => self.survey.check_entry(self.input, index, false),
        }
    }

    #[inline]
    fn origin(&self, unit: Unit) -> Origin {
        let position = self.input.body.position(unit);
        let narrow = |number: Option<u32>| u16::try_from(number?).ok();
        Origin {
            offset: narrow(position.offset).unwrap_or(NO_ORIGIN.offset),
            line: narrow(position.line).unwrap_or(NO_ORIGIN.line),
        }
    }

    /// Gives an origin to the instructions that have none yet.
    #[inline]
    fn attribute(&mut self, origin: Origin) {
        self.listing.origins.resize(self.listing.instructions.len(), origin);
    }

    #[inline]
    fn push(&mut self, mut operand: Immediate, origin: Origin, is_tested: bool) -> Result<()> {
        let usage = operand.as_local().map(|local| &self.survey.usages[local.index()]);
        if let Some(usage) = usage.filter(|usage| usage.is_constant) {
            operand = self.input.body.operands(self.input.unit(usage.definition as usize))[0];
        }
        let (is_stored, instruction) = match operand {
            Immediate::Local(local) => {
                let number = self.cells.of(self.input.body, local)?;
                let kind = self.cells.all[usize::from(number)].kind;
                (self.can_copy_store(number, origin, is_tested), Instruction::Load(kind, number))
            }
            Immediate::Constant(constant) => (false, Instruction::Push(constant)),
        };
        if is_stored {
            let store = self.listing.instructions.len() - 1;
            self.listing.instructions.insert(store, duplication(self.input.kind(operand)));
            self.output.fence = self.listing.instructions.len();
        } else {
            self.listing.instructions.push(instruction);
        }
        Ok(())
    }

    /// Whether a cell has just been stored, so that a `dup` can stand in for its load. A debugger
    /// may change a variable between two lines, and the JVM's message names a `null` variable only
    /// if it was loaded.
    #[inline]
    fn can_copy_store(&self, number: u16, origin: Origin, is_tested: bool) -> bool {
        use Instruction::{Binary, Load, Push, Store};
        let cell = &self.cells.all[usize::from(number)];
        let has_same_line = || self.listing.origins.last().is_some_and(|it| it.line == origin.line);
        match self.listing.instructions[self.output.fence..] {
            // This may become an `iinc`.
            [.., Load(..), Push(_), Binary(BinaryOp::Add | BinaryOp::Sub, Type::INT), _] => false,
            [.., Store(_, stored)] if stored == number => {
                !cell.is_named || (is_tested || cell.kind != Type::OBJECT) && has_same_line()
            }
            _ => false,
        }
    }

    #[inline]
    fn duplicate(&mut self, kind: Type) {
        self.listing.instructions.push(duplication(kind));
    }

    #[inline]
    fn finish(&mut self, site: Site) -> Result<()> {
        if let Some(local) = site.defined {
            self.dispose(local, site.is_kept)?;
        }
        for copy in 0..site.copies {
            let beneath = if copy == 0 { site.beneath } else { 0 };
            self.listing.instructions.push(Instruction::Dup { words: site.words, beneath });
        }
        Ok(())
    }

    #[inline]
    fn dispose(&mut self, local: Local, is_kept: bool) -> Result<()> {
        if self.schedule.is_stored(self.survey, local) {
            let (cell, kind) =
                (self.cells.of(self.input.body, local)?, self.input.kind(local.into()));
            if is_kept {
                self.duplicate(kind);
            }
            self.listing.instructions.push(Instruction::Store(kind, cell));
        } else if !is_kept {
            let kind = self.input.kind(local.into());
            self.listing.instructions.push(Instruction::Pop(words(kind) as u8));
        }
        Ok(())
    }

    fn resolve_jumps(&mut self) {
        let starts = &self.output.starts;
        self.listing.retarget(|unit| BafUnit(starts[2 * unit.index()]));
    }

    /// The store at a join belongs to the units before it, and no trap that begins or ends there
    /// needs it.
    fn add_guards(&mut self) {
        let (body, starts) = (self.input.body, &self.output.starts);
        for trap in body.traps() {
            let (range, handler) = (body.covered_range(trap), body.index_of(trap.handler));
            let covered = starts[2 * range.start + 1] as usize..starts[2 * range.end] as usize;
            if self.survey.points[handler].is_handler && !covered.is_empty() {
                let handler = BafUnit(starts[2 * handler]);
                self.listing.guards.push(Guard { exception: trap.exception, covered, handler });
            }
        }
    }
}

#[inline]
fn duplication(kind: Type) -> Instruction {
    Instruction::Dup { words: words(kind) as u8, beneath: 0 }
}

/// Starts the code by storing 0 or `null` in these cells. The verifier takes every path to be
/// possible, and every covered instruction to throw, so it needs values that no run reads.
pub(super) fn assign_defaults(listing: &mut Listing, cells: &Cells, unassigned: &[u16]) {
    let prologue = unassigned.iter().flat_map(|&cell| {
        let kind = cells.all[usize::from(cell)].kind;
        [Instruction::Push(Constant::zero(kind)), Instruction::Store(kind, cell)]
    });
    let (length, origin) =
        (2 * unassigned.len(), Origin { line: listing.origins[0].line, ..NO_ORIGIN });
    listing.instructions.splice(..0, prologue);
    listing.origins.splice(..0, std::iter::repeat_n(origin, length));
    listing.renumber(|index| index + length);
}
