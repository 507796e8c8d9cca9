//! Compiles `.java` inputs, all together, with debug information.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use flowthrough_core::ir::LoadError;
use indexmap::IndexSet;

use super::naming::ClassEntry;
use super::resource::{Resource, Role, Source};
use super::{folder, problem};

/// The classes of those `sources` that compile. Each of the others gets a problem.
pub(super) fn compile(
    javac: Option<&Path>,
    sources: &[PathBuf],
    class_path: &[PathBuf],
    problems: &mut Vec<LoadError>,
) -> Vec<ClassEntry> {
    let result = match javac {
        Some(javac) => compile_what_compiles(javac, sources, class_path, problems)
            .map_err(|error| format!("{} cannot be run: {error}", javac.display())),
        None => Err("a .java file needs the javac of a JDK, and there is none: \
                     set JAVA_HOME, or give the compiled classes"
            .into()),
    };
    result.unwrap_or_else(|cause| {
        problems.extend(sources.iter().map(|source| problem(source.display(), &cause)));
        Vec::new()
    })
}

fn compile_what_compiles(
    javac: &Path,
    sources: &[PathBuf],
    class_path: &[PathBuf],
    problems: &mut Vec<LoadError>,
) -> io::Result<Vec<ClassEntry>> {
    let scratch = tempfile::tempdir()?;
    let mut remaining = Vec::new();
    for (number, source) in sources.iter().enumerate() {
        match without_byte_order_mark(source, &scratch.path().join(number.to_string())) {
            Ok(given) => remaining.push((source, given)),
            Err(error) => problems.push(problem(source.display(), error)),
        }
    }
    // Classes beside the sources are found, and not compiled.
    let folders: IndexSet<_> = remaining.iter().filter_map(|(it, _)| source_root(it)).collect();
    let class_path =
        env::join_paths(class_path.iter().chain(&folders)).map_err(io::Error::other)?;
    while !remaining.is_empty() {
        let output = tempfile::tempdir_in(&scratch)?;
        let options =
            ["-g", "-proc:none", "-implicit:none", "-nowarn", "-encoding", "UTF-8", "-cp"];
        let mut arguments: Vec<_> = options.map(String::from).into();
        arguments.extend([class_path.to_string_lossy().into(), "-d".into()]);
        arguments.push(output.path().display().to_string());
        arguments.extend(remaining.iter().map(|(_, given)| given.clone()));
        let Some(report) = run(javac, &arguments, scratch.path())? else {
            return read_classes(output.path(), problems);
        };
        let blames_any = remaining.iter().any(|(_, given)| !errors_in(&report, given).is_empty());
        remaining.retain(|(source, given)| {
            let errors = if blames_any { errors_in(&report, given) } else { report.trim().into() };
            let compiles = blames_any && errors.is_empty();
            if !compiles {
                problems.push(problem(source.display(), format_args!("javac failed: {errors}")));
            }
            compiles
        });
    }
    Ok(Vec::new())
}

/// The folder in which the folders of a source's package start, or else the source's own.
fn source_root(source: &Path) -> Option<PathBuf> {
    let text = String::from_utf8_lossy(&fs::read(source).ok()?).into_owned();
    let own = fs::canonicalize(source).ok()?.parent()?.to_owned();
    let is_root = |root: &&Path| {
        let below = own.iter().skip(root.iter().count()).map(|it| it.to_string_lossy());
        text.contains(&format!("package {};", below.collect::<Vec<_>>().join(".")))
    };
    Some(own.ancestors().find(is_root).unwrap_or(&own).to_owned())
}

/// The path to give to `javac`, which refuses a byte-order mark: that of a copy, if there is one.
fn without_byte_order_mark(source: &Path, folder: &Path) -> io::Result<String> {
    let mut path = std::path::absolute(source)?;
    if let Some(text) = fs::read(source)?.strip_prefix("\u{feff}".as_bytes()) {
        fs::create_dir(folder)?;
        path = folder.join(source.file_name().unwrap_or_default());
        fs::write(&path, text)?;
    }
    Ok(path.display().to_string())
}

/// What `javac` reports, if it fails. The arguments go through a file, which has no length limit.
fn run(javac: &Path, arguments: &[String], scratch: &Path) -> io::Result<Option<String>> {
    let quoted = |it: &String| {
        let escaped = it.replace('\\', r"\\").replace('"', r#"\""#);
        format!("\"{}\"\n", escaped.replace('\n', r"\n").replace('\r', r"\r"))
    };
    let file = scratch.join("arguments");
    fs::write(&file, arguments.iter().map(quoted).collect::<String>())?;
    let output = Command::new(javac)
        .args(["-J-Duser.language=en", "-J-XX:TieredStopAtLevel=1"])
        .arg(format!("@{}", file.display()))
        .stdin(Stdio::null())
        .output()?;
    Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned()))
}

/// The report's errors in one file, as `line 3: cause`.
fn errors_in(report: &str, file: &str) -> String {
    let errors = report.lines().filter_map(|line| {
        let (number, cause) =
            line.strip_prefix(file)?.strip_prefix(':')?.split_once(": error: ")?;
        Some(format!("line {number}: {cause}"))
    });
    errors.collect::<Vec<_>>().join("; ")
}

/// Takes the classes into memory, as their folder is about to be removed.
fn read_classes(output: &Path, problems: &mut Vec<LoadError>) -> io::Result<Vec<ClassEntry>> {
    let read = |(_, file): (_, Resource)| {
        let source = Source::Memory(file.read().map_err(io::Error::other)?);
        Ok(ClassEntry::new(Resource { path: file.path, source }, 0))
    };
    folder::list(output, Role::of, problems).into_iter().map(read).collect()
}
