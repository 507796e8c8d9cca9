//! Warm times on one thread. Both sides work on the same bodies, and report their best round.

use std::collections::HashMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use flowthrough::jimple;
use flowthrough::prelude::*;
use flowthrough::ssa::{Placement, into_ssa};
use flowthrough_benches::jobs;
use serde::Deserialize;

use crate::harness::{Corpus, run};
use crate::table;

type Job = fn(&Scene, &UnitGraph<'_>) -> usize;

/// What each row is called, the key of Soot's time for it, and our job.
const ROWS: &[(&str, &str, Job)] = &[
    ("Exceptional CFG, liveness and reaching definitions", "together", |scene, graph| {
        jobs::together(scene, graph.body())
    }),
    ("The same, reading every unit's fact", "together_read", |scene, graph| {
        jobs::together_and_read(scene, graph.body())
    }),
    ("Exceptional CFG", "exceptional_cfg", |scene, graph| {
        black_box(UnitGraph::exceptional(scene, graph.body())).node_count()
    }),
    ("Live variables", "live_variables", |_, graph| {
        jobs::solve_only(LiveVariables::new(graph.body()), graph)
    }),
    ("Live variables, read", "live_variables_read", |_, graph| {
        jobs::solve_and_read(LiveVariables::new(graph.body()), graph)
    }),
    ("Reaching definitions", "reaching_definitions", |_, graph| {
        jobs::solve_only(ReachingDefinitions::new(graph.body()), graph)
    }),
    ("Reaching definitions, read", "reaching_definitions_read", |_, graph| {
        jobs::solve_and_read(ReachingDefinitions::new(graph.body()), graph)
    }),
    ("Constants (Soot: live variables)", "live_variables", |_, graph| {
        jobs::solve_only(Constants::new(graph.body()), graph)
    }),
    ("Available expressions", "available_expressions", |scene, graph| {
        jobs::solve_only(AvailableExpressions::new(scene, graph.body()), graph)
    }),
    ("Use-def chains (`SimpleLocalDefs`)", "local_definitions", |_, graph| jobs::use_def(graph)),
    ("Use-def chains, read", "local_definitions_read", |_, graph| jobs::use_def_and_read(graph)),
    ("Both chains (and `SimpleLocalUses`)", "local_uses", |_, graph| jobs::def_use(graph)),
    ("Dominators", "dominators", |_, graph| black_box(Dominators::new(graph)).roots().count()),
    ("SSA form, with a copy of the body and its graph", "shimple", |scene, graph| {
        let mut body = graph.body().clone();
        into_ssa(scene, &mut body, Placement::Pruned).expect("it has no phis");
        body.unit_count()
    }),
    ("Nullness", "nullness", |_, graph| jobs::solve_only(Nullness::new(graph.body()), graph)),
];

#[derive(Deserialize)]
struct AnalysisTimes {
    milliseconds: HashMap<String, f64>,
}

#[derive(Deserialize)]
struct ParserTime {
    milliseconds: f64,
    files: Vec<String>,
}

pub fn compare(corpus: &Corpus<'_>) -> Result<()> {
    let scene = corpus.soots_jimple()?;
    let mut soot = corpus.soot(&[], "time", &corpus.input);
    soot.arg("--slow").arg("--classpath").arg(&corpus.library);
    let soots: AnalysisTimes = serde_json::from_str(&run(&mut soot)?)?;
    let bodies =
        scene.concrete_methods().map(|it| it.body(&scene)).collect::<Result<Vec<_>, _>>()?;
    let graphs: Vec<_> = bodies.iter().map(|body| UnitGraph::exceptional(&scene, body)).collect();
    let units: usize = bodies.iter().map(|body| body.unit_count()).sum();
    println!("{} methods, {units} units\n", bodies.len());
    table::heading("ms");
    for &(name, key, job) in ROWS {
        let soot = soots.milliseconds.get(key).with_context(|| format!("Soot has no {key}"))?;
        table::row(name, *soot, best_round(|| graphs.iter().map(|it| job(&scene, it)).sum()));
    }
    compare_parsers(corpus)
}

fn compare_parsers(corpus: &Corpus<'_>) -> Result<()> {
    let folder = corpus.export()?.join("jimple");
    let soots: ParserTime =
        serde_json::from_str(&run(&mut corpus.soot(&[], "time-parser", &folder))?)?;
    let read = |file| std::fs::read_to_string(folder.join(file));
    let texts = soots.files.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let scene = Scene::new();
    let parse = |text: &String| jimple::parse(&scene, text).expect("it has parsed before").len();
    let ours = best_round(|| texts.iter().map(parse).sum());
    let megabytes = texts.iter().map(String::len).sum::<usize>() as f64 / 1e6;
    let speed = 1e3 * megabytes / ours;
    let job =
        format!("Parsing the {megabytes:.1} MB of Jimple that Soot can read ({speed:.0} MB/s)");
    table::row(&job, soots.milliseconds, ours);
    Ok(())
}

/// Milliseconds, over at least five rounds and a second.
fn best_round(round: impl Fn() -> usize) -> f64 {
    let (start, mut best) = (Instant::now(), Duration::MAX);
    for _ in (0..).take_while(|&done| done < 5 || start.elapsed() < Duration::from_secs(1)) {
        let round_start = Instant::now();
        black_box(round());
        best = best.min(round_start.elapsed());
    }
    1e3 * best.as_secs_f64()
}
