//! What every job works with.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::Result;

use crate::java::{Ended, Java, run_within};

pub struct Court {
    pub java: Java,
    /// The `flowthrough` command.
    pub binary: PathBuf,
    /// For scratch files. It is kept if the job fails.
    pub folder: PathBuf,
    /// How many checks of claims have run, if they are counted.
    pub checks_run: Option<AtomicU64>,
}

impl Court {
    /// Runs a program that may have been rewritten, and adds up the checks that it reports.
    pub fn run(&self, limit: Duration, command: &mut Command) -> Result<Ended> {
        let ended = run_within(limit, command)?;
        if let Some(total) = &self.checks_run {
            let reports =
                ended.errors.lines().filter_map(|it| it.strip_prefix("flowthrough: checks run: "));
            let counts = reports.flat_map(str::split_whitespace).flat_map(str::parse::<u64>);
            total.fetch_add(counts.sum(), Ordering::Relaxed);
        }
        Ok(ended)
    }

    /// A folder among the scratch files.
    pub fn subfolder(&self, name: &str) -> Result<PathBuf> {
        let path =
            self.folder.join(name.replace(|it: char| !it.is_alphanumeric() && it != '.', "-"));
        fs::create_dir_all(&path)?;
        Ok(path)
    }
}
