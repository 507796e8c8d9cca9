//! Inclusion-based, field-sensitive points-to analysis, which builds its call graph on the fly.
//!
//! A reachable body is [translated](translate) once into a [`template`] of constraints,
//! which the [`solver`] copies into the [flow graph](flow) for each context. Objects that
//! reach the base of a load or store add edges to their [fields](heap), and those that reach a
//! receiver add [`calls`].

mod calls;
mod cycles;
mod filters;
mod flow;
pub(crate) mod frames;
mod heap;
mod hubs;
mod options;
mod relays;
mod result;
mod set;
mod solver;
mod summarizing;
mod template;
mod translate;
mod unknown;
mod world;

pub(crate) use self::heap::declared;
pub use self::heap::{Allocation, Origin};
pub use self::options::{Context, PointsToOptions};
pub use self::result::{PointsTo, PointsToStatistics};
pub use self::set::{ObjectId, PointsToSet};
