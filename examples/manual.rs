//! Makes each Rust block of the README and of `docs/` a test. The build script lists the pages.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
