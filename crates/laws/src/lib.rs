//! Checks that lattices and transfer functions obey the laws that the solver relies on.
//!
//! An analysis that breaks one still runs, and gives wrong facts or never ends. One call in a test
//! finds out, with a small counterexample:
//!
//! ```
//! use flowthrough_core::flow::{BitSet, FlowSet, ForwardFlowAnalysis};
//! use flowthrough_core::graph::AdjacencyGraph;
//! use flowthrough_laws::{Law, check};
//!
//! struct Dominators;
//!
//! impl ForwardFlowAnalysis for Dominators {
//!     type Node = usize;
//!     type Flow = BitSet<usize>;
//!
//!     // The mistake: an intersection has to start from everything.
//!     fn new_initial_flow(&self) -> Self::Flow { BitSet::new() }
//!     fn entry_initial_flow(&self) -> Self::Flow { BitSet::new() }
//!     fn merge(&self, into: &mut Self::Flow, other: &Self::Flow) { into.intersect_with(other) }
//!     fn flow_through(&self, flow: &mut Self::Flow, node: usize) { flow.insert(node) }
//! }
//!
//! let graph = AdjacencyGraph::from_edges(3, [(0, 1), (1, 2), (2, 1)]);
//! assert_eq!(check(&Dominators, &graph).unwrap_err().law, Law::Identity);
//! ```
//!
//! - [`check`] and [`check_on`] test an analysis; a [`Checker`] has their settings.
//! - [`check_lattice`], [`check_meet`], [`check_top`] and [`check_widening`] test a lattice.
//! - [`check_fixed_point`] tests a result.
//! - [`graphs`] and [`values`] have proptest strategies.

mod checker;
mod fixed_point;
pub mod graphs;
mod lattice;
mod met;
mod rules;
mod sites;
pub mod values;
mod violation;

pub use checker::{Checker, check, check_on};
pub use fixed_point::{FixedPoint, check_fixed_point};
pub use lattice::{check_lattice, check_meet, check_top, check_widening};
pub use violation::{Law, Violation};
