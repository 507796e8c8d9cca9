//! A body in the making: statements without types, which later steps can still insert among.

use std::ops::Range;

use flowthrough_core::ir::{Binding, Type};

use super::blocks::NONE;

/// What a statement does with its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    /// What its instruction does.
    Instruction,
    Copy,
    Bind(Binding),
    /// A cast to its result type, which typing has added.
    Cast,
    /// Stands in a trap that would otherwise cover nothing.
    Nop,
}

#[derive(Clone, Copy)]
pub(super) struct Statement {
    pub(super) operation: Operation,
    /// The index of the instruction that it comes from.
    pub(super) instruction: u32,
    pub(super) defined: Option<Variable>,
    /// The type of the result, as far as the instruction tells it.
    pub(super) result: Type,
    first_operand: u32,
    operand_count: u32,
    /// The statement before it in its block.
    pub(super) previous: u32,
}

impl Statement {
    #[inline]
    pub(super) fn operands(&self) -> Range<usize> {
        self.first_operand as usize..(self.first_operand + self.operand_count) as usize
    }
}

/// A local-to-be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Variable(u32);

impl Variable {
    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operand {
    Variable(Variable),
    /// The constant that the instruction with this index pushes.
    Constant(u32),
}

impl Operand {
    #[inline]
    pub(super) fn variable(self) -> Option<Variable> {
        match self {
            Self::Variable(variable) => Some(variable),
            Self::Constant(_) => None,
        }
    }
}

impl From<Variable> for Operand {
    #[inline]
    fn from(variable: Variable) -> Self {
        Self::Variable(variable)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Declaration {
    /// As [`kind_of`](crate::baf::kind_of) gives it.
    pub(super) kind: Type,
    /// The web that it stands for, or `NONE` if it holds a value of the stack.
    pub(super) web: u32,
    /// Whether it may stand on the stack twice.
    pub(super) is_duplicated: bool,
}

#[derive(Default)]
pub(super) struct Draft {
    /// In the order of their making, which for the first of them is reverse postorder.
    pub(super) statements: Vec<Statement>,
    pub(super) operands: Vec<Operand>,
    /// How many more the body will have: zeros to compare with, and amounts of increments.
    pub(super) implied_operands: usize,
    pub(super) variables: Vec<Declaration>,
    /// The last statement of each block.
    pub(super) last: Vec<u32>,
}

impl Draft {
    pub(super) fn reset(&mut self, blocks: usize) {
        self.statements.clear();
        self.operands.clear();
        self.implied_operands = 0;
        self.variables.clear();
        self.last.clear();
        self.last.resize(blocks, NONE);
    }

    #[inline]
    pub(super) fn add_variable(&mut self, kind: Type) -> Variable {
        self.variables.push(Declaration { kind, web: NONE, is_duplicated: false });
        Variable(self.variables.len() as u32 - 1)
    }

    /// A statement, in no block yet, whose operands are the last `operand_count` that were added.
    #[inline]
    pub(super) fn statement(
        &self,
        operation: Operation,
        instruction: usize,
        operand_count: usize,
    ) -> Statement {
        Statement {
            operation,
            instruction: instruction as u32,
            defined: None,
            result: Type::VOID,
            first_operand: (self.operands.len() - operand_count) as u32,
            operand_count: operand_count as u32,
            previous: NONE,
        }
    }

    /// `target = value`, in no block yet.
    #[inline]
    pub(super) fn copy(
        &mut self,
        target: Variable,
        value: Operand,
        instruction: usize,
    ) -> Statement {
        self.operands.push(value);
        Statement { defined: Some(target), ..self.statement(Operation::Copy, instruction, 1) }
    }

    #[inline]
    pub(super) fn append(&mut self, block: usize, statement: Statement) {
        let previous = std::mem::replace(&mut self.last[block], self.statements.len() as u32);
        self.statements.push(Statement { previous, ..statement });
    }

    pub(super) fn insert_before(&mut self, successor: usize, statement: Statement) {
        let index = self.statements.len() as u32;
        let previous = std::mem::replace(&mut self.statements[successor].previous, index);
        self.statements.push(Statement { previous, ..statement });
    }

    /// Whether `statement` computes `value`, and nothing but one place on the stack refers to it.
    #[inline]
    pub(super) fn is_sole_source(&self, statement: u32, value: Operand) -> bool {
        let Operand::Variable(variable) = value else { return false };
        let declaration = &self.variables[variable.index()];
        self.statements.get(statement as usize).is_some_and(|it| it.defined == Some(variable))
            && declaration.web == NONE
            && !declaration.is_duplicated
    }
}
