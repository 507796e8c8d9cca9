//! Analyses of whole programs.

mod call_graph;
pub mod ifds;

pub use call_graph::{
    CallEdge, CallGraph, CallKind, CallSite, MethodId, Program, ProgramError, Reason, Unresolved,
};
