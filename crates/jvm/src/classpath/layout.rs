//! Sorts the files of a folder or archive by the part that they play.

use std::cmp::Reverse;
use std::path::PathBuf;

use flowthrough_core::ir::LoadError;

use super::manifest::Manifest;
use super::naming::ClassEntry;
use super::resource::{Resource, Role, Source};

/// The folders in which Spring Boot jars and wars keep their classes.
pub(crate) const CLASS_ROOTS: [&str; 2] = ["BOOT-INF/classes/", "WEB-INF/classes/"];
/// The folders in which they keep their dependencies.
const LIBRARY_ROOTS: [&str; 3] = ["BOOT-INF/lib/", "WEB-INF/lib/", "WEB-INF/lib-provided/"];
/// A multi-release jar's folders for older versions than this are ignored.
const FIRST_VERSION: u32 = 9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    Folder,
    Jar,
    Jmod,
}

#[derive(Default)]
pub(super) struct Layout {
    /// Of two with the same name, the first is the one that the JVM loads.
    pub(super) classes: Vec<ClassEntry>,
    /// The archives that it depends on and carries.
    pub(super) libraries: Vec<Resource>,
    /// Any other archives.
    pub(super) archives: Vec<Resource>,
    pub(super) sources: Vec<PathBuf>,
    /// The manifest's `Class-Path`.
    pub(super) class_path: Vec<PathBuf>,
    /// Whether it has a class file, be it only a module descriptor.
    pub(super) has_class_files: bool,
    pub(super) has_android_files: bool,
}

impl Layout {
    /// `release` is the version of Java for which to read a multi-release jar.
    pub(super) fn new(
        resources: Vec<(Role, Resource)>,
        container: Container,
        release: u32,
        problems: &mut Vec<LoadError>,
    ) -> Self {
        let is_manifest = |role| role == Role::Manifest && container == Container::Jar;
        let manifest = resources.iter().rfind(|(role, _)| is_manifest(*role));
        let manifest = manifest.and_then(|(_, it)| it.read().map_err(|it| problems.push(it)).ok());
        let manifest = manifest.map(|bytes| Manifest::parse(&bytes)).unwrap_or_default();

        let mut layout = Self { class_path: manifest.class_path, ..Self::default() };
        let mut classes = Vec::with_capacity(resources.len());
        let mut later = foldhash::HashSet::default();
        for (role, resource) in resources {
            match (role, &resource.source) {
                (Role::Class, _) => {
                    layout.has_class_files = true;
                    let (version, path) = match versioned(&resource.path) {
                        Some((..FIRST_VERSION, _)) if manifest.is_multi_release => continue,
                        Some(found) if manifest.is_multi_release => found,
                        _ => (0, below_root(&resource.path, container)),
                    };
                    if version > release {
                        later.insert(ClassEntry::name_at(path));
                    } else if !is_module_descriptor(path) {
                        let start = resource.path.len() - path.len();
                        classes.push((version, ClassEntry::new(resource, start)));
                    }
                }
                (Role::Archive, _) if is_library(&resource.path) => layout.libraries.push(resource),
                (Role::Archive, _) => layout.archives.push(resource),
                (Role::JavaSource, Source::File(path)) => layout.sources.push(path.clone()),
                (Role::Android, _) => layout.has_android_files = true,
                _ => {}
            }
        }
        // The newest version counts, and of two entries with one path, the later.
        classes.reverse();
        classes.sort_by_key(|&(version, _)| Reverse(version));
        layout.classes = classes.into_iter().map(|(_, class)| class).collect();
        for class in &mut layout.classes {
            class.has_later_version = later.contains(&class.name);
        }
        layout
    }
}

fn below_root(path: &str, container: Container) -> &str {
    let roots: &[_] = if container == Container::Jmod { &["classes/"] } else { &CLASS_ROOTS };
    roots.iter().find_map(|root| path.strip_prefix(root)).unwrap_or(path)
}

fn versioned(path: &str) -> Option<(u32, &str)> {
    let (version, path) = path.strip_prefix("META-INF/versions/")?.split_once('/')?;
    Some((version.parse().ok()?, path))
}

fn is_library(path: &str) -> bool {
    LIBRARY_ROOTS.iter().any(|root| path.starts_with(root))
}

fn is_module_descriptor(path: &str) -> bool {
    path.rsplit('/').next() == Some("module-info.class")
}
