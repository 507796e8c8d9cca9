//! What the parser hands to the lowering: expressions, labels and faults.

use flowthrough_core::ir::{BinaryOp, UnaryOp};

/// An expression. A run of operators is one node, so a tree is only as deep as the text nests.
#[derive(Debug)]
pub(crate) enum Expression<'a> {
    Number(i64),
    Variable(&'a str),
    Unary(UnaryOp, Box<Self>),
    /// An operand, and the steps that are applied to it from left to right.
    Chain(Box<Self>, Vec<(Step, Self)>),
    /// Operands joined by one short-circuiting operator.
    Logical(Connective, Vec<Self>),
    /// `condition ? then : otherwise`
    Conditional(Box<[Self; 3]>),
    NewArray(Box<Self>),
    Call(Call<'a>),
}

/// How a [chain](Expression::Chain) takes in its next operand.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Binary(BinaryOp),
    Index,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Connective {
    And,
    Or,
}

#[derive(Debug)]
pub(crate) struct Call<'a> {
    pub(crate) name: &'a str,
    pub(crate) arguments: Vec<Expression<'a>>,
}

/// What an assignment writes to.
#[derive(Debug)]
pub(crate) enum Destination<'a> {
    Variable(&'a str),
    Element { array: Expression<'a>, index: Expression<'a> },
}

/// A label of the text, where it is defined or used.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SourceLabel<'a> {
    /// The same for `3`, `03` and `(3)`.
    pub(crate) name: &'a str,
    pub(crate) is_parenthesised: bool,
    pub(crate) offset: usize,
}

impl SourceLabel<'_> {
    pub(crate) fn spelling(&self) -> String {
        if self.is_parenthesised { format!("({})", self.name) } else { self.name.to_owned() }
    }
}

/// What is wrong at a byte offset of the text.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) offset: usize,
    pub(crate) cause: Box<str>,
}

pub(crate) type Checked<T = ()> = Result<T, Fault>;

pub(crate) fn fault<T>(offset: usize, cause: impl Into<Box<str>>) -> Checked<T> {
    Err(Fault { offset, cause: cause.into() })
}
