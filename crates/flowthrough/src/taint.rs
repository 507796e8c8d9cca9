//! Taint analysis, with its flows placed in source files and ready to be written.
//!
//! ```no_run
//! use flowthrough::interproc::Program;
//! use flowthrough::taint::{self, Rules};
//! use flowthrough::view::report::{Format, Writer};
//!
//! let (scene, rules) = (flowthrough::load("app.jar")?, Rules::starter());
//! let mut writer = Writer::new(std::io::stdout(), Format::Sarif, &taint::kinds(&rules))?;
//! for flow in &Program::new(&scene).taint(&rules)?.flows {
//!     writer.write(&taint::report(&scene, flow))?;
//! }
//! writer.finish()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use crate::interproc::taint::*;
use crate::ir::Scene;
use crate::view::report::{self, Level, Location, Report};

/// The kinds of the sinks, as a writer of reports takes them.
pub fn kinds(rules: &Rules) -> Vec<report::Rule<'_>> {
    rules.kinds().into_iter().map(describe).collect()
}

/// A flow as a report at its sink.
pub fn report<'a>(scene: &Scene, flow: &'a Flow<'_>) -> Report<'a> {
    let doubt = if flow.is_approximate { " (approximate)" } else { "" };
    let message = format!("{}{doubt}", flow.message);
    let mut report = Report::new(describe(&flow.kind), locate(scene, flow.sink()), message);
    report.path = flow.path.iter().map(|it| (locate(scene, it), it.message.clone())).collect();
    report.is_flow = true;
    report
}

/// The file and line of a step.
pub fn locate(scene: &Scene, step: &Step<'_>) -> Location {
    let body = step.method.body(scene).expect("the analysis has read the body");
    Location { line: step.line, ..crate::locate(scene, body, step.unit) }
}

fn describe(kind: &str) -> report::Rule<'_> {
    let description = "Data from a source reaches a sink without being sanitized.";
    report::Rule { name: kind, description, level: Level::Warning }
}
