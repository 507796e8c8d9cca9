//! Analyses of whole programs.

mod call_graph;

pub use call_graph::{
    CallEdge, CallGraph, CallKind, CallSite, MethodId, Program, ProgramError, Reason, Unresolved,
};
