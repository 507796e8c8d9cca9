//! What taint analysis finds.

use std::fmt;

use flowthrough_core::ir::{BodyError, Method, Scene, Unit};

use super::rules::Rule;
use crate::ProgramError;

/// The result of [`Program::taint`](crate::Program::taint).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Taint<'s> {
    /// One for each pair of a source and a sink, sorted by the place of the sink and then of the
    /// source.
    pub flows: Vec<Flow<'s>>,
    /// The rules that match nothing, apart from optional ones.
    pub unmatched_rules: Vec<UnmatchedRule>,
    /// The reflective calls that tainted data may reach, and whose targets are not known. It is
    /// followed to their results, but not to sinks in those targets.
    pub blind_spots: Vec<Step<'s>>,
    /// Why some reachable methods have no body. They are summarised as unknown code is.
    pub bad_bodies: Vec<BodyError>,
    /// The number of sources in reachable code.
    pub source_count: usize,
    /// The number of sinks in reachable code.
    pub sink_count: usize,
}

/// Data from a source may reach a sink.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Flow<'s> {
    /// The kind of the sink.
    pub kind: String,
    /// `data from Scanner.nextLine reaches Runtime.exec`
    pub message: String,
    /// One way that the data takes, with a step for each line: the source first, the sink last.
    pub path: Vec<Step<'s>>,
    /// Whether the [budget](super::TaintOptions::budget) ran out for the source, so that the flow
    /// was found without regard to the order of statements. No flow is lost by that.
    pub is_approximate: bool,
}

impl<'s> Flow<'s> {
    /// Where the data comes from.
    pub fn source(&self) -> &Step<'s> {
        &self.path[0]
    }

    /// The call that it reaches.
    pub fn sink(&self) -> &Step<'s> {
        &self.path[self.path.len() - 1]
    }
}

/// A place in the application, and what happens to the data there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step<'s> {
    /// The method.
    pub method: &'s Method,
    /// The unit, in the method's body.
    pub unit: Unit,
    /// Its line, if that is known.
    pub line: Option<u32>,
    /// Such as `stored in Box.value`.
    pub message: String,
}

impl Step<'_> {
    pub(super) fn order(&self, scene: &Scene) -> impl Ord + use<> {
        let signature = self.method.signature;
        (
            scene[signature.class].to_owned(),
            self.line,
            scene.display(signature).to_string(),
            self.unit,
        )
    }
}

/// A rule that applies nowhere in reachable code.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UnmatchedRule {
    /// The rule.
    pub rule: Rule,
    /// The signature of a method that may have been meant.
    pub near_miss: Option<String>,
    /// Whether the method is called, but has no such receiver or argument.
    pub lacks_operand: bool,
    /// A kind that it names and no sink has. It may then apply for its other kinds.
    pub unknown_kind: Option<String>,
}

impl fmt::Display for UnmatchedRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(kind) = &self.unknown_kind {
            return write!(f, "{} names the kind `{kind}`, which no sink has", self.rule);
        }
        write!(f, "{} matches nothing in reachable code", self.rule)?;
        match &self.near_miss {
            Some(method) => write!(f, "; did you mean {method}?"),
            None if self.lacks_operand => {
                f.write_str(": the method has no such receiver or argument")
            }
            None => Ok(()),
        }
    }
}

/// Taint analysis ended without a result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TaintError {
    /// The entry points are wrong, or points-to analysis has reached its limit.
    #[error(transparent)]
    Program(#[from] ProgramError),
    /// Taint spreads further than can be stored.
    #[error(
        "taint spreads along more than {limit} edges; use fewer sources or entry points, or move inputs to the class path"
    )]
    TooLarge {
        /// The edges that it was allowed.
        limit: usize,
    },
}
