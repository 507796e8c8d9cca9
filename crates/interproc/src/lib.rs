//! Analyses of whole programs.

mod by_types;
mod call_graph;
pub mod ifds;
mod linear_constants;
mod model;
mod points_to;
mod program;
mod side_effects;

pub use call_graph::{CallEdge, CallGraph, CallKind, CallSite, MethodId, Reason, Unresolved};
pub use linear_constants::{LinearConstants, LinearFunction};
pub use points_to::{
    Allocation, Context, ObjectId, Origin, PointsTo, PointsToOptions, PointsToSet,
    PointsToStatistics,
};
pub use program::{Program, ProgramError};
pub use side_effects::{HeapEffects, HeapLocation, SideEffects};
