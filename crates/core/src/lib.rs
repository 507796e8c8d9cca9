//! The heart of Flowthrough: graphs, the solver and the program model. It does no I/O and starts
//! no threads.
//!
//! - [`graph`]: the [`DirectedGraph`](graph::DirectedGraph) trait, which is all that the solver
//!   needs to know of a program.
//! - [`flow`]: the traits that analyses implement, the solver, results, and flow sets.
//! - `ir`: the Jimple-style model of JVM programs, behind the default feature `ir`.
//!
//! This analysis finds the nodes that can have run before each node of a graph:
//!
//! ```
//! use flowthrough_core::flow::{BitSet, FlowSet, ForwardFlowAnalysis};
//! use flowthrough_core::graph::AdjacencyGraph;
//!
//! struct Ancestors;
//!
//! impl ForwardFlowAnalysis for Ancestors {
//!     type Node = usize;
//!     type Flow = BitSet<usize>;
//!
//!     fn new_initial_flow(&self) -> Self::Flow { BitSet::new() }
//!     fn entry_initial_flow(&self) -> Self::Flow { BitSet::new() }
//!     fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) { into.union_with(other) }
//!     fn flow_through(&self, flow: &mut Self::Flow, node: usize) { flow.insert(node) }
//! }
//!
//! let graph = AdjacencyGraph::from_edges(4, [(0, 1), (1, 2), (2, 1), (1, 3)]);
//! let result = Ancestors.solve(&graph)?;
//! assert_eq!(result.flow_before(1), Some(BitSet::from_iter([0, 1, 2])));
//! # Ok::<(), flowthrough_core::flow::SolveError>(())
//! ```

mod comparison;
pub mod flow;
pub mod graph;
mod index;
#[cfg(feature = "ir")]
pub mod ir;

pub use index::DenseId;
