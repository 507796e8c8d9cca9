//! The programs whose calls are recorded.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use flowthrough_benches::harness::{Harness, in_benches, run};
use rayon::prelude::*;

use super::recording::{Recording, Studio};
use crate::cases::Cases;
use crate::court::Court;

/// A program that has the JVM and the JDK run its code in every way that has a model.
const FEATURES: &str = "../crates/interproc/tests/with_jdk/Features.java";

const SOURCE: &str = "org/apache/commons/lang3/Streams.java";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Subject {
    /// The small programs.
    Cases,
    /// jdk.compiler, as it compiles a file of commons-lang3 and all that this needs.
    Javac,
    /// Clojure, as it loads its core library and prints its usage.
    Clojure,
}

/// Each main class, with what it did.
pub type Runs = Vec<(String, Recording)>;

impl Subject {
    /// What the graphs are made of. The cases are there once they have been recorded.
    pub fn input(self, folder: &Path) -> Result<PathBuf> {
        Ok(match self {
            Self::Cases => folder.join("cases"),
            Self::Javac => "jrt:jdk.compiler".into(),
            Self::Clojure => Harness::build()?.corpus("clojure"),
        })
    }

    pub fn record(self, court: &Court, input: &Path) -> Result<Runs> {
        let mut studio = Studio::new(court)?;
        match self {
            Self::Cases => record_cases(court, &studio, input),
            Self::Javac => record_javac(court, &mut studio),
            Self::Clojure => {
                for module in ["java.logging", "java.xml", "java.transaction.xa", "java.sql"] {
                    studio.patch(module, false)?;
                }
                let (jar, main) = (studio.probe(input, "clojure", true)?, "clojure.main");
                let arguments = ["-cp".as_ref(), jar.as_ref(), main.as_ref(), "--help".as_ref()];
                Ok(vec![(main.into(), studio.record(&arguments)?.0)])
            }
        }
    }
}

fn record_cases(court: &Court, studio: &Studio<'_>, input: &Path) -> Result<Runs> {
    let Cases { programs, classes } = Cases::compile(court, &[])?;
    run(court.java.javac().arg("-d").arg(&classes).arg(in_benches(FEATURES)))?;
    fs::create_dir_all(input)?;
    for class in fs::read_dir(classes)? {
        let class = class?;
        fs::copy(class.path(), input.join(class.file_name()))?;
    }
    let jar = studio.probe(input, "cases", true)?;
    let cases = programs.into_iter().map(|(name, output)| (name, Some(output)));
    let cases: Vec<_> = cases.chain([("Features".to_owned(), None)]).collect();
    let record = |(name, expected): (String, Option<String>)| {
        let (recording, printed) = studio.record(&["-cp".as_ref(), jar.as_ref(), name.as_ref()])?;
        ensure!(expected.is_none_or(|it| it == printed), "with probes, {name} prints\n{printed}");
        Ok((name, recording))
    };
    cases.into_par_iter().map(record).collect()
}

fn record_javac(court: &Court, studio: &mut Studio<'_>) -> Result<Runs> {
    let (sources, out) = (court.subfolder("sources")?, court.subfolder("compiled")?);
    let archive = court.java.support.join("project/commons-lang3-sources.jar");
    run(court.java.tool("jar").arg("xf").arg(archive).current_dir(&sources))?;
    for module in ["java.compiler", "jdk.zipfs", "jdk.compiler"] {
        studio.patch(module, module == "jdk.compiler")?;
    }
    let (main, source) = ("com.sun.tools.javac.Main", sources.join(SOURCE));
    let module = format!("--module=jdk.compiler/{main}");
    let options = [&module, "-g", "-Xlint:all", "-proc:none", "-encoding", "ISO-8859-1"];
    let paths =
        ["-d".as_ref(), out.as_ref(), "-sourcepath".as_ref(), sources.as_ref(), source.as_ref()];
    let (recording, _) = studio.record(&[&options.map(AsRef::as_ref)[..], &paths].concat())?;
    ensure!(fs::exists(out.join(SOURCE).with_extension("class"))?, "javac wrote nothing");
    Ok(vec![(main.into(), recording)])
}
