//! Dataflow analysis after Soot's `FlowAnalysis`, on JVM programs or on a graph of your own.
//!
//! Take a body, make its graph, solve an analysis on it, and read the facts:
//!
//! ```
//! use flowthrough::prelude::*;
//!
//! let scene = Scene::new();
//! let body = flowthrough::tac::parse_body(&scene, "i = 0; while (i < n) { i = i + 1 } return i")?;
//! let graph = UnitGraph::exceptional(&scene, &body);
//! let live = LiveVariables::new(&body).solve(&graph)?;
//! let at_entry = live.flow_before(body.unit_at(0)).unwrap();
//! assert_eq!(at_entry.iter().map(|local| body.local_name(local)).collect::<Vec<_>>(), ["n"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Read a program | [`load`] for any input; [`jimple`] and [`tac`] for text; `jvm` for class files |
//! | Look at it, build it or edit it | [`ir`], [`ssa`], [`transform`] |
//! | Write it as a jar | `rewrite` |
//! | Make a graph, or bring your own | [`cfg`](mod@cfg), [`graph`] |
//! | Write an analysis, and choose how it converges | [`flow`]; `laws`, a feature, to test it |
//! | Use a stock one | [`analyses`], or [`catalog`] to choose by name |
//! | Analyse a whole program | `interproc`, `taint` |
//! | Show a graph, a result or a trace | [`view`] |
//! | Build, run and analyse assembly | [`x86lite`]; [`codegen`] makes it from three-address code |

pub mod catalog;
pub mod lint;
mod loader;
mod location;
mod notation;
#[cfg(feature = "jvm")]
pub mod rewrite;
mod subject;
#[cfg(feature = "interproc")]
pub mod taint;

pub use flowthrough_analyses as analyses;
pub use flowthrough_cfg as cfg;
pub use flowthrough_codegen as codegen;
pub use flowthrough_core::{DenseId, edges_from_skeleton, flow, graph, ir};
#[cfg(feature = "interproc")]
pub use flowthrough_interproc as interproc;
pub use flowthrough_jimple as jimple;
#[cfg(feature = "jvm")]
pub use flowthrough_jvm as jvm;
#[cfg(feature = "laws")]
pub use flowthrough_laws as laws;
pub use flowthrough_ssa as ssa;
pub use flowthrough_tac as tac;
pub use flowthrough_transform as transform;
pub use flowthrough_view as view;
pub use flowthrough_x86lite as x86lite;
pub use loader::{InputError, Loaded, Loader, load};
pub use location::locate;
pub use notation::Notation;
pub use subject::{MethodGraph, Subject};

/// What most analyses need: `use flowthrough::prelude::*`.
pub mod prelude {
    pub use crate::DenseId;
    pub use crate::analyses::*;
    pub use crate::cfg::*;
    pub use crate::flow::lattice::{Dual, Environment, Flat, Interval, Lattice, Lifted};
    pub use crate::flow::*;
    pub use crate::graph::{AdjacencyGraph, DirectedGraph, Edge, EdgeKind, InverseGraph};
    pub use crate::ir::*;
}
