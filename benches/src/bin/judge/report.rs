//! The table that a job prints, and its verdict.

use std::fmt::Display;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::rewrite::{Mode, Summary};

/// Failures and notices past this many in a row are only counted.
const MOST_SHOWN: usize = 10;

/// One subject in one mode.
pub struct Row {
    pub subject: String,
    pub mode: Mode,
    pub summary: Summary,
    pub compared: usize,
    pub same: usize,
    pub remark: String,
    pub failures: Vec<String>,
    /// What a reader should know, such as which methods kept their code.
    pub notices: Vec<String>,
}

impl Row {
    pub fn new(subject: impl Display, mode: &Mode) -> Self {
        Self {
            subject: subject.to_string(),
            mode: mode.clone(),
            summary: Summary::default(),
            compared: 0,
            same: 0,
            remark: String::new(),
            failures: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// Counts one comparison, which is an error if it found a difference.
    pub fn compare(&mut self, name: impl Display, outcome: Result<()>) {
        self.compared += 1;
        match outcome {
            Ok(()) => self.same += 1,
            Err(error) => self.failures.push(format!("{name}: {error:#}")),
        }
    }

    /// Adds another part of the same subject.
    pub fn absorb(&mut self, other: Self) {
        self.summary += other.summary;
        self.compared += other.compared;
        self.same += other.same;
        self.failures.extend(other.failures);
        self.notices.extend(other.notices);
    }

    /// Why the row shows nothing, even if nothing failed.
    fn emptiness(&self) -> Option<&'static str> {
        let Summary { methods, kept, claims, .. } = self.summary;
        match self.mode {
            _ if self.compared == 0 => Some("nothing was compared"),
            Mode::Spoil(_) => None,
            _ if kept >= methods => Some("no method was rewritten"),
            Mode::AssertFacts(_) if claims == 0 => Some("no claim was made"),
            _ => None,
        }
    }

    fn print(&self) {
        let Self { subject, mode, compared, same, remark, .. } = self;
        let Summary { methods, kept, claims, unchecked } = self.summary;
        let claims = match mode {
            Mode::AssertFacts(_) if unchecked > 0 => format!("{claims}, and {unchecked} unchecked"),
            Mode::AssertFacts(_) => claims.to_string(),
            _ => String::new(),
        };
        let verdict = if self.failures.is_empty() { "passed" } else { "FAILED" };
        println!(
            "| {subject} | {mode} | {methods} | {kept} | {claims} | {same} of {compared} | {verdict} | {remark} |"
        );
    }

    fn print_list(&self, title: &str, items: &[String]) {
        if !items.is_empty() {
            println!("\n{title}: {}, {}", self.subject, self.mode);
        }
        for item in items.iter().take(MOST_SHOWN) {
            println!("- {}", item.replace('\n', "\n    "));
        }
        if items.len() > MOST_SHOWN {
            println!("- and {} more", items.len() - MOST_SHOWN);
        }
    }
}

pub struct Report {
    /// What is counted when a comparison finds no difference.
    pub measure: &'static str,
    pub rows: Vec<Row>,
}

impl Report {
    /// Prints the table, and writes every failure to a file. It is an error if there is one.
    pub fn finish(mut self, folder: &Path) -> Result<()> {
        println!("| Subject | Mode | Methods | Kept | Claims | {} | Verdict | |", self.measure);
        println!("|---|---|--:|--:|--:|--:|---|---|");
        for row in &mut self.rows {
            row.failures.extend(row.emptiness().map(String::from));
            row.print();
        }
        let mut all = String::new();
        for row in &self.rows {
            row.print_list("Notices", &row.notices);
            row.print_list("FAILED", &row.failures);
            all.extend(
                row.failures.iter().map(|it| format!("{}, {}: {it}\n", row.subject, row.mode)),
            );
        }
        std::fs::write(folder.join("failures.txt"), &all)?;
        ensure!(!self.rows.is_empty(), "nothing was checked");
        ensure!(all.is_empty(), "a check failed; failures.txt lists them all");
        Ok(())
    }
}
