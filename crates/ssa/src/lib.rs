//! Static single assignment form, in which each variable is assigned in one place.
//!
//! For Flowthrough's IR, behind the default feature `ir`:
//!
//! - `into_ssa` turns a body into Shimple, `verify` checks that form, and `out_of_ssa` leaves it.
//!
//! For any IR:
//!
//! - [`Renaming`] places phis and numbers versions, for a program that implements [`Variables`].
//! - [`SsaForm`] shows a renamed program as an [`SsaGraph`].
//! - [`SsaDefUse`] has the def-use chains of an [`SsaGraph`].
//! - A [`SparseAnalysis`] finds one value for each of its variables, and which edges can be taken.

mod def_use;
mod form;
mod graph;
mod nesting;
mod renaming;
#[cfg(feature = "ir")]
mod shimple;
mod sparse;

pub use def_use::{SsaDefUse, Use};
pub use form::{SsaForm, SsaNode};
pub use graph::{Operand, SsaGraph};
pub use renaming::{Origin, Phi, PhiOperand, Placement, Renaming, Variables, Version};
#[cfg(feature = "ir")]
pub use shimple::{into_ssa, out_of_ssa, verify};
pub use sparse::{SparseAnalysis, SparseResult, Values};
