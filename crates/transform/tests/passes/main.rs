//! The pipeline and the scalar passes: on examples with known results, against an interpreter on
//! random programs, and on huge ones.

mod differential;
mod examples;
mod inline;
mod instrument;
mod pipeline;
mod scale;

use flowthrough_core::ir::{Body, Dialect, Scene};

/// A body's statements and traps, with indices for labels.
fn listing(scene: &Scene, body: &Body) -> String {
    let index = |unit| body.index_of(unit);
    let lines: Vec<String> = match body.dialect() {
        Dialect::Jvm => {
            let printer = flowthrough_jimple::Printer::new(scene, body).with_targets(index);
            body.units().map(|unit| printer.stmt(unit).to_string()).collect()
        }
        Dialect::Textbook => {
            let printer = flowthrough_tac::Printer::new(scene, body).with_targets(index);
            body.units().map(|unit| printer.stmt(unit).to_string()).collect()
        }
    };
    let traps = body.traps().iter().map(|trap| {
        let (class, range) = (&scene[trap.exception], body.covered_range(trap));
        format!("catch {class} in {range:?} with {}\n", index(trap.handler))
    });
    lines.iter().enumerate().map(|(at, line)| format!("{at:3}: {line}\n")).chain(traps).collect()
}
