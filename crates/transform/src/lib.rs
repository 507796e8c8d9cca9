//! Passes and views over Flowthrough's IR.

pub mod grimp;
