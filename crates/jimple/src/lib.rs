//! Reads and prints Jimple, the text form of Flowthrough's IR.
//!
//! The parser takes what Soot and SootUp print, Shimple's phis, and methods as people type them.
//! The printer writes Soot's layout, and what it writes parses back.
//!
//! ```
//! use flowthrough_core::ir::Scene;
//! use flowthrough_jimple::{Printer, parse_body};
//!
//! let scene = Scene::new();
//! let body = parse_body(&scene, "
//!     static int abs(int) {
//!         int n;
//!         n := @parameter0: int;
//!         if n >= 0 goto done;
//!         n = neg n;
//!       done:
//!         return n;
//!     }")?;
//! let printer = Printer::new(&scene, &body);
//! assert_eq!(printer.stmt(body.unit_at(1)).to_string(), "if n >= 0 goto label1");
//! # Ok::<(), flowthrough_jimple::ParseError>(())
//! ```
//!
//! | To read | To print |
//! |---|---|
//! | [`parse`], [`read_file`]: classes | [`print_class`], or [`ClassPrinter`] to choose methods and bodies |
//! | [`parse_body`]: one method | [`print_method`], [`print_body`] |
//! | | [`Printer`]: single statements and values |

mod error;
mod parse;
mod print;
mod spelling;

pub use error::ReadError;
pub use flowthrough_core::ir::ParseError;
pub use parse::{parse, parse_body, read_file};
pub use print::{ClassPrinter, Printer, print_body, print_class, print_method, print_method_with};
