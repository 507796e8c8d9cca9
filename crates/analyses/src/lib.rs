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

mod def_use;
mod evaluator;
mod live_variables;
mod reaching_definitions;

pub use def_use::{DefUseChains, UseDefChains};
pub use evaluator::{edge_condition, evaluate, evaluate_condition, evaluate_edge};
pub use live_variables::LiveVariables;
pub use reaching_definitions::{Definition, ReachingDefinitions};
