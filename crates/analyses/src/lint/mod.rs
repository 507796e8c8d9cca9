//! Faults that are certain: what the analyses prove of every run that reaches a statement.
//!
//! ```
//! use flowthrough_analyses::lint::{self, Rule};
//! # use {flowthrough_cfg::UnitGraph, flowthrough_core::ir::Scene};
//!
//! let scene = Scene::new();
//! let body = flowthrough_tac::parse_body(&scene, "if (n == 0) { return sum / n }")?;
//! let findings = lint::check(&scene, &UnitGraph::exceptional(&scene, &body))?;
//! assert_eq!(findings[0].rule, Rule::DivisionByZero);
//! assert_eq!(findings[0].message, "the divisor `n` is always 0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod copies;
mod dead_stores;
mod faults;
mod generated;
mod source;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{ForwardBranchedFlowAnalysis, SolveError};
use flowthrough_core::ir::{Scene, Unit};

use self::faults::Faults;
use self::generated::Generated;
use self::source::Source;
use crate::{ArrayBounds, Nullness};

/// A kind of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Rule {
    /// A reference that is always `null` is dereferenced.
    NullDereference,
    /// An index is never within the bounds of its array.
    IndexOutOfBounds,
    /// An integer divisor is always 0.
    DivisionByZero,
    /// A condition always has the same outcome.
    ConstantCondition,
    /// A value that is assigned to a variable is never read.
    DeadStore,
}

impl Rule {
    /// Every rule.
    pub const ALL: &[Self] = &[
        Self::NullDereference,
        Self::IndexOutOfBounds,
        Self::DivisionByZero,
        Self::ConstantCondition,
        Self::DeadStore,
    ];

    /// Its name in reports, such as `null-dereference`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NullDereference => "null-dereference",
            Self::IndexOutOfBounds => "index-out-of-bounds",
            Self::DivisionByZero => "division-by-zero",
            Self::ConstantCondition => "constant-condition",
            Self::DeadStore => "dead-store",
        }
    }

    /// What it finds, in a sentence.
    pub fn description(self) -> &'static str {
        match self {
            Self::NullDereference => "A reference that is always null is dereferenced.",
            Self::IndexOutOfBounds => "An index is never within the bounds of its array.",
            Self::DivisionByZero => "An integer divisor is always 0.",
            Self::ConstantCondition => "A condition always has the same outcome.",
            Self::DeadStore => "A value that is assigned to a variable is never read.",
        }
    }

    /// Whether a statement that breaks it throws each time that it runs.
    pub fn throws(self) -> bool {
        matches!(self, Self::NullDereference | Self::IndexOutOfBounds | Self::DivisionByZero)
    }
}

/// A statement that breaks a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The rule.
    pub rule: Rule,
    /// The statement; the first, if the compiler has made several copies of it.
    pub unit: Unit,
    /// What is wrong, in the names of the source.
    pub message: String,
}

/// The findings in the body of an exceptional graph, by line. What a compiler has generated raises
/// none.
pub fn check(scene: &Scene, graph: &UnitGraph<'_>) -> Result<Vec<Finding>, SolveError> {
    let body = graph.body();
    let nullness = Nullness::new(body).solve(graph)?;
    let bounds = ArrayBounds::new(scene, body).solve(graph)?;
    let source = &Source::new(scene, body, &bounds.analysis().intervals.origins);
    let (mut null_cursor, mut bounds_cursor) = (nullness.cursor(), bounds.cursor());
    let (mut reached, mut findings) = (Vec::with_capacity(body.unit_count()), Vec::new());
    for unit in body.units() {
        let facts = null_cursor.flow_before(unit).zip(bounds_cursor.flow_before(unit));
        if let Some((null_facts, bounds_facts)) = facts {
            let nullness = (nullness.analysis(), null_facts);
            let bounds = (bounds.analysis(), bounds_facts);
            findings.extend(Faults { source, graph, unit, nullness, bounds }.find());
            reached.push(unit);
        }
    }
    findings.extend(dead_stores::find(source, graph, &reached)?);
    if !findings.is_empty() {
        copies::keep_unanimous(source, &reached, &mut findings);
        let generated = Generated::new(source);
        findings.retain(|finding| !generated.explains(finding));
    }
    findings.sort_by_key(|it| (body.position(it.unit).line, body.index_of(it.unit), it.rule));
    Ok(findings)
}
