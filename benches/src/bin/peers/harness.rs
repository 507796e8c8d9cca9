//! A corpus, as we read it and as the Java harness does.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use flowthrough::ir::Scene;
use flowthrough::jimple;
use flowthrough::jvm::{ClassPath, find_jdk};
use flowthrough_benches::harness::in_benches;
pub use flowthrough_benches::harness::{Harness, run};
use serde::de::DeserializeOwned;

/// A program to work on.
pub struct Corpus<'h> {
    harness: &'h Harness,
    jdk: PathBuf,
    /// A path, or `jrt:MODULE`.
    pub input: PathBuf,
    pub library: PathBuf,
    /// Holds what the harness has written about it.
    pub folder: PathBuf,
}

impl<'h> Corpus<'h> {
    pub fn named(harness: &'h Harness, name: &str, jdk: Option<PathBuf>) -> Result<Self> {
        let jdk = jdk.or_else(find_jdk).context("there is no JDK")?;
        let folder = harness.target.join("exports").join(name.replace([':', '/', '\\'], "-"));
        fs::create_dir_all(&folder)?;
        let input = match name {
            "jdk" => jdk.join("lib/modules"),
            "hello" => hello(&folder)?,
            _ => harness.corpus(name),
        };
        Ok(Self { harness, jdk, input, library: harness.library(), folder })
    }

    /// The command that runs a subcommand of Soot's harness, on a JVM with these options.
    pub fn soot(&self, options: &[&str], subcommand: &str, input: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("java");
        command.env("LC_ALL", "C.UTF-8").arg("-XX:+UseParallelGC").args(options);
        command.arg("-jar").arg(self.harness.target.join("soot/harness.jar"));
        command.arg(subcommand).arg(input);
        command
    }

    /// Soot's own command line on the corpus, with the JVM options that suit a whole process.
    pub fn soot_main(&self) -> Result<Command> {
        let mut command = Command::new("java");
        command.args(["-XX:+UseParallelGC", "-XX:TieredStopAtLevel=1", "-cp"]);
        command
            .arg(self.harness.target.join("soot/harness.jar"))
            .arg("flowthrough.peers.soot.StockMain");
        command.args(["-pp", "-allow-phantom-refs", "-p", "jb", "model-lambdametafactory:false"]);
        command.arg("-cp").arg(std::env::join_paths([&self.input, &self.library])?);
        command.arg("-process-dir").arg(&self.input);
        Ok(command)
    }

    /// The folder with Soot's `jimple/` and `facts.jsonl`, which is written on first use.
    pub fn export(&self) -> Result<PathBuf> {
        self.cached("export", |out| {
            run(self
                .soot(&[], "export", &self.input)
                .arg(out)
                .arg("--classpath")
                .arg(&self.library))
        })
    }

    /// The file of ASM's effects, which is written on first use.
    pub fn effects(&self) -> Result<PathBuf> {
        self.cached("effects.jsonl", |out| run(self.soot(&[], "effects", &self.input).arg(out)))
    }

    fn cached(&self, name: &str, write: impl Fn(&Path) -> Result<String>) -> Result<PathBuf> {
        let (path, partial) = (self.folder.join(name), self.folder.join(format!("{name}.partial")));
        if !path.exists() {
            write(&partial)?;
            fs::rename(partial, &path)?;
        }
        Ok(path)
    }

    /// The corpus as our own front end reads it.
    pub fn lifted(&self) -> Result<Scene> {
        Ok(ClassPath::new()
            .jdk(&self.jdk)
            .input(&self.input)
            .library(&self.library)
            .into_scene()?)
    }

    /// The corpus as Soot printed it, over the JDK.
    pub fn soots_jimple(&self) -> Result<Scene> {
        self.jimple_in(&self.export()?.join("jimple"))
    }

    /// The classes of a folder of Jimple, over the JDK.
    pub fn jimple_in(&self, folder: &Path) -> Result<Scene> {
        let mut scene = ClassPath::new().jdk(&self.jdk).library(&self.library).into_scene()?;
        let entries = fs::read_dir(folder)?;
        let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        files.sort();
        for file in files {
            for class in jimple::read_file(&scene, &file)? {
                scene.add_class(class)?;
            }
        }
        Ok(scene)
    }
}

/// The folder of the compiled hello world.
fn hello(target: &Path) -> Result<PathBuf> {
    let folder = target.join("hello");
    run(Command::new("javac").arg("-d").arg(&folder).arg(in_benches("java/Hello.java")))?;
    Ok(folder)
}

/// The values of a file with one JSON value to a line.
pub fn json_lines<T: DeserializeOwned>(
    path: &Path,
) -> Result<impl Iterator<Item = Result<T>> + use<T>> {
    let file = fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let lines = std::io::BufRead::lines(std::io::BufReader::new(file));
    Ok(lines.map(|line| Ok(serde_json::from_str(&line?)?)))
}
