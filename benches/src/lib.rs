//! What the benchmarks share: the jobs that they time, and programs to time them on.

pub mod jobs;
pub mod methods;
pub mod synthetic;
