//! Finding where functions start.

use std::ops::Range;

use super::returning::{can_return, external_returns};
use crate::{Element, Instruction, InstructionId, Label, Opcode, Program};

/// A label at which control can enter the text from elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// Its label.
    pub label: Label,
    /// Its first instruction.
    pub entry: InstructionId,
    /// Whether it has callers that the program does not show: it is global, its address is taken,
    /// or nothing calls it.
    pub has_unknown_callers: bool,
}

/// How a label is used, besides in jumps.
#[derive(Clone, Copy, Default)]
struct Uses {
    is_called: bool,
    is_taken: bool,
}

/// The functions of a program, in the order of the text.
///
/// Assembly does not mark them. A label starts one if it is global or called, or is `main` or
/// `program`. So does one whose address is taken, unless an instruction falls into it or the
/// function around it has an indirect jump, which is then taken to go there. Last, so does a label
/// that nothing else reaches and that does not start with `.L`.
#[derive(Clone, Debug)]
pub struct Functions<'p> {
    program: &'p Program,
    all: Vec<Function>,
    /// By instruction: a jump to it is a tail call.
    is_entry: Vec<bool>,
    can_return: Vec<bool>,
    /// The targets of indirect jumps, in order.
    cases: Vec<InstructionId>,
}

impl<'p> Functions<'p> {
    /// Finds the functions, in time near-linear in the size of the program.
    pub fn new(program: &'p Program) -> Self {
        let is_entry = vec![false; program.instructions().len()];
        let (all, can_return_from, cases) = Default::default();
        let mut functions = Self { program, all, is_entry, can_return: can_return_from, cases };
        let uses = uses(program);
        functions.add_named(&uses);
        functions.add_taken(&uses);
        functions.can_return = can_return(program, |index| functions.is_last(index));
        functions.add_unreached();
        functions
    }

    /// The program.
    pub fn program(&self) -> &'p Program {
        self.program
    }

    /// All of them.
    pub fn all(&self) -> &[Function] {
        &self.all
    }

    /// The function that starts at the label with this name.
    pub fn find(&self, name: &str) -> Option<Function> {
        let entry = self.program.instruction_at(self.program.label(name)?)?;
        self.index_at(entry).map(|index| self.all[index])
    }

    pub(crate) fn index_at(&self, entry: InstructionId) -> Option<usize> {
        self.all.binary_search_by_key(&entry, |function| function.entry).ok()
    }

    /// The labels of the text that have an instruction.
    fn labels(&self) -> impl Iterator<Item = (Label, InstructionId)> + use<'p> {
        let program = self.program;
        let placed = |it: &Element| Some((it.label, program.instruction_at(it.label)?));
        program.elements().iter().filter_map(placed)
    }

    fn add_named(&mut self, uses: &[Uses]) {
        for (label, entry) in self.labels() {
            let Uses { is_called, is_taken } = uses[label.index()];
            let is_public = self.program.is_global(label)
                || matches!(self.program.name(label), "main" | "program");
            if is_public || is_called {
                self.is_entry[entry.index()] = true;
                self.all.push(Function {
                    label,
                    entry,
                    has_unknown_callers: is_public || is_taken,
                });
            }
        }
    }

    fn add_taken(&mut self, uses: &[Uses]) {
        let instructions = self.program.instructions();
        let indirect_jumps: Vec<_> =
            (0..instructions.len()).filter(|&it| is_indirect_jump(&instructions[it])).collect();
        let mut found = Vec::new();
        for (label, entry) in self.labels().filter(|(label, _)| uses[label.index()].is_taken) {
            let region = self.region(entry);
            let jump = indirect_jumps.get(indirect_jumps.partition_point(|&it| it < region.start));
            let before = entry.index().checked_sub(1).map(|index| &instructions[index]);
            let is_fallen_into =
                before.is_some_and(|it| it.falls_through() && it.opcode() != Opcode::Callq);
            if !self.is_entry[entry.index()] && jump.is_some_and(|jump| region.contains(jump)) {
                self.cases.push(entry);
            } else if !is_fallen_into {
                found.push(Function { label, entry, has_unknown_callers: true });
            }
        }
        found.iter().for_each(|function| self.is_entry[function.entry.index()] = true);
        self.cases.dedup();
        self.add(found);
    }

    fn add_unreached(&mut self) {
        let mut is_reached = vec![false; self.is_entry.len()];
        let starts = self.all.iter().map(|it| it.entry).chain(self.cases.iter().copied());
        let mut visit = |id: InstructionId| !std::mem::replace(&mut is_reached[id.index()], true);
        starts.for_each(|start| _ = self.walk(start, &mut visit));
        let starts_function = |&(label, entry): &(Label, InstructionId)| {
            (entry.index() == 0 || !self.program.name(label).starts_with(".L"))
                && self.walk(entry, &mut visit)
        };
        let function = |(label, entry)| Function { label, entry, has_unknown_callers: true };
        let found = self.labels().filter(starts_function).map(function).collect();
        self.add(found);
    }

    /// Of several labels at one instruction, the first names the function.
    fn add(&mut self, functions: Vec<Function>) {
        self.all.extend(functions);
        self.all.sort_by_key(|function| function.entry);
        self.all.dedup_by(|later, first| {
            let is_same = later.entry == first.entry;
            first.has_unknown_callers |= is_same && later.has_unknown_callers;
            is_same
        });
    }

    /// Offers `visit` what direct edges within a function reach from `start`, and goes on where it
    /// returns true. Returns its answer for `start`.
    fn walk(&self, start: InstructionId, visit: &mut impl FnMut(InstructionId) -> bool) -> bool {
        if !visit(start) {
            return false;
        }
        let mut pending = vec![start];
        while let Some(id) = pending.pop() {
            pending.extend(self.successors(id).filter(|&it| visit(it)));
        }
        true
    }

    /// Where an instruction falls through to or jumps directly, but for a tail call.
    pub(super) fn successors(&self, id: InstructionId) -> impl Iterator<Item = InstructionId> {
        let jump = self.jump_target(id).filter(|target| !self.is_entry[target.index()]);
        self.next(id).into_iter().chain(jump)
    }

    /// The text from the entry at or before an instruction, up to the next entry.
    pub(super) fn region(&self, id: InstructionId) -> Range<usize> {
        let (before, after) = self.all.split_at(self.all.partition_point(|it| it.entry <= id));
        let end = after.first().map_or(self.is_entry.len(), |it| it.entry.index());
        before.last().map_or(0, |it| it.entry.index())..end
    }

    /// Where an indirect jump may go within its function. Any other instruction has no cases.
    pub(super) fn cases(&self, id: InstructionId) -> &[InstructionId] {
        if !is_indirect_jump(&self.program[id]) {
            return &[];
        }
        let is_entry = |function: &&Function| self.is_entry[function.entry.index()];
        let (before, after) = self.all.split_at(self.all.partition_point(|it| it.entry <= id));
        let bound = |function: &Function| self.cases.partition_point(|&it| it < function.entry);
        let start = before.iter().rfind(is_entry).map_or(0, bound);
        &self.cases[start..after.iter().find(is_entry).map_or(self.cases.len(), bound)]
    }

    /// The instruction to which a direct jump goes.
    pub(super) fn jump_target(&self, id: InstructionId) -> Option<InstructionId> {
        let instruction = &self.program[id];
        let label = instruction.target().filter(|_| instruction.opcode() != Opcode::Callq)?;
        self.program.instruction_at(label)
    }

    /// The instruction into which one falls through.
    pub(super) fn next(&self, id: InstructionId) -> Option<InstructionId> {
        let (instruction, next) = (&self.program[id], InstructionId(id.0 + 1));
        let goes_on = match instruction.opcode() {
            Opcode::Callq => self.target_returns(id).unwrap_or(!self.is_last(id.index())),
            _ => instruction.falls_through(),
        };
        (goes_on && next.index() < self.is_entry.len()).then_some(next)
    }

    /// Whether the target of a jump or call returns, if that is known.
    pub(super) fn target_returns(&self, id: InstructionId) -> Option<bool> {
        let label = self.program[id].target()?;
        match self.program.instruction_at(label) {
            Some(target) => Some(self.can_return[target.index()]),
            None => external_returns(self.program, label),
        }
    }

    /// Whether another function, or nothing, comes after an instruction. A call of an unknown
    /// function there is taken not to return.
    fn is_last(&self, index: usize) -> bool {
        self.is_entry.get(index + 1).is_none_or(|&is_entry| is_entry)
    }
}

fn is_indirect_jump(instruction: &Instruction) -> bool {
    instruction.opcode() == Opcode::Jmp && instruction.target().is_none()
}

/// By label.
fn uses(program: &Program) -> Vec<Uses> {
    let mut uses = vec![Uses::default(); program.labels().count()];
    let calls = program.instructions().iter().filter(|it| it.opcode() == Opcode::Callq);
    calls.filter_map(Instruction::target).for_each(|label| uses[label.index()].is_called = true);
    program.taken_labels().for_each(|label| uses[label.index()].is_taken = true);
    uses
}
