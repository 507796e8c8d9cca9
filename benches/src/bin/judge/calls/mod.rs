//! The calls that a program makes when it runs are in its call graphs, and the graphs nest.

mod coverage;
mod probes;
mod recording;
mod subjects;

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use flowthrough::interproc::{CallGraph, CallKind, Program};
use flowthrough::ir::{MethodSignature, Scene};

use self::coverage::{Cut, Observed, Verdict, excess, judge};
use self::recording::{Recording, class_path};
use self::subjects::{Runs, Subject};
use crate::court::Court;

const ALGORITHMS: [&str; 3] = ["points-to", "RTA", "CHA"];

/// Without any one of these, a graph of `Features` must miss calls.
const CUTS: [Cut; 11] = [
    Cut::Kind(CallKind::Static),
    Cut::Kind(CallKind::Special),
    Cut::Kind(CallKind::Virtual),
    Cut::Kind(CallKind::Dynamic),
    Cut::Kind(CallKind::Reflective),
    Cut::Kind(CallKind::Initializer),
    Cut::Model("$$JvmLambda"),
    Cut::Model("$$JvmConcat"),
    Cut::Model("$$JvmRecord"),
    Cut::Model("$$JvmReflection"),
    Cut::Model("start0"),
];

#[derive(Args)]
pub struct Calls {
    /// The programs to run.
    #[arg(default_values = ["cases", "javac"])]
    subjects: Vec<Subject>,
    /// Make one graph of each kind for all the cases, which is quicker and less strict.
    #[arg(long)]
    together: bool,
    /// A folder that keeps the recordings, so that another check need not run the programs.
    #[arg(long)]
    recordings: Option<PathBuf>,
    /// List the calls that are excused, too.
    #[arg(long)]
    verbose: bool,
}

impl Calls {
    pub fn check(&self, court: &Court) -> Result<()> {
        println!(
            "| Program | Graph | Methods | Edges | Calls run | Edge | Upcall | Unresolved | Missed | Added entries |"
        );
        println!("|---|---|--:|--:|--:|--:|--:|--:|--:|--:|");
        let mut faults = 0;
        let folder = self.recordings.clone().map_or_else(|| court.subfolder("recordings"), Ok)?;
        fs::create_dir_all(&folder)?;
        for &subject in &self.subjects {
            let (input, file) = (subject.input(&folder)?, folder.join(format!("{subject:?}.json")));
            if !file.exists() {
                fs::write(&file, serde_json::to_vec(&subject.record(court, &input)?)?)?;
            }
            let runs: Runs = serde_json::from_slice(&fs::read(file)?)?;
            let scene = class_path(court, &input).into_scene()?;
            for runs in runs.chunks(if self.together { runs.len() } else { 1 }) {
                faults += self.check_program(&scene, runs)?;
            }
        }
        ensure!(faults == 0, "{faults} calls, edges or controls are wrong");
        Ok(())
    }

    /// Prints its rows, and its faults to standard error. It returns their number.
    fn check_program(&self, scene: &Scene, runs: &[(String, Recording)]) -> Result<usize> {
        let mut all = Recording::default();
        for (_, recording) in runs {
            all.calls.extend(recording.calls.iter().cloned());
            all.machinery.extend(recording.machinery.iter().cloned());
        }
        let calls = Observed::all(scene, &all);
        let program = Program::from_mains(scene, runs.iter().map(|it| scene.class_name(&it.0)));
        let (graphs, added) = complete(&program, &calls)?;
        let name = if let [(main, _)] = runs { main } else { "all cases" };
        let mut faults = Vec::new();
        for (graph, algorithm) in graphs.iter().zip(ALGORITHMS) {
            let verdicts = judge(graph, &calls, None);
            let with = |verdict| calls.iter().zip(&verdicts).filter(move |it| *it.1 == verdict);
            let counts = [Verdict::Edge, Verdict::Upcall, Verdict::Unresolved, Verdict::Missed];
            let counts = counts.map(|it| with(it).count().to_string()).join(" | ");
            let (methods, edges, run) = (graph.method_count(), graph.edge_count(), calls.len());
            println!("| {name} | {algorithm} | {methods} | {edges} | {run} | {counts} | {added} |");
            let describe = |(call, _): (&Observed, _)| call.describe(graph);
            faults.extend(
                with(Verdict::Missed).map(describe).map(|it| format!("{algorithm} misses {it}")),
            );
            for (verdict, excuse) in
                [(Verdict::Upcall, "upcall"), (Verdict::Unresolved, "unresolved")]
            {
                let excused = with(verdict).filter(|_| self.verbose).map(describe);
                excused.for_each(|it| eprintln!("{name}: {algorithm}: {excuse}: {it}"));
            }
        }
        for (pair, names) in graphs.windows(2).zip(ALGORITHMS.windows(2)) {
            let excess = excess(&pair[0], &pair[1]).into_iter();
            faults
                .extend(excess.map(|it| format!("{} has, and {} lacks, {it}", names[0], names[1])));
        }
        if runs.iter().any(|(main, _)| main == "Features") {
            faults.extend(failed_controls(&graphs[0], &calls));
        }
        eprintln!("{name}: {} methods ran for dynamic sites, unchecked", all.machinery.len());
        faults.iter().for_each(|fault| eprintln!("{name}: {fault}"));
        Ok(faults.len())
    }
}

/// The three graphs with the callees of all excused calls as roots, and how many were not before.
fn complete<'s>(program: &Program<'s>, calls: &[Observed]) -> Result<(Vec<CallGraph<'s>>, usize)> {
    let mut callbacks = Vec::new();
    loop {
        // RTA finds most of them, and quickly.
        while add_excused(
            &program.clone().with_callbacks(callbacks.clone()).rta()?,
            calls,
            &mut callbacks,
        ) {}
        let program = program.clone().with_callbacks(callbacks.clone());
        let points_to = program.points_to()?.into_call_graph();
        if add_excused(&points_to, calls, &mut callbacks) {
            continue;
        }
        let cha = program.cha()?;
        if !add_excused(&cha, calls, &mut callbacks) {
            return Ok((vec![points_to, program.rta()?, cha], callbacks.len()));
        }
    }
}

/// Returns whether there are new ones.
fn add_excused(
    graph: &CallGraph<'_>,
    calls: &[Observed],
    callbacks: &mut Vec<MethodSignature>,
) -> bool {
    let count = callbacks.len();
    let mut known: HashSet<_> =
        graph.roots().iter().map(|&it| graph.method(it).signature).collect();
    for (call, verdict) in calls.iter().zip(judge(graph, calls, None)) {
        if matches!(verdict, Verdict::Upcall | Verdict::Unresolved) && known.insert(call.callee) {
            callbacks.push(call.callee);
        }
    }
    callbacks.len() > count
}

fn failed_controls(graph: &CallGraph<'_>, calls: &[Observed]) -> Vec<String> {
    let missed = |cut| judge(graph, calls, cut).iter().filter(|&&it| it == Verdict::Missed).count();
    let before = missed(None);
    let fails = |&cut: &Cut| {
        let more = missed(Some(cut)) - before;
        eprintln!("control: without {cut:?}, {more} calls are missed");
        more == 0
    };
    CUTS.into_iter().filter(fails).map(|cut| format!("the check passes without {cut:?}")).collect()
}
