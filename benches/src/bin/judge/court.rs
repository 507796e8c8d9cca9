//! What every job works with.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::java::Java;

pub struct Court {
    pub java: Java,
    /// The `flowthrough` command.
    pub binary: PathBuf,
    /// For scratch files. It is kept if the job fails.
    pub folder: PathBuf,
}

impl Court {
    /// A folder among the scratch files.
    pub fn subfolder(&self, name: &str) -> Result<PathBuf> {
        let path =
            self.folder.join(name.replace(|it: char| !it.is_alphanumeric() && it != '.', "-"));
        fs::create_dir_all(&path)?;
        Ok(path)
    }
}
