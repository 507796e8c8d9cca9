//! The comparisons that are reported.

use std::path::Path;

use anyhow::{Result, ensure};
use flowthrough::prelude::*;
use flowthrough_benches::methods;
use flowthrough_benches::synthetic::{self, Bits, Counters, SHAPES};

/// The analyses of generated graphs.
pub const ANALYSES: [&str; 3] = ["forward gen/kill", "backward gen/kill", "intervals"];

/// One analysis on one shape, at each size from the smallest.
pub struct Series {
    pub shape: &'static str,
    pub analysis: &'static str,
    pub comparisons: Vec<StrategyComparison>,
}

/// For each shape, a series for each of [`ANALYSES`].
pub fn generated(largest: usize, rounds: u32) -> Result<Vec<Series>> {
    let mut all = Vec::new();
    for (shape, generate) in SHAPES {
        eprintln!("measuring: {shape}");
        let mut series =
            ANALYSES.map(|analysis| Series { shape, analysis, comparisons: Vec::new() });
        for nodes in synthetic::sizes(largest) {
            let (graph, options) = ([generate(nodes)], synthetic::options(nodes));
            let found = [
                agreed(compare_strategies(
                    &graph,
                    |_| Bits::<Forward>::analysis(),
                    &options,
                    rounds,
                )?)?,
                agreed(compare_strategies(
                    &graph,
                    |_| Bits::<Backward>::analysis(),
                    &options,
                    rounds,
                )?)?,
                compare_strategies(&graph, |_| Counters, &options, rounds)?,
            ];
            series.iter_mut().zip(found).for_each(|(series, it)| series.comparisons.push(it));
        }
        all.extend(series);
    }
    Ok(all)
}

/// Stock analyses by name, each on all methods of an input.
pub fn real(input: &Path, rounds: u32) -> Result<Vec<(&'static str, StrategyComparison)>> {
    eprintln!("measuring: {}", input.display());
    let scene = flowthrough::jvm::open(input)?;
    let (graphs, options) = (methods::graphs(&scene)?, Options::new());
    let live = compare_strategies(&graphs, |it| LiveVariables::new(it.body()), &options, rounds)?;
    let reaching =
        compare_strategies(&graphs, |it| ReachingDefinitions::new(it.body()), &options, rounds)?;
    let constants = compare_strategies(&graphs, |it| Constants::new(it.body()), &options, rounds)?;
    let intervals =
        compare_strategies(&graphs, |it| Intervals::new(&scene, it.body()), &options, rounds)?;
    Ok(vec![
        ("live variables", agreed(live)?),
        ("reaching definitions", agreed(reaching)?),
        ("constants", agreed(constants)?),
        ("intervals", intervals),
    ])
}

/// Without widening, a disagreement is a fault.
fn agreed(comparison: StrategyComparison) -> Result<StrategyComparison> {
    ensure!(comparison.disagreements.is_empty(), "an analysis without widening:\n{comparison}");
    Ok(comparison)
}
