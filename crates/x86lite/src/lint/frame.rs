//! The faults that one function shows by itself.

use flowthrough_core::flow::{ForwardFlowAnalysis, SolveError};
use flowthrough_core::graph::DirectedGraph;

use super::alignment::Call;
use super::finding::{Finding, Rule};
use crate::analyses::{Contents, Height, SavedRegisters, Value};
use crate::{Exit, FunctionGraph, InstructionId, Locations, Opcode, Register};

/// Adds the faults at the exits of a function, and returns its calls.
pub(super) fn check(
    graph: &FunctionGraph<'_>,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Call>, SolveError> {
    let result = SavedRegisters::new(graph)?.solve(graph)?;
    let (saved, mut cursor, program) = (result.analysis(), result.cursor(), graph.program());
    let (mut calls, mut changed) = (Vec::new(), Vec::new());
    // A register that is saved out of sight may be restored from there.
    let mut excused = Locations::NONE;
    let mut report = |rule, instruction, rest: &str| {
        let message = format!("`{}` {rest}", program.display(&program[instruction]));
        findings.push(Finding { rule, function: graph.function(), instruction, message });
    };
    for id in graph.nodes() {
        let Some(Some(contents)) = cursor.flow_before(id) else { continue };
        let (source, height, exit) =
            (saved.source(contents, id), saved.height(id), exit(graph, id));
        if let Value::Original(register) = source
            && saved.loses_track(id)
        {
            excused |= Locations::of([register]);
        }
        let callee = if let Value::Address(label) = source { Some(label) } else { None };
        let call = |height| Call { instruction: id, callee, height };
        match (exit, height) {
            (Some(Exit::EndOfText), _) => {
                report(Rule::EndOfText, id, "runs off the end of the text")
            }
            _ if program[id].opcode() == Opcode::Callq => calls.push(call(height.offset(-8))),
            (Some(Exit::NoReturn), _) => calls.push(call(height)),
            (Some(exit), Height::Exact(0)) => {
                calls.extend((exit == Exit::TailCall).then(|| call(height)));
                changed.extend(changed_registers(contents).map(|register| (id, register)));
            }
            // `popq %rax; jmp *%rax` returns.
            (Some(Exit::TailCall), Height::Exact(-8)) if callee.is_none() => {}
            (Some(_), _) if let Some(rest) = imbalance(height) => {
                report(Rule::UnbalancedStack, id, &rest);
            }
            _ => {}
        }
    }
    for (id, register) in changed.into_iter().filter(|&(_, it)| !excused.contains(it)) {
        let rest = format!("may leave {register} changed, which a function must save and restore");
        report(Rule::ClobberedRegister, id, &rest);
    }
    Ok(calls)
}

/// An indirect jump that has cases within the function is taken to go to one of them.
fn exit(graph: &FunctionGraph<'_>, id: InstructionId) -> Option<Exit> {
    let is_switch =
        || graph.program()[id].opcode() == Opcode::Jmp && graph.edges(id).next().is_some();
    graph.exit(id).filter(|_| !is_switch())
}

fn changed_registers(contents: &Contents) -> impl Iterator<Item = Register> {
    Register::CALLEE_SAVED.into_iter().filter(|&it| contents.of(it) != Value::Original(it))
}

fn imbalance(height: Height) -> Option<String> {
    Some(match height {
        Height::Exact(bytes @ 0..) => format!("leaves {bytes} bytes on the stack"),
        Height::Exact(bytes) => {
            format!("comes after {} bytes too many are popped", bytes.unsigned_abs())
        }
        Height::Varying(_) => "is reached with different heights of the stack".to_owned(),
        Height::Rounded(_) => "comes after %rsp is rounded down, and not restored".to_owned(),
        Height::Unknown => return None,
    })
}
