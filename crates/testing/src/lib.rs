//! Random programs and an interpreter, which the tests of analyses and of passes share.

#![allow(missing_docs, reason = "only this workspace's tests use it")]

pub mod generator;
pub mod interpreter;
pub mod random;
pub mod shapes;
pub mod state;
pub mod textbook;
