//! From any mix of inputs to one scene.

mod files;
mod text;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::files::Sorted;
use crate::ir::{LoadError, ParseError, Scene};
use crate::x86lite::{self, Program};

/// The scene of one input. [`Loader`] lists the kinds of input, and takes several.
///
/// ```no_run
/// let scene = flowthrough::load("app.jar")?;
/// println!("{} methods", scene.concrete_methods().count());
/// # Ok::<(), flowthrough::InputError>(())
/// ```
pub fn load(input: impl AsRef<Path>) -> Result<Scene, InputError> {
    Loader::new().inputs([input]).into_scene()
}

/// An input cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// It is missing, damaged or of an unknown kind, or it defines a class again.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// Its text does not parse.
    #[error(transparent)]
    Parse(#[from] ParseError),
    /// It is not valid X86lite.
    #[error(transparent)]
    Assembly(#[from] x86lite::Error),
}

/// Where a program is: its inputs, its libraries and the JDK.
///
/// An input is a `.jimple`, `.shimple` or `.3ac` file, a folder that holds some, or, with the
/// feature `jvm`, anything that a `ClassPath` takes: class files, `.java` files, archives and
/// `jrt:MODULE`. A `.3ac` file is a class with the file's name.
///
/// Text is read and validated at once, on rayon's threads, and its classes hide compiled ones of
/// the same name. A method that is not valid has an error for its body, with the file and line.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    inputs: Vec<PathBuf>,
    takes_assembly: bool,
    output: Option<PathBuf>,
    #[cfg(feature = "jvm")]
    class_path: crate::jvm::ClassPath,
}

/// What a [`Loader`] could read, and what it could not.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// All that could be read.
    pub scene: Scene,
    /// The `.s` files, for a loader [with assembly](Loader::with_assembly).
    pub programs: Vec<Program>,
    /// An error for each thing that could not be read.
    pub errors: Vec<InputError>,
    /// The real paths of the Jimple, three-address and X86lite files among the inputs.
    pub text_files: Vec<PathBuf>,
}

impl Loader {
    /// No inputs and no libraries, and the JDK of `JAVA_HOME` or `PATH`, if there is one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds parts of the program under analysis.
    pub fn inputs(mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.inputs.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Takes the libraries and the JDK from this class path, and any inputs that it has.
    #[cfg(feature = "jvm")]
    pub fn class_path(self, class_path: crate::jvm::ClassPath) -> Self {
        Self { class_path, ..self }
    }

    /// Also reads `.s` files, into [`Loaded::programs`], but not from a folder of compiled code.
    /// Otherwise one is an error, and a folder's are passed over.
    pub fn with_assembly(self) -> Self {
        Self { takes_assembly: true, ..self }
    }

    /// Passes over this file or folder where it lies within an input folder, so that what an
    /// earlier run wrote there is not taken for input.
    pub fn without_output(self, path: impl AsRef<Path>) -> Self {
        Self { output: std::fs::canonicalize(path).ok(), ..self }
    }

    /// The scene, or the first thing that cannot be read.
    pub fn into_scene(self) -> Result<Scene, InputError> {
        let Loaded { scene, errors, .. } = self.into_partial_scene();
        errors.into_iter().next().map_or(Ok(scene), Err)
    }

    /// The scene of all that can be read, and an error for each thing that cannot.
    pub fn into_partial_scene(self) -> Loaded {
        let Sorted { texts, assembly, compiled, errors } =
            files::sort(&self.inputs, self.takes_assembly, self.output.as_deref());
        let (mut scene, problems) = self.open(compiled);
        let problems = problems.into_iter().map(files::with_hint_on_extensions);
        let mut errors: Vec<_> = errors.into_iter().chain(problems).map(InputError::from).collect();
        text::add_classes(&mut scene, &texts, &mut errors);
        let programs = read_assembly(&assembly, &mut errors);
        let texts = texts.into_iter().map(|file| file.real_path);
        let text_files = texts.chain(assembly.into_iter().map(|file| file.1)).collect();
        Loaded { scene, programs, errors, text_files }
    }

    #[cfg(feature = "jvm")]
    fn open(self, compiled: Vec<PathBuf>) -> (Scene, Vec<LoadError>) {
        let class_path =
            self.output.iter().fold(self.class_path, |it, path| it.without_output(path));
        class_path.inputs(compiled).into_partial_scene()
    }

    #[cfg(not(feature = "jvm"))]
    fn open(self, compiled: Vec<PathBuf>) -> (Scene, Vec<LoadError>) {
        let cause = "only Jimple and three-address code can be read without the feature `jvm`";
        (Scene::new(), compiled.iter().map(|path| error_in(path, cause)).collect())
    }
}

fn read_assembly(files: &[(PathBuf, PathBuf)], errors: &mut Vec<InputError>) -> Vec<Program> {
    // Even an empty parallel iterator would start rayon's threads.
    if files.is_empty() {
        return Vec::new();
    }
    let read: Vec<_> = files.par_iter().map(|(path, _)| x86lite::read_file(path)).collect();
    let mut report =
        |all: x86lite::Errors| errors.extend(all.iter().cloned().map(InputError::from));
    read.into_iter().filter_map(|program| program.map_err(&mut report).ok()).collect()
}

fn error_in(path: &Path, cause: impl ToString) -> LoadError {
    LoadError { file: path.display().to_string(), cause: cause.to_string() }
}
