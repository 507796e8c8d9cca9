//! Passes and views over Flowthrough's IR.
//!
//! A [`Pass`] rewrites one body at a time, and a [`Pipeline`] runs passes in turn: your own, and the
//! stock ones in [`passes`]. [`instrument`] inserts code into a body, and [`assertions`] uses that
//! to check what analyses claim as the program runs.
//!
//! ```
//! use flowthrough_core::ir::Scene;
//! use flowthrough_jimple::{Printer, parse_body};
//! use flowthrough_transform::Pipeline;
//!
//! let scene = Scene::new();
//! let mut body = parse_body(&scene, "static int f() { int x; x = 2; x = x + x; return x; }")?;
//! Pipeline::optimize().run(&scene, &mut body)?;
//! assert_eq!(Printer::new(&scene, &body).stmt(body.unit_at(0)).to_string(), "return 4");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod assembly;
pub mod assertions;
mod frames;
pub mod grimp;
pub mod instrument;
mod pass;
pub mod passes;
mod pipeline;
mod suggestion;

pub use pass::{Pass, PassError, pass_fn};
pub use pipeline::Pipeline;
#[doc(hidden)]
pub use suggestion::most_like;
