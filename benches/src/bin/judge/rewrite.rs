//! Driving `flowthrough rewrite`.

use std::convert::Infallible;
use std::ffi::{OsStr, OsString};
use std::fmt::{self, Display};
use std::ops::AddAssign;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;

use anyhow::Result;
use serde::Deserialize;

use crate::court::Court;
use crate::java::{LONG, run_within};
use crate::report::Row;

/// A way to rewrite.
#[derive(Clone, PartialEq, Eq)]
pub enum Mode {
    Passes(String),
    /// These passes, and then checks of the facts.
    AssertFacts(String),
    /// Not the product, but `Spoil.java` with this fault.
    Spoil(String),
}

impl FromStr for Mode {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match (text.strip_prefix("spoil:"), text.strip_suffix("+assert-facts")) {
            (Some(fault), _) => Self::Spoil(fault.into()),
            (_, Some(passes)) => Self::AssertFacts(passes.into()),
            _ if text == "assert-facts" => Self::AssertFacts("none".into()),
            _ => Self::Passes(text.into()),
        })
    }
}

impl Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Passes(passes) => write!(f, "{passes}"),
            Self::AssertFacts(passes) if passes == "none" => write!(f, "assert-facts"),
            Self::AssertFacts(passes) => write!(f, "{passes}+assert-facts"),
            Self::Spoil(fault) => write!(f, "spoil:{fault}"),
        }
    }
}

/// The counts of `--summary`.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Summary {
    pub methods: usize,
    /// Methods that have their original code.
    pub kept: usize,
    #[serde(default)]
    pub claims: usize,
    /// Claims that got no check.
    #[serde(default)]
    pub unchecked: usize,
}

impl AddAssign for Summary {
    fn add_assign(&mut self, other: Self) {
        self.methods += other.methods;
        self.kept += other.kept;
        self.claims += other.claims;
        self.unchecked += other.unchecked;
    }
}

/// Rewrites an input to a jar in the folder. The row gets its counts, notices and failures.
/// It returns the jar if one was written, so that what did not fail is still judged.
pub fn rewrite(
    court: &Court,
    row: &mut Row,
    input: impl AsRef<OsStr>,
    options: &[OsString],
    folder: &Path,
) -> Result<Option<PathBuf>> {
    let jar = folder.join(format!("{}.jar", row.mode).replace([':', ','], "-"));
    let mut command = match &row.mode {
        Mode::Spoil(fault) => {
            let mut spoil = court.java.program("Spoil", &[], &[])?;
            run_within(LONG, spoil.arg(fault).arg(input).arg(&jar))?.output()?;
            return Ok(Some(jar));
        }
        Mode::Passes(passes) | Mode::AssertFacts(passes) => {
            let mut command = Command::new(&court.binary);
            command.arg("rewrite").arg(input).args([
                "--passes",
                passes,
                "--summary",
                "--keep-going",
            ]);
            command
        }
    };
    command.arg("--out").arg(&jar).args(options);
    if matches!(row.mode, Mode::AssertFacts(_)) {
        command.arg("--assert-facts").args(court.checks_run.is_some().then_some("--count-checks"));
    }
    command.args(court.java.home.iter().flat_map(|home| ["--jdk".as_ref(), home.as_os_str()]));
    let ended = run_within(LONG, &mut command)?;
    let summary = serde_json::from_str::<Summary>(&ended.printed);
    if summary.as_ref().is_ok_and(|it| it.kept > 0) {
        row.notices.extend(ended.errors.lines().map(String::from));
    }
    match (ended.output(), &summary) {
        (Err(error), _) => row.failures.push(format!("rewriting: {error}")),
        (_, Err(error)) => row.failures.push(format!("cannot read the summary: {error}")),
        _ => {}
    }
    row.summary += summary.unwrap_or_default();
    Ok(jar.exists().then_some(jar))
}
