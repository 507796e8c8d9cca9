//! Running the JDK's tools, and any program under a time limit.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use flowthrough_benches::harness::maven;

/// Ample for any one process of a job, on a busy machine.
pub const LONG: Duration = Duration::from_secs(1800);

/// The quickest choice for runs of a few seconds.
const JVM_OPTIONS: [&str; 3] = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"];

pub struct Java {
    pub home: Option<PathBuf>,
    /// The target folder of the module `benches/judge`.
    pub support: PathBuf,
}

impl Java {
    pub fn new(home: Option<PathBuf>) -> Result<Self> {
        let from_environment = || std::env::var_os("JAVA_HOME").filter(|it| !it.is_empty());
        let home = home.or_else(|| from_environment().map(PathBuf::from));
        Ok(Self { home, support: maven("judge")? })
    }

    pub fn tool(&self, name: &str) -> Command {
        let path = self.home.as_ref().map_or(name.into(), |home| home.join("bin").join(name));
        let mut command = Command::new(path);
        command.env("LC_ALL", "C.UTF-8");
        command
    }

    pub fn java(&self) -> Command {
        let mut command = self.tool("java");
        command.args(JVM_OPTIONS);
        command
    }

    pub fn javac(&self) -> Command {
        let mut command = self.tool("javac");
        command.args(JVM_OPTIONS.map(|it| format!("-J{it}")));
        command.args(["-g", "-nowarn", "-proc:none"]);
        command
    }

    /// A program of `benches/judge`, with options for the JVM and more for its class path.
    pub fn program(&self, name: &str, options: &[OsString], path: &[&Path]) -> Result<Command> {
        let own = [self.support.join("classes"), self.support.join("lib/*")];
        let path = std::env::join_paths(own.iter().map(AsRef::as_ref).chain(path.iter().copied()))?;
        let mut command = self.java();
        command.args(options).arg("-cp").arg(path).arg(format!("flowthrough.judge.{name}"));
        Ok(command)
    }
}

/// How a process ended.
pub struct Ended {
    /// `None` if it ran out of time.
    pub status: Option<ExitStatus>,
    pub printed: String,
    pub errors: String,
    pub command: String,
}

impl Ended {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|it| it.success())
    }

    /// What it printed, if it succeeded.
    pub fn output(self) -> Result<String> {
        if !self.succeeded() {
            bail!("{}\n{}", self.complaint(), self.command);
        }
        Ok(self.printed)
    }

    /// How it ended, and the start of its errors.
    pub fn complaint(&self) -> String {
        let status = self.status.map_or("out of time".into(), |it| it.to_string());
        // A JVM that cannot start says why on standard output.
        let text = if self.errors.is_empty() { &self.printed } else { &self.errors };
        let lines = text.lines().filter(|it| !it.is_empty() && !it.starts_with("WARNING"));
        lines.take(12).fold(status, |text, line| format!("{text}\n{line:.400}"))
    }
}

pub fn run_within(limit: Duration, command: &mut Command) -> Result<Ended> {
    let (printed, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(printed.try_clone()?).stderr(errors.try_clone()?);
    let start = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    let mut status = None;
    while status.is_none() && start.elapsed() < limit {
        std::thread::sleep(Duration::from_millis(10));
        status = child.try_wait()?;
    }
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    let command = format!("{command:?}");
    Ok(Ended { status, printed: text(printed)?, errors: text(errors)?, command })
}

fn text(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
