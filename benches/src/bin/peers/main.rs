//! Checks and times Flowthrough against Soot. It needs Maven and JDK 17.

mod analyses;
mod answers;
mod call_graphs;
mod chains;
mod dominators;
mod effects;
mod facts;
mod front_end;
mod harness;
mod ifds;
mod nullness;
mod process;
mod rewrite;
mod ssa;
mod table;
mod tally;
mod warm;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::harness::{Corpus, Harness};

/// Checks and times Flowthrough against Soot, fetching the corpora by version.
#[derive(Parser)]
struct Arguments {
    /// What to do.
    job: Job,
    /// Jars of benches/peers/README.md by name, jrt:MODULE, `jdk` for every module, or paths of jars and folders.
    #[arg(default_values = ["commons-lang3", "guava", "jrt:java.base"])]
    corpora: Vec<String>,
    /// The JDK that our side reads, for the jobs that do not run Soot.
    #[arg(long)]
    jdk: Option<PathBuf>,
    /// For `call-graphs`, the main class [default: the first that the corpus has].
    #[arg(long)]
    main: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Job {
    /// Compare our facts with Soot's, on Soot's Jimple.
    Answers,
    /// Lift, validate, print and parse every method.
    FrontEnd,
    /// Solve every stock analysis on every method.
    Analyses,
    /// Take every method that we lift into SSA form and out.
    Ssa,
    /// Compare the calls, accesses and allocations that we lift with those that ASM reads.
    Effects,
    /// Time analyses and the parser, warm and on one thread, beside Soot's.
    Time,
    /// Time whole processes, from class files to results, beside Soot's.
    Process,
    /// Time whole processes, from a jar to a rewritten jar, beside Soot's.
    Rewrite,
    /// Solve an IFDS problem beside Heros, and compare the times and the answers.
    Ifds,
    /// Time whole processes that build call graphs, beside Spark and Soot's CHA. The corpus `hello` is hello world.
    CallGraphs,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let harness = Harness::build()?;
    for name in &arguments.corpora {
        let corpus = Corpus::named(&harness, name, arguments.jdk.clone())?;
        println!("\n## {name}\n");
        match arguments.job {
            Job::Answers => answers::check(&corpus),
            Job::FrontEnd => front_end::check(&corpus),
            Job::Ssa => ssa::check(&corpus.lifted()?).finish(),
            Job::Analyses => analyses::check(&corpus),
            Job::Effects => effects::check(&corpus),
            Job::Time => warm::compare(&corpus),
            Job::Ifds => ifds::compare(&corpus),
            Job::CallGraphs => call_graphs::compare(&corpus, arguments.main.as_deref()),
            Job::Process => process::compare(&corpus),
            Job::Rewrite => rewrite::compare(&corpus),
        }?;
    }
    Ok(())
}
