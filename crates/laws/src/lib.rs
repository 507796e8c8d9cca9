//! Checks that lattices and transfer functions obey their laws.

pub mod graphs;
