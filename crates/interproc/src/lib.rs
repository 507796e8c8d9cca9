//! Analyses of whole programs.

mod call_graph;
pub mod ifds;
mod linear_constants;

pub use call_graph::{
    CallEdge, CallGraph, CallKind, CallSite, MethodId, Program, ProgramError, Reason, Unresolved,
};
pub use linear_constants::{LinearConstants, LinearFunction};
