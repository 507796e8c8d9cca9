//! Runs programs with probes in them and in the JDK.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use flowthrough::jvm::ClassPath;
use flowthrough::rewrite::Rewriter;
use flowthrough::transform::pass_fn;
use flowthrough_benches::harness::{in_benches, run};
use serde::{Deserialize, Serialize};

use super::probes::{Member, Probes};
use crate::court::Court;
use crate::java::LONG;

/// What the recorder has in place of the site while it follows no calls.
const NO_SITE: u32 = (1 << 30) - 1;

/// A method, and the offset of a site in it if that is known.
pub type Caller = (Member, Option<u32>);

/// What ran.
#[derive(Default, Serialize, Deserialize)]
pub struct Recording {
    /// Each site with a method that it called. The JVM itself has no site.
    pub calls: BTreeSet<(Option<Caller>, Member)>,
    /// The methods of the JDK that ran to link or carry out a dynamic site.
    pub machinery: BTreeSet<Member>,
}

pub struct Studio<'c> {
    court: &'c Court,
    folder: PathBuf,
    /// The compiled recorder.
    recorder: PathBuf,
    probes: Arc<Probes>,
    /// The JVM's options for the modules that have probes.
    patches: Vec<OsString>,
    modules: Vec<&'static str>,
}

impl<'c> Studio<'c> {
    pub fn new(court: &'c Court) -> Result<Self> {
        let (folder, recorder) = (court.subfolder("probed")?, court.subfolder("recorder")?);
        let source = in_benches("java/recorder");
        let mut javac = court.java.javac();
        javac.arg(joined("--patch-module=java.base=", &source)).arg("-d").arg(&recorder);
        run(javac.arg(source.join("CallRecorder.java")))?;
        let (probes, patches, modules) = Default::default();
        let mut studio = Self { court, folder, recorder, probes, patches, modules };
        studio.patch("java.base", false)?;
        Ok(studio)
    }

    /// Adds a module, with probes, to those that programs see.
    pub fn patch(&mut self, module: &'static str, is_own: bool) -> Result<()> {
        let jar = self.probe(format!("jrt:{module}").as_ref(), module, is_own)?;
        let recorder = (module == "java.base").then_some(&self.recorder);
        let path = std::env::join_paths([&jar].into_iter().chain(recorder))?;
        self.patches.push(joined(&format!("--patch-module={module}="), path));
        self.modules.push(module);
        Ok(())
    }

    /// A jar of the input with probes in every method.
    pub fn probe(&self, input: &Path, name: &str, is_own: bool) -> Result<PathBuf> {
        let scene = class_path(self.court, input).library(&self.recorder).into_scene()?;
        let (jar, probes) = (self.folder.join(format!("{name}.jar")), self.probes.clone());
        let pass = pass_fn("probes", move |scene, body| probes.insert(scene, body, is_own));
        let report = Rewriter::new(&scene).pass(pass).write(&jar)?;
        ensure!(report.kept == 0, "some methods have no probes:\n{}", report.notices.join("\n"));
        Ok(jar)
    }

    /// Runs `java` with these arguments, and gives what it printed too.
    pub fn record(&self, arguments: &[&OsStr]) -> Result<(Recording, String)> {
        let file = tempfile::NamedTempFile::new_in(&self.folder)?;
        let mut java = self.court.java.java();
        java.args(&self.patches).arg(format!("--limit-modules={}", self.modules.join(",")));
        // Past this number of calls, reflection would spin a class, which has no probes.
        java.arg(format!("-Dsun.reflect.inflationThreshold={}", i32::MAX));
        java.arg(joined("-Dflowthrough.calls=", file.path())).args(arguments);
        let printed = self.court.run(LONG, &mut java)?.output()?;
        let recording = self.decode(&fs::read(file.path())?).context("a number is unknown")?;
        ensure!(!recording.calls.is_empty(), "nothing was recorded by {java:?}");
        Ok((recording, printed))
    }

    fn decode(&self, bytes: &[u8]) -> Option<Recording> {
        let (methods, sites) = (self.probes.methods.lock().ok()?, self.probes.sites.lock().ok()?);
        let method = |number: u32| methods.get(number as usize - 1).cloned();
        let mut recording = Recording::default();
        for pair in bytes.as_chunks().0.iter().map(|&it| u64::from_be_bytes(it)) {
            let callee = method(pair as u32)?;
            match (pair >> 32) as u32 {
                NO_SITE => recording.machinery.insert(callee),
                0 => recording.calls.insert((None, callee)),
                site => {
                    let &(caller, offset) = sites.get(site as usize - 1)?;
                    recording.calls.insert((Some((method(caller)?, offset)), callee))
                }
            };
        }
        Some(recording)
    }
}

pub fn class_path(court: &Court, input: &Path) -> ClassPath {
    court.java.home.iter().fold(ClassPath::new().input(input), ClassPath::jdk)
}

fn joined(option: &str, value: impl AsRef<OsStr>) -> OsString {
    [option.as_ref(), value.as_ref()].join(OsStr::new(""))
}
