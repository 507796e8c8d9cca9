//! Rewrites programs with the `flowthrough` command, and has a JVM judge them.
//! It needs Maven and a JDK of version 17 or later.

mod cases;
mod court;
mod java;
mod report;
mod rewrite;
mod verify;

use std::path::PathBuf;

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
    /// A value of `--passes`, `assert-facts`, `PASSES+assert-facts` or `spoil:FAULT`; may be repeated.
    #[arg(short, long = "mode", global = true)]
    #[arg(default_values = ["none", "ssa", "optimize", "assert-facts"])]
    modes: Vec<Mode>,
    /// The program to judge [default: a release build of this workspace].
    #[arg(long, global = true)]
    binary: Option<PathBuf>,
    /// The JDK to read and to run [default: that of JAVA_HOME, or of PATH].
    #[arg(long, global = true)]
    jdk: Option<PathBuf>,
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
}

fn main() -> Result<()> {
    let Arguments { job, modes, binary, jdk } = Arguments::parse();
    let binary = binary.map_or_else(|| release_build("flowthrough-cli", "flowthrough"), Ok)?;
    let scratch = tempfile::Builder::new().prefix("judge-").tempdir()?;
    let court = Court { java: Java::new(jdk)?, binary, folder: scratch.path().into() };
    let report = match job {
        Job::Cases { names } => cases::check(&court, &modes, &names),
        Job::Verify { corpora, libraries } => verify::check(&court, &modes, &corpora, &libraries),
    };
    let verdict = report.and_then(|report| report.finish(&court.folder));
    verdict.with_context(|| format!("the files are kept in {}", scratch.keep().display()))
}
