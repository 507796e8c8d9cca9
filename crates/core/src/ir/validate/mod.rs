//! The validator: every broken invariant of a body, with its place.

mod control;
mod statements;
mod types;

use std::fmt;

use super::{Body, Local, Scene, Unit};

/// The part of a body that breaks an invariant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// The body as a whole.
    Body,
    /// The declaration of a local.
    Local(Local),
    /// The unit with this index in the order of the body.
    Unit(usize),
    /// The trap with this index.
    Trap(usize),
}

/// One broken invariant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// Where it is.
    pub location: Location,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location {
            Location::Body | Location::Local(_) => Ok(()),
            Location::Unit(index) => write!(f, "unit {index}: "),
            Location::Trap(index) => write!(f, "trap {index}: "),
        }?;
        f.write_str(&self.message)
    }
}

/// All that is wrong with a body. It shows as one line for each violation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", violations.iter().map(|it| format!("{method}: {it}")).collect::<Vec<_>>().join("\n"))]
pub struct InvalidBody {
    /// The method's signature.
    pub method: String,
    /// The broken invariants; at least one.
    pub violations: Vec<Violation>,
}

impl Body {
    /// Checks the body's invariants, and reports every one that is broken. Types are checked as
    /// the JVM's verifier does, which may load classes; a missing class is no fault.
    pub fn validate(&self, scene: &Scene) -> Result<(), InvalidBody> {
        let mut validator = Validator { scene, body: self, violations: Vec::new() };
        // The other checks look locals up, so they need them all to exist.
        if validator.check_locals() {
            validator.check_statements();
            validator.check_control();
            validator.check_types();
        }
        if validator.violations.is_empty() {
            return Ok(());
        }
        let method = scene.display(self.signature()).to_string();
        Err(InvalidBody { method, violations: validator.violations })
    }
}

struct Validator<'a> {
    scene: &'a Scene,
    body: &'a Body,
    violations: Vec<Violation>,
}

impl Validator<'_> {
    fn report(&mut self, location: Location, message: impl ToString) {
        self.violations.push(Violation { location, message: message.to_string() });
    }

    fn report_unit(&mut self, unit: Unit, message: impl ToString) {
        self.report(Location::Unit(self.body.index_of(unit)), message);
    }
}
