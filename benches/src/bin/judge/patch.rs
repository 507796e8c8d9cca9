//! Running with a rewritten module of the JDK, and proving that it was used.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::report::Row;

/// A jar in place of a module's classes.
pub struct Patch<'a> {
    pub module: &'a str,
    pub jar: &'a Path,
}

impl Patch<'_> {
    pub fn option(&self) -> OsString {
        let mut option = OsString::from(format!("--patch-module={}=", self.module));
        option.push(self.jar);
        option
    }

    /// The JVM's options to use it, and to log where each class comes from.
    pub fn logging_options(&self) -> Result<[OsString; 2]> {
        fs::create_dir_all(self.logs())?;
        let log = self.logs().join("%p.log");
        Ok([self.option(), format!("-Xlog:class+load:file=\"{}\":none", log.display()).into()])
    }

    fn logs(&self) -> PathBuf {
        self.jar.with_extension("logs")
    }

    /// How many classes those JVMs took from the jar. It is an error if one came from the JDK.
    fn loaded_classes(&self) -> Result<usize> {
        let (jar, original) =
            (self.jar.file_name().unwrap_or_default(), format!("jrt:/{}", self.module));
        let mut loaded = BTreeSet::new();
        for log in fs::read_dir(self.logs())? {
            let log = fs::read_to_string(log?.path())?;
            for (class, source) in log.lines().filter_map(|it| it.split_once(" source: ")) {
                let is_original = source == original || source.starts_with("shared objects");
                ensure!(
                    !is_original,
                    "{class} came from {source}, and not from the rewritten module"
                );
                loaded.extend(Path::new(source).ends_with(jar).then(|| class.to_owned()));
            }
        }
        ensure!(!loaded.is_empty(), "no class came from {}", self.jar.display());
        Ok(loaded.len())
    }

    /// Puts that count, or that error, in the row.
    pub fn prove_use(&self, row: &mut Row) {
        match self.loaded_classes() {
            Ok(count) => row.remark = format!("{count} rewritten classes loaded"),
            Err(error) => row.failures.push(error.to_string()),
        }
    }
}
