//! What the benchmarks share: the jobs that they time, and programs to time them on.

pub mod jobs;
