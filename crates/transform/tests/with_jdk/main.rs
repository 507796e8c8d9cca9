//! Instrumented, asserted and inlined code on a JVM: `cargo test -p flowthrough-transform --test
//! with_jdk -- --ignored`. The tests fail if there is no JDK of version 17 or later.

mod assertions;
mod calls;
mod instrument;
mod program;
mod runtime;
