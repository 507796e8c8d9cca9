//! Every strategy on one analysis, side by side.

use std::borrow::Cow;
use std::fmt;
use std::hint::black_box;
use std::time::{Duration, Instant};

use super::solver::{self, Inputs};
use super::{Divergence, Options, Problem, SolveError, Statistics, Strategy};
use crate::graph::{DirectedGraph, Skeleton};

/// Solves an analysis on each graph with every [`Strategy`], and says what each cost.
///
/// `analysis_for` is called once for each graph, and all that it makes are held until the end.
/// `options` give every setting but the strategy. After one round that counts and compares, each
/// strategy is timed in `rounds` more, of which the best is kept; with 0 no clock is read. Times
/// are the solver's alone, without making the analysis or the graph's [`Skeleton`].
///
/// ```
/// use flowthrough_core::flow::*;
/// use flowthrough_core::graph::shapes;
///
/// struct Ancestors;
///
/// impl GenKill for Ancestors {
///     type Node = usize;
///     type Fact = usize;
///     type Direction = Forward;
///     type Paths = May;
///     fn effects(&self, node: usize, facts: &mut impl Effects<usize>) { facts.generate(node) }
/// }
///
/// let graphs = [shapes::nested_loops(100, 3), shapes::ladder(100)];
/// let comparison = compare_strategies(&graphs, |_| Ancestors.into_analysis(), &Options::new(), 3)?;
/// assert!(comparison.disagreements.is_empty());
/// println!("{comparison}");
/// # Ok::<(), SolveError>(())
/// ```
///
/// # Errors
/// Only [`SolveError::Cancelled`]. A solve that exceeds its budget is part of the comparison.
pub fn compare_strategies<'g, P, G, Kind>(
    graphs: impl IntoIterator<Item = &'g G>,
    mut analysis_for: impl FnMut(&'g G) -> P,
    options: &Options,
    rounds: u32,
) -> Result<StrategyComparison, SolveError>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point> + 'g,
{
    let case =
        |graph: &'g G| Case { analysis: analysis_for(graph), graph, skeleton: graph.skeleton() };
    let cases: Vec<_> = graphs.into_iter().map(case).collect();
    let settings = Strategy::ALL.map(|strategy| options.clone().strategy(strategy));
    let mut runs = Vec::from(Strategy::ALL.map(StrategyRun::new));
    let mut disagreements = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        if !case.count(index, &settings, &mut runs)? {
            disagreements.push(index);
        }
    }
    // Strategies take turns, so that a slow spell of the machine does not fall on one of them.
    for _ in 0..rounds {
        for (run, options) in runs.iter_mut().zip(&settings).filter(|(run, _)| run.converged()) {
            let start = Instant::now();
            cases.iter().try_for_each(|case| black_box(case.solve(options)).map(drop))?;
            let time = start.elapsed();
            run.time = Some(run.time.map_or(time, |best| best.min(time)));
        }
    }
    let nodes = cases.iter().map(|case| case.skeleton.node_count()).sum();
    Ok(StrategyComparison { graphs: cases.len(), nodes, runs, disagreements })
}

/// What [`compare_strategies`] found. It displays as a table, which is also Markdown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StrategyComparison {
    /// The number of graphs.
    pub graphs: usize,
    /// The number of nodes in all of them.
    pub nodes: usize,
    /// One for each strategy, in the order of [`Strategy::ALL`].
    pub runs: Vec<StrategyRun>,
    /// The positions of the graphs on which two strategies converged to different facts. Widening
    /// can cause that; without widening, it shows that the analysis breaks a law.
    pub disagreements: Vec<usize>,
}

/// What one strategy cost on all the graphs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StrategyRun {
    /// The strategy.
    pub strategy: Strategy,
    /// The sum over the graphs on which it converged.
    pub statistics: Statistics,
    /// The best round, unless there was none or a solve exceeded its budget.
    pub time: Option<Duration>,
    /// The positions of the graphs on which it exceeded the visit budget, and where it stood.
    pub over_budget: Vec<(usize, Divergence)>,
}

impl StrategyRun {
    fn new(strategy: Strategy) -> Self {
        Self { strategy, statistics: Statistics::default(), time: None, over_budget: Vec::new() }
    }

    /// Whether it found a fixed point on every graph.
    pub fn converged(&self) -> bool {
        self.over_budget.is_empty()
    }

    /// A sum that lacks some graphs would look cheap, so it is not shown.
    fn cells(&self, graphs: usize) -> [String; 6] {
        let Statistics { passes, visits, merges, changes, .. } = self.statistics;
        let [passes, visits, merges, changes] = [passes, visits, merges, changes]
            .map(|count| if self.converged() { count.to_string() } else { "-".into() });
        let time = match (self.over_budget.len(), self.time) {
            (0, Some(time)) => format!("{time:.1?}"),
            (0, None) => "-".into(),
            _ if graphs == 1 => "over budget".into(),
            (count, _) => format!("over budget on {count} of {graphs} graphs"),
        };
        [self.strategy.name().into(), passes, visits, merges, changes, time]
    }
}

impl fmt::Display for StrategyComparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = ["Strategy", "Passes", "Visits", "Merges", "Changes", "Time"];
        let mut rows = vec![heading.map(String::from)];
        rows.extend(self.runs.iter().map(|run| run.cells(self.graphs)));
        let widths: [usize; 6] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max)
        });
        let mut rule = widths.map(|width| "-".repeat(width - 1) + ":");
        rule[0] = "-".repeat(widths[0]);
        rows.insert(1, rule);
        for [name, figures @ ..] in &rows {
            write!(f, "| {name:<width$} |", width = widths[0])?;
            figures
                .iter()
                .zip(&widths[1..])
                .try_for_each(|(it, width)| write!(f, " {it:>width$} |"))?;
            writeln!(f)?;
        }
        match self.disagreements[..] {
            [] if self.runs.iter().all(StrategyRun::converged) => {
                f.write_str("\nAll strategies agree.")
            }
            [] => f.write_str("\nNo two strategies that converged disagree."),
            [_] if self.graphs == 1 => f.write_str("\nThe strategies disagree."),
            [first, ..] => write!(
                f,
                "\nThe strategies disagree on {} of {} graphs, first on graph {first}.",
                self.disagreements.len(),
                self.graphs
            ),
        }
    }
}

/// A graph with its analysis.
struct Case<'g, P, G> {
    analysis: P,
    graph: &'g G,
    skeleton: Cow<'g, Skeleton>,
}

impl<P, G: DirectedGraph> Case<'_, P, G> {
    fn solve<Kind>(&self, options: &Options) -> Result<(Inputs<P::Fact>, Statistics), SolveError>
    where
        P: Problem<Kind, Point = G::Node>,
    {
        solver::run(&self.analysis, self.graph, &self.skeleton, options, &mut ())
    }

    /// Adds each strategy's solve to its run. Returns whether those that converged agree.
    fn count<Kind>(
        &self,
        index: usize,
        settings: &[Options],
        runs: &mut [StrategyRun],
    ) -> Result<bool, SolveError>
    where
        P: Problem<Kind, Point = G::Node>,
    {
        let (mut first, mut agree) = (None, true);
        for (run, options) in runs.iter_mut().zip(settings) {
            match self.solve(options) {
                Ok((inputs, statistics)) => {
                    run.statistics += statistics;
                    match &first {
                        Some(first) => agree &= self.are_equal(first, &inputs),
                        None => first = Some(inputs),
                    }
                }
                Err(SolveError::NotConverged(at)) => run.over_budget.push((index, *at)),
                Err(error) => return Err(error),
            }
        }
        Ok(agree)
    }

    /// The facts at all nodes follow from the inputs of the segments.
    fn are_equal<Fact: Eq>(&self, left: &Inputs<Fact>, right: &Inputs<Fact>) -> bool {
        self.skeleton.segments().all(|it| {
            left.fact(it) == right.fact(it) && left.handlers_fact(it) == right.handlers_fact(it)
        })
    }
}
