//! Compiles, rewrites and runs a test's program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use flowthrough_core::ir::{Body, Class, Scene};
use flowthrough_jvm::{ClassPath, ClassWriter, find_jdk};
use tempfile::TempDir;

/// How a run ended.
#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    pub status: i32,
    pub output: String,
    pub errors: String,
}

pub struct Program {
    folder: TempDir,
    runs_with_library: bool,
    pub scene: Scene,
}

fn tool(name: &str) -> Command {
    Command::new(find_jdk().expect("these tests need a JDK: set JAVA_HOME").join("bin").join(name))
}

impl Program {
    /// The classes of these files of `programs`. Those of the package `library` are a library.
    pub fn compile(files: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let [classes, library] = ["classes", "library"].map(|name| folder.path().join(name));
        let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/with_jdk/programs");
        let mut javac = tool("javac");
        javac.args(["-J-XX:TieredStopAtLevel=1", "-g", "--release", "17", "-d"]).arg(&classes);
        let output = javac.args(files.iter().map(|file| sources.join(file))).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let mut path = ClassPath::new().input(&classes);
        if classes.join("library").exists() {
            fs::create_dir(&library).unwrap();
            fs::rename(classes.join("library"), library.join("library")).unwrap();
            path = path.library(library);
        }
        Self { scene: path.into_scene().unwrap(), folder, runs_with_library: true }
    }

    /// Gives the class file at this path another major version.
    pub fn with_version(self, file: &str, version: u8) -> Self {
        let mut bytes = fs::read(self.original().join(file)).unwrap();
        bytes[7] = version;
        fs::write(self.original().join(file), bytes).unwrap();
        Self { scene: flowthrough_jvm::open(self.original()).unwrap(), ..self }
    }

    /// Takes the library away from runs. The scene still has it.
    pub fn without_library_at_run_time(self) -> Self {
        Self { runs_with_library: false, ..self }
    }

    pub fn original(&self) -> PathBuf {
        self.folder.path().join("classes")
    }

    /// Writes all classes, with their bodies edited, to a new folder.
    pub fn rewrite(&self, mut edit: impl FnMut(&mut Body)) -> PathBuf {
        let out = TempDir::new_in(&self.folder).unwrap().keep();
        for class in self.scene.application_classes() {
            let mut class = class.clone();
            for method in class.methods.iter_mut().filter(|it| it.has_body()) {
                let mut body = method.body(&self.scene).unwrap().clone();
                edit(&mut body);
                method.set_body(body);
            }
            self.add(&out, &class);
        }
        out
    }

    /// Validates a class, and writes it to a folder.
    fn add(&self, out: &Path, class: &Class) {
        let written = ClassWriter::new(&self.scene).write(class).unwrap();
        assert_eq!(written.notices, []);
        let file = out.join(self.scene[class.name].replace('.', "/") + ".class");
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, written.bytes).unwrap();
    }

    /// Runs `java` with these arguments on the classes of a folder, and verifies them.
    pub fn run(&self, classes: &Path, arguments: &[&str]) -> Run {
        let library = self.runs_with_library.then(|| self.folder.path().join("library"));
        let path = std::env::join_paths([classes].into_iter().chain(library.as_deref())).unwrap();
        let mut java = tool("java");
        java.args(["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp"]).arg(path);
        let output = java.args(arguments).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        let status = output.status.code().unwrap();
        Run { status, output: text(&output.stdout), errors: text(&output.stderr) }
    }

    /// What a run prints, which must go well.
    pub fn output(&self, classes: &Path, arguments: &[&str]) -> String {
        let run = self.run(classes, arguments);
        assert_eq!((run.status, &*run.errors), (0, ""), "{}", run.output);
        run.output
    }

    /// Such as `Shapes.area`.
    pub fn name(&self, body: &Body) -> String {
        let method = body.signature();
        format!("{}.{}", &self.scene[method.class], &self.scene[method.name])
    }
}
