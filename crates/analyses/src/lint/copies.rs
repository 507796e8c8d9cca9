//! A `finally` block is compiled once for each way out of its `try`. What holds in one copy alone is
//! no fault of the source.

use flowthrough_core::ir::{ClassName, Immediate, Operation, Unit};
use foldhash::{HashMap, HashSet};

use super::Finding;
use super::source::Source;

/// What the copies of a statement have in common. Statements that only look alike may share it too,
/// which can hide a finding but never makes one.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<'a> {
    line: Option<u32>,
    operation: Operation,
    assigned: Option<&'a str>,
    /// Each is a constant, or the name of a variable if it has one.
    operands: Vec<Result<Immediate, Option<&'a str>>>,
}

fn likeness<'a>(source: &Source<'a>, unit: Unit) -> Likeness<'a> {
    let body = source.body;
    let operand = |&it: &Immediate| it.as_local().map_or(Ok(it), |it| Err(source.variable(it)));
    Likeness {
        line: body.position(unit).line,
        operation: body.operation(unit),
        assigned: body.defined_local(unit).and_then(|local| source.variable(local)),
        operands: body.operands(unit).iter().map(operand).collect(),
    }
}

/// Keeps one of each finding that holds in every copy that control reaches.
pub(super) fn keep_unanimous(source: &Source<'_>, reached: &[Unit], findings: &mut Vec<Finding>) {
    let body = source.body;
    if !source.is_compiled || body.traps().iter().all(|it| it.exception != ClassName::THROWABLE) {
        return;
    }
    let (mut copies, mut votes) = (HashMap::<_, usize>::default(), HashMap::<_, usize>::default());
    let claim = |it: &Finding| (likeness(source, it.unit), it.message.clone());
    reached.iter().for_each(|&unit| *copies.entry(likeness(source, unit)).or_default() += 1);
    findings.iter().for_each(|finding| *votes.entry(claim(finding)).or_default() += 1);
    findings.sort_by_key(|finding| body.index_of(finding.unit));
    let mut kept = HashSet::default();
    findings.retain(|finding| {
        let claim = claim(finding);
        votes[&claim] == copies[&claim.0] && kept.insert(claim)
    });
}
