//! Where widening stops.

use flowthrough_core::flow::SparseSet;
use flowthrough_core::flow::lattice::Width;
use flowthrough_core::ir::{BinaryOp, Body, Constant, Immediate, Local, Stmt, Value};

use crate::origins::Origins;

/// Each threshold may cost a trip round the loop, so a local that is compared with many constants
/// keeps only this many of the least, and of the greatest.
const KEPT_AT_EACH_END: usize = 2;

/// The constants that each local is compared with, sorted.
#[derive(Clone, Debug)]
pub(super) struct Thresholds(Vec<(Local, i64)>);

impl Thresholds {
    pub(super) fn new(body: &Body, origins: &Origins<'_>) -> Self {
        let mut all = Vec::new();
        for unit in body.units() {
            let (left, right) = match body.stmt(unit) {
                Stmt::If(condition, _) => (condition.left, condition.right),
                Stmt::Assign(
                    _,
                    Value::Binary(BinaryOp::Cmp | BinaryOp::Compare(_), left, right),
                ) => (left, right),
                _ => continue,
            };
            let number = |operand: Immediate| {
                let origin = operand.as_local().and_then(|local| origins.value(local, unit));
                match origin.unwrap_or(operand.into()) {
                    Value::Constant(Constant::Int(number)) => Some(number.into()),
                    Value::Constant(Constant::Long(number)) => Some(number),
                    _ => None,
                }
            };
            for (operand, other) in [(left, right), (right, left)] {
                if let (Immediate::Local(local), Some(number)) = (operand, number(other)) {
                    all.extend(origins.copies(local, unit).map(|local| (local, number)));
                }
            }
        }
        all.sort_unstable();
        all.dedup();
        Self(all)
    }

    /// A local's constants and 0, each with its neighbours, and the last values from which a step
    /// of one does not overflow.
    pub(super) fn of(&self, local: Local, width: Width) -> SparseSet<i64> {
        let rest = &self.0[self.0.partition_point(|it| it.0 < local)..];
        let own = &rest[..rest.partition_point(|it| it.0 == local)];
        let ends = own.iter().take(KEPT_AT_EACH_END).chain(own.iter().rev().take(KEPT_AT_EACH_END));
        let constants = ends.map(|it| it.1).chain([0]);
        let safe = width.range().bounds().into_iter().flat_map(|(low, high)| [low + 1, high - 1]);
        constants
            .flat_map(|it| [it.saturating_sub(1), it, it.saturating_add(1)])
            .chain(safe)
            .collect()
    }
}
