//! Step 3: runs each block once on a stack of operands, and writes a statement for each
//! instruction that computes something.
//!
//! Statements keep the order of their instructions, so no effect moves. Locals and constants wait
//! on the stack, and a store is folded into the statement that computed the value where it can be.

use flowthrough_core::ir::{Binding, Constant, Immediate, Local, Type};

use super::Input;
use super::blocks::{Blocks, ENTRY, NONE};
use super::budget::Budget;
use super::draft::{Draft, Operation, Statement, kind_of};
use super::webs::Webs;
use crate::baf::{Instruction, needs_linking, words};
use crate::fault::{Fault, Result};

/// A word of the stack. A `long` or `double` is its operand with `None` on top.
pub(super) type Word = Option<Immediate>;

/// Translates one block.
pub(super) struct Translator<'a> {
    pub(super) input: &'a Input<'a>,
    pub(super) blocks: &'a Blocks,
    pub(super) webs: &'a mut Webs,
    pub(super) draft: &'a mut Draft,
    pub(super) stack: &'a mut Vec<Word>,
    pub(super) block: usize,
    /// The current instruction.
    pub(super) index: usize,
    /// The next access to a slot.
    pub(super) access: usize,
    pub(super) budget: &'a mut Budget,
}

impl Translator<'_> {
    pub(super) fn run(&mut self) -> Result<()> {
        if self.block == ENTRY {
            for (binding, ty) in self.input.bindings() {
                self.compute(Operation::Bind(binding), 0, ty);
                self.store(kind_of(ty))?;
            }
        } else if self.block >= self.blocks.landings {
            self.compute(Operation::Bind(Binding::CaughtException), 0, Type::THROWABLE);
        }
        let listing = self.input.listing;
        for index in self.blocks.all[self.block].instructions() {
            self.index = index;
            let at = |fault: Fault| fault.at(listing.origins[index].offset);
            self.instruction(&listing.instructions[index]).map_err(at)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn instruction(&mut self, instruction: &Instruction) -> Result<()> {
        match *instruction {
            Instruction::Nop => {}
            Instruction::Push(constant) if needs_linking(constant) => {
                self.draft.operands.push(constant.into());
                self.compute(Operation::Copy, 1, constant.ty(self.input.scene));
            }
            Instruction::Push(constant) => {
                self.push(constant.into(), self.draft.kind(constant.into()))
            }
            Instruction::Load(kind, _) => {
                let variable = self.next_web_variable(kind)?;
                self.push(variable.into(), kind);
            }
            Instruction::Store(kind, _) => self.store(kind)?,
            Instruction::Increment(_, amount) => self.increment(amount)?,
            Instruction::Pop(words) => self.stack.truncate(self.boundary(words.into())?),
            Instruction::Dup { words, beneath } => self.duplicate(words.into(), beneath.into())?,
            Instruction::Swap => {
                let (lower, upper) = (self.boundary(2)?, self.boundary(1)?);
                self.stack.swap(lower, upper);
            }
            Instruction::Ret(_) | Instruction::Jsr(_) => {
                return Err(Fault::new("ret is reached outside of a subroutine"));
            }
            Instruction::Return(kind) if kind != kind_of(self.input.prototype.result) => {
                return Err(Fault::new("the instruction does not return the method's type"));
            }
            _ => self.operate(instruction)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, value: Immediate, kind: Type) {
        self.stack.push(Some(value));
        if words(kind) == 2 {
            self.stack.push(None);
        }
    }

    /// Where the top `words` of the stack begin, which must not be inside a value.
    #[inline(always)]
    fn boundary(&self, words: usize) -> Result<usize> {
        match self.stack.len().checked_sub(words) {
            Some(start) if self.stack.get(start) != Some(&None) => Ok(start),
            Some(_) => Err(Fault::new("the instruction takes half of a long or double")),
            None => Err(Fault::new("the stack has too few values")),
        }
    }

    /// Pops a value of this kind.
    #[inline(always)]
    fn pop(&mut self, kind: Type) -> Result<Immediate> {
        let start = self.boundary(words(kind))?;
        match self.stack[start] {
            Some(value) if self.draft.kind(value) == kind => {
                self.stack.truncate(start);
                Ok(value)
            }
            _ => Err(mismatch("the stack", kind)),
        }
    }

    fn duplicate(&mut self, words: usize, beneath: usize) -> Result<()> {
        let (start, destination) = (self.boundary(words)?, self.boundary(words + beneath)?);
        for variable in self.stack[start..].iter().flatten().filter_map(|it| it.as_local()) {
            self.draft.variables[variable.index()].is_duplicated = true;
        }
        self.stack.extend_from_within(start..);
        self.stack[destination..].rotate_right(words);
        Ok(())
    }

    /// Adds a statement on the operands that were added last, and pushes its result.
    #[inline(always)]
    fn compute(&mut self, operation: Operation, operand_count: usize, result: Type) {
        let statement = self.draft.statement(operation, self.index, operand_count);
        self.finish(statement, result);
    }

    #[inline(always)]
    fn finish(&mut self, mut statement: Statement, result: Type) {
        if result != Type::VOID {
            let variable = self.draft.add_variable(kind_of(result));
            (statement.defined, statement.result) = (Some(variable), result);
            self.push(variable.into(), result);
        }
        self.draft.append(self.block, statement);
    }

    /// Translates an instruction that pops operands and pushes at most one result.
    #[inline(always)]
    fn operate(&mut self, instruction: &Instruction) -> Result<()> {
        let typing = instruction.typing(self.input.scene);
        let first = self.draft.operands.len();
        for ty in typing.operands().rev() {
            let operand = self.pop(kind_of(ty))?;
            let operand = self.take_back_constant(operand);
            self.draft.operands.push(operand);
        }
        self.draft.operands[first..].reverse();
        let count = self.draft.operands.len() - first;
        let statement = self.draft.statement(Operation::Instruction, self.index, count);
        if let Some(&constant @ Immediate::Constant(_)) = self.draft.operands.get(first)
            && has_base(instruction)
        {
            self.draft.operands[first] = self.copy_to_temporary(constant).into();
        }
        self.finish(statement, typing.result);
        Ok(())
    }

    /// A constant that needs linking gets a statement, as linking can fail. If nothing has
    /// happened between that and its use, the use can link it.
    #[inline(always)]
    fn take_back_constant(&mut self, operand: Immediate) -> Immediate {
        let last = self.draft.last[self.block];
        if let Some(statement) = self.draft.statements.get(last as usize)
            && statement.operation == Operation::Copy
            && self.draft.is_sole_source(last, operand)
            && let value @ Immediate::Constant(constant) =
                self.draft.operands[statement.operands().start]
            && !matches!(constant, Constant::Dynamic(_))
        {
            // The current block's last statement is the latest of all.
            self.draft.last[self.block] = statement.previous;
            self.draft.statements.pop();
            return value;
        }
        operand
    }

    fn copy_to_temporary(&mut self, value: Immediate) -> Local {
        let temporary = self.draft.add_variable(self.draft.kind(value));
        let copy = self.draft.copy(temporary, value, self.index);
        self.draft.append(self.block, copy);
        temporary
    }

    /// The variable of the web that the next access belongs to.
    #[inline(always)]
    fn next_web_variable(&mut self, kind: Type) -> Result<Local> {
        let web = self.webs.web(self.access);
        self.access += 1;
        let variable = *self.webs.accesses[web].variable.get_or_insert_with(|| {
            let variable = self.draft.add_variable(kind);
            self.draft.variables[variable.index()].web = web as u32;
            variable
        });
        if self.draft.variables[variable.index()].kind != kind {
            return Err(mismatch("the slot", kind));
        }
        Ok(variable)
    }

    fn store(&mut self, kind: Type) -> Result<()> {
        let value = self.pop(kind)?;
        let root = self.webs.web(self.access);
        let web = &mut self.webs.accesses[root];
        // A web's only write comes before all its reads, so it can take over the temporary.
        if let (1, None, Immediate::Local(temporary)) = (web.writes, web.variable, value)
            && self.draft.variables[temporary.index()].web == NONE
        {
            self.draft.variables[temporary.index()].web = root as u32;
            web.variable = Some(temporary);
            self.access += 1;
            return Ok(());
        }
        let is_exposed = web.is_read_by_handler && self.blocks.all[self.block].is_covered;
        let target = self.next_web_variable(kind)?;
        self.save_stacked(target)?;
        let last = self.draft.last[self.block];
        // A handler must be able to see a call's effect without its assignment.
        if self.draft.is_sole_source(last, value) && !(is_exposed && self.runs_code(last)) {
            self.draft.statements[last as usize].defined = Some(target);
        } else {
            let copy = self.draft.copy(target, value, self.index);
            self.draft.append(self.block, copy);
        }
        Ok(())
    }

    fn increment(&mut self, amount: i16) -> Result<()> {
        let variable = self.next_web_variable(Type::INT)?;
        let target = self.next_web_variable(Type::INT)?;
        self.save_stacked(target)?;
        self.draft
            .operands
            .extend([variable.into(), Immediate::from(Constant::Int(amount.into()))]);
        let mut sum = self.draft.statement(Operation::Instruction, self.index, 2);
        (sum.defined, sum.result) = (Some(target), Type::INT);
        self.draft.append(self.block, sum);
        Ok(())
    }

    /// Saves the value of a variable that is about to change, if the stack still refers to it.
    #[inline]
    fn save_stacked(&mut self, variable: Local) -> Result<()> {
        self.budget.spend(self.stack.len() / 32, "values on the stack")?;
        let old = Some(Immediate::Local(variable));
        if let Some(first) = self.stack.iter().position(|word| *word == old) {
            let saved = self.copy_to_temporary(variable.into());
            for (count, word) in self.stack[first..].iter_mut().filter(|it| **it == old).enumerate()
            {
                *word = Some(saved.into());
                self.draft.variables[saved.index()].is_duplicated = count > 0;
            }
        }
        Ok(())
    }

    /// Whether a statement may run other code: a call, a class initialiser or a bootstrap method.
    fn runs_code(&self, statement: u32) -> bool {
        use Instruction::*;
        let statement = &self.draft.statements[statement as usize];
        matches!(
            self.input.listing.instructions[statement.instruction as usize],
            Invoke { .. } | New(_) | StaticGet(_) | Push(Constant::Dynamic(_))
        ) && !matches!(statement.operation, Operation::Bind(_))
    }
}

/// Whether the first operand must be a local.
fn has_base(instruction: &Instruction) -> bool {
    use Instruction::*;
    match instruction {
        Invoke { kind, .. } => kind.has_receiver(),
        _ => matches!(instruction, FieldGet(_) | FieldPut(_) | ArrayRead(_) | ArrayWrite(_)),
    }
}

#[cold]
fn mismatch(place: &str, kind: Type) -> Fault {
    match kind {
        Type::OBJECT => Fault::new(format!("{place} does not hold the reference that is needed")),
        _ => Fault::new(format!("{place} does not hold the {kind:?} that is needed")),
    }
}
