//! Step 6: writes the draft out as a body, with the blocks in the order of the code.

use flowthrough_core::ir::{
    Binding, Body, BodyBuilder, Capacity, Dialect, Immediate, Label, Local, Position, Stmt, Trap,
    Type,
};

use super::Input;
use super::blocks::{Blocks, ENTRY, NONE};
use super::draft::{Draft, Operand, Operation, Statement, Variable};
use super::names::{Namer, SourceNames};
use super::statements::Writer;
use crate::baf::Instruction;

#[derive(Default)]
pub(super) struct Output {
    /// Whether each variable is read or stands for a web. If not, a call need not assign it.
    is_needed: Vec<bool>,
    /// The local of each variable that has appeared.
    locals: Vec<Option<Local>>,
    /// By block, and one for the end of the code.
    labels: Vec<Label>,
    /// The statements of one block, from last to first.
    backwards: Vec<u32>,
    /// The operands of one statement.
    operands: Vec<Immediate>,
    cases: Vec<Label>,
    namer: Namer,
}

pub(super) struct Emitter<'a> {
    pub(super) input: &'a Input<'a>,
    pub(super) blocks: &'a Blocks,
    pub(super) draft: &'a mut Draft,
    pub(super) types: &'a [Type],
    pub(super) names: &'a SourceNames,
    pub(super) output: &'a mut Output,
}

impl Emitter<'_> {
    pub(super) fn run(mut self) -> Body {
        let blocks = self.blocks;
        let mut builder = BodyBuilder::new(self.input.method.signature, Dialect::Jvm);
        builder.assume_verified();
        self.prepare(&mut builder);
        self.add_traps(&mut builder);
        for block in ENTRY..blocks.landings {
            self.bind(block, &mut builder);
            if let Some(landing) = self.landing(block).filter(|_| !self.is_entered_normally(block))
            {
                self.bind(landing, &mut builder);
                self.block(landing, &mut builder);
            }
            self.block(block, &mut builder);
        }
        self.bind(blocks.all.len(), &mut builder);
        // A handler that jumps also lead to has its landing out of line.
        for block in ENTRY..blocks.landings {
            if let Some(landing) = self.landing(block).filter(|_| self.is_entered_normally(block)) {
                self.bind(landing, &mut builder);
                self.block(landing, &mut builder);
                builder.push(Stmt::Goto(self.output.labels[block]));
            }
        }
        builder.finish().expect("each reachable block ends in a statement, or falls into one")
    }

    #[inline]
    fn bind(&self, block: usize, builder: &mut BodyBuilder) {
        if let Some(&label) = self.output.labels.get(block) {
            builder.bind(label);
        }
    }

    #[inline]
    fn landing(&self, block: usize) -> Option<usize> {
        let landing = self.blocks.all[block].landing? as usize;
        self.blocks.all[landing].is_reachable().then_some(landing)
    }

    fn is_entered_normally(&self, handler: usize) -> bool {
        self.blocks.predecessors(handler).any(|it| it < self.blocks.landings)
    }

    fn add_traps(&mut self, builder: &mut BodyBuilder) {
        let blocks = self.blocks;
        for guard in &self.input.listing.guards {
            let covered = blocks.spanning(&guard.covered);
            let Some(first) = covered.clone().find(|&it| blocks.all[it].is_reachable()) else {
                continue;
            };
            let has_statements = |block: usize| {
                self.draft.last[block] != NONE
                    || self.landing(block).is_some() && !self.is_entered_normally(block)
            };
            if !covered.clone().any(has_statements) {
                let nop =
                    self.draft.statement(Operation::Nop, blocks.all[first].instructions().start, 0);
                self.draft.append(first, nop);
            }
            let labels = &self.output.labels;
            let end = if covered.end == blocks.landings { blocks.all.len() } else { covered.end };
            let landing = self.landing(blocks.starting_at(guard.handler.index()));
            builder.trap(Trap {
                exception: guard.exception,
                begin: labels[first],
                end: Some(labels[end]),
                handler: labels[landing.expect("a reachable block leads to it")],
            });
        }
    }

    /// Makes the labels, and exactly enough room for most bodies, as they may be kept.
    fn prepare(&mut self, builder: &mut BodyBuilder) {
        let Output { is_needed, locals, labels, namer, .. } = self.output;
        let Draft { statements, operands, variables, .. } = &*self.draft;
        namer.reset();
        locals.clear();
        locals.resize(variables.len(), None);
        is_needed.clear();
        is_needed.extend(variables.iter().map(|it| it.web != NONE));
        for variable in operands.iter().filter_map(|it| it.variable()) {
            is_needed[variable.index()] = true;
        }
        let needed = is_needed.iter().filter(|&&it| it).count();
        let listing = self.input.listing;
        let ends = self.blocks.all[ENTRY + 1..self.blocks.landings].iter();
        let ends = ends.map(|block| &listing.instructions[block.instructions().end - 1]);
        let jumps = ends.filter(|it| it.branches()).count();
        let label_count =
            if jumps + listing.guards.len() > 0 { self.blocks.all.len() + 1 } else { 0 };
        builder.reserve_exact(Capacity {
            units: statements.len(),
            operands: operands.len() + self.draft.implied_operands,
            jump_targets: jumps + listing.case_targets.len(),
            labels: label_count,
            locals: needed,
            name_bytes: 4 * needed + self.names.total_length(self.input.pool),
        });
        labels.clear();
        labels.extend((0..label_count).map(|_| builder.label()));
    }

    #[inline]
    fn block(&mut self, block: usize, builder: &mut BodyBuilder) {
        let mut next = self.draft.last[block];
        while let Some(statement) = self.draft.statements.get(next as usize) {
            self.output.backwards.push(next);
            next = statement.previous;
        }
        while let Some(index) = self.output.backwards.pop() {
            self.statement(self.draft.statements[index as usize], builder);
        }
    }

    #[inline(always)]
    fn local(&mut self, variable: Variable, builder: &mut BodyBuilder) -> Local {
        match self.output.locals[variable.index()] {
            Some(local) => local,
            None => self.declare(variable, builder),
        }
    }

    fn declare(&mut self, variable: Variable, builder: &mut BodyBuilder) -> Local {
        let (ty, web) = (self.types[variable.index()], self.draft.variables[variable.index()].web);
        let name = self.output.namer.next(ty, web == NONE);
        let local = match self.names.get(self.input.pool, web) {
            Some(source_name) => builder.source_local(name, &source_name, ty),
            None => builder.local(name, ty),
        };
        *self.output.locals[variable.index()].insert(local)
    }

    #[inline(always)]
    fn statement(&mut self, statement: Statement, builder: &mut BodyBuilder) {
        self.output.operands.clear();
        for position in statement.operands() {
            let operand = match self.draft.operands[position] {
                Operand::Variable(variable) => self.local(variable, builder).into(),
                Operand::Constant(push) => self.input.constant(push).into(),
            };
            self.output.operands.push(operand);
        }
        let (listing, index) = (self.input.listing, statement.instruction as usize);
        let instruction = &listing.instructions[index];
        let is_call = || {
            statement.operation == Operation::Instruction
                && matches!(instruction, Instruction::Invoke { .. })
        };
        let defined =
            statement.defined.filter(|it| self.output.is_needed[it.index()] || !is_call());
        let defined = defined.map(|variable| self.local(variable, builder));
        builder.set_position(match statement.operation {
            Operation::Bind(Binding::This(_) | Binding::Parameter(..)) => Position::default(),
            _ => listing.origins[index].into(),
        });
        let Output { operands, labels, cases, .. } = self.output;
        match (statement.operation, defined) {
            (Operation::Instruction, _) => {
                let writer = Writer { listing, blocks: self.blocks, labels, operands, builder };
                writer.write(instruction, defined, cases)
            }
            (Operation::Bind(binding), Some(local)) => builder.push(Stmt::Identity(local, binding)),
            (Operation::Copy, Some(local)) => builder.assign(local, operands[0]),
            (Operation::Cast, Some(local)) => {
                builder.implied_cast(local, statement.result, operands[0])
            }
            _ => builder.push(Stmt::Nop),
        };
    }
}
