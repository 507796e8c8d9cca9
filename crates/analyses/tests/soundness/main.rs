//! Every claim of every analysis, checked at every step of runs of random programs.
//!
//! `generator` writes the programs, `interpreter` runs them, and `program` hands both to a test.
//! Each other module tests one analysis, on those programs and on examples with known answers.

use flowthrough_testing::{generator, interpreter, shapes, state};

mod program;

mod array_bounds;
mod chains;
mod constants;
mod dead_code;
mod definitions;
mod expressions;
mod intervals;
mod laws;
mod lint;
mod locals;
mod nullness;
mod runtime_types;
mod scale;
mod textbook;
mod unassigned;
mod value_numbers;
