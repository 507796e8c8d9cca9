//! Class paths: from files, folders, archives and the JDK to a scene that loads from them.
//!
//! Opening reads directories, and a class's bytes only where they must give its name. The result
//! is an [`Index`] from names to resources, which is the scene's provider.

mod archive;
mod bytes;
mod collect;
mod folder;
mod image;
mod index;
mod inputs;
mod javac;
mod jdk;
mod layout;
mod manifest;
mod naming;
mod origin;
mod resource;
mod shared_strings;

use std::path::{Path, PathBuf};

use flowthrough_core::ir::{LoadError, Scene};

pub(crate) use self::archive::{Allowance, contents as archive_contents};
use self::collect::Collector;
pub(crate) use self::folder::path_within;
pub(crate) use self::index::Index;
use self::jdk::Jdk;
pub use self::jdk::find_jdk;
pub(crate) use self::layout::CLASS_ROOTS;
pub(crate) use self::origin::Origin;
pub(crate) use self::resource::{Contents, Resource, Role};

/// The scene of one input, with the JDK that [`find_jdk`] finds, if any. [`ClassPath`] lists the
/// kinds of input, and takes several inputs and libraries.
pub fn open(input: impl AsRef<Path>) -> Result<Scene, LoadError> {
    ClassPath::new().input(input).into_scene()
}

/// Where a program's classes are: its inputs, its libraries and the JDK.
///
/// An input or library is a class file, a folder, a jar, war, ear or jmod, a JDK's `lib/modules`
/// image, `jrt:MODULE` for a module of the JDK, or `folder/*` for the jars in a folder. An input
/// can also be a `.java` file, which the JDK's `javac` compiles.
///
/// A class is taken from the first input that has it, or else from the JDK, or else from the first
/// library that has it. Archives are mapped into memory, and must not be overwritten in place
/// while the scene lives.
///
/// ```no_run
/// use flowthrough_jvm::ClassPath;
///
/// let scene = ClassPath::new().input("app.jar").library("lib/*").into_scene()?;
/// for name in scene.application_class_names() {
///     println!("{}", &scene[name]);
/// }
/// # Ok::<(), flowthrough_core::ir::LoadError>(())
/// ```
#[doc(alias = "SourceLocator", alias = "soot_classpath", alias = "process_dir")]
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ClassPath {
    inputs: Vec<PathBuf>,
    libraries: Vec<PathBuf>,
    jdk: JdkChoice,
    release: Option<u32>,
    output: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
enum JdkChoice {
    #[default]
    Find,
    Home(PathBuf),
    Without,
}

impl ClassPath {
    /// No inputs and no libraries, and the JDK that [`find_jdk`] finds, if any.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds application classes: a part of the program under analysis.
    pub fn input(self, path: impl AsRef<Path>) -> Self {
        self.inputs([path])
    }

    /// Adds several inputs, in order.
    pub fn inputs(mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.inputs.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Adds library classes, which are loaded when something asks for them.
    pub fn library(self, path: impl AsRef<Path>) -> Self {
        self.libraries([path])
    }

    /// Adds several libraries, in order. [`std::env::split_paths`] splits a class path that is
    /// written as for `java -cp`.
    pub fn libraries(mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.libraries.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Uses the JDK or JRE in this folder.
    pub fn jdk(self, home: impl AsRef<Path>) -> Self {
        Self { jdk: JdkChoice::Home(home.as_ref().to_owned()), ..self }
    }

    /// Uses no JDK, so that results are the same on every machine. Its classes are phantoms.
    pub fn without_jdk(self) -> Self {
        Self { jdk: JdkChoice::Without, ..self }
    }

    /// Reads multi-release jars as this version of Java does. The default is the JDK's version,
    /// and with no JDK the newest that a jar has.
    pub fn release(self, version: u32) -> Self {
        Self { release: Some(version), ..self }
    }

    /// Passes over this file or folder where it lies within another, so that what an earlier run
    /// wrote there is not taken for input.
    pub fn without_output(self, path: impl AsRef<Path>) -> Self {
        Self { output: std::fs::canonicalize(path).ok(), ..self }
    }

    /// The scene, or the first input, library or JDK that cannot be opened. A damaged class shows
    /// when it is loaded, in [`Scene::try_class`].
    pub fn into_scene(self) -> Result<Scene, LoadError> {
        let (scene, problems) = self.into_partial_scene();
        problems.into_iter().next().map_or(Ok(scene), Err)
    }

    /// The scene of all that can be opened, and an error for each thing that cannot.
    pub fn into_partial_scene(self) -> (Scene, Vec<LoadError>) {
        let home = match self.jdk {
            JdkChoice::Find => find_jdk(),
            JdkChoice::Home(home) => Some(home),
            JdkChoice::Without => None,
        };
        let (jdk, problem) = match home.as_deref().map(Jdk::open).transpose() {
            Ok(jdk) => (jdk, None),
            Err(problem) => (None, Some(problem)),
        };
        let release = self.release.or(jdk.as_ref().and_then(|jdk| jdk.release));
        let collector = Collector::new(jdk, release.unwrap_or(u32::MAX), self.output);
        let (index, problems): (Index, _) = collector.collect(&self.inputs, &self.libraries);
        (Scene::with_provider(index), problem.into_iter().chain(problems).collect())
    }
}

/// An error in a file, or in an entry of one.
pub(crate) fn problem(file: impl std::fmt::Display, cause: impl ToString) -> LoadError {
    LoadError { file: file.to_string(), cause: cause.to_string() }
}
