//! Reads class files, jars and the JDK into Flowthrough's typed IR.

pub mod baf;
mod classfile;
mod classpath;
mod fault;
mod lift;

pub use classpath::{ClassPath, find_jdk, open};
