//! Reading WebAssembly 2.0 into instructions on numbered variables: first the locals, then one for
//! each height of the operand stack. Structured control becomes jumps.

use std::ops::Range;

use flowthrough_core::graph::AdjacencyGraph;
use flowthrough_ssa::Variables;
use wasmparser::{
    FuncValidator, FunctionBody, Operator, OperatorsReader, Parser, Result, ValType, ValidPayload,
    Validator, ValidatorResources, WasmFeatures,
};

#[derive(Debug)]
pub enum Action<'a> {
    /// An operator that neither branches nor touches a local.
    Compute(Operator<'a>),
    /// Writes each variable that it reads to another.
    Copy,
    /// Goes to the label that its operand selects, or else to the last.
    Jump(Vec<Label>),
    Return,
}

/// An index into `Function::labels`.
type Label = usize;

pub struct Instruction<'a> {
    pub action: Action<'a>,
    reads: Range<usize>,
    writes: Range<usize>,
}

#[derive(Default)]
pub struct Function<'a> {
    pub index: u32,
    pub local_count: usize,
    pub instructions: Vec<Instruction<'a>>,
    /// The instruction that each label stands before.
    labels: Vec<usize>,
}

/// A `block`, `loop` or `if` that has begun.
struct Open {
    /// Where a branch to it leads.
    target: Label,
    end: Label,
    /// Where an `if` goes on zero, until its `else` is met.
    otherwise: Option<Label>,
}

type Types = FuncValidator<ValidatorResources>;

/// Validates a module, and gives the functions that it defines.
pub fn read(module: &[u8]) -> Result<Vec<Function<'_>>> {
    let mut validator = Validator::new_with_features(WasmFeatures::WASM2);
    let mut functions = Vec::new();
    for payload in Parser::new(0).parse_all(module) {
        if let ValidPayload::Func(function, body) = validator.payload(&payload?)? {
            functions.push(Function::read(function.into_validator(Default::default()), &body)?);
        }
    }
    Ok(functions)
}

impl<'a> Function<'a> {
    fn read(mut types: Types, body: &FunctionBody<'a>) -> Result<Self> {
        let (parameter_count, mut bytes) = (types.len_locals(), body.get_binary_reader());
        types.read_locals(&mut bytes)?;
        let local_count = types.len_locals() as usize;
        let mut function = Self { index: types.index(), local_count, ..Self::default() };
        for local in parameter_count..types.len_locals() {
            let zero = match types.get_local_type(local) {
                Some(ValType::I32) => Operator::I32Const { value: 0 },
                Some(ValType::I64) => Operator::I64Const { value: 0 },
                _ => continue,
            };
            function.push(Action::Compute(zero), 0..0, span(local as usize, 1));
        }

        let (results, _) = arity(&Operator::Return, &types);
        let end = function.label();
        let mut open = vec![Open { target: end, end, otherwise: None }];
        let mut operators = OperatorsReader::new(bytes);
        while !operators.eof() {
            let (operator, offset) = operators.read_with_offset()?;
            // A branch needs the blocks as they are now, and an invalid one must not be translated.
            let stack = Stack::before(&operator, &types, local_count);
            types.op(offset, &operator)?;
            function.translate(operator, stack, &types, &mut open)?;
        }
        operators.finish()?;
        function.push(Action::Return, span(local_count, results), 0..0);
        Ok(function)
    }

    fn translate(
        &mut self,
        operator: Operator<'a>,
        Stack { reads, writes }: Stack,
        types: &Types,
        open: &mut Vec<Open>,
    ) -> Result<()> {
        let local = |index: u32| span(index as usize, 1);
        match operator {
            Operator::LocalGet { local_index } => {
                self.push(Action::Copy, local(local_index), writes)
            }
            Operator::LocalSet { local_index } | Operator::LocalTee { local_index } => {
                self.push(Action::Copy, reads, local(local_index));
            }
            Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } => {
                let [start, end, otherwise] = [(); 3].map(|()| self.label());
                let is_if = matches!(operator, Operator::If { .. });
                if is_if {
                    self.push(Action::Jump(vec![otherwise, start]), reads.end - 1..reads.end, 0..0);
                }
                self.bind(start);
                let target = if matches!(operator, Operator::Loop { .. }) { start } else { end };
                open.push(Open { target, end, otherwise: is_if.then_some(otherwise) });
            }
            Operator::Else => {
                let block = open.last_mut().expect("the validator has seen an `if`");
                self.push(Action::Jump(vec![block.end]), 0..0, 0..0);
                block.otherwise.take().into_iter().for_each(|label| self.bind(label));
            }
            Operator::End => {
                let block = open.pop().expect("the validator has seen a block");
                block.otherwise.into_iter().chain([block.end]).for_each(|label| self.bind(label));
            }
            Operator::Return => self.push(Action::Return, reads, 0..0),
            Operator::Br { relative_depth } => self.branch(relative_depth, reads, types, open),
            Operator::BrIf { relative_depth } => {
                self.switch(&[None, Some(relative_depth)], reads, types, open);
            }
            Operator::BrTable { targets } => {
                let depths = targets.targets().chain([Ok(targets.default())]);
                let depths = depths.map(|it| it.map(Some)).collect::<Result<Vec<_>>>()?;
                self.switch(&depths, reads, types, open);
            }
            Operator::Nop | Operator::Drop => {}
            _ => self.push(Action::Compute(operator), reads, writes),
        }
        Ok(())
    }

    /// Moves `values` to where the block at this depth expects them, and goes there.
    fn branch(&mut self, depth: u32, values: Range<usize>, types: &Types, open: &[Open]) {
        let frame = types.get_control_frame(depth as usize).expect("the depth is valid");
        let places = span(self.local_count + frame.height, values.len());
        if !values.is_empty() && places != values {
            self.push(Action::Copy, values, places);
        }
        self.push(Action::Jump(vec![open[open.len() - 1 - depth as usize].target]), 0..0, 0..0);
    }

    /// Branches to the depth that the last of `reads` selects, or for `None` goes on.
    fn switch(
        &mut self,
        depths: &[Option<u32>],
        reads: Range<usize>,
        types: &Types,
        open: &[Open],
    ) {
        let (selector, cases) = (reads.end - 1, depths.iter().map(|_| self.label()));
        let cases: Vec<_> = cases.collect();
        self.push(Action::Jump(cases.clone()), span(selector, 1), 0..0);
        for (&depth, case) in depths.iter().zip(cases).rev() {
            self.bind(case);
            if let Some(depth) = depth {
                self.branch(depth, reads.start..selector, types, open);
            }
        }
    }

    fn push(&mut self, action: Action<'a>, reads: Range<usize>, writes: Range<usize>) {
        self.instructions.push(Instruction { action, reads, writes });
    }

    fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() - 1
    }

    fn bind(&mut self, label: Label) {
        self.labels[label] = self.instructions.len();
    }

    /// The successors of a jump are in the order of its labels.
    pub fn graph(&self) -> AdjacencyGraph {
        let mut graph = AdjacencyGraph::from_edges(self.instructions.len(), []);
        for (node, instruction) in self.instructions.iter().enumerate() {
            match &instruction.action {
                Action::Jump(to) => to.iter().for_each(|&it| graph.add_edge(node, self.labels[it])),
                Action::Return | Action::Compute(Operator::Unreachable) => {}
                _ => graph.add_edge(node, node + 1),
            }
        }
        graph
    }
}

impl Variables for Function<'_> {
    type Node = usize;

    fn variable_count(&self) -> usize {
        self.instructions.iter().map(|it| it.reads.end.max(it.writes.end)).max().unwrap_or(0)
    }

    fn uses(&self, node: usize) -> impl Iterator<Item = usize> {
        self.instructions[node].reads.clone()
    }

    fn definitions(&self, node: usize) -> impl Iterator<Item = usize> {
        self.instructions[node].writes.clone()
    }
}

/// The variables that an operator pops and pushes.
struct Stack {
    reads: Range<usize>,
    writes: Range<usize>,
}

impl Stack {
    fn before(operator: &Operator<'_>, types: &Types, local_count: usize) -> Self {
        let (pops, pushes) = arity(operator, types);
        // Only unreachable code pops more than there is.
        let base = local_count + (types.operand_stack_height() as usize).saturating_sub(pops);
        Self { reads: span(base, pops), writes: span(base, pushes) }
    }
}

/// An operator that has none is invalid, which the validator will say.
fn arity(operator: &Operator<'_>, types: &Types) -> (usize, usize) {
    let (pops, pushes) = operator.operator_arity(types).unwrap_or_default();
    (pops as usize, pushes as usize)
}

fn span(start: usize, length: usize) -> Range<usize> {
    start..start + length
}
