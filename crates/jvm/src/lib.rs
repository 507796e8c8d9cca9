//! Reads class files, jars and the JDK into Flowthrough's typed IR.

mod classfile;
