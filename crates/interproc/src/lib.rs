//! Analyses of whole programs.
//!
//! A [`Program`] is a scene with entry points. It gives a [`CallGraph`] by class hierarchy or rapid
//! type analysis, or with [`PointsTo`] sets, and the solvers of [`ifds`] run on that.
//!
//! ```
//! use flowthrough_core::ir::Scene;
//! use flowthrough_interproc::Program;
//!
//! let mut scene = Scene::new();
//! let text = "class Main {
//!     static void greet() { return; }
//!     static void main() { staticinvoke <Main: void greet()>(); return; }
//! }";
//! for class in flowthrough_jimple::parse(&scene, text)? {
//!     scene.add_class(class)?;
//! }
//! let graph = Program::from_main(&scene, "Main").rta()?;
//! let callee = graph.callees(graph.entry_points()[0]).next().unwrap();
//! assert_eq!(graph.display(callee).to_string(), "<Main: void greet()>");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod by_types;
mod call_graph;
pub mod ifds;
mod linear_constants;
mod model;
mod points_to;
mod program;
mod side_effects;
pub mod taint;

pub use call_graph::{
    CallEdge, CallGraph, CallKind, CallListing, CallSite, ListedCall, MethodId, Reason, Unresolved,
};
pub use linear_constants::{LinearConstants, LinearFunction};
pub use points_to::{
    Allocation, Context, ObjectId, Origin, PointsTo, PointsToOptions, PointsToSet,
    PointsToStatistics,
};
pub use program::{Program, ProgramError};
pub use side_effects::{HeapEffects, HeapLocation, SideEffects};
