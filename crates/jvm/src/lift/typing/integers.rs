//! Tells `boolean`, `byte`, `char`, `short` and `int` apart, which bytecode does not.
//!
//! A variable gets the narrowest type that holds all its values. If those are only constants, it
//! gets the type that its uses ask for: `boolean` if they allow it, and otherwise the widest.

use flowthrough_core::ir::{Comparison, Type};

use super::references::References;
use super::{Operand, Statement, Typer, Values, Variable};
use crate::baf::Instruction;

/// A set of the five types, as bits in this order.
type Options = u8;
const TYPES: [Type; 5] = [Type::BOOLEAN, Type::BYTE, Type::CHAR, Type::SHORT, Type::INT];
const BOOLEAN: Options = 1;
const BYTE: Options = 2;
const CHAR: Options = 4;
const SHORT: Options = 8;
const INT: Options = 16;
const NUMERIC: Options = BYTE | CHAR | SHORT | INT;
const ANY: Options = BOOLEAN | NUMERIC;

/// Some integer values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Integers {
    /// The types that can hold them all; `int` always can.
    holders: Options,
    /// Whether some have a type of their own, and are no mere constants.
    are_typed: bool,
}

impl Integers {
    #[inline]
    pub(super) fn of(ty: Type) -> Self {
        let holders = match ty {
            Type::BOOLEAN => BOOLEAN,
            Type::BYTE => BYTE | SHORT,
            Type::CHAR => CHAR,
            Type::SHORT => SHORT,
            _ => INT,
        };
        Self { holders: holders | INT, are_typed: true }
    }

    #[inline]
    pub(super) fn constant(value: i32) -> Self {
        let holders = match value {
            0..=1 => ANY,
            2..=0x7f => NUMERIC,
            0x80..=0x7fff => CHAR | SHORT,
            0x8000..=0xffff => CHAR,
            -0x80..0 => BYTE | SHORT,
            -0x8000..-0x80 => SHORT,
            _ => INT,
        };
        Self { holders: holders | INT, are_typed: false }
    }

    /// What `baload` reads from these arrays.
    pub(super) fn elements_of(arrays: References) -> Self {
        let elements = [Type::BOOLEAN, Type::BYTE].into_iter().filter(|&it| arrays.may_hold(it));
        elements.map(Self::of).fold(Self::constant(0), Self::join)
    }

    #[inline]
    pub(super) fn join(self, other: Self) -> Self {
        Self { holders: self.holders & other.holders, are_typed: self.are_typed | other.are_typed }
    }

    /// The result of `&`, `|` or `^`, which is a `boolean` for two of those.
    #[inline]
    pub(super) fn bitwise(self, other: Self) -> Self {
        let both = self.join(other);
        Self { holders: both.holders & (BOOLEAN | INT), ..both }
    }

    #[inline]
    pub(super) fn are_constants(self) -> bool {
        !self.are_typed
    }

    #[inline]
    pub(super) fn narrowest(self) -> Type {
        TYPES[self.holders.trailing_zeros() as usize]
    }
}

/// The types that can be used as `ty`.
fn usable_as(ty: Type) -> Options {
    match ty {
        Type::BOOLEAN => BOOLEAN,
        Type::BYTE => BYTE,
        Type::CHAR => CHAR,
        Type::SHORT => BYTE | SHORT,
        _ => NUMERIC,
    }
}

/// The choice for a variable that holds only constants. Those that are copied to each other form
/// a group, and agree on a type if they can.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// The types that hold its values and suit its uses.
    options: Options,
    /// For the root of a group, the options of all its members.
    shared: Options,
    parent: usize,
}

impl Typer<'_> {
    pub(super) fn choose_for_constants(&mut self) {
        let mut choices = std::mem::take(&mut self.types.choices);
        choices.clear();
        choices.extend(self.types.values.iter().enumerate().map(|(parent, &values)| Choice {
            options: holders(values),
            shared: ANY,
            parent,
        }));
        for statement in &self.draft.statements {
            let operands = &self.draft.operands[statement.operands()];
            if operands.iter().filter_map(|it| it.variable()).any(|it| self.holds_constants(it)) {
                self.narrow_choices(statement, operands, &mut choices);
            }
        }
        let is_open = |index: &usize| are_constants(self.types.values[*index]);
        for index in (0..choices.len()).filter(is_open) {
            let root = root(&mut choices, index);
            choices[root].shared &= choices[index].options;
        }
        for index in (0..choices.len()).filter(is_open) {
            let root = root(&mut choices, index);
            let preferences = [choices[root].shared, choices[index].options];
            let options = preferences.into_iter().find(|&it| it != 0).unwrap_or(INT);
            let position = if options & BOOLEAN == 0 { options.ilog2() } else { 0 };
            self.types.chosen[index] = TYPES[position as usize];
        }
        self.types.choices = choices;
    }

    #[inline]
    fn holds_constants(&self, variable: Variable) -> bool {
        are_constants(self.types.values[variable.index()])
    }

    fn narrow_choices(&self, statement: &Statement, operands: &[Operand], choices: &mut [Choice]) {
        use Comparison::{Eq, Ne};
        let first = statement.operands().start;
        let is_source = |position| position - first < self.source_count(statement);
        self.visit_uses(statement, |position, variable, ty| {
            let suitable = match (self.instruction(statement), statement.defined) {
                _ if !self.holds_constants(variable) => return,
                (_, Some(defined)) if is_source(position) && self.holds_constants(defined) => {
                    let child = root(choices, variable.index());
                    choices[child].parent = root(choices, defined.index());
                    return;
                }
                (_, Some(defined)) if is_source(position) => {
                    usable_as(self.types.chosen[defined.index()])
                }
                (Some(Instruction::If(Eq | Ne, ..)), _) => ANY,
                (Some(Instruction::IfCompare(Eq | Ne, ..)), _) => {
                    let other = operands[1 - (position - first)];
                    NUMERIC | holders(self.values(other))
                }
                (Some(Instruction::ArrayWrite(Type::BYTE)), _) if position == first + 2 => {
                    let array = operands[0].variable().map(|it| self.types.chosen[it.index()]);
                    usable_as(array.and_then(Type::element).unwrap_or(ty))
                }
                _ => usable_as(ty),
            };
            choices[variable.index()].options &= suitable;
        });
    }
}

#[inline]
fn are_constants(values: Values) -> bool {
    matches!(values, Values::Integers(integers) if integers.are_constants())
}

fn holders(values: Values) -> Options {
    if let Values::Integers(integers) = values { integers.holders } else { ANY }
}

fn root(choices: &mut [Choice], mut index: usize) -> usize {
    while choices[index].parent != index {
        choices[index].parent = choices[choices[index].parent].parent;
        index = choices[index].parent;
    }
    index
}
