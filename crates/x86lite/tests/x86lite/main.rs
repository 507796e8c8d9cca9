//! X86lite with no assembler.

mod analyses;
mod lint;
mod samples;
mod simulator;
mod syntax;
