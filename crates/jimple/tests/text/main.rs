//! Jimple as text: what is read, what is printed, and that the two agree.

mod errors;
mod printing;
mod round_trip;
mod spellings;

use flowthrough_core::ir::{Class, Scene};
use flowthrough_jimple::{parse, print_class};
use proptest::test_runner::{Config, RngSeed};

/// Every construct, laid out as the printer does it.
const EVERYTHING: &str = include_str!("Everything.jimple");

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn print_all(scene: &Scene, classes: &[Class]) -> String {
    classes.iter().map(|class| print_class(scene, class).unwrap()).collect()
}

#[track_caller]
fn reprint(text: &str) -> String {
    let scene = Scene::new();
    print_all(&scene, &parse(&scene, text).unwrap_or_else(|error| panic!("{error}")))
}
