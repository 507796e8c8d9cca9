//! Analyses, and the solver that finds their fixed points.
//!
//! An analysis is one `impl` of [`ForwardFlowAnalysis`], [`BackwardsFlowAnalysis`] or
//! [`ForwardBranchedFlowAnalysis`], or of the shorter [`GenKill`]. Solving it on a
//! [`DirectedGraph`](crate::graph::DirectedGraph) gives a [`FlowResult`]. [`Options`] choose how
//! the solver iterates, and an [`Observer`] can watch it. Tools that take any analysis take a
//! [`Problem`].

mod analysis;
mod comparison;
mod cursor;
mod error;
mod explain;
mod gen_kill;
pub mod lattice;
mod observer;
mod options;
mod problem;
mod result;
mod sets;
mod solver;
mod statistics;
mod table;
mod transfer;

pub use analysis::{
    BackwardsFlowAnalysis, ExceptionPolicy, Feasibility, ForwardBranchedFlowAnalysis,
    ForwardFlowAnalysis,
};
pub use comparison::{StrategyComparison, StrategyRun, compare_strategies};
pub use cursor::Cursor;
pub use error::{Divergence, SolveError};
pub use explain::{Cause, Explanation, Reason};
pub use gen_kill::{Confluence, Effects, GenKill, GenKillAnalysis, May, Must};
pub use observer::{NodeFlows, Observer, Phase, Step, Trace, Visit};
pub use options::{Cancellation, Options, Strategy};
pub use problem::{Backward, Branched, Direction, Forward, Problem};
pub use result::{FlowResult, observe, solve};
pub use sets::{BitSet, FlowSet, SharedSet, SparseSet, ToppedSet, Universe};
pub use statistics::Statistics;
pub use table::FlowTable;
