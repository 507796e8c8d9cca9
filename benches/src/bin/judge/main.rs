//! Rewrites programs with the `flowthrough` command, and has a JVM judge them.
//! It needs Maven and a JDK of version 17 or later.

mod base;
#[cfg(feature = "library")]
mod calls;
mod cases;
mod controls;
mod court;
mod java;
mod javac;
mod patch;
mod random;
mod report;
mod rewrite;
mod suite;
mod verify;

use std::path::PathBuf;
use std::sync::atomic::AtomicU64;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use flowthrough_benches::harness::release_build;

use crate::court::Court;
use crate::java::Java;
use crate::rewrite::Mode;

/// Rewrites programs with the `flowthrough` command, and has a JVM judge them.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    job: Job,
    /// A value of `--passes`, `assert-facts`, `PASSES+assert-facts` or `spoil:FAULT`; may be repeated
    /// [default: none, ssa, optimize and assert-facts; for `verify`, also optimize-size].
    #[arg(short, long = "mode", global = true)]
    modes: Vec<Mode>,
    /// The program to judge [default: a release build of this workspace].
    #[arg(long, global = true)]
    binary: Option<PathBuf>,
    /// The JDK to read and to run [default: that of JAVA_HOME, or of PATH].
    #[arg(long, global = true)]
    jdk: Option<PathBuf>,
    /// Count the checks of claims that run. It adds a class to the output.
    #[arg(long, global = true)]
    count_checks: bool,
}

#[derive(Subcommand)]
enum Job {
    /// Run the small programs, and compare what they print.
    Cases {
        /// The programs to run [default: all].
        names: Vec<String>,
    },
    /// Verify every class before and after, and compare the size of the code.
    Verify {
        /// Jars of benches/peers/README.md by name, `jars` for all of them, jrt:MODULE, `jdk` for every module, or paths.
        #[arg(default_values = ["jars", "jdk"])]
        corpora: Vec<String>,
        /// A jar that the corpora need. They are rewritten both with and without it.
        #[arg(long = "library")]
        libraries: Vec<PathBuf>,
    },
    /// Compile commons-lang3 with a rewritten jdk.compiler, and compare the class files.
    Javac,
    /// Run commons-lang3's tests on its rewritten jar, and compare each result.
    Suite {
        /// A regular expression that the names of the test classes must contain.
        #[arg(default_value = "")]
        classes: String,
        /// Leave out the test classes that mostly wait, or loop over every locale.
        #[arg(long)]
        quick: bool,
    },
    /// Run the small programs on a rewritten java.base.
    Base {
        /// The programs to run [default: all].
        names: Vec<String>,
    },
    /// Generate random programs, and compare their traces.
    Random {
        /// How many.
        count: u64,
        /// That of the first program. Each further one has the next number.
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
    /// Record the calls that programs make, and look for each in their call graphs.
    #[cfg(feature = "library")]
    Calls(calls::Calls),
    /// Show that the jobs fail for a rewriter with planted faults.
    Controls,
}

fn main() -> Result<()> {
    let Arguments { job, mut modes, binary, jdk, count_checks } = Arguments::parse();
    if modes.is_empty() {
        let for_size = matches!(job, Job::Verify { .. }).then_some("optimize-size");
        let names = ["none", "ssa", "optimize", "assert-facts"].into_iter().chain(for_size);
        modes = names.flat_map(str::parse).collect();
    }
    let binary = binary.map_or_else(|| release_build("flowthrough-cli", "flowthrough"), Ok)?;
    let scratch = tempfile::Builder::new().prefix("judge-").tempdir()?;
    let court = Court {
        java: Java::new(jdk)?,
        binary,
        folder: scratch.path().into(),
        checks_run: count_checks.then(AtomicU64::default),
    };
    let verdict = carry_out(&court, &modes, job);
    if let Some(count) = court.checks_run {
        println!("\n{} checks of claims ran.", count.into_inner());
    }
    verdict.with_context(|| format!("the files are kept in {}", scratch.keep().display()))
}

fn carry_out(court: &Court, modes: &[Mode], job: Job) -> Result<()> {
    let report = match job {
        Job::Cases { names } => cases::check(court, modes, &names),
        Job::Verify { corpora, libraries } => verify::check(court, modes, &corpora, &libraries),
        Job::Javac => javac::check(court, modes),
        Job::Suite { classes, quick } => suite::check(court, modes, &classes, quick),
        Job::Base { names } => base::check(court, modes, &names),
        Job::Random { count, seed } => {
            random::check(court, modes, seed..seed.saturating_add(count))
        }
        #[cfg(feature = "library")]
        Job::Calls(calls) => return calls.check(court),
        Job::Controls => return controls::check(court),
    };
    report?.finish(&court.folder)
}
