//! The stock lattices against concrete models. Their laws are checked in the `laws` crate.

mod environment;
mod interval;
