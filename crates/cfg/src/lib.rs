//! Control-flow graphs.
//!
//! - `UnitGraph`: the graph of a body's units, brief or exceptional. A `ThrowAnalysis` says what
//!   each unit may throw. Both are behind the default feature `ir`.
//! - [`BlockGraph`]: the basic blocks of any graph, with Entry and Exit.
//!
//! ```
//! use flowthrough_cfg::{Block, BlockGraph};
//! use flowthrough_core::graph::{AdjacencyGraph, DirectedGraph};
//!
//! let graph = AdjacencyGraph::from_edges(4, [(0, 1), (1, 2), (2, 3), (2, 1)]);
//! let blocks = BlockGraph::new(&graph);
//! let body = blocks.block_of(2);
//! assert_eq!(body.to_string(), "B2");
//! assert_eq!(blocks.members(body).collect::<Vec<_>>(), [1, 2]);
//! assert_eq!(blocks.successors(body).collect::<Vec<_>>(), [Block::Basic(3), body]);
//! ```

mod block_graph;
#[cfg(feature = "ir")]
mod throw_analysis;
#[cfg(feature = "ir")]
mod throw_set;
#[cfg(feature = "ir")]
mod unit_graph;

pub use block_graph::{Block, BlockGraph};
#[cfg(feature = "ir")]
pub use throw_analysis::{ThrowAnalysis, UnitThrowAnalysis};
#[cfg(feature = "ir")]
pub use throw_set::ThrowSet;
#[cfg(feature = "ir")]
pub use unit_graph::UnitGraph;
