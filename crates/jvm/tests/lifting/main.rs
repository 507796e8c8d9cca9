//! Lifting, from class files to Baf and Jimple, and lowering back.
//!
//! `cases/` has the class files beside their sources: `Generate.java` writes all but `Typed`. Each
//! `.txt` is what the JVM prints for the class.

mod assembler;
mod baf;
mod damage;
mod expected;
mod interpreter;
mod lowering;
mod random;
mod round_trips;
mod unusual;

use std::path::PathBuf;

use flowthrough_core::ir::{Method, Scene};
use flowthrough_jvm::ClassPath;

fn case_path(file: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "lifting", "cases", file].iter().collect()
}

fn cases() -> Scene {
    ClassPath::new().input(case_path("")).without_jdk().into_scene().unwrap()
}

fn method<'a>(scene: &'a Scene, class: &str, name: &str) -> &'a Method {
    let methods = &scene.class(scene.class_name(class)).methods;
    methods.iter().find(|method| scene[method.signature.name] == *name).unwrap()
}

/// A xorshift generator, so that every run tries the same inputs.
struct Random(u64);

impl Random {
    fn new(seed: u64) -> Self {
        Self((seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % bound
    }
}
