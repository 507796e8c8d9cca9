//! Random programs leave the same trace after they are rewritten.

mod expressions;
mod generator;
mod plants;
mod program;
mod statements;
mod types;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;

use crate::court::Court;
use crate::java::{LONG, run_within};
use crate::report::{Report, Row};
use crate::rewrite::{Mode, rewrite};

/// Programs to a process: enough to pay for starting javac.
const BATCH: u64 = 500;

/// When this many programs of a batch have ended their JVM, the rest fail without being run.
const MOST_CRASHES: usize = 10;

pub fn check(court: &Court, modes: &[Mode], seeds: Range<u64>) -> Result<Report> {
    let starts: Vec<_> = seeds.clone().step_by(BATCH as usize).collect();
    let batch = |&start: &u64| {
        Batch::compile(court, start..seeds.end.min(start.saturating_add(BATCH)))?
            .judge(court, modes)
    };
    let mut rows: Vec<_> =
        modes.iter().map(|it| Row::new(format!("seeds {seeds:?}"), it)).collect();
    for parts in starts.par_iter().map(batch).collect::<Result<Vec<_>>>()? {
        rows.iter_mut().zip(parts).for_each(|(row, part)| row.absorb(part));
    }
    Ok(Report { measure: "Same trace", rows })
}

struct Batch {
    seeds: Range<u64>,
    /// Holds the sources, `classes/` and the rewritten jars.
    folder: PathBuf,
}

impl Batch {
    fn compile(court: &Court, seeds: Range<u64>) -> Result<Self> {
        let batch = Self { folder: court.subfolder(&format!("from {}", seeds.start))?, seeds };
        let mut javac = court.java.javac();
        javac.arg("-d").arg(batch.classes());
        for seed in batch.seeds.clone() {
            fs::write(batch.source(seed), program::source(seed))?;
            javac.arg(batch.source(seed));
        }
        let ended = run_within(LONG, &mut javac)?;
        ensure!(ended.succeeded(), "a program does not compile: {}", ended.complaint());
        Ok(batch)
    }

    fn classes(&self) -> PathBuf {
        self.folder.join("classes")
    }

    fn source(&self, seed: u64) -> PathBuf {
        self.folder.join(program::class_name(seed) + ".java")
    }

    fn judge(&self, court: &Court, modes: &[Mode]) -> Result<Vec<Row>> {
        let expected = self.seeds.clone().zip(self.traces(court, &self.classes())?);
        let expected =
            expected.map(|(seed, it)| it.with_context(|| format!("the original of seed {seed}")));
        let expected = expected.collect::<Result<Vec<_>>>()?;
        let mut rows: Vec<_> = modes.iter().map(|mode| Row::new("", mode)).collect();
        for row in &mut rows {
            let Some(jar) = rewrite(court, row, self.classes(), &[], &self.folder)? else {
                continue;
            };
            for ((seed, expected), found) in
                self.seeds.clone().zip(&expected).zip(self.traces(court, &jar)?)
            {
                let outcome = found.and_then(|found| match found == *expected {
                    true => Ok(()),
                    false => Err(anyhow!("the trace is {found}, not {expected}")),
                });
                row.compare(format!("seed {seed} ({})", self.source(seed).display()), outcome);
            }
        }
        if rows.iter().all(|row| row.failures.is_empty()) {
            fs::remove_dir_all(&self.folder)?;
        }
        Ok(rows)
    }

    /// One for each program. If a program ends the JVM, a new one runs the rest.
    fn traces(&self, court: &Court, class_path: &Path) -> Result<Vec<Result<i64>>> {
        let names: Vec<_> = self.seeds.clone().map(program::class_name).collect();
        let mut traces = Vec::new();
        for _ in 0..MOST_CRASHES {
            let mut java = court.java.program("Traces", &[], &[class_path])?;
            let ended = court.run(LONG, java.args(&names[traces.len()..]))?;
            traces.extend(ended.printed.lines().map(|it| it.parse().map_err(|_| anyhow!("{it}"))));
            if traces.len() < names.len() {
                traces.push(Err(anyhow!(ended.complaint())));
            } else {
                ensure!(ended.succeeded(), ended.complaint());
            }
            if traces.len() >= names.len() {
                break;
            }
        }
        traces.resize_with(names.len(), || Err(anyhow!("not run, after so many crashes")));
        Ok(traces)
    }
}
