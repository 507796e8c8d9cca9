//! Whole processes: the `flowthrough` command beside Soot's harness, on two threads.

use std::process::Command;

use anyhow::Result;
use flowthrough_benches::cost::{Cost, measure, typical};
use flowthrough_benches::harness::release_build;

use crate::harness::Corpus;
use crate::table;

pub fn compare(corpus: &Corpus<'_>) -> Result<()> {
    let library = release_build("flowthrough-benches", "keep-bodies")?;
    let command_line = release_build("flowthrough-cli", "flowthrough")?;
    let soot = |arguments: &[&str]| {
        let mut soot = corpus.soot(&["-XX:TieredStopAtLevel=1"], "lift", &corpus.input);
        measure(soot.args(arguments).arg("--classpath").arg(&corpus.library))
    };
    let ours = |arguments: &[&str], threads: &str| {
        let mut command = Command::new(&command_line);
        command.args(arguments).arg(&corpus.input).arg("--classpath").arg(&corpus.library);
        typical(command.args(["--summary", "--threads", threads]))
    };
    table::heading("ms or MiB");
    let lifting = soot(&[])?;
    rows("Library, every body kept", &lifting, |threads| {
        typical(Command::new(&library).arg(&corpus.input).env("RAYON_NUM_THREADS", threads))
    })?;
    rows("`ir --summary`", &lifting, |threads| ours(&["ir"], threads))?;
    rows("`analyze`, adding CFG, liveness and reaching definitions", &soot(&["--analyze"])?, |it| {
        ours(&["analyze", "live-variables,reaching-definitions"], it)
    })
}

fn rows(job: &str, soot: &Cost, on_threads: impl Fn(&str) -> Result<Cost>) -> Result<()> {
    let (alone, ours) = (on_threads("1")?, on_threads("2")?);
    table::row(&format!("{job}: CPU"), soot.cpu_milliseconds, ours.cpu_milliseconds);
    let speedup = alone.wall_milliseconds / ours.wall_milliseconds;
    let wall = format!("Wall time ({speedup:.2} times as fast as one thread)");
    table::row(&wall, soot.wall_milliseconds, ours.wall_milliseconds);
    table::row("Peak memory", soot.peak_mebibytes, ours.peak_mebibytes);
    Ok(())
}
