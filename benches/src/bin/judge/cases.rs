//! Small programs that each do something awkward, with what they must print.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use flowthrough_benches::harness::{in_benches, run};
use rayon::prelude::*;

use crate::court::Court;
use crate::report::{Report, Row};
use crate::rewrite::{Mode, rewrite};

/// A case is a `.txt` file here, beside a `.java` or `.class` file of the same name.
const FOLDERS: [&str; 2] = ["judge/cases", "../crates/jvm/tests/lifting/cases"];

const TIME_LIMIT: Duration = Duration::from_secs(90);

pub const MEASURE: &str = "Print the same";

pub struct Cases {
    /// Each name, with the expected output.
    pub programs: Vec<(String, String)>,
    /// The folder of their class files.
    pub classes: PathBuf,
}

impl Cases {
    /// Those with these names, or all of them.
    pub fn compile(court: &Court, names: &[String]) -> Result<Self> {
        let classes = court.subfolder("cases")?;
        let (mut programs, mut sources) = (Vec::new(), Vec::new());
        for entry in FOLDERS.iter().flat_map(|it| walkdir::WalkDir::new(in_benches(it))) {
            let path = entry?.into_path();
            let file = path.file_name().and_then(|it| it.to_str());
            let Some(name) = file.and_then(|it| it.strip_suffix(".txt")) else { continue };
            if !names.is_empty() && !names.iter().any(|it| it == name) {
                continue;
            }
            programs.push((name.to_owned(), fs::read_to_string(&path)?));
            match path.with_extension("java") {
                source if source.exists() => sources.push(source),
                _ => {
                    _ = fs::copy(
                        path.with_extension("class"),
                        classes.join(format!("{name}.class")),
                    )?
                }
            }
        }
        for name in names {
            ensure!(programs.iter().any(|it| it.0 == *name), "there is no case {name}");
        }
        if !sources.is_empty() {
            run(court.java.javac().args(["-encoding", "UTF-8", "-d"]).arg(&classes).args(sources))?;
        }
        programs.sort();
        Ok(Self { programs, classes })
    }

    /// Runs each program in a JVM of its own.
    pub fn run(&self, court: &Court, row: &mut Row, options: &[OsString], class_path: &Path) {
        let run = |(name, expected): &(String, String)| {
            let mut java = court.java.java();
            java.arg("-Xverify:all").args(options).arg("-cp").arg(class_path).arg(name);
            let printed = court.run(TIME_LIMIT, &mut java)?.output()?;
            let line = expected.lines().zip(printed.lines()).take_while(|(a, b)| a == b).count();
            let [wanted, got] = [expected, &printed].map(|it| it.lines().nth(line).unwrap_or(""));
            ensure!(printed == *expected, "line {} is {got:?}, not {wanted:?}\n{java:?}", line + 1);
            Ok(())
        };
        let outcomes: Vec<_> = self.programs.par_iter().map(run).collect();
        for ((name, _), outcome) in self.programs.iter().zip(outcomes) {
            row.compare(name, outcome);
        }
    }
}

pub fn check(court: &Court, modes: &[Mode], names: &[String]) -> Result<Report> {
    let cases = Cases::compile(court, names)?;
    let folder = court.subfolder("rewritten cases")?;
    let mut rows: Vec<_> = modes.iter().map(|mode| Row::new("cases", mode)).collect();
    for row in &mut rows {
        if let Some(jar) = rewrite(court, row, &cases.classes, &[], &folder)? {
            cases.run(court, row, &[], &jar);
        }
    }
    Ok(Report { measure: MEASURE, rows })
}
