//! Counting the outcomes of a check.

use std::collections::BTreeMap;
use std::fmt::Display;

use anyhow::{Result, ensure};

/// How often each outcome occurred, with an example of each failure.
#[derive(Default)]
pub struct Tally {
    counts: BTreeMap<String, usize>,
    failures: BTreeMap<String, String>,
}

impl Tally {
    pub fn add(&mut self, outcome: impl Display, count: usize) {
        *self.counts.entry(outcome.to_string()).or_default() += count;
    }

    pub fn fail(&mut self, outcome: impl Display, example: impl Display) {
        let outcome = format!("FAILED: {outcome}");
        self.add(&outcome, 1);
        self.failures.entry(outcome).or_insert_with(|| example.to_string());
    }

    /// Counts a claim that holds, or fails it with the error as the example.
    pub fn expect<T>(&mut self, claim: &str, result: Result<T, impl Display>) -> Option<T> {
        match &result {
            Ok(_) => self.add(claim, 1),
            Err(error) => self.fail(claim, error),
        }
        result.ok()
    }

    pub fn merge(mut self, other: Self) -> Self {
        other.counts.into_iter().for_each(|(outcome, count)| self.add(outcome, count));
        self.failures.extend(other.failures);
        self
    }

    /// Prints the counts. It is an error if anything failed, or if nothing was checked.
    pub fn finish(self) -> Result<()> {
        for (outcome, count) in &self.counts {
            println!("{count:>9}  {outcome}");
            self.failures.get(outcome).inspect(|example| println!("{:>9}  such as {example}", ""));
        }
        ensure!(!self.counts.is_empty(), "nothing was checked");
        ensure!(self.failures.is_empty(), "a check failed");
        Ok(())
    }
}
