//! Call graphs as whole processes: `flowthrough callgraph` beside Spark and Soot's CHA.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use flowthrough::interproc::{CallGraph, Program};
use flowthrough_benches::cost::{Cost, measure_printing, typical};
use flowthrough_benches::harness::release_build;
use serde::Deserialize;

use crate::harness::{Corpus, run};
use crate::table;

/// How many of the places where the graphs part are shown.
const MOST_SHOWN: usize = 12;

#[derive(Deserialize)]
struct Size {
    methods: usize,
    edges: usize,
}

pub fn compare(corpus: &Corpus<'_>, main: Option<&str>) -> Result<()> {
    let (binary, scene) = (release_build("flowthrough-cli", "flowthrough")?, corpus.lifted()?);
    let first = || Program::main_classes(&scene).first().map(|&name| &scene[name]);
    let main = main.or_else(first).context("no class has a main method")?;
    let trees = ["points-to", "cha"].map(|it| (it, corpus.folder.join(format!("{it}.tsv"))));
    println!("From `{main}`.\n");
    table::heading("ms, MiB or count");
    for (algorithm, tree) in &trees {
        let mut soot = corpus.soot(&["-XX:TieredStopAtLevel=1"], "call-graph", &corpus.input);
        soot.arg(main).arg(tree).args((*algorithm == "cha").then_some("--cha"));
        let (cost, size) = measure_printing(&mut soot)?;
        let mut ours = Command::new(&binary);
        ours.arg("callgraph").arg(&corpus.input).args(["--main", main, "--algorithm", algorithm]);
        let our_size = serde_json::from_str(&run(ours.args(["--summary", "--threads", "2"]))?)?;
        rows(algorithm, [(cost, serde_json::from_str(&size)?), (typical(&mut ours)?, our_size)]);
    }
    let program = Program::from_main(&scene, main);
    explain("points-to", program.points_to()?.call_graph(), &fs::read_to_string(&trees[0].1)?);
    explain("cha", &program.cha()?, &fs::read_to_string(&trees[1].1)?);
    Ok(())
}

fn rows(algorithm: &str, [(soot, theirs), (cost, ours)]: [(Cost, Size); 2]) {
    table::row(&format!("`{algorithm}`: CPU"), soot.cpu_milliseconds, cost.cpu_milliseconds);
    table::row("Peak memory", soot.peak_mebibytes, cost.peak_mebibytes);
    table::row("Reachable methods", theirs.methods as f64, ours.methods as f64);
    table::row("Edges", theirs.edges as f64, ours.edges as f64);
}

/// Puts each method that only Soot reaches down to the last one on Soot's shortest path to it
/// that we reach too. `tree` has a line for each method, after that of its nearest caller.
fn explain(algorithm: &str, graph: &CallGraph<'_>, tree: &str) {
    let plain = |signature: &str| signature.replace('\'', "");
    let real = graph.methods().filter(|&it| !graph.is_synthetic(it));
    let ours: HashSet<_> = real.map(|it| plain(&graph.display(it).to_string())).collect();
    let (mut causes, mut counts) = (HashMap::new(), BTreeMap::new());
    let (mut common, mut lambdas) = (0, 0);
    for line in tree.lines() {
        let [method, kind, caller] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
        if ours.contains(&plain(method)) {
            common += 1;
            continue;
        }
        let cause = causes.get(caller).copied().unwrap_or((kind, caller));
        causes.insert(method, cause);
        match is_lambda_class(method) {
            true => lambdas += 1,
            false => *counts.entry(cause).or_insert(0) += 1,
        }
    }
    let (only_ours, only_theirs) = (ours.len() - common, counts.values().sum::<usize>());
    println!("\nBy `{algorithm}` both reach {common} methods, only we {only_ours}, and only Soot");
    println!("{only_theirs} beside {lambdas} of its own lambda classes. The most lie behind:\n");
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    for ((kind, caller), count) in counts.into_iter().take(MOST_SHOWN) {
        println!("- {count}: edges of kind {kind} from `{caller}`");
    }
}

/// Soot names those like `Main$lambda_main_0__17`.
fn is_lambda_class(signature: &str) -> bool {
    let class = signature.split(':').next().unwrap_or(signature);
    class.rsplit_once("__").is_some_and(|(_, number)| number.parse::<u32>().is_ok())
}
