//! Step 4: gives each variable one type.
//!
//! What the definitions tell flows along copies, array reads and bitwise operators until nothing
//! changes. That alone makes every type sound. Uses matter only where it leaves a choice: among
//! the integer types that can hold some constants, and among the interfaces that some classes
//! share. Classes are loaded only for variables that hold values of different types.

mod arrays;
mod integers;
mod references;

use flowthrough_core::ir::{BinaryOp, Binding, Constant, Type};

use self::integers::Integers;
use self::references::{Bounds, References};
use super::Input;
use super::blocks::{Blocks, NONE};
use super::budget::Budget;
use super::draft::{Draft, Operand, Operation, Statement, Variable};
use crate::baf::Instruction;
use crate::fault::Result;

/// What is known of the values that a variable holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Values {
    /// No definition has been seen.
    Unknown,
    Integers(Integers),
    /// Of `long`, `float` or `double`, as its kind says.
    Numbers,
    References(References),
}

/// A statement whose result depends on the type of a variable.
struct Dependent {
    statement: u32,
    /// The variable's next dependent.
    next: u32,
}

#[derive(Default)]
pub(super) struct Types {
    /// The result: the type of each variable.
    pub(super) chosen: Vec<Type>,
    values: Vec<Values>,
    first_dependent: Vec<u32>,
    dependents: Vec<Dependent>,
    changed: Vec<Variable>,
    bounds: Bounds,
    /// What each landing catches.
    caught: Vec<Values>,
    choices: Vec<integers::Choice>,
}

struct Typer<'a> {
    input: &'a Input<'a>,
    blocks: &'a Blocks,
    draft: &'a mut Draft,
    types: &'a mut Types,
}

impl Types {
    /// Types the variables of `draft`, and adds a cast wherever a use needs more than that type.
    pub(super) fn infer(
        &mut self,
        input: &Input,
        blocks: &Blocks,
        draft: &mut Draft,
        budget: &mut Budget,
    ) -> Result<()> {
        let count = draft.variables.len();
        self.values.clear();
        self.values.resize(count, Values::Unknown);
        self.first_dependent.clear();
        self.first_dependent.resize(count, NONE);
        self.dependents.clear();
        self.changed.clear();
        self.bounds.clear();
        let mut typer = Typer { input, blocks, draft, types: self };
        typer.find_caught();
        typer.propagate(budget)?;
        typer.choose(budget)
    }
}

impl Typer<'_> {
    #[inline]
    fn instruction(&self, statement: &Statement) -> Option<&Instruction> {
        let instructions = &self.input.listing.instructions;
        (statement.operation == Operation::Instruction)
            .then(|| &instructions[statement.instruction as usize])
    }

    fn propagate(&mut self, budget: &mut Budget) -> Result<()> {
        for index in 0..self.draft.statements.len() {
            let statement = self.draft.statements[index];
            let Some(defined) = statement.defined else { continue };
            let sources = self.source_count(&statement);
            if sources == 0 && self.types.values[defined.index()] == Values::Unknown {
                let values = self.result(&statement);
                self.set(defined, values);
                continue;
            }
            let operands = &self.draft.operands[statement.operands()][..sources];
            for source in operands.iter().filter_map(|it| it.variable()) {
                let first = &mut self.types.first_dependent[source.index()];
                let next = std::mem::replace(first, self.types.dependents.len() as u32);
                self.types.dependents.push(Dependent { statement: index as u32, next });
            }
            self.flow(&statement);
        }
        while let Some(variable) = self.types.changed.pop() {
            let mut next = self.types.first_dependent[variable.index()];
            while let Some(dependent) = self.types.dependents.get(next as usize) {
                next = dependent.next;
                self.flow(&{ self.draft.statements[dependent.statement as usize] });
                budget.spend(1, "joins of types")?;
            }
        }
        Ok(())
    }

    /// How many of the first operands decide the type of the result.
    #[inline]
    fn source_count(&self, statement: &Statement) -> usize {
        use BinaryOp::{And, Or, Xor};
        match self.instruction(statement) {
            Some(Instruction::ArrayRead(Type::OBJECT | Type::BYTE)) => 1,
            Some(Instruction::Binary(And | Or | Xor, Type::INT)) => 2,
            _ => usize::from(statement.operation == Operation::Copy),
        }
    }

    #[inline]
    fn set(&mut self, variable: Variable, values: Values) {
        self.types.values[variable.index()] = values;
        if self.types.first_dependent[variable.index()] != NONE {
            self.types.changed.push(variable);
        }
    }

    /// Adds the result of a statement to the values of the variable that it defines.
    fn flow(&mut self, statement: &Statement) {
        let Some(defined) = statement.defined else { return };
        let old = self.types.values[defined.index()];
        let new = match (old, self.result(statement)) {
            (Values::Integers(old), Values::Integers(more)) => Values::Integers(old.join(more)),
            (Values::References(old), Values::References(more)) => {
                Values::References(self.types.bounds.join(self.input.scene, old, more))
            }
            (Values::Unknown, more) => more,
            _ => old,
        };
        if new != old {
            self.set(defined, new);
        }
    }

    #[inline(always)]
    fn result(&mut self, statement: &Statement) -> Values {
        let operand = |position| self.values(self.draft.operands[statement.operands()][position]);
        match (self.source_count(statement), statement.operation) {
            (_, Operation::Bind(Binding::CaughtException)) => {
                self.types.caught[self.landing_of(statement.instruction as usize)]
            }
            (0, _) => Values::of(statement.result),
            (_, Operation::Copy) => operand(0),
            (1, _) => match operand(0) {
                Values::References(arrays) if statement.result == Type::BYTE => {
                    Values::Integers(Integers::elements_of(arrays))
                }
                Values::References(arrays) => {
                    Values::References(self.types.bounds.elements(arrays))
                }
                _ => Values::Unknown,
            },
            _ => match (operand(0), operand(1)) {
                (Values::Integers(left), Values::Integers(right)) => {
                    Values::Integers(left.bitwise(right))
                }
                _ => Values::Unknown,
            },
        }
    }

    #[inline]
    fn values(&self, operand: Operand) -> Values {
        match operand {
            Operand::Variable(variable) => self.types.values[variable.index()],
            Operand::Constant(push) => match self.input.constant(push) {
                Constant::Int(value) => Values::Integers(Integers::constant(value)),
                constant => Values::of(constant.ty(self.input.scene)),
            },
        }
    }

    /// The position among the landings of the one for the handler at this instruction.
    fn landing_of(&self, handler: usize) -> usize {
        let landing = self.blocks.all[self.blocks.starting_at(handler)].landing;
        landing.expect("a handler has a landing") as usize - self.blocks.landings
    }

    fn find_caught(&mut self) {
        self.types.caught.clear();
        self.types.caught.resize(self.blocks.all.len() - self.blocks.landings, Values::Unknown);
        for guard in &self.input.listing.guards {
            let landing = self.landing_of(guard.handler.index());
            let caught = &mut self.types.caught[landing];
            *caught = Values::References(match *caught {
                Values::References(others) => {
                    others.or_exception(self.input.scene, guard.exception)
                }
                _ => References::of(guard.exception.into()),
            });
        }
    }

    fn choose(&mut self, budget: &mut Budget) -> Result<()> {
        let (mut has_constants, mut has_mixtures) = (false, false);
        self.types.chosen.clear();
        let variables = self.types.values.iter().zip(&self.draft.variables);
        self.types.chosen.extend(variables.map(|(values, variable)| match *values {
            Values::Integers(integers) => {
                has_constants |= integers.are_constants();
                integers.narrowest()
            }
            Values::References(references) => {
                has_mixtures |= references.is_mixed;
                references.bound
            }
            Values::Numbers | Values::Unknown => variable.kind,
        }));
        if has_mixtures {
            self.choose_interfaces();
            self.add_casts(budget)?;
        }
        if has_constants {
            self.choose_for_constants();
        }
        Ok(())
    }

    /// Calls `visit` with the position in the draft of each variable that a statement reads, and
    /// with the type that it is read as.
    fn visit_uses(&self, statement: &Statement, mut visit: impl FnMut(usize, Variable, Type)) {
        let mut operands = statement.operands();
        let mut visit = |ty| {
            if let Some(position) = operands.next()
                && let Operand::Variable(variable) = self.draft.operands[position]
            {
                visit(position, variable, ty);
            }
        };
        let defined = statement.defined.map_or(Type::VOID, |it| self.types.chosen[it.index()]);
        match self.instruction(statement) {
            None => visit(defined),
            Some(Instruction::Return(_)) => visit(self.input.prototype.result),
            Some(Instruction::Increment(..)) => visit(Type::INT),
            Some(Instruction::ArrayRead(Type::OBJECT)) => {
                visit(defined.array().unwrap_or(Type::OBJECT));
                visit(Type::INT);
            }
            Some(instruction) => instruction.typing(self.input.scene).operands().for_each(visit),
        }
    }
}

impl Values {
    #[inline]
    fn of(ty: Type) -> Self {
        match ty {
            _ if ty.is_reference() => Self::References(References::of(ty)),
            _ if ty.is_int_like() => Self::Integers(Integers::of(ty)),
            _ => Self::Numbers,
        }
    }
}
