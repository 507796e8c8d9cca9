//! Reads class files, jars and the JDK into Flowthrough's typed IR.

mod classfile;
mod classpath;

pub use classpath::{ClassPath, find_jdk, open};
