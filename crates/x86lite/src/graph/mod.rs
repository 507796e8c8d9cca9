//! The functions of a program, and the control-flow graph of each.

mod function_graph;
mod functions;
mod returning;

pub use function_graph::{Exit, FunctionGraph};
pub use functions::{Function, Functions};
