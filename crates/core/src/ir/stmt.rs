//! Statements: what units do.

use super::{Binding, Comparison, Immediate, Invoke, Local, Place, Unit, Value};

/// What a unit does. [`Body::stmt`](super::Body::stmt) gives one, and edits take one.
///
/// Jimple's assignment has two variants here, [`Assign`](Self::Assign) and
/// [`Store`](Self::Store), so that one which is not three-address code cannot be written.
/// Jumps name [`Unit`]s, or [`Label`](super::Label)s while a body is being built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stmt<'a, Target = Unit> {
    /// `local = value`
    #[doc(alias = "AssignStmt")]
    Assign(Local, Value<'a>),
    /// `place = operand`
    #[doc(alias = "AssignStmt")]
    Store(Place, Immediate),
    /// `local := @binding`
    #[doc(alias = "IdentityStmt")]
    Identity(Local, Binding),
    /// A call whose result, if any, is dropped.
    #[doc(alias = "InvokeStmt")]
    Invoke(Invoke<'a>),
    /// `if condition goto target`
    If(Condition, Target),
    /// `goto target`
    Goto(Target),
    /// A switch over consecutive values.
    TableSwitch {
        /// The value that is tested.
        key: Immediate,
        /// The value of the first case.
        low: i32,
        /// Where `low`, `low + 1` and so on lead.
        targets: &'a [Target],
        /// Where every other value leads.
        default: Target,
    },
    /// A switch over listed values.
    LookupSwitch {
        /// The value that is tested.
        key: Immediate,
        /// The values of the cases.
        values: &'a [i32],
        /// Where each of `values` leads.
        targets: &'a [Target],
        /// Where every other value leads.
        default: Target,
    },
    /// `return operand`
    Return(Immediate),
    /// `return`
    ReturnVoid,
    /// `throw operand`
    Throw(Immediate),
    /// `entermonitor operand`
    EnterMonitor(Immediate),
    /// `exitmonitor operand`
    ExitMonitor(Immediate),
    /// `nop`
    Nop,
    /// `breakpoint`, which does nothing.
    Breakpoint,
    /// `ret local`. Jimple keeps this statement but has no `jsr`; as in Soot, it falls through.
    Ret(Local),
    /// `local = Phi(...)`, in SSA form. The phis of a join stand together at its very start, before
    /// a handler's `@caughtexception` too, and take effect at once.
    #[doc(alias = "PhiExpr")]
    Phi {
        /// The local that is defined.
        local: Local,
        /// The value for each of `predecessors`.
        values: &'a [Immediate],
        /// The units from which control arrives, each once. For a unit that throws to this
        /// handler, the value is the one from before that unit.
        predecessors: &'a [Target],
    },
}

impl<'a, Target> Stmt<'a, Target> {
    /// The call that the statement makes, whether or not it keeps the result.
    #[doc(alias = "getInvokeExpr", alias = "containsInvokeExpr")]
    #[inline]
    pub fn invoke(&self) -> Option<Invoke<'a>> {
        match *self {
            Self::Invoke(invoke) | Self::Assign(_, Value::Invoke(invoke)) => Some(invoke),
            _ => None,
        }
    }

    /// The field or array element that the statement reads or writes.
    #[doc(alias = "getFieldRef", alias = "getArrayRef")]
    #[inline]
    pub fn place(&self) -> Option<Place> {
        match *self {
            Self::Store(place, _) | Self::Assign(_, Value::Load(place)) => Some(place),
            _ => None,
        }
    }
}

/// The operation at the heart of a statement, without its operands. Asking a body for it is a table
/// look-up, where matching on a [`Stmt`] is a jump that the processor often mispredicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// Assigns a local or a constant.
    Copy,
    /// Assigns a [`Value::Binary`].
    Binary,
    /// Assigns a [`Value::Unary`].
    Unary,
    /// Assigns a [`Value::Cast`].
    Cast,
    /// Assigns a [`Value::InstanceOf`].
    InstanceOf,
    /// Allocates an object or an array.
    Allocate,
    /// Calls, whether or not it keeps the result.
    Invoke,
    /// Reads or writes a [`Place`].
    Access,
    /// [`Stmt::Identity`]
    Identity,
    /// Enters or exits a monitor.
    Monitor,
    /// `nop`, `breakpoint` or `ret`.
    Nothing,
    /// [`Stmt::Phi`]
    Phi,
    /// [`Stmt::If`]
    If,
    /// [`Stmt::Goto`]
    Goto,
    /// Either switch.
    Switch,
    /// Returns, with or without a value.
    Return,
    /// [`Stmt::Throw`]
    Throw,
}

impl Operation {
    /// Whether control can go on to the next unit.
    #[inline]
    pub fn falls_through(self) -> bool {
        !matches!(self, Self::Goto | Self::Switch | Self::Return | Self::Throw)
    }

    /// Whether it has jump targets.
    #[inline]
    pub fn branches(self) -> bool {
        matches!(self, Self::If | Self::Goto | Self::Switch)
    }
}

/// The test of an `if`.
#[doc(alias = "ConditionExpr")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    /// The relation.
    pub comparison: Comparison,
    /// Its left operand.
    pub left: Immediate,
    /// Its right operand.
    pub right: Immediate,
}

impl Condition {
    /// `left comparison right`
    #[inline]
    pub fn new(
        left: impl Into<Immediate>,
        comparison: Comparison,
        right: impl Into<Immediate>,
    ) -> Self {
        Self { comparison, left: left.into(), right: right.into() }
    }

    /// The condition that holds exactly when this one does not.
    #[inline]
    pub fn negated(self) -> Self {
        Self { comparison: self.comparison.negated(), ..self }
    }
}
