//! Step 6: writes the draft out as a body, with the blocks in the order of the code.

use flowthrough_core::ir::{
    BinaryOp, Binding, Body, BodyBuilder, Condition, Constant, Dialect, Immediate, Invoke, Label,
    Local, Place, Position, Stmt, Trap, Type, UnaryOp, Value,
};

use super::Input;
use super::blocks::{Blocks, ENTRY, NONE};
use super::draft::{Draft, Operation, Statement};
use super::names::{Namer, SourceNames};
use crate::baf::{BafUnit, Instruction};

#[derive(Default)]
pub(super) struct Output {
    /// Whether each variable is needed: read, a web's, or assigned by other than a call.
    is_needed: Vec<bool>,
    /// The local of each variable that has appeared.
    locals: Vec<Option<Local>>,
    /// By block, and one for the end of the code.
    labels: Vec<Label>,
    /// The statements of one block, from last to first.
    backwards: Vec<u32>,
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
        self.output.labels.clear();
        if blocks.all.len() > 2
            || self
                .input
                .listing
                .jump_targets(self.input.listing.instructions.len() - 1)
                .next()
                .is_some()
        {
            self.output.labels.extend((0..=blocks.all.len()).map(|_| builder.label()));
        }
        self.add_traps(&mut builder);
        self.prepare(&mut builder);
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

    /// Finds the variables that become locals, and makes room for the body.
    fn prepare(&mut self, builder: &mut BodyBuilder) {
        let Output { is_needed, locals, namer, .. } = self.output;
        let Draft { statements, operands, variables, .. } = &*self.draft;
        namer.reset();
        locals.clear();
        locals.resize(variables.len(), None);
        is_needed.clear();
        is_needed.extend(variables.iter().map(|it| it.web != NONE));
        for variable in operands.iter().filter_map(|it| it.as_local()) {
            is_needed[variable.index()] = true;
        }
        let needed = is_needed.iter().filter(|&&it| it).count();
        builder.reserve(statements.len(), needed);
        builder.reserve_operands(operands.len());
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
    fn local(&mut self, variable: Local, builder: &mut BodyBuilder) -> Local {
        match self.output.locals[variable.index()] {
            Some(local) => local,
            None => self.declare(variable, builder),
        }
    }

    fn declare(&mut self, variable: Local, builder: &mut BodyBuilder) -> Local {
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
        for position in statement.operands() {
            if let Immediate::Local(variable) = self.draft.operands[position] {
                self.draft.operands[position] = self.local(variable, builder).into();
            }
        }
        let index = statement.instruction as usize;
        let instruction = &self.input.listing.instructions[index];
        let is_call = statement.operation == Operation::Instruction
            && matches!(instruction, Instruction::Invoke { .. });
        let defined = statement.defined.filter(|it| !is_call || self.output.is_needed[it.index()]);
        let defined = defined.map(|variable| self.local(variable, builder));
        builder.set_position(match statement.operation {
            Operation::Bind(Binding::This(_) | Binding::Parameter(..)) => Position::default(),
            _ => self.input.listing.origins[index].into(),
        });
        let operands = &self.draft.operands[statement.operands()];
        let Some(local) = defined else {
            let stmt = match statement.operation {
                Operation::Instruction => {
                    let (labels, blocks) = (&self.output.labels, self.blocks);
                    let label = |target: BafUnit| labels[blocks.starting_at(target.index())];
                    action(self.input, instruction, operands, label, &mut self.output.cases)
                }
                _ => Stmt::Nop,
            };
            builder.push(stmt);
            return;
        };
        let value = match statement.operation {
            Operation::Bind(binding) => binding.into(),
            Operation::Cast => Value::Cast(statement.result, operands[0]),
            Operation::Instruction => value(instruction, operands),
            Operation::Copy | Operation::Nop => operands[0].into(),
        };
        builder.assign(local, value);
    }
}

#[inline(always)]
fn base(operands: &[Immediate]) -> Local {
    operands[0].as_local().expect("the translation has put a base into a local")
}

/// What an instruction with a result computes.
#[inline(always)]
fn value<'a>(instruction: &Instruction, operands: &'a [Immediate]) -> Value<'a> {
    use Instruction::*;
    match *instruction {
        Increment(..) => Value::Binary(BinaryOp::Add, operands[0], operands[1]),
        Binary(op, _) => Value::Binary(op, operands[0], operands[1]),
        Neg(_) => Value::Unary(UnaryOp::Neg, operands[0]),
        ArrayLength => Value::Unary(UnaryOp::Length, operands[0]),
        Convert(_, ty) | CheckCast(ty) => Value::Cast(ty, operands[0]),
        InstanceOf(ty) => Value::InstanceOf(operands[0], ty),
        New(class) => Value::New(class),
        NewArray(ty) => Value::NewArray(ty.element().expect("it is an array type"), operands[0]),
        NewMultiArray(ty, _) => Value::NewMultiArray(ty, operands),
        Invoke { .. } => call(instruction, operands).into(),
        _ => place(instruction, operands).into(),
    }
}

/// What an instruction without a result does.
#[inline(always)]
fn action<'a>(
    input: &'a Input,
    instruction: &Instruction,
    operands: &'a [Immediate],
    label: impl Fn(BafUnit) -> Label,
    targets: &'a mut Vec<Label>,
) -> Stmt<'a, Label> {
    use Instruction::*;
    match *instruction {
        Invoke { .. } => Stmt::Invoke(call(instruction, operands)),
        If(comparison, ty, target) => {
            let zero = if ty == Type::INT { Constant::Int(0) } else { Constant::Null };
            Stmt::If(Condition::new(operands[0], comparison, zero), label(target))
        }
        IfCompare(comparison, _, target) => {
            Stmt::If(Condition::new(operands[0], comparison, operands[1]), label(target))
        }
        Goto(target) => Stmt::Goto(label(target)),
        TableSwitch(cases, default) | LookupSwitch(cases, default) => {
            let (key, default) = (operands[0], label(default));
            let values = &input.listing.case_values[cases.range()];
            targets.clear();
            targets.extend(input.listing.case_targets[cases.range()].iter().copied().map(label));
            match instruction {
                TableSwitch(..) => Stmt::TableSwitch { key, low: values[0], targets, default },
                _ => Stmt::LookupSwitch { key, values, targets, default },
            }
        }
        Return(Type::VOID) => Stmt::ReturnVoid,
        Return(_) => Stmt::Return(operands[0]),
        Throw => Stmt::Throw(operands[0]),
        EnterMonitor => Stmt::EnterMonitor(operands[0]),
        ExitMonitor => Stmt::ExitMonitor(operands[0]),
        _ => Stmt::Store(place(instruction, operands), operands[operands.len() - 1]),
    }
}

#[inline(always)]
fn place(instruction: &Instruction, operands: &[Immediate]) -> Place {
    use Instruction::*;
    match *instruction {
        FieldGet(field) | FieldPut(field) => Place::InstanceField(base(operands), field),
        StaticGet(field) | StaticPut(field) => Place::StaticField(field),
        ArrayRead(_) | ArrayWrite(_) => Place::ArrayElement(base(operands), operands[1]),
        _ => unreachable!("{instruction:?} makes no statement"),
    }
}

#[inline(always)]
fn call<'a>(instruction: &Instruction, operands: &'a [Immediate]) -> Invoke<'a> {
    let Instruction::Invoke { kind, method, on_interface } = *instruction else {
        unreachable!("{instruction:?} is no call")
    };
    let receiver = kind.has_receiver().then(|| base(operands));
    let arguments = &operands[usize::from(kind.has_receiver())..];
    Invoke { kind, method, receiver, arguments, on_interface }
}
