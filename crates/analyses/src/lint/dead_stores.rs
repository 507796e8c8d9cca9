//! The rule that liveness decides.

use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{BackwardsFlowAnalysis, FlowSet, SolveError};
use flowthrough_core::ir::{Constant, Scene, Stmt, Unit, Value};

use super::source::Source;
use super::{Finding, Rule};
use crate::LiveVariables;

/// A variable whose name starts like this is meant to be left unread.
const UNREAD_ON_PURPOSE: [&str; 4] = ["unused", "ignore", "dummy", "_"];

/// The dead stores among the units that control reaches.
pub(super) fn find(
    source: &Source<'_>,
    graph: &UnitGraph<'_>,
    reached: &[Unit],
) -> Result<Vec<Finding>, SolveError> {
    let stores = reached.iter().rev().filter_map(|&unit| {
        let Stmt::Assign(local, value) = source.body.stmt(unit) else { return None };
        let name = source.variable(local)?;
        let is_meant = UNREAD_ON_PURPOSE.iter().any(|it| name.starts_with(it))
            || source.is_compiled && is_default(source.scene, value);
        (!is_meant).then_some((unit, local, name))
    });
    let mut stores = stores.peekable();
    if stores.peek().is_none() {
        return Ok(Vec::new());
    }
    let live = LiveVariables::new(source.body).solve(graph)?;
    let mut cursor = live.cursor();
    let dead = stores
        .filter(|&(unit, local, _)| cursor.flow_after(unit).is_some_and(|it| !it.contains(local)));
    let finding = |(unit, _, name)| {
        let message = format!("the value that is assigned to `{name}` is never read");
        Finding { rule: Rule::DeadStore, unit, message }
    };
    Ok(dead.map(finding).collect())
}

/// Java programmers initialise variables with these out of habit, and clear references with `null`.
fn is_default(scene: &Scene, value: Value<'_>) -> bool {
    match value {
        Value::Constant(Constant::Null | Constant::Int(-1 | 0) | Constant::Long(-1 | 0)) => true,
        Value::Constant(Constant::Float(number)) => number.get() == 0.0,
        Value::Constant(Constant::Double(number)) => number.get() == 0.0,
        Value::Constant(Constant::String(text)) => scene[text].modified_utf8().is_empty(),
        _ => false,
    }
}
