//! Opens each part of a class path, and follows it to the parts that it holds or names.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use flowthrough_core::ir::{ClassKind, LoadError};
use indexmap::IndexSet;

use super::archive::{self, Allowance};
use super::bytes::{self, Bytes};
use super::image::Image;
use super::index::Index;
use super::jdk::Jdk;
use super::layout::{Container, Layout};
use super::naming::{self, ClassEntry};
use super::origin::{MODULE_SOURCE, Origin};
use super::resource::{Resource, Role, Source};
use super::{folder, javac, problem};

/// How deep archives may lie within archives. A jar in a war in an ear in a zip is at 3.
const MAX_NESTING: usize = 8;

const ANDROID: &str = "Android's formats (dex, apk, aar) are not supported: \
                       give the class files or jars that it was built from";

type Result<T> = std::result::Result<T, LoadError>;

pub(super) struct Collector {
    jdk: Option<Jdk>,
    release: u32,
    /// The real path of what an input folder is not searched for.
    output: Option<PathBuf>,
    inputs: Vec<ClassEntry>,
    origins: Vec<Origin>,
    libraries: Vec<ClassEntry>,
    /// The `.java` inputs, and how many input classes came before the first.
    sources: IndexSet<PathBuf>,
    sources_position: Option<usize>,
    /// What manifests name, and has not been opened yet.
    referenced: Vec<PathBuf>,
    /// The folders among those, each with the number of library classes before it.
    folders: Vec<(usize, PathBuf)>,
    /// The real paths of what has been opened, and as what.
    opened: HashMap<PathBuf, ClassKind>,
    /// The folders and archives among those, in order, to compile against.
    class_path: Vec<PathBuf>,
    problems: Vec<LoadError>,
}

impl Collector {
    pub(super) fn new(jdk: Option<Jdk>, release: u32, output: Option<PathBuf>) -> Self {
        Self {
            jdk,
            release,
            output,
            inputs: Vec::new(),
            origins: Vec::new(),
            libraries: Vec::new(),
            sources: IndexSet::new(),
            sources_position: None,
            referenced: Vec::new(),
            folders: Vec::new(),
            opened: HashMap::new(),
            class_path: Vec::new(),
            problems: Vec::new(),
        }
    }

    pub(super) fn collect(
        mut self,
        inputs: &[PathBuf],
        libraries: &[PathBuf],
    ) -> (Index, Vec<LoadError>) {
        for path in inputs {
            self.add(path, ClassKind::Application);
        }
        let carried = std::mem::take(&mut self.libraries);
        for path in self.jdk.iter().flat_map(|jdk| jdk.jars.clone()).collect::<Vec<_>>() {
            self.add(&path, ClassKind::Library);
        }
        self.libraries.extend(carried);
        self.add_referenced();
        for path in libraries {
            self.add(path, ClassKind::Library);
        }
        if let Some(position) = self.sources_position {
            let javac = self.jdk.as_ref().and_then(Jdk::javac);
            let sources = Vec::from_iter(self.sources);
            let classes =
                javac::compile(javac.as_deref(), &sources, &self.class_path, &mut self.problems);
            self.inputs.splice(position..position, classes);
        }
        let image = self.jdk.and_then(|jdk| jdk.image);
        (Index::new(self.inputs, self.origins, image, self.libraries, self.folders), self.problems)
    }

    /// Adds a path as the user gave it.
    fn add(&mut self, path: &Path, kind: ClassKind) {
        if let Some(module) = path.to_str().and_then(|it| it.strip_prefix("jrt:")) {
            let result = self.add_module(module.trim_matches('/'), kind);
            return self.problems.extend(result.err().map(|it| problem(path.display(), it)));
        }
        let is_wildcard = path.ends_with("*");
        let paths = match path.parent() {
            Some(folder) if is_wildcard => folder::jars(folder),
            // As for `java`, an empty part of a class path is the current folder.
            None if path.as_os_str().is_empty() && kind == ClassKind::Library => {
                Ok(vec![".".into()])
            }
            _ => Ok(vec![path.to_owned()]),
        };
        let paths = paths.map_err(|error| self.problems.push(problem(path.display(), error)));
        let mut is_empty = paths.is_ok();
        for path in paths.into_iter().flatten() {
            is_empty &= self.add_path(&path, kind) == Content::Nothing;
            if kind == ClassKind::Library {
                self.add_referenced();
            }
        }
        if is_empty && kind == ClassKind::Application {
            self.problems.push(problem(path.display(), "it holds no classes"));
        }
    }

    /// Adds what manifests name, depth first. Like the JVM, it passes over what is not there,
    /// or is no archive.
    fn add_referenced(&mut self) {
        let mut pending = Vec::new();
        loop {
            pending.extend(self.referenced.drain(..).rev());
            match pending.pop() {
                // A folder is not listed: it is often `.`, which holds whatever is beside the jar.
                Some(path) if path.is_dir() => {
                    self.class_path.push(path.clone());
                    self.folders.push((self.libraries.len(), path));
                }
                Some(path) if path.is_file() => {
                    let result = self.open_path(&path, ClassKind::Library);
                    if Role::of(&path.to_string_lossy()) == Some(Role::Archive) {
                        self.report(result);
                    }
                }
                Some(_) => {}
                None => return,
            }
        }
    }

    fn add_module(&mut self, module: &str, kind: ClassKind) -> std::result::Result<(), String> {
        let jdk = self.jdk.as_ref().ok_or("it needs a JDK, and there is none: set JAVA_HOME")?;
        let image = jdk.image.as_ref().ok_or("the JDK is older than modules: give its rt.jar")?;
        if !image.has_module(module) {
            return Err(format!("the JDK has no module {module:?}"));
        }
        if kind == ClassKind::Application {
            self.inputs.extend(image.classes(Some(module)));
            self.origins.push(Origin::Image(image.clone(), Some(module.to_owned())));
        }
        Ok(())
    }

    fn add_path(&mut self, path: &Path, kind: ClassKind) -> Content {
        let result = self.open_path(path, kind);
        self.report(result)
    }

    fn report(&mut self, result: Result<Content>) -> Content {
        result.unwrap_or_else(|problem| {
            self.problems.push(problem);
            Content::Something
        })
    }

    fn open_path(&mut self, path: &Path, kind: ClassKind) -> Result<Content> {
        let name = path.display().to_string();
        let real = fs::canonicalize(path).map_err(|error| problem(&name, error))?;
        if self.opened.get(&real).is_some_and(|&it| it == kind || it == ClassKind::Application) {
            return Ok(Content::Something);
        }
        self.opened.insert(real.clone(), kind);
        if real.is_dir() {
            self.class_path.push(real);
            let output = self.output.as_ref().and_then(|it| folder::path_within(path, it));
            let is_output = |file: &str| output.iter().any(|it| Path::new(file).starts_with(it));
            let role_of = |file: &str| Role::of(file).filter(|_| !is_output(file));
            let resources = folder::list(path, role_of, &mut self.problems);
            let layout = Layout::new(resources, Container::Folder, 0, &mut self.problems);
            let is_compiled = layout.has_class_files || layout.sources.is_empty();
            let origin = if is_compiled { Origin::Folder } else { Origin::Sources };
            self.add_origin(origin(path.to_owned()), kind);
            return self.add_layout(&name, layout, kind, 0, &mut Allowance::for_file(0));
        }
        if !real.is_file() {
            return Err(problem(name, "this is neither a file nor a folder"));
        }
        let role = path.file_name().and_then(|it| Role::of(&it.to_string_lossy()));
        let bytes = bytes::map(path).map_err(|error| problem(&name, error))?;
        match role {
            _ if role == Some(Role::Android) || bytes.starts_with(b"dex\n") => {
                return Err(problem(name, ANDROID));
            }
            Some(Role::JavaSource) if kind == ClassKind::Application => {
                self.add_sources([path.to_owned()]);
                self.add_origin(Origin::Sources(path.to_owned()), kind);
            }
            _ if role == Some(Role::Class) || bytes.starts_with(&[0xca, 0xfe, 0xba, 0xbe]) => {
                let file = Resource { path: name.into(), source: Source::File(path.to_owned()) };
                match ClassEntry::read(file)? {
                    Some(class) => self.classes(kind).push(class),
                    None => self.add_origin(Origin::Descriptor(path.to_owned()), kind),
                }
            }
            _ if Image::is_image(&bytes) => {
                let image = Image::new(name, bytes)?;
                self.classes(kind).extend(image.classes(None));
                self.add_origin(Origin::Image(image, None), kind);
            }
            _ => {
                let mut allowance = Allowance::for_file(bytes.len());
                let mut layout = self.list_archive(&name, bytes.clone(), &mut allowance)?;
                self.add_origin(Origin::Archive(name.clone(), bytes), kind);
                let folder = real.parent().unwrap_or(&real);
                self.referenced.extend(layout.class_path.drain(..).map(|it| folder.join(it)));
                self.class_path.push(real);
                return self.add_layout(&name, layout, kind, 0, &mut allowance);
            }
        }
        Ok(Content::Something)
    }

    fn list_archive(
        &mut self,
        name: &str,
        bytes: Bytes,
        allowance: &mut Allowance,
    ) -> Result<Layout> {
        let container = if bytes.starts_with(b"JM") { Container::Jmod } else { Container::Jar };
        let resources = archive::list(name, bytes, allowance)?;
        Ok(Layout::new(resources, container, self.release, &mut self.problems))
    }

    /// What has no class files of its own stands for its sources, or failing those its archives.
    fn add_layout(
        &mut self,
        name: &str,
        layout: Layout,
        kind: ClassKind,
        depth: usize,
        allowance: &mut Allowance,
    ) -> Result<Content> {
        let mut content = Content::Nothing;
        let has_sources = !layout.sources.is_empty();
        if layout.has_class_files {
            self.classes(kind).extend(naming::name_classes(layout.classes, kind));
            content = Content::Something;
        } else if has_sources && kind == ClassKind::Application {
            self.add_sources(layout.sources);
            self.add_archives(layout.archives, ClassKind::Library, depth, allowance);
            content = Content::Something;
        } else {
            content = content.max(self.add_archives(layout.archives, kind, depth, allowance));
        }
        if layout.has_android_files && !layout.has_class_files && !has_sources {
            content = self.report(Err(problem(name, ANDROID)));
        }
        // A war that is nothing but its jars is analysed as those.
        let kind = if content == Content::Nothing { kind } else { ClassKind::Library };
        Ok(content.max(self.add_archives(layout.libraries, kind, depth, allowance)))
    }

    fn add_archives(
        &mut self,
        archives: Vec<Resource>,
        kind: ClassKind,
        depth: usize,
        allowance: &mut Allowance,
    ) -> Content {
        let mut content = Content::Nothing;
        for archive in archives {
            let result = self.open_nested(&archive, kind, depth + 1, allowance);
            content = content.max(self.report(result));
        }
        content
    }

    fn open_nested(
        &mut self,
        archive: &Resource,
        kind: ClassKind,
        depth: usize,
        allowance: &mut Allowance,
    ) -> Result<Content> {
        let name = archive.to_string();
        let bytes = match &archive.source {
            Source::File(path) => {
                // It is a part of its folder, and no input of its own.
                let count = self.origins.len();
                let content = self.open_path(path, kind);
                self.origins.truncate(count);
                return content;
            }
            _ if depth > MAX_NESTING => {
                let cause = format!("archives are nested past the limit of {MAX_NESTING} levels");
                return Err(problem(name, cause));
            }
            _ => archive.read_whole()?,
        };
        let layout = self.list_archive(&name, bytes, allowance)?;
        self.add_layout(&name, layout, kind, depth, allowance)
    }

    fn add_origin(&mut self, origin: Origin, kind: ClassKind) {
        self.origins.extend((kind == ClassKind::Application).then_some(origin));
    }

    fn add_sources(&mut self, sources: impl IntoIterator<Item = PathBuf>) {
        self.sources_position.get_or_insert(self.inputs.len());
        self.sources.extend(sources.into_iter().filter(|it| !it.ends_with(MODULE_SOURCE)));
    }

    fn classes(&mut self, kind: ClassKind) -> &mut Vec<ClassEntry> {
        if kind == ClassKind::Application { &mut self.inputs } else { &mut self.libraries }
    }
}

/// Whether a path gave any classes, or a problem.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Nothing,
    Something,
}
