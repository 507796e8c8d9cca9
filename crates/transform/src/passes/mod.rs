//! The stock passes, one to a file, and their names.

mod catalog;
mod ssa;

pub use catalog::{StockPass, UnknownPass, all, find};
pub use ssa::{IntoSsa, OutOfSsa};
