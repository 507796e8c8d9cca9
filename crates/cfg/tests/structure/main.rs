//! The algorithms on any graph, each against its definition.

mod dependence;
mod dominators;
mod large;
mod loops;
mod naive;
