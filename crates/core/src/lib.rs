//! The heart of Flowthrough. It does no I/O and starts no threads.

mod index;
#[cfg(feature = "ir")]
pub mod ir;

pub use index::DenseId;
