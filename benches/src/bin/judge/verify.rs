//! Every class that the JVM's verifier accepted is still accepted, and the code has not grown.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use flowthrough_benches::harness::{Harness, run};

use crate::court::Court;
use crate::java::{LONG, run_within};
use crate::patch::Patch;
use crate::report::{Report, Row};
use crate::rewrite::{Mode, rewrite};

const JARS: [&str; 7] =
    ["commons-lang3", "guava", "kotlin-stdlib", "scala-library", "groovy", "clojure", "junit"];

/// The most code that these passes may write, in percent of the input's.
/// `optimize-size` is `optimize` without inlining.
const SIZE_LIMITS: [(&str, usize); 2] = [("none", 103), ("optimize-size", 100)];

enum Corpus {
    Path { input: PathBuf, libraries: Vec<PathBuf> },
    Modules(Vec<String>),
}

/// What `Link.java` says about a class.
struct Linked {
    code_length: usize,
    error: Option<String>,
}

type Classes = BTreeMap<String, Linked>;

pub fn check(
    court: &Court,
    modes: &[Mode],
    names: &[String],
    libraries: &[PathBuf],
) -> Result<Report> {
    let names = names.iter().flat_map(|it| if it == "jars" { JARS.into() } else { vec![&**it] });
    let mut rows = Vec::new();
    for name in names {
        let corpus = Corpus::named(court, name, libraries)?;
        let before = corpus.link_original(court)?;
        for (subject, options) in corpus.settings(name)? {
            for mode in modes {
                let mut row = Row::new(&subject, mode);
                if let Some(jars) = corpus.rewrite(court, &mut row, &subject, &options)? {
                    match corpus.link(court, &jars) {
                        Ok(after) => compare(&mut row, &before, &after),
                        Err(error) => row.failures.push(format!("linking: {error}")),
                    }
                }
                rows.push(row);
            }
        }
    }
    Ok(Report { measure: "Still verify", rows })
}

fn compare(row: &mut Row, before: &Classes, after: &Classes) {
    let is_invalid = |it: &&String| it.contains("VerifyError") || it.contains("ClassFormatError");
    let (mut old_length, mut new_length) = (0, 0);
    for (name, new) in after {
        let old = before.get(name);
        old_length += old.map_or(0, |it| it.code_length);
        new_length += new.code_length;
        match old.and_then(|it| it.error.as_ref()) {
            None => row.compare(name, new.error.as_ref().map_or(Ok(()), |it| Err(anyhow!("{it}")))),
            // A class that needs a missing one can still be found invalid first.
            Some(old) if !is_invalid(&old) => {
                row.failures
                    .extend(new.error.iter().filter(is_invalid).map(|it| format!("{name}: {it}")));
            }
            Some(_) => {}
        }
    }
    for name in before.keys().filter(|&it| !after.contains_key(it)) {
        row.compare(name, Err(anyhow!("it is not in the output")));
    }
    row.remark = format!("code {:.1}%", 100.0 * new_length as f64 / old_length as f64);
    let unlinked = before.values().filter(|it| it.error.is_some()).count();
    if unlinked > 0 {
        row.remark += &format!("; {unlinked} did not link before");
    }
    for (passes, limit) in SIZE_LIMITS {
        if row.mode.to_string() == passes && 100 * new_length > limit * old_length {
            row.failures
                .push(format!("{new_length} bytes of code are over {limit}% of {old_length}"));
        }
    }
}

impl Corpus {
    fn named(court: &Court, name: &str, libraries: &[PathBuf]) -> Result<Self> {
        if let Some(module) = name.strip_prefix("jrt:") {
            return Ok(Self::Modules(vec![module.into()]));
        }
        if name == "jdk" {
            let list = run(court.java.java().arg("--list-modules"))?;
            let names = list.lines().filter_map(|it| it.split('@').next());
            return Ok(Self::Modules(names.map(String::from).collect()));
        }
        let (mut input, mut libraries) = (PathBuf::from(name), libraries.to_vec());
        if JARS.contains(&name) {
            let harness = Harness::build()?;
            input = harness.corpus(name);
            libraries.extend((name == "guava").then(|| harness.library()));
        }
        Ok(Self::Path { input, libraries })
    }

    /// The options to rewrite it with, each with a name for its rows.
    fn settings(&self, name: &str) -> Result<Vec<(String, Vec<OsString>)>> {
        Ok(match self {
            Self::Path { libraries, .. } if !libraries.is_empty() => vec![
                (name.into(), vec!["--classpath".into(), std::env::join_paths(libraries)?]),
                (format!("{name} without libraries"), vec![]),
            ],
            _ => vec![(name.into(), vec![])],
        })
    }

    fn inputs(&self) -> Vec<PathBuf> {
        match self {
            Self::Path { input, .. } => vec![input.clone()],
            Self::Modules(modules) => modules.iter().map(|it| format!("jrt:{it}").into()).collect(),
        }
    }

    /// A jar for each input.
    fn rewrite(
        &self,
        court: &Court,
        row: &mut Row,
        subject: &str,
        options: &[OsString],
    ) -> Result<Option<Vec<PathBuf>>> {
        let rewrite = |input: &PathBuf| {
            let file = input.file_name().unwrap_or_default().display();
            rewrite(court, row, input, options, &court.subfolder(&format!("{subject} {file}"))?)
        };
        self.inputs().iter().map(rewrite).collect()
    }

    fn link_original(&self, court: &Court) -> Result<Classes> {
        self.link(court, &self.inputs()).context("cannot link the original classes")
    }

    /// Links the classes of a source for each input.
    fn link(&self, court: &Court, sources: &[PathBuf]) -> Result<Classes> {
        let mut options = vec![OsString::from("-Xverify:all")];
        let mut arguments = Vec::<OsString>::new();
        match self {
            Self::Path { libraries, .. } => {
                arguments.push("path".into());
                arguments.extend(sources.iter().chain(libraries).map(OsString::from));
            }
            Self::Modules(modules) => {
                options.push(format!("--add-modules={}", modules.join(",")).into());
                arguments.push("modules".into());
                for (module, source) in modules.iter().zip(sources) {
                    options
                        .extend(source.is_file().then(|| Patch { module, jar: source }.option()));
                    arguments.push(format!("{module}={}", source.display()).into());
                }
            }
        }
        let printed = run_within(LONG, court.java.program("Link", &options, &[])?.args(arguments))?;
        let class = |line: &str| {
            let (name, rest) = line.split_once('\t')?;
            let (length, error) = rest.split_once('\t')?;
            let error = (!error.is_empty()).then(|| error.into());
            Some((name.into(), Linked { code_length: length.parse().ok()?, error }))
        };
        let printed = printed.output()?;
        printed
            .lines()
            .map(|it| class(it).with_context(|| format!("Link printed {it:?}")))
            .collect()
    }
}
