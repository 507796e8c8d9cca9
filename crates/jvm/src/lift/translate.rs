//! Step 3: runs each block once on a stack of operands, and writes a statement for each
//! instruction that computes something.
//!
//! Statements keep the order of their instructions, so no effect moves. Locals and constants wait
//! on the stack, and a store is folded into the statement that computed the value where it can be.

use flowthrough_core::ir::{Binding, Constant, Type};

use super::Input;
use super::blocks::{Blocks, ENTRY, NONE};
use super::budget::Budget;
use super::draft::{Draft, Operand, Operation, Statement, Variable};
use super::webs::Webs;
use crate::baf::{Instruction, kind_of, words};
use crate::fault::{Fault, Result};

/// A value on the stack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stacked {
    pub(super) operand: Operand,
    /// As [`kind_of`] gives it.
    pub(super) kind: Type,
}

/// Translates one block.
pub(super) struct Translator<'a> {
    pub(super) input: &'a Input<'a>,
    pub(super) blocks: &'a Blocks,
    pub(super) webs: &'a mut Webs,
    pub(super) draft: &'a mut Draft,
    pub(super) stack: &'a mut Vec<Stacked>,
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
            Instruction::Push(constant) => {
                let (operand, ty) =
                    (Operand::Constant(self.index as u32), constant.ty(self.input.scene));
                if constant.needs_linking() {
                    self.draft.operands.push(operand);
                    self.compute(Operation::Copy, 1, ty);
                } else {
                    self.push(operand, kind_of(ty));
                }
            }
            Instruction::Load(kind, _) => {
                let variable = self.next_web_variable(kind)?;
                self.push(variable.into(), kind);
            }
            Instruction::Store(kind, _) => self.store(kind)?,
            Instruction::Increment(..) => self.increment()?,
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
    fn push(&mut self, operand: Operand, kind: Type) {
        self.stack.push(Stacked { operand, kind });
    }

    /// Where the top `count` words of the stack begin, which must not be inside a value.
    #[inline]
    fn boundary(&self, count: usize) -> Result<usize> {
        let (mut start, mut taken) = (self.stack.len(), 0);
        while taken < count {
            start = start.checked_sub(1).ok_or_else(underflow)?;
            taken += words(self.stack[start].kind);
        }
        if taken > count {
            return Err(Fault::new("the instruction takes half of a long or double"));
        }
        Ok(start)
    }

    fn duplicate(&mut self, words: usize, beneath: usize) -> Result<()> {
        let (start, destination) = (self.boundary(words)?, self.boundary(words + beneath)?);
        let count = self.stack.len() - start;
        for position in start..start + count {
            let value = self.stack[position];
            if let Operand::Variable(variable) = value.operand {
                self.draft.variables[variable.index()].is_duplicated = true;
            }
            self.stack.push(value);
        }
        if beneath > 0 {
            self.stack[destination..].rotate_right(count);
        }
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
            let kind = kind_of(result);
            let variable = self.draft.add_variable(kind);
            (statement.defined, statement.result) = (Some(variable), result);
            self.push(variable.into(), kind);
        }
        self.draft.append(self.block, statement);
    }

    /// Translates an instruction that pops operands and pushes at most one result.
    #[inline(always)]
    fn operate(&mut self, instruction: &Instruction) -> Result<()> {
        let typing = instruction.typing(self.input.scene);
        let (first, count) = (self.draft.operands.len(), typing.operand_count());
        let start = self.stack.len().checked_sub(count).ok_or_else(underflow)?;
        let mut values = self.stack[start..].iter();
        typing.operands().try_for_each(|ty| match values.next() {
            Some(value) if value.kind == kind_of(ty) => Ok(()),
            _ => Err(mismatch("the stack", kind_of(ty))),
        })?;
        self.draft.operands.extend(self.stack[start..].iter().map(|value| value.operand));
        self.stack.truncate(start);
        let statement = self.draft.statement(Operation::Instruction, self.index, count);
        if self.draft.statements.last().is_some_and(|it| it.operation == Operation::Copy) {
            statement.operands().rev().for_each(|position| self.take_back_constant(position));
        }
        if let Some(&operand @ Operand::Constant(_)) = self.draft.operands.get(first)
            && has_base(instruction)
        {
            self.draft.operands[first] = self.copy_to_temporary(operand, Type::OBJECT).into();
        }
        self.draft.implied_operands += usize::from(matches!(instruction, Instruction::If(..)));
        self.finish(statement, typing.result);
        Ok(())
    }

    /// A constant that needs linking gets a statement, as linking can fail. If nothing has
    /// happened between that and its use, the use can link it.
    fn take_back_constant(&mut self, position: usize) {
        let last = self.draft.last[self.block];
        if let Some(statement) = self.draft.statements.get(last as usize)
            && statement.operation == Operation::Copy
            && self.draft.is_sole_source(last, self.draft.operands[position])
            && let value @ Operand::Constant(push) = self.draft.operands[statement.operands().start]
            && !matches!(self.input.constant(push), Constant::Dynamic(_))
        {
            // The current block's last statement is the latest of all.
            self.draft.last[self.block] = statement.previous;
            self.draft.statements.pop();
            self.draft.operands[position] = value;
        }
    }

    fn copy_to_temporary(&mut self, value: Operand, kind: Type) -> Variable {
        let temporary = self.draft.add_variable(kind);
        let copy = self.draft.copy(temporary, value, self.index);
        self.draft.append(self.block, copy);
        temporary
    }

    /// The variable of the web that the next access belongs to.
    #[inline(always)]
    fn next_web_variable(&mut self, kind: Type) -> Result<Variable> {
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
        let Stacked { operand: value, kind: found } = self.stack.pop().ok_or_else(underflow)?;
        if found != kind {
            return Err(mismatch("the stack", kind));
        }
        if matches!(value, Operand::Constant(push) if self.input.constant(push) == Constant::Null) {
            self.save_released()?;
        }
        let root = self.webs.web(self.access);
        let web = &mut self.webs.accesses[root];
        // A web's only write comes before all its reads, so it can take over the temporary.
        if let (1, None, Operand::Variable(temporary)) = (web.writes, web.variable, value)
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
            self.lock_stored_constant(value, target);
        }
        Ok(())
    }

    /// Makes `synchronized ("lock")` lock the local that it will unlock. The JIT compilers take two
    /// loads of a constant for two objects, and give up on the method.
    fn lock_stored_constant(&mut self, value: Operand, local: Variable) {
        if matches!(value, Operand::Constant(_))
            && self.input.listing.instructions.get(self.index + 1)
                == Some(&Instruction::EnterMonitor)
            && let Some(top) = self.stack.last_mut().filter(|top| top.operand == value)
        {
            top.operand = local.into();
        }
    }

    /// Saves what the stack has loaded from a slot that is about to be emptied, as in
    /// `f(x, x = null)`. The local then dies here, and written code can let go of its object too.
    fn save_released(&mut self) -> Result<()> {
        let slot = self.webs.accesses[self.access].slot;
        self.budget.spend_lightly(self.stack.len(), "values on the stack")?;
        for position in 0..self.stack.len() {
            let Operand::Variable(variable) = self.stack[position].operand else { continue };
            let web = self.draft.variables[variable.index()].web;
            if self.webs.accesses.get(web as usize).is_some_and(|it| it.slot == slot) {
                self.save_stacked(variable)?;
            }
        }
        Ok(())
    }

    fn increment(&mut self) -> Result<()> {
        let variable = self.next_web_variable(Type::INT)?;
        let target = self.next_web_variable(Type::INT)?;
        self.save_stacked(target)?;
        self.draft.operands.push(variable.into());
        self.draft.implied_operands += 1;
        let mut sum = self.draft.statement(Operation::Instruction, self.index, 1);
        (sum.defined, sum.result) = (Some(target), Type::INT);
        self.draft.append(self.block, sum);
        Ok(())
    }

    /// Saves the value of a variable that is about to change, if the stack still refers to it.
    #[inline]
    fn save_stacked(&mut self, variable: Variable) -> Result<()> {
        self.budget.spend_lightly(self.stack.len(), "values on the stack")?;
        let is_old = |value: &Stacked| value.operand == variable.into();
        if let Some(first) = self.stack.iter().position(is_old) {
            let saved = self.copy_to_temporary(variable.into(), self.stack[first].kind);
            for (count, value) in self.stack[first..].iter_mut().filter(|it| is_old(it)).enumerate()
            {
                value.operand = saved.into();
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
fn underflow() -> Fault {
    Fault::new("the stack has too few values")
}

#[cold]
fn mismatch(place: &str, kind: Type) -> Fault {
    match kind {
        Type::OBJECT => Fault::new(format!("{place} does not hold the reference that is needed")),
        _ => Fault::new(format!("{place} does not hold the {kind:?} that is needed")),
    }
}
