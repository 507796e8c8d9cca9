//! Checking an analysis.

use flowthrough_core::flow::{self, Options, Problem, SolveError};
use flowthrough_core::graph::DirectedGraph;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::met::Met;
use crate::rules::Subject;
use crate::{Law, Violation, sites};

/// The most steps that are taken to make a generated counterexample smaller.
const SHRINK_STEPS: usize = 4096;

/// Checks every [`Law`] of an analysis, on the facts that solving it on a graph meets and on facts
/// made from those. A hook may be given a fact that was met at another node.
///
/// It costs one solve, and a fixed number of calls to the hooks of each node and edge. A solve
/// that does not converge is blamed on the law that is broken or else on [`Law::WideningEnds`].
pub fn check<P, G, Kind>(analysis: &P, graph: &G) -> Result<(), Violation>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    Checker::new().check(analysis, graph)
}

/// As [`check`], first on facts from a proptest strategy, which also shrinks the counterexample.
/// That finds faults which the graph's own facts do not show.
pub fn check_on<P, G, Kind>(
    analysis: &P,
    graph: &G,
    facts: impl Strategy<Value = P::Fact>,
) -> Result<(), Violation>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    Checker::new().check_on(analysis, graph, facts)
}

/// Settings for checks. The same settings always try the same cases.
#[derive(Clone, Debug)]
#[must_use]
pub struct Checker {
    seed: u64,
    pub(crate) cases: usize,
    options: Options,
}

impl Checker {
    /// The defaults.
    pub fn new() -> Self {
        Self { seed: 0, cases: 256, options: Options::new() }
    }

    /// Chooses other cases.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Tries each law this often, 256 times by default, but a few times at least at each node.
    pub fn cases(self, cases: usize) -> Self {
        Self { cases, ..self }
    }

    /// Solves with these options, apart from their cancellation.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// [`check`] with these settings.
    pub fn check<P, G, Kind>(&self, analysis: &P, graph: &G) -> Result<(), Violation>
    where
        P: Problem<Kind>,
        G: DirectedGraph<Node = P::Point>,
    {
        let subject = Subject::new(analysis);
        let mut met = Met::new(&subject, graph, self.runner());
        let options = self.options.clone().cancellation(&met.stop);
        let outcome = flow::observe(analysis, graph, &options, &mut met);
        met.test(&sites::rules(graph, P::DIRECTION), self.cases)?;
        match outcome {
            Ok(_) => Ok(()),
            Err(SolveError::Cancelled) => Err(Violation::new(Law::Idempotent, &[])),
            Err(SolveError::NotConverged(divergence)) => {
                let mut facts = vec![("visits allowed", divergence.budget.to_string())];
                if let Some((previous, latest)) = divergence.change {
                    facts.extend([("last grew from", previous), ("to", latest)]);
                }
                Err(Violation {
                    law: Law::WideningEnds,
                    place: Some(divergence.description),
                    facts,
                })
            }
        }
    }

    /// [`check_on`] with these settings.
    pub fn check_on<P, G, Kind>(
        &self,
        analysis: &P,
        graph: &G,
        facts: impl Strategy<Value = P::Fact>,
    ) -> Result<(), Violation>
    where
        P: Problem<Kind>,
        G: DirectedGraph<Node = P::Point>,
    {
        let (subject, mut runner) = (Subject::new(analysis), self.runner());
        for group in sites::rules(graph, P::DIRECTION) {
            for &rule in &group {
                let cases = self.cases.div_ceil(group.len()).max(4);
                search(&mut runner, &facts, cases, |facts| subject.test(rule, facts))
                    .map_err(|violation| violation.at(sites::describe(graph, rule)))?;
            }
        }
        self.check(analysis, graph)
    }

    pub(crate) fn runner(&self) -> TestRunner {
        // The generator starts badly from a seed that is mostly zeros.
        const SPREAD: u128 = 0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835;
        let seed = (u128::from(self.seed) + 1).wrapping_mul(SPREAD).to_le_bytes();
        let random = TestRng::from_seed(RngAlgorithm::XorShift, &seed);
        TestRunner::new_with_rng(Config::default(), random)
    }
}

impl Default for Checker {
    fn default() -> Self {
        Self::new()
    }
}

/// A random number below a limit.
pub(crate) fn below(random: &mut TestRunner, limit: usize) -> usize {
    (0..limit).new_tree(random).expect("a range rejects nothing").current()
}

/// Tests generated triples, and shrinks the first that fails.
///
/// # Panics
/// If the strategy rejects so many values that it gives none.
pub(crate) fn search<S: Strategy>(
    runner: &mut TestRunner,
    values: &S,
    cases: usize,
    test: impl Fn([&S::Value; 3]) -> Result<(), Violation>,
) -> Result<(), Violation> {
    (0..cases).try_for_each(|_| {
        let mut tree = [values; 3].new_tree(runner).expect("the strategy gives values");
        let Err(mut violation) = test(tree.current().each_ref()) else { return Ok(()) };
        let mut fails = true;
        for _ in 0..SHRINK_STEPS {
            if !(if fails { tree.simplify() } else { tree.complicate() }) {
                break;
            }
            fails = test(tree.current().each_ref()).map_err(|found| violation = found).is_err();
        }
        Err(violation)
    })
}
