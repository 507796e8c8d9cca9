//! Analyses of a [`FunctionGraph`](crate::FunctionGraph), on the traits of `flowthrough_core`.
//!
//! ```
//! use flowthrough_core::flow::BackwardsFlowAnalysis;
//! use flowthrough_x86lite::analyses::Liveness;
//! use flowthrough_x86lite::{FunctionGraph, Functions, Register, parse};
//!
//! let program = parse("f: movq %rsi, %rax; retq")?;
//! let functions = Functions::new(&program);
//! let graph = FunctionGraph::new(&functions, functions.all()[0]);
//! let live = Liveness::new(&graph).solve(&graph)?.flow_before(graph.function().entry).unwrap();
//! assert!(live.contains(Register::Rsi) && !live.contains(Register::Rdi));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod liveness;
mod reaching_definitions;
mod saved_registers;
mod stack_height;

pub use liveness::Liveness;
pub use reaching_definitions::{Definitions, ReachingDefinitions};
pub(crate) use saved_registers::{Contents, SavedRegisters, Value};
pub use stack_height::{Height, Heights, Residues, StackHeight};
