//! Passes and views over Flowthrough's IR.

pub mod grimp;
mod pass;
pub mod passes;
mod pipeline;
mod suggestion;

pub use pass::{Pass, PassError, pass_fn};
pub use pipeline::Pipeline;
#[doc(hidden)]
pub use suggestion::most_like;
