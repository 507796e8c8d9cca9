//! Compiles three-address code to X86lite, which the simulator runs and `gcc` links.
//!
//! ```
//! use flowthrough_codegen::Compiler;
//! use flowthrough_core::ir::Scene;
//!
//! let scene = Scene::new();
//! let source = flowthrough_tac::parse(&scene, "Square", "fn square(x) { return x * x }")?;
//! let program = Compiler::new().compile(&scene, &source)?;
//! assert!(program.to_string().contains("imulq"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each function goes through these steps:
//!
//! 1. Its inputs get their values, and a number that is used as an array is refused.
//! 2. The optimiser's passes run.
//! 3. Liveness gives each local a live range. Copies join ranges, and each range gets a register or
//!    a slot of the frame.
//! 4. Each statement becomes a few instructions, with `%rax` and `%rcx` to work in.

mod allocation;
mod calls;
mod compiler;
mod emit;
mod error;
mod inputs;
mod kinds;
mod routines;
mod symbols;

pub use compiler::Compiler;
pub use error::CompileError;
pub use symbols::Entry;
