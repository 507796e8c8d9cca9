//! Baf: bytecode as a stack IR, without the constant pool or an opcode for each type.
//!
//! A [`BafBody`] has one [`Instruction`] for each of the class file's. It prints, and it is a
//! graph that any analysis can be solved on, as [`StackDepth`] shows.
//!
//! ```no_run
//! use flowthrough_core::flow::ForwardFlowAnalysis;
//! use flowthrough_jvm::baf::{BafBody, StackDepth};
//!
//! let scene = flowthrough_jvm::open("Example.class")?;
//! for method in scene.concrete_methods() {
//!     let body = BafBody::of(&scene, method)?;
//!     let depths = StackDepth::new(&scene, &body).solve(&body)?;
//!     for unit in body.units() {
//!         println!("{:?} {}", depths.flow_before(unit), body.display_unit(&scene, unit));
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod decode;
mod depth;
mod effect;
pub(crate) mod families;
mod graph;
mod instruction;
mod listing;
mod print;

pub use self::body::BafBody;
pub(crate) use self::decode::Decoder;
pub use self::depth::{Depth, StackDepth};
pub use self::effect::StackEffect;
pub(crate) use self::effect::{kind_of, words};
pub use self::instruction::{BafUnit, Cases, Instruction};
pub(crate) use self::listing::{Guard, Listing, Origin};
