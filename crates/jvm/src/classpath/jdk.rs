//! Finds a JDK, and its classes.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flowthrough_core::ir::LoadError;

use super::image::Image;
use super::{bytes, folder, problem};

/// The home of the JDK or JRE that `JAVA_HOME` names, or else of the first on `PATH`.
pub fn find_jdk() -> Option<PathBuf> {
    find(env::var_os("JAVA_HOME"), env::var_os("PATH"))
}

fn find(java_home: Option<OsString>, path: Option<OsString>) -> Option<PathBuf> {
    let on_path = path.iter().flat_map(env::split_paths).filter_map(|folder| {
        let java = fs::canonicalize(folder.join(program("java"))).ok()?;
        Some(java.parent()?.parent()?.to_owned())
    });
    let named = java_home.filter(|it| !it.is_empty()).map(PathBuf::from);
    named.into_iter().chain(on_path).find(|home| runtime(home).is_some())
}

/// The folder whose `lib` holds the classes: the home itself, the home within a macOS bundle, or
/// the JRE within a JDK 8.
fn runtime(home: &Path) -> Option<PathBuf> {
    let candidates = ["", "jre", "Contents/Home", "Contents/Home/jre"].map(|it| home.join(it));
    let has = |folder: &Path, file| folder.join("lib").join(file).is_file();
    candidates.into_iter().find(|folder| has(folder, "modules") || has(folder, "rt.jar"))
}

fn program(name: &str) -> String {
    format!("{name}{}", env::consts::EXE_SUFFIX)
}

pub(super) struct Jdk {
    runtime: PathBuf,
    /// The classes of Java 9 and later.
    pub(super) image: Option<Arc<Image>>,
    /// The classes of Java 8 and earlier.
    pub(super) jars: Vec<PathBuf>,
    /// The feature version, such as 17.
    pub(super) release: Option<u32>,
}

impl Jdk {
    pub(super) fn open(home: &Path) -> Result<Self, LoadError> {
        let runtime = runtime(home).ok_or_else(|| {
            problem(home.display(), "this is not a JDK: it has neither lib/modules nor rt.jar")
        })?;
        let lib = runtime.join("lib");
        let modules = lib.join("modules");
        if !modules.is_file() {
            let others = [lib.join("ext"), lib.clone()].map(|it| folder::jars(&it));
            let others = others.into_iter().rev().flatten().flatten();
            let jars = [lib.join("rt.jar")].into_iter().chain(others).collect();
            return Ok(Self { runtime, image: None, jars, release: Some(8) });
        }
        let bytes = bytes::map(&modules).map_err(|error| problem(modules.display(), error))?;
        let image = Some(Image::new(modules.display().to_string(), bytes)?);
        let release = fs::read_to_string(runtime.join("release")).ok().and_then(|text| {
            let version = text.split_once("JAVA_VERSION=\"")?.1;
            version.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
        });
        Ok(Self { runtime, image, jars: Vec::new(), release })
    }

    /// The compiler, which a JRE lacks.
    pub(super) fn javac(&self) -> Option<PathBuf> {
        let homes =
            self.runtime.ancestors().take(if self.runtime.ends_with("jre") { 2 } else { 1 });
        homes.map(|home| home.join("bin").join(program("javac"))).find(|it| it.is_file())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_home_comes_first_and_what_is_no_jdk_is_passed_over() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path().canonicalize().unwrap();
        let [old, new, stub] = ["old", "new", "stub"].map(|name| root.join(name));
        let java = Path::new("bin").join(program("java"));
        for file in
            [old.join("jre/lib/rt.jar"), new.join("lib/modules"), new.join(&java), stub.join(&java)]
        {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        let path = env::join_paths([stub.join("bin"), new.join("bin")]).ok();
        assert_eq!(find(Some(old.clone().into()), path.clone()), Some(old));
        assert_eq!(find(Some(stub.into()), path.clone()), Some(new.clone()));
        assert_eq!(find(None, path), Some(new));
        assert_eq!(find(None, None), None);
    }
}
