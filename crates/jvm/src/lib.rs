//! Reads class files, jars and the JDK into Flowthrough's typed IR, and writes classes back.
//!
//! [`open`] makes a scene of one input, and [`ClassPath`] of several, with libraries and a chosen
//! JDK. Classes are read, and bodies lifted to Jimple, when they are first asked for. No JVM runs.
//!
//! ```no_run
//! let scene = flowthrough_jvm::open("app.jar")?;
//! for method in scene.concrete_methods() {
//!     let body = method.body(&scene)?;
//!     println!("{}: {} statements", scene.display(method.signature), body.unit_count());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`baf`] shows a method as the stack code that it is lifted from. [`ClassWriter`] makes a class
//! file of a class, and [`Package`] a jar or folder of those.

pub mod baf;
mod classfile;
mod classpath;
mod fault;
mod lift;
mod lower;
mod package;
mod write;
mod zip;

pub use classpath::{ClassPath, find_jdk, open};
pub use package::{Package, PackageError, PackagedClass};
pub use write::{ClassWriter, Notice, NoticeKind, WriteError, WrittenClass};
