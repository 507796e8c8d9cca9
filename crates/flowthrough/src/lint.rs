//! The linter, with its findings placed in source files and ready to be written.
//!
//! ```no_run
//! use flowthrough::lint;
//! use flowthrough::view::report::{Format, Writer};
//!
//! let scene = flowthrough::load("app.jar")?;
//! let mut writer = Writer::new(std::io::stdout(), Format::Sarif, &lint::rules())?;
//! for method in scene.concrete_methods() {
//!     for report in lint::reports(&scene, &*method.transient_body(&scene)?)? {
//!         writer.write(&report)?;
//!     }
//! }
//! writer.finish()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use crate::analyses::lint::{Finding, Rule, check};
use crate::cfg::UnitGraph;
use crate::flow::SolveError;
use crate::ir::{Body, Scene};
use crate::locate;
use crate::view::report::{self, Level, Location, Report};
use crate::x86lite::{Program, lint as assembly};

/// Every rule, as a writer of reports takes them.
pub fn rules() -> Vec<report::Rule<'static>> {
    let of_assembly = assembly::Rule::ALL.iter().copied().map(describe_for_assembly);
    Rule::ALL.iter().copied().map(describe).chain(of_assembly).collect()
}

/// The findings in a body, by line.
pub fn reports(scene: &Scene, body: &Body) -> Result<Vec<Report<'static>>, SolveError> {
    let findings = check(scene, &UnitGraph::exceptional(scene, body))?.into_iter();
    let report =
        |it: Finding| Report::new(describe(it.rule), locate(scene, body, it.unit), it.message);
    let mut reports: Vec<_> = findings.map(report).collect();
    reports.dedup();
    Ok(reports)
}

fn describe(rule: Rule) -> report::Rule<'static> {
    let level = if rule.throws() { Level::Error } else { Level::Warning };
    report::Rule { name: rule.name(), description: rule.description(), level }
}

/// A finding in a program of X86lite, placed in its file.
pub fn assembly_report(program: &Program, finding: &assembly::Finding) -> Report<'static> {
    let location = Location {
        file: program.file().unwrap_or_default().to_owned(),
        line: program.place(finding.instruction).position.map(|position| position.line),
        method: program.qualified_name(finding.function.label),
    };
    Report::new(describe_for_assembly(finding.rule), location, &finding.message)
}

/// An absolute address never links. Any other fault lies on a path that may never be taken.
fn describe_for_assembly(rule: assembly::Rule) -> report::Rule<'static> {
    let level = if rule == assembly::Rule::AbsoluteAddress { Level::Error } else { Level::Warning };
    report::Rule { name: rule.name(), description: rule.description(), level }
}
