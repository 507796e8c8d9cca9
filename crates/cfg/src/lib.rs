//! Control-flow graphs.
//!
//! - `UnitGraph`: the graph of a body's units, brief or exceptional. A `ThrowAnalysis` says what
//!   each unit may throw. Both are behind the default feature `ir`.
//! - [`BlockGraph`]: the basic blocks of any graph, with Entry and Exit.
//! - [`Dominators`], [`PostDominators`] and [`DominanceFrontiers`] of any graph.
//! - [`StronglyConnectedComponents`] and the [`LoopForest`] of any graph.
//! - [`ControlDependence`], and the [`ProgramDependenceGraph`] with its slices.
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
mod components;
mod control_dependence;
mod dependence_graph;
mod dominators;
mod loops;
#[cfg(feature = "ir")]
mod throw_analysis;
#[cfg(feature = "ir")]
mod throw_set;
#[cfg(feature = "ir")]
mod unit_graph;

pub use block_graph::{Block, BlockGraph};
pub use components::StronglyConnectedComponents;
pub use control_dependence::ControlDependence;
pub use dependence_graph::{DataDependences, Junction, ProgramDependenceGraph, Vertex};
pub use dominators::{
    DominanceFrontiers, Dominators, Exceptions, PostDominators, SegmentDominators, SegmentFrontiers,
};
pub use loops::{Loop, LoopForest};
#[cfg(feature = "ir")]
pub use throw_analysis::{ThrowAnalysis, UnitThrowAnalysis};
#[cfg(feature = "ir")]
pub use throw_set::ThrowSet;
#[cfg(feature = "ir")]
pub use unit_graph::UnitGraph;
