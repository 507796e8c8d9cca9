//! What the benchmarks share: the Java harness, the jobs that they time, and programs to time them on.

pub mod cost;
pub mod harness;
#[cfg(feature = "library")]
pub mod jobs;
#[cfg(feature = "library")]
pub mod methods;
#[cfg(feature = "library")]
pub mod synthetic;
