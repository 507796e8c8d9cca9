//! What a local was computed from, so that a test of it can teach something about other locals.

use std::sync::OnceLock;

use flowthrough_core::flow::{BitSet, FlowSet, SharedSet};
use flowthrough_core::ir::{
    Body, Comparison, Condition, Constant, Dialect, Immediate, Local, Operation, Stmt, Type, Unit,
    Value,
};
use smallvec::{SmallVec, smallvec};

use crate::unassigned::read_unassigned;

/// How many units are searched for a definition, and how many copies are followed.
const REACH: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Definitions {
    None,
    Entry,
    One(Unit),
    Many,
}

/// Finds the assignment `x = e` after which neither `x` nor an operand of `e` has changed.
///
/// It looks a few units back within a block. Further away it needs all those locals to have one
/// definition, and none to be read before it is assigned: each definition then dominates the next.
/// Answers depend on no fact, so they keep an analysis monotone.
#[derive(Clone, Debug)]
pub(crate) struct Origins<'b> {
    body: &'b Body,
    definitions: SmallVec<[Definitions; 32]>,
    /// The units that a jump or an exception leads to.
    targets: BitSet<Unit>,
    read_unassigned: OnceLock<SharedSet<Local>>,
}

impl<'b> Origins<'b> {
    pub(crate) fn new(body: &'b Body) -> Self {
        let mut definitions: SmallVec<[_; 32]> = smallvec![Definitions::None; body.local_count()];
        if body.dialect() == Dialect::Textbook {
            for input in body.locals().filter(|&local| body.is_input(local)) {
                definitions[input.index()] = Definitions::Entry;
            }
        }
        let mut targets: BitSet<Unit> = body.traps().iter().map(|trap| trap.handler).collect();
        for unit in body.units() {
            match body.defined_local(unit).map(|local| &mut definitions[local.index()]) {
                Some(known @ Definitions::None) => *known = Definitions::One(unit),
                Some(known) => *known = Definitions::Many,
                None => body.jump_targets(unit).iter().for_each(|&it| targets.insert(it)),
            }
        }
        Self { body, definitions, targets, read_unassigned: OnceLock::new() }
    }

    /// The unit that control must have come from.
    #[inline]
    pub(crate) fn only_predecessor(&self, unit: Unit) -> Option<Unit> {
        if self.targets.contains(unit) { None } else { self.body.previous(unit) }
    }

    /// The unit that defines a local, if there is just one.
    pub(crate) fn sole_definition(&self, local: Local) -> Option<Unit> {
        match self.definitions[local.index()] {
            Definitions::One(unit) => Some(unit),
            _ => None,
        }
    }

    /// A copy, cast, `instanceof` or arithmetic that would give `local` the value that it has
    /// before `unit`, which reads it or a local that is computed from it.
    #[inline]
    pub(crate) fn value(&self, local: Local, unit: Unit) -> Option<Value<'b>> {
        let definition = match self.definitions[local.index()] {
            Definitions::One(it) if !self.computes(it) => return None,
            Definitions::One(it) if self.is_fixed(local) && self.has_fixed_operands(it) => it,
            _ => self.nearby_definition(local, unit).filter(|&it| self.computes(it))?,
        };
        match self.body.stmt(definition) {
            Stmt::Assign(_, value) => Some(value),
            _ => None,
        }
    }

    /// `local`, the local that it is a copy or checked cast of, and so on.
    #[inline]
    pub(crate) fn copies(&self, local: Local, unit: Unit) -> impl Iterator<Item = Local> {
        let source = move |&local: &Local| self.value(local, unit)?.copied()?.as_local();
        std::iter::successors(Some(local), source).take(REACH)
    }

    /// The `instanceof` whose result the condition of `unit` tests, and what it must have been.
    #[inline]
    pub(crate) fn type_test(&self, test: Condition, unit: Unit) -> Option<(Local, Type, bool)> {
        let Immediate::Constant(Constant::Int(truth @ 0..=1)) = test.right else { return None };
        let Value::InstanceOf(operand, ty) = self.value(test.left.as_local()?, unit)? else {
            return None;
        };
        match test.comparison {
            Comparison::Eq => Some((operand.as_local()?, ty, truth == 1)),
            Comparison::Ne => Some((operand.as_local()?, ty, truth == 0)),
            _ => None,
        }
    }

    #[inline]
    fn computes(&self, unit: Unit) -> bool {
        use Operation::{Binary, Cast, Copy, InstanceOf, Unary};
        matches!(self.body.operation(unit), Copy | Binary | Unary | Cast | InstanceOf)
    }

    fn has_fixed_operands(&self, unit: Unit) -> bool {
        self.body.used_locals(unit).all(|it| self.is_fixed(it))
    }

    /// Whether every read of a local gets its value from one place.
    #[inline]
    fn is_fixed(&self, local: Local) -> bool {
        let unassigned = || self.read_unassigned.get_or_init(|| read_unassigned(self.body));
        match self.definitions[local.index()] {
            Definitions::None | Definitions::Entry => true,
            Definitions::One(_) => self.body.is_verified() || !unassigned().contains(local),
            Definitions::Many => false,
        }
    }

    fn nearby_definition(&self, local: Local, mut unit: Unit) -> Option<Unit> {
        let mut assigned = [None; REACH];
        for distance in 0..REACH {
            unit = self.only_predecessor(unit)?;
            assigned[distance] = self.body.defined_local(unit);
            if assigned[distance] == Some(local) {
                let is_current = |operand| !assigned.contains(&Some(operand));
                return self.body.used_locals(unit).all(is_current).then_some(unit);
            }
        }
        None
    }
}
