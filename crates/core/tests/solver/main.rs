//! The solver and the skeleton, against naive algorithms on random graphs.

mod agreement;
mod limits;
mod masks;
mod naive;
mod scale;
mod sets;
mod skeleton;
mod widening;
