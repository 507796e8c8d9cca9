//! Every stock analysis finishes on every method, how long the slowest method takes, and that
//! sparse constants are the dense ones.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use flowthrough::catalog::{self, Analysis};
use flowthrough::prelude::*;
use flowthrough::ssa::{Placement, SparseAnalysis, into_ssa};

use crate::harness::Corpus;
use crate::tally::Tally;

#[derive(Clone, Default)]
struct Times {
    total: Duration,
    slowest: (Duration, String),
}

pub fn check(corpus: &Corpus<'_>) -> Result<()> {
    let scene = corpus.lifted()?;
    let mut tally = Tally::default();
    let analyses: Vec<_> = catalog::all().iter().filter(|it| it.takes_bodies()).collect();
    let mut times = vec![Times::default(); analyses.len()];
    for method in scene.concrete_methods() {
        let body = method.transient_body(&scene)?;
        let mut in_ssa = Body::clone(&body);
        into_ssa(&scene, &mut in_ssa, Placement::Pruned)?;
        let graphs = [&*body, &in_ssa].map(|body| UnitGraph::exceptional(&scene, body));
        let name = scene.display(method.signature);
        let agreement = compare_constants(&graphs).map_err(|error| format!("{name}: {error}"));
        tally.expect(
            "methods have the same constants, sparse and dense without learning",
            agreement,
        );
        for (analysis, times) in analyses.iter().zip(&mut times) {
            let graph = &graphs[usize::from(analysis.needs_ssa())];
            let outcome = time(analysis, &scene, graph).map_err(|error| format!("{name}: {error}"));
            let Some(mut taken) = tally.expect("solves finish", outcome) else { continue };
            times.total += taken;
            if taken > times.slowest.0 {
                // A second run tells a slow method from a pause of the machine.
                taken = taken.min(time(analysis, &scene, graph)?);
                times.slowest = times.slowest.clone().max((taken, name.to_string()));
            }
        }
    }
    println!("| Analysis | All methods, ms | Slowest method, ms | Which |\n|---|--:|--:|---|");
    for (analysis, Times { total, slowest: (slowest, which) }) in analyses.iter().zip(times) {
        let [total, slowest] = [total, slowest].map(|it| 1e3 * it.as_secs_f64());
        println!("| `{}` | {total:.0} | {slowest:.1} | `{which}` |", analysis.name());
    }
    tally.finish()
}

/// Entering SSA form keeps the ids of units, and the order of their operands.
fn compare_constants([graph, in_ssa]: &[UnitGraph<'_>; 2]) -> Result<()> {
    let dense = Constants::without_learning(graph.body()).solve(graph)?;
    let sparse = SparseConstants::new(in_ssa.body())?.solve(in_ssa)?;
    let mut cursor = dense.cursor();
    for (index, unit) in graph.nodes().enumerate() {
        let known = cursor.flow_before(unit);
        ensure!(known.is_some() == sparse.is_executable(unit), "only one reaches unit {index}");
        let mut uses = graph.body().used_locals(unit).zip(in_ssa.body().used_locals(unit));
        let agree = |known: &KnownConstants| {
            uses.all(|(local, version)| known.get(local).as_ref() == sparse.value(version).value())
        };
        ensure!(known.is_none_or(agree), "they differ at unit {index}");
    }
    Ok(())
}

fn time(analysis: &Analysis, scene: &Scene, graph: &UnitGraph<'_>) -> Result<Duration> {
    let start = Instant::now();
    analysis.solve(scene, graph, &Options::new(), |_| ())?;
    Ok(start.elapsed())
}
