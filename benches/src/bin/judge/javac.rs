//! A rewritten `jdk.compiler` compiles commons-lang3 to the same bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use flowthrough_benches::harness::run;
use walkdir::WalkDir;

use crate::court::Court;
use crate::java::LONG;
use crate::patch::Patch;
use crate::report::{Report, Row};
use crate::rewrite::{Mode, rewrite};

pub fn check(court: &Court, modes: &[Mode]) -> Result<Report> {
    let (folder, sources) = (court.subfolder("jdk.compiler")?, court.subfolder("sources")?);
    let archive = court.java.support.join("project/commons-lang3-sources.jar");
    run(court.java.tool("jar").arg("xf").arg(archive).current_dir(&sources))?;
    let expected = compile(court, &[], &sources, &court.subfolder("by the original")?)?;
    let mut rows: Vec<_> = modes.iter().map(|mode| Row::new("jdk.compiler", mode)).collect();
    for row in &mut rows {
        let Some(jar) = rewrite(court, row, "jrt:jdk.compiler", &[], &folder)? else { continue };
        let patch = Patch { module: "jdk.compiler", jar: &jar };
        let out = court.subfolder(&format!("by {}", row.mode))?;
        match compile(court, &patch.logging_options()?, &sources, &out) {
            Ok(found) => {
                for path in expected.keys().chain(found.keys()).collect::<BTreeSet<_>>() {
                    let is_same = expected.get(path) == found.get(path);
                    row.compare(
                        out.join(path).display(),
                        is_same.then_some(()).ok_or(anyhow!("it differs")),
                    );
                }
            }
            Err(error) => row.compare("compiling", Err(error)),
        }
        patch.prove_use(row);
    }
    Ok(Report { measure: "Same class files", rows })
}

/// The class files by relative path.
fn compile(
    court: &Court,
    options: &[OsString],
    sources: &Path,
    out: &Path,
) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut javac = court.java.java();
    javac.arg("-Xverify:all").args(options).args(["-m", "jdk.compiler/com.sun.tools.javac.Main"]);
    javac.args(["-g", "-Xlint:all", "-proc:none", "-encoding", "ISO-8859-1", "-d"]).arg(out);
    court.run(LONG, javac.args(files(sources, "java")?).current_dir(sources))?.output()?;
    let with_bytes = |path: PathBuf| Ok((path.clone(), fs::read(out.join(path))?));
    files(out, "class")?.into_iter().map(with_bytes).collect()
}

/// The relative paths with this extension, in order.
fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        paths.push(entry?.path().strip_prefix(folder)?.to_owned());
    }
    paths.retain(|path| path.extension().is_some_and(|it| it == extension));
    Ok(paths)
}
