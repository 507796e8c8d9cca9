//! How a problem is solved, and why a solve ends without a result.

use flowthrough_core::flow::Cancellation;

/// How to solve an IFDS or IDE problem.
#[derive(Clone, Debug, Default)]
pub struct IfdsOptions {
    pub(super) returns_past_seeds: bool,
    fact_limit: Option<u64>,
    step_limit: Option<u64>,
    cancellation: Option<Cancellation>,
}

/// Facts and steps have 32-bit ids, and this leaves room for those that one more step makes.
const MOST: u64 = 1 << 31;

impl IfdsOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether facts that leave a method with seeds go on in all of its callers, and in theirs.
    /// By default a fact returns only to a call that it came through.
    #[doc(alias = "followReturnsPastSeeds")]
    pub fn returns_past_seeds(self, returns_past_seeds: bool) -> Self {
        Self { returns_past_seeds, ..self }
    }

    /// The number of different facts at which the solve gives up. By default it is 10,000, and 64
    /// more for each node of the methods reached.
    pub fn fact_limit(self, facts: u64) -> Self {
        Self { fact_limit: Some(facts), ..self }
    }

    /// The number of steps at which the solve gives up; a step carries one fact along one stretch
    /// of straight code. By default it is 4,000,000, and 1,024 more for each node of the methods
    /// reached.
    pub fn step_limit(self, steps: u64) -> Self {
        Self { step_limit: Some(steps), ..self }
    }

    /// Lets another thread stop the solve.
    pub fn cancellation(self, token: &Cancellation) -> Self {
        Self { cancellation: Some(token.clone()), ..self }
    }

    #[inline]
    pub(super) fn facts_allowed(&self, nodes: usize) -> u64 {
        self.fact_limit.unwrap_or(10_000 + 64 * nodes as u64).min(MOST)
    }

    #[inline]
    pub(super) fn steps_allowed(&self, nodes: usize) -> u64 {
        self.step_limit.unwrap_or(4_000_000 + 1024 * nodes as u64).min(MOST)
    }

    #[inline]
    pub(super) fn is_cancelled(&self) -> bool {
        self.cancellation.as_ref().is_some_and(Cancellation::is_cancelled)
    }
}

/// A solve ended without a fixed point.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IfdsError {
    /// The problem kept making new facts.
    #[error(
        "more than {limit} different facts; the latest is {fact}, in {method}\n\
         A problem needs finitely many facts; a large one, a larger `fact_limit`."
    )]
    TooManyFacts {
        /// The facts that it was allowed.
        limit: u64,
        /// The method that the solver was in.
        method: String,
        /// The latest fact, as `Debug` shows it.
        fact: String,
    },
    /// Facts, edge functions or values kept changing.
    #[error(
        "no fixed point within {limit} steps; the latest was for {fact}, in {method}\n\
         No chain of joins may grow for ever; a large problem needs a larger `step_limit`."
    )]
    NotConverged {
        /// The steps that it was allowed.
        limit: u64,
        /// The method that the solver was in.
        method: String,
        /// The fact that it was carrying, as `Debug` shows it.
        fact: String,
    },
    /// A fact has to enter this method, whose graph cannot be had.
    #[error("{0} has no control-flow graph")]
    NoGraph(String),
    /// The solve was cancelled.
    #[error("the analysis was cancelled")]
    Cancelled,
}
