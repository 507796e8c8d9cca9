//! Each of commons-lang3's tests has the same result on the rewritten jar.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use flowthrough_benches::harness::Harness;

use crate::court::Court;
use crate::java::LONG;
use crate::report::{Report, Row};
use crate::rewrite::{Mode, rewrite};

/// The classes that `--quick` leaves out.
const SLOW: &str = r"\.time\.|\.concurrent\.|ThreadUtils|Concurrency|RandomStringUtils";

/// The tests reflect on these packages of `java.base`.
const OPENED: [&str; 3] = ["java.lang", "java.lang.reflect", "java.util"];

/// How often a class with a difference is run again. Some tests use the clock or random numbers.
const RETRIES: usize = 3;

/// The result of each test, by JUnit's id.
type Results = BTreeMap<String, String>;

pub fn check(court: &Court, modes: &[Mode], classes: &str, is_quick: bool) -> Result<Report> {
    let pattern = if is_quick { format!("^(?!.*({SLOW})).*({classes})") } else { classes.into() };
    let (original, folder) = (Harness::build()?.corpus("commons-lang3"), court.subfolder("suite")?);
    let expected = run_tests(court, &original, &pattern).context("the original jar")?;
    let mut rows: Vec<_> = modes.iter().map(|mode| Row::new("commons-lang3", mode)).collect();
    for row in &mut rows {
        let Some(jar) = rewrite(court, row, &original, &[], &folder)? else { continue };
        let outcome = run_tests(court, &jar, &pattern)
            .and_then(|found| compare(court, row, [&original, &jar], [&expected, &found]));
        row.failures.extend(outcome.err().map(|it| it.to_string()));
    }
    Ok(Report { measure: "Same result", rows })
}

/// A test differs if the original jar and the rewritten one never give it the same result.
fn compare(court: &Court, row: &mut Row, jars: [&Path; 2], first: [&Results; 2]) -> Result<()> {
    let tests: BTreeSet<_> = first.iter().flat_map(|it| it.keys()).collect();
    let mut differing: BTreeSet<_> =
        tests.iter().copied().filter(|&it| first[0].get(it) != first[1].get(it)).collect();
    let mut unsteady = Vec::new();
    for _ in 0..RETRIES {
        let classes: BTreeSet<_> = differing.iter().filter_map(|it| class_of(it)).collect();
        if classes.is_empty() {
            break;
        }
        let pattern = format!("^({})$", Vec::from_iter(classes).join("|"));
        let (before, after) =
            (run_tests(court, jars[0], &pattern)?, run_tests(court, jars[1], &pattern)?);
        let agrees =
            |test: &&String| after.contains_key(*test) && before.get(*test) == after.get(*test);
        unsteady.extend(differing.extract_if(.., agrees));
    }
    for test in tests {
        let [before, after] = first.map(|it| it.get(test).map_or("not run", String::as_str));
        row.compare(
            test,
            if differing.contains(test) { Err(anyhow!("{after}, not {before}")) } else { Ok(()) },
        );
    }
    let failing = first[0].values().filter(|it| it.starts_with("FAILED")).count();
    row.remark = format!("{failing} fail before; {} agreed only when run again", unsteady.len());
    row.notices.extend(unsteady.iter().map(|it| format!("{it} agreed only when run again")));
    Ok(())
}

fn class_of(test: &str) -> Option<&str> {
    Some(test.split_once("[class:")?.1.split_once(']')?.0)
}

fn run_tests(court: &Court, jar: &Path, pattern: &str) -> Result<Results> {
    let tests = court.java.support.join("project/commons-lang3-tests.jar");
    let results = court.folder.join("results.txt");
    let options =
        OPENED.map(|it| OsString::from(format!("--add-opens=java.base/{it}=ALL-UNNAMED")));
    let mut java = court.java.program("Suite", &options, &[jar, &tests])?;
    court.run(LONG, java.arg(&tests).arg(pattern).arg(&results))?.output()?;
    let text = fs::read_to_string(results)?;
    let lines = text.lines().filter_map(|it| it.rsplit_once('\t'));
    Ok(lines.map(|(test, result)| (test.into(), result.into())).collect())
}
