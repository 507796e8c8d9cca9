//! Checks the laws and the fixed point of each stock analysis on every method of a library.

use std::time::Instant;

use anyhow::{Context, ensure};
use clap::Parser;
use flowthrough::laws;
use flowthrough::prelude::*;
use rayon::prelude::*;

/// Checks the stock analyses on every method of a library.
#[derive(Parser)]
struct Arguments {
    /// A jar, a folder of classes, or `jrt:MODULE`.
    input: String,
    /// The analyses to check; by default all.
    analyses: Vec<String>,
}

type Check = fn(&Scene, &Body) -> anyhow::Result<()>;

const CHECKS: &[(&str, Check)] = &[
    ("array-bounds", |scene, body| check(ArrayBounds::new(scene, body), scene, body)),
    ("available-copies", |scene, body| check(AvailableCopies::new(body), scene, body)),
    ("available-expressions", |scene, body| {
        check(AvailableExpressions::new(scene, body), scene, body)
    }),
    ("constants", |scene, body| check(Constants::new(body), scene, body)),
    ("definite-assignment", |scene, body| check(DefiniteAssignment::new(body), scene, body)),
    ("intervals", |scene, body| check(Intervals::new(scene, body), scene, body)),
    ("live-variables", |scene, body| check(LiveVariables::new(body), scene, body)),
    ("must-alias", |scene, body| check(MustAlias::new(body), scene, body)),
    ("nullness", |scene, body| check(Nullness::new(body), scene, body)),
    ("reaching-definitions", |scene, body| check(ReachingDefinitions::new(body), scene, body)),
    ("strong-liveness", |scene, body| check(StrongLiveness::new(scene, body), scene, body)),
    ("types", |scene, body| check(RuntimeTypes::new(scene, body), scene, body)),
    ("very-busy-expressions", |scene, body| {
        check(VeryBusyExpressions::new(scene, body), scene, body)
    }),
];

fn check<P, Kind>(analysis: P, scene: &Scene, body: &Body) -> anyhow::Result<()>
where
    P: Problem<Kind, Point = Unit>,
{
    let graph = UnitGraph::exceptional(scene, body);
    laws::check(&analysis, &graph)?;
    laws::check_fixed_point(&solve(analysis, &graph, &Options::new(), &mut ())?)?;
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let Arguments { input, analyses } = Arguments::parse();
    for wanted in &analyses {
        ensure!(CHECKS.iter().any(|(name, _)| name == wanted), "no analysis is called {wanted}");
    }
    let scene = flowthrough::jvm::open(&input)?;
    let bodies =
        scene.concrete_methods().map(|method| Ok((method.signature, method.body(&scene)?)));
    let bodies = bodies.collect::<anyhow::Result<Vec<_>>>()?;
    ensure!(!bodies.is_empty(), "{input} has no method with a body");

    let mut failures = 0;
    let is_wanted = |name: &str| analyses.is_empty() || analyses.iter().any(|it| it == name);
    for (name, check) in CHECKS.iter().filter(|(name, _)| is_wanted(name)) {
        let start = Instant::now();
        let outcomes = bodies.par_iter().map(|(signature, body)| {
            check(&scene, body).with_context(|| scene.display(*signature).to_string())
        });
        let errors: Vec<_> = outcomes.filter_map(Result::err).collect();
        let (count, time) = (bodies.len(), start.elapsed());
        println!("{name}: {} of {count} methods fail, in {time:.1?}", errors.len());
        errors.iter().take(1).for_each(|error| println!("{error:#}"));
        failures += errors.len();
    }
    ensure!(failures == 0, "{failures} checks failed");
    Ok(())
}
