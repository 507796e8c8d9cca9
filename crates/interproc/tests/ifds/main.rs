//! The IFDS and IDE solvers and what is built on them, against inlining, a naive solver and an
//! interpreter.

mod agreement;
mod inlining;
mod jimple;
mod limits;
mod linear_constants;
mod naive;
mod random;
mod side_effects;
mod supergraph;
mod toy;
