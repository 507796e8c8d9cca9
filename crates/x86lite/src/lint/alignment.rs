//! Misaligned calls that matter.
//!
//! Only external code minds the alignment of the stack, and a function between may round it, or be
//! off by as much again. So this searches the *states* of the call graph: a function, and by how
//! many bytes modulo 16 the stack is below a multiple of 16 on its entry. A call is reported if it
//! breaks the convention and lies on a path to external code that is entered in the wrong state.

use super::finding::{Finding, Rule};
use crate::analyses::{Height, Residues};
use crate::{Functions, InstructionId, Label};

/// The depth at which System V enters a function: a multiple of 16, and then the return address.
const ALIGNED: usize = 8;

/// A call or tail call.
pub(super) struct Call {
    pub instruction: InstructionId,
    /// None if it is not known.
    pub callee: Option<Label>,
    /// The height of the return address that the callee finds.
    pub height: Height,
}

impl Call {
    /// The depths at which the callee is entered, if the caller was entered at this one.
    fn depths(&self, depth: usize) -> impl Iterator<Item = usize> {
        let residues = match self.height {
            Height::Exact(height) => Some(Residues::of(height).plus(depth as i64)),
            Height::Varying(residues) => Some(residues.plus(depth as i64)),
            Height::Rounded(residues) => Some(residues),
            Height::Unknown => None,
        };
        residues.into_iter().flat_map(Residues::iter)
    }
}

/// The index of a function, and a depth. All external code is one function, after the others.
type State = (usize, usize);

struct Search<'a> {
    functions: &'a Functions<'a>,
    /// By function.
    calls: &'a [Vec<Call>],
    is_reached: Vec<[bool; 16]>,
    /// Pairs of a callee's state and its caller's.
    edges: Vec<(State, State)>,
}

pub(super) fn check(functions: &Functions<'_>, calls: &[Vec<Call>]) -> Vec<Finding> {
    let is_reached = vec![[false; 16]; calls.len() + 1];
    let mut search = Search { functions, calls, is_reached, edges: Vec::new() };
    let all = || functions.all().iter().enumerate();
    all().filter(|(_, it)| it.has_unknown_callers).for_each(|(index, _)| search.enter(index));
    for index in 0..calls.len() {
        if !search.is_reached[index].contains(&true) {
            search.enter(index);
        }
    }
    let is_harmful = search.harmful_states();
    let mut findings = Vec::new();
    for (index, &function) in all() {
        for call in calls[index].iter().filter(|it| it.depths(ALIGNED).any(|it| it != ALIGNED)) {
            let depths = (0..16).filter(|&depth| search.is_reached[index][depth]);
            let callee = search.callee(call);
            if depths.flat_map(|it| call.depths(it)).any(|depth| is_harmful[callee][depth]) {
                let (instruction, message) = (call.instruction, search.message(call));
                findings.push(Finding {
                    rule: Rule::MisalignedCall,
                    function,
                    instruction,
                    message,
                });
            }
        }
    }
    findings
}

impl Search<'_> {
    fn external(&self) -> usize {
        self.calls.len()
    }

    fn callee(&self, call: &Call) -> usize {
        let entry = call.callee.and_then(|label| self.functions.program().instruction_at(label));
        entry.and_then(|entry| self.functions.index_at(entry)).unwrap_or(self.external())
    }

    /// Marks the states that follow from a proper call of a function.
    fn enter(&mut self, function: usize) {
        let mut pending = vec![(function, ALIGNED)];
        while let Some(state @ (function, depth)) = pending.pop() {
            if std::mem::replace(&mut self.is_reached[function][depth], true) {
                continue;
            }
            for call in self.calls.get(function).into_iter().flatten() {
                let callee = self.callee(call);
                pending.extend(call.depths(depth).map(|depth| (callee, depth)));
                self.edges.extend(call.depths(depth).map(|depth| ((callee, depth), state)));
            }
        }
    }

    /// The states that lead to external code with a misaligned stack.
    fn harmful_states(&mut self) -> Vec<[bool; 16]> {
        self.edges.sort_unstable();
        let mut is_harmful = vec![[false; 16]; self.is_reached.len()];
        let mut pending: Vec<_> = (0..16)
            .filter(|&depth| depth != ALIGNED)
            .map(|depth| (self.external(), depth))
            .collect();
        while let Some(state @ (function, depth)) = pending.pop() {
            if !std::mem::replace(&mut is_harmful[function][depth], true) {
                let edges = &self.edges[self.edges.partition_point(|edge| edge.0 < state)..];
                pending.extend(edges.iter().take_while(|edge| edge.0 == state).map(|edge| edge.1));
            }
        }
        is_harmful
    }

    fn message(&self, call: &Call) -> String {
        let program = self.functions.program();
        let text = program.display(&program[call.instruction]);
        let bytes = call.depths(ALIGNED).find(|&it| it != ALIGNED).map_or(0, |it| (it + 8) % 16);
        let is_external = call.callee.is_some_and(|label| program.element(label).is_none());
        let verb = if call.depths(ALIGNED).count() > 1 { "may have" } else { "has" };
        let reach = if is_external { "calls" } else { "may reach" };
        format!(
            "`{text}` {reach} external code, but {verb} %rsp {bytes} bytes off a multiple of 16"
        )
    }
}
