//! The jobs pass for a faithful copy, and fail for each fault that `Spoil.java` plants.

use anyhow::{Result, ensure};

use crate::court::Court;
use crate::report::Report;
use crate::rewrite::Mode;
use crate::{base, cases, javac, random, suite, verify};

pub fn check(court: &Court) -> Result<()> {
    let corpora = ["commons-lang3", "jrt:java.sql"].map(String::from);
    println!("| Job | Subject | Mode | Differences |\n|---|---|---|--:|");
    expect("cases", &["comparisons"], |it| cases::check(court, it, &[]))?;
    expect("verify", &["frames"], |it| verify::check(court, it, &corpora, &[]))?;
    expect("javac", &["comparisons"], |it| javac::check(court, it))?;
    expect("suite", &["comparisons"], |it| suite::check(court, it, "ArrayUtils", true))?;
    expect("base", &["comparisons"], |it| base::check(court, it, &["Lambdas".into()]))?;
    let faults = ["frames", "nan", "shifts", "handlers"];
    expect("random", &faults, |it| random::check(court, it, 0..200))
}

fn expect(job: &str, faults: &[&str], check: impl Fn(&[Mode]) -> Result<Report>) -> Result<()> {
    let modes: Vec<_> =
        ["nothing"].iter().chain(faults).map(|&it| Mode::Spoil(it.into())).collect();
    for row in check(&modes)?.rows {
        let (subject, mode, differences) = (&row.subject, &row.mode, row.compared - row.same);
        println!("| {job} | {subject} | {mode} | {differences} of {} |", row.compared);
        if *mode == modes[0] {
            ensure!(
                row.same > 0 && row.failures.is_empty(),
                "{job} fails a copy: {:?}",
                row.failures
            );
        } else {
            ensure!(differences > 0, "{job} misses the fault of {mode}");
        }
    }
    Ok(())
}
