//! SSA form for Flowthrough's IR.

mod examples;
mod interpreter;
mod large;
mod programs;
mod round_trip;
mod sparse;
mod verifier;
