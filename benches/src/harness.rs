//! Building the Maven modules and the command line, and finding the corpora.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

/// A path from `benches/`.
pub fn in_benches(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs a program to its end, and returns what it printed.
pub fn run(command: &mut Command) -> Result<String> {
    let output = command.stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot start {:?}", command.get_program()))?;
    let [printed, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    ensure!(output.status.success(), "{command:?} failed:\n{printed}{errors}");
    Ok(printed.into_owned())
}

/// Builds a program of the workspace for release, and returns its path.
pub fn release_build(package: &str, binary: &str) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--message-format=json", "-p", package, "--bin", binary]);
    let messages = run(cargo.current_dir(in_benches("")))?;
    let executable = messages.lines().rev().find_map(|line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        message["executable"].as_str().map(PathBuf::from)
    });
    executable.with_context(|| format!("Cargo did not build {binary}"))
}

/// Builds a Maven module of `benches/` if it has changed, and returns its target folder.
pub fn maven(module: &str) -> Result<PathBuf> {
    let module = in_benches(module);
    let (target, stamp) = (module.join("target"), module.join("target/built"));
    let mut changed = SystemTime::UNIX_EPOCH;
    for entry in
        WalkDir::new(&module).min_depth(1).into_iter().filter_entry(|it| it.path() != target)
    {
        changed = changed.max(entry?.metadata()?.modified()?);
    }
    if !fs::metadata(&stamp).and_then(|it| it.modified()).is_ok_and(|built| built >= changed) {
        run(Command::new("mvn").args(["--quiet", "--batch-mode", "package"]).current_dir(&module))?;
        File::create(stamp)?.set_modified(changed)?;
    }
    Ok(target)
}

/// The built module `peers`, with the corpora that it fetches.
pub struct Harness {
    /// Where the build has put them.
    pub target: PathBuf,
}

impl Harness {
    /// Builds it if it has changed.
    pub fn build() -> Result<Self> {
        Ok(Self { target: maven("peers")? })
    }

    /// The jar of the corpus with this name. Any other name is taken as a path.
    pub fn corpus(&self, name: &str) -> PathBuf {
        let fetched = self.target.join("corpora").join(format!("{name}.jar"));
        if fetched.exists() { fetched } else { name.into() }
    }

    /// The library that guava needs.
    pub fn library(&self) -> PathBuf {
        self.target.join("corpora/lib/failureaccess.jar")
    }
}
