//! Faults of a valid program: breaches of the calling convention, and addresses that will not link.
//!
//! ```
//! use flowthrough_x86lite::lint::{self, Rule};
//! use flowthrough_x86lite::{Functions, parse};
//!
//! let program = parse("f: pushq %rdi; retq")?;
//! let findings = lint::check(&Functions::new(&program))?;
//! assert_eq!(findings[0].rule, Rule::UnbalancedStack);
//! assert_eq!(findings[0].message, "`retq` leaves 8 bytes on the stack");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alignment;
mod finding;
mod frame;

use std::collections::HashSet;

use flowthrough_core::flow::SolveError;
use flowthrough_core::graph::DirectedGraph;

pub use self::finding::{Finding, Rule};
use crate::{FunctionGraph, Functions};

/// The faults of a program, by function and then by instruction.
pub fn check(functions: &Functions<'_>) -> Result<Vec<Finding>, SolveError> {
    let (mut findings, mut calls) = (Vec::new(), Vec::new());
    for &function in functions.all() {
        let graph = FunctionGraph::new(functions, function);
        calls.push(frame::check(&graph, &mut findings)?);
        findings.extend(graph.nodes().filter_map(|instruction| {
            let message = functions.program().absolute_address(instruction)?;
            Some(Finding { rule: Rule::AbsoluteAddress, function, instruction, message })
        }));
    }
    findings.extend(alignment::check(functions, &calls));
    findings.sort_by_key(|finding| (finding.function.entry, finding.instruction, finding.rule));
    // Functions can share instructions.
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert((finding.instruction, finding.message.clone())));
    Ok(findings)
}
