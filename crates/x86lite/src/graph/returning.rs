//! From which instructions a function can still return.

use crate::syntax::C_FUNCTIONS;
use crate::{Label, Opcode, Program};

/// Whether a function that the program does not define returns, if that is known.
pub(super) fn external_returns(program: &Program, label: Label) -> Option<bool> {
    let name = program.name(label);
    C_FUNCTIONS.contains(&name).then_some(!matches!(name, "abort" | "exit"))
}

/// By instruction, whether a return can follow. It is the least solution, found in linear time
/// (but for a sort) by waking the instructions that wait for one that has just been marked.
///
/// `is_last` says whether a call of an unknown function is taken not to come back.
pub(super) fn can_return(program: &Program, is_last: impl Fn(usize) -> bool) -> Vec<bool> {
    let instructions = program.instructions();
    let target = |index: usize| program.instruction_at(instructions[index].target()?);
    let mut jumps: Vec<_> =
        (0..instructions.len()).filter_map(|from| Some((target(from)?.index(), from))).collect();
    jumps.sort_unstable();

    let mut marks = vec![false; instructions.len()];
    let mut pending: Vec<_> = (0..instructions.len()).collect();
    while let Some(index) = pending.pop() {
        let (instruction, goes_on) = (&instructions[index], marks.get(index + 1) == Some(&true));
        let known = match target(index) {
            Some(target) => Some(marks[target.index()]),
            None => instruction.target().and_then(|label| external_returns(program, label)),
        };
        let returns = match instruction.opcode() {
            Opcode::Retq => true,
            Opcode::Jmp => known.unwrap_or(true),
            Opcode::J(_) => goes_on || known.unwrap_or(true),
            Opcode::Callq => goes_on && known.unwrap_or_else(|| !is_last(index)),
            _ => goes_on,
        };
        if returns && !std::mem::replace(&mut marks[index], true) {
            let first = jumps.partition_point(|&(to, _)| to < index);
            pending.extend(jumps[first..].iter().take_while(|it| it.0 == index).map(|it| it.1));
            pending.extend(index.checked_sub(1));
        }
    }
    marks
}
