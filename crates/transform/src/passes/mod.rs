//! The stock passes, one to a file, and their names.
//!
//! They take JVM and textbook bodies, with or without phis. They keep exceptions and their order,
//! class initialisation and synchronisation, and what they leave passes the JVM's verifier.

mod call_targets;
mod catalog;
mod code_size;
mod context;
mod edits;
mod optimize;
mod scalar;

mod branch_folding;
mod common_subexpressions;
mod constant_propagation;
mod copy_propagation;
mod dead_assignments;
mod devirtualize;
mod inline;
mod loop_invariants;
mod null_tests;
mod redundant_casts;
mod ssa;
mod unreachable_code;
mod unused_locals;

pub use branch_folding::BranchFolding;
pub use catalog::{StockPass, UnknownPass, all, find};
pub use common_subexpressions::CommonSubexpressions;
pub use constant_propagation::ConstantPropagation;
pub use copy_propagation::CopyPropagation;
pub use dead_assignments::DeadAssignments;
pub use devirtualize::Devirtualize;
pub use inline::Inline;
pub use loop_invariants::LoopInvariants;
pub use null_tests::NullTests;
pub(crate) use optimize::Optimize;
pub use redundant_casts::RedundantCasts;
pub use ssa::{IntoSsa, OutOfSsa};
pub use unreachable_code::UnreachableCode;
pub use unused_locals::UnusedLocals;
