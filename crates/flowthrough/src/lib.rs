//! Dataflow analysis after Soot's `FlowAnalysis`, on JVM programs or on a graph of your own.

pub mod catalog;
mod loader;
mod notation;

pub use flowthrough_analyses as analyses;
pub use flowthrough_cfg as cfg;
pub use flowthrough_core::{DenseId, edges_from_skeleton, flow, graph, ir};
pub use flowthrough_jimple as jimple;
#[cfg(feature = "jvm")]
pub use flowthrough_jvm as jvm;
#[cfg(feature = "laws")]
pub use flowthrough_laws as laws;
pub use flowthrough_ssa as ssa;
pub use flowthrough_tac as tac;
pub use flowthrough_transform as transform;
pub use flowthrough_view as view;
pub use loader::{InputError, Loaded, Loader, load};
pub use notation::Notation;

/// What most analyses need: `use flowthrough::prelude::*`.
pub mod prelude {
    pub use crate::DenseId;
    pub use crate::analyses::*;
    pub use crate::cfg::*;
    pub use crate::flow::*;
    pub use crate::graph::{AdjacencyGraph, DirectedGraph, Edge, EdgeKind, InverseGraph};
    pub use crate::ir::*;
}
