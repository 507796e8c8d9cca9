//! The tables, in Markdown, with a column for each strategy.

use flowthrough::prelude::*;
use flowthrough_benches::synthetic::VISITS_PER_NODE;

use crate::measure::Series;

const CELLS: &str = "Each cell has the visits per node and, in brackets, the milliseconds.";

pub fn real(input: &str, comparisons: &[(&str, StrategyComparison)]) -> String {
    let StrategyComparison { graphs, nodes, .. } = comparisons[0].1;
    let rows: String = comparisons.iter().map(|(name, it)| row(name, it)).collect();
    format!(
        "`{input}`: {graphs} methods, {nodes} units. {CELLS}\n\n{}{rows}\n",
        heading("Analysis")
    )
}

/// The largest size of each series.
pub fn generated(series: &[Series]) -> String {
    let largest = |series: &Series| series.comparisons.len() - 1;
    let nodes = series[0].comparisons[largest(&series[0])].nodes;
    let rows = series
        .iter()
        .map(|it| row(&format!("{}, {}", it.shape, it.analysis), &it.comparisons[largest(it)]));
    format!(
        "Generated graphs of {nodes} nodes, with a budget of {VISITS_PER_NODE} visits per node. {CELLS}\n\n{}{}",
        heading("Shape and analysis"),
        rows.collect::<String>()
    )
}

fn heading(first: &str) -> String {
    let names = Strategy::ALL.map(Strategy::name).join(" | ");
    format!("| {first} | {names} | Agree |\n|---|{}---|\n", "--:|".repeat(Strategy::ALL.len()))
}

fn row(name: &str, comparison: &StrategyComparison) -> String {
    let cell = |run: &StrategyRun| match run.time {
        Some(time) => {
            let visits = run.statistics.visits as f64 / comparison.nodes as f64;
            format!("{visits:.2} ({:.1})", 1e3 * time.as_secs_f64())
        }
        None if comparison.graphs == 1 => "over budget".into(),
        None => format!("over budget on {}", run.over_budget.len()),
    };
    let cells: Vec<_> = comparison.runs.iter().map(cell).collect();
    let agree = match comparison.disagreements.len() {
        0 if comparison.runs.iter().filter(|run| run.converged()).count() < 2 => "-".into(),
        0 => "yes".into(),
        _ if comparison.graphs == 1 => "no".into(),
        count => format!("not on {count}"),
    };
    format!("| {name} | {} | {agree} |\n", cells.join(" | "))
}
