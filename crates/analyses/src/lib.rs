//! Stock analyses of Flowthrough's IR, one to a file, written on the public traits alone. Each
//! file is an example to copy.
//!
//! ```
//! use flowthrough_analyses::LiveVariables;
//! use flowthrough_cfg::UnitGraph;
//! use flowthrough_core::flow::{BackwardsFlowAnalysis, FlowSet};
//! use flowthrough_core::ir::Scene;
//!
//! let scene = Scene::new();
//! let body = flowthrough_jimple::parse_body(&scene, "
//!     static int first(int, int) {
//!         int a, b;
//!         a := @parameter0: int;
//!         b := @parameter1: int;
//!         return a;
//!     }")?;
//! let graph = UnitGraph::exceptional(&scene, &body);
//! let live = LiveVariables::new(&body).solve(&graph)?;
//! let after_b = live.flow_after(body.unit_at(1)).unwrap();
//! assert_eq!(after_b.iter().map(|local| body.local_name(local)).collect::<Vec<_>>(), ["a"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aliases;
mod array_bounds;
mod available_copies;
mod available_expressions;
mod clone_by_field;
mod constants;
mod dead_code;
mod def_use;
mod definite_assignment;
mod evaluator;
mod expressions;
mod fact_table;
mod intervals;
pub mod lint;
mod live_variables;
mod must_alias;
mod nullness;
mod origins;
mod phis;
mod program_dependence;
mod reaching_definitions;
mod runtime_types;
mod single_assignment;
mod spanning_tree;
mod sparse_constants;
mod strong_liveness;
mod unassigned;
mod value_numbering;
mod very_busy_expressions;

pub use aliases::Aliases;
pub use array_bounds::{ArrayBounds, BoundsCheck, KnownBounds};
pub use available_copies::{AvailableCopies, LocalCopy};
pub use available_expressions::AvailableExpressions;
pub use constants::{Constants, KnownConstants};
pub use dead_code::DeadCode;
pub use def_use::{DefUseChains, Definitions, UseDefChains};
pub use definite_assignment::DefiniteAssignment;
pub use evaluator::{edge_condition, evaluate, evaluate_condition, evaluate_edge};
pub use expressions::{Expression, ExpressionSet, Expressions};
pub use intervals::{Intervals, Ranges};
pub use live_variables::LiveVariables;
pub use must_alias::MustAlias;
pub use nullness::{KnownNullness, Nullness};
pub use program_dependence::program_dependences;
pub use reaching_definitions::{Definition, ReachingDefinitions};
pub use runtime_types::{KnownTypes, RuntimeType, RuntimeTypes};
pub use single_assignment::NotInSsaForm;
pub use sparse_constants::SparseConstants;
pub use strong_liveness::StrongLiveness;
pub use value_numbering::{ValueNumber, ValueNumbering};
pub use very_busy_expressions::VeryBusyExpressions;
