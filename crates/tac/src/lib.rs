//! Reads and prints the three-address code of compiler textbooks.
//!
//! Nested expressions, `if`, `while` and `do` are lowered to three-address form, and each function
//! becomes a [`Body`](flowthrough_core::ir::Body) of the textbook dialect, on which the graphs
//! and analyses work as they do on Jimple.
//!
//! ```
//! use flowthrough_core::ir::Scene;
//! use flowthrough_tac::{parse_body, print_body};
//!
//! let scene = Scene::new();
//! let body = parse_body(&scene, "do i = i + 1; while (a[i] < v);")?;
//! assert_eq!(print_body(&scene, &body), "1: i = i + 1\n2: t1 = a[i]\n3: if t1 < v goto 1\n");
//! assert!(body.is_input(body.local_named("v").unwrap()));
//! # Ok::<(), flowthrough_tac::ParseError>(())
//! ```
//!
//! | To read | To print |
//! |---|---|
//! | [`parse`]: all functions, as a class | [`print_class`] |
//! | [`parse_body`]: one function | [`print_body`], or [`Printer`] for single statements |

mod lower;
mod parse;
mod print;
mod syntax;

pub use flowthrough_core::ir::ParseError;
pub use parse::{parse, parse_body};
pub use print::{Printer, print_body, print_class};

/// The function that the statements outside any `fn` form.
pub const PROGRAM: &str = "program";
