//! What a method's code asks the JVM to link, which can be read without building its body.

use super::{
    Body, ClassName, Constant, FieldSignature, Immediate, InvokeKind, MethodSignature, Operation,
    Place, Stmt, Unit, Value,
};

/// A use of a class or member that can make other code run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mention {
    /// A call of this method.
    Invoke(InvokeKind, MethodSignature),
    /// An allocation of an instance of this class.
    New(ClassName),
    /// A read or write of this static field.
    StaticField(FieldSignature),
    /// A constant that [needs linking](Constant::needs_linking).
    Constant(Constant),
}

/// Where a [`Mention`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Spot {
    /// At this offset of the bytecode. A subroutine's instruction has several units, and an
    /// unreachable one has none.
    Offset(u32),
    /// In this unit.
    Unit(Unit),
}

impl Body {
    /// What a unit mentions: its constants, then its operation.
    #[inline]
    pub fn mentions(&self, unit: Unit) -> impl Iterator<Item = Mention> {
        let constants = self.operands(unit).iter().filter_map(|operand| match *operand {
            Immediate::Constant(it) if it.needs_linking() => Some(Mention::Constant(it)),
            _ => None,
        });
        constants.chain(self.operation_mention(unit))
    }

    #[inline]
    fn operation_mention(&self, unit: Unit) -> Option<Mention> {
        use Operation::{Access, Allocate, Invoke};
        let stmt =
            matches!(self.operation(unit), Access | Allocate | Invoke).then(|| self.stmt(unit))?;
        match (stmt, stmt.place()) {
            (Stmt::Assign(_, Value::New(class)), _) => Some(Mention::New(class)),
            (_, Some(Place::StaticField(field))) => Some(Mention::StaticField(field)),
            _ => stmt.invoke().map(|call| Mention::Invoke(call.kind, call.method)),
        }
    }

    /// Appends the mentions of all units, in order.
    pub(super) fn list_mentions(&self, into: &mut Vec<(Spot, Mention)>) {
        for unit in self.units() {
            into.extend(self.mentions(unit).map(|mention| (Spot::Unit(unit), mention)));
        }
    }
}
