//! Gives class files the names that they declare, without reading all of a large jar.
//!
//! The name of a class follows its constant pool, so finding it means inflating most of the file.
//! A small input has every file read. In a large one, a folder is taken at its word if one of its
//! files declares what its path says. [`super::inputs`] finds a file that is misplaced among such
//! neighbours.

use flowthrough_core::ir::{ClassKind, LoadError};
use foldhash::HashMap;

use super::problem;
use super::resource::{Resource, Source};
use crate::classfile;

/// An input with up to this many classes has them all read, which takes a few milliseconds.
const ALWAYS_READ: usize = 200;

/// A class file, and the name that it is known by.
pub(super) struct ClassEntry {
    pub(super) name: Box<str>,
    pub(super) resource: Resource,
    /// Whether a class could have the name that the path spells.
    is_plausible: bool,
    /// Whether the name is known to be the one that the file declares.
    pub(super) is_certain: bool,
    /// Whether its jar has the class for a later Java than the one that it is read for.
    pub(super) has_later_version: bool,
}

impl ClassEntry {
    /// Named after its path, from byte `start` on.
    pub(super) fn new(resource: Resource, start: usize) -> Self {
        let path = &resource.path[start..];
        let is_odd = |it| matches!(it, '.' | '-' | ' ' | '\\' | char::REPLACEMENT_CHARACTER);
        let is_plausible = !stem(path).trim_end_matches("package-info").contains(is_odd);
        // The tools that write these take the path from the class.
        let is_certain = matches!(resource.source, Source::Image(..) | Source::Memory(_));
        let name = Self::name_at(path);
        Self { name, resource, is_plausible, is_certain, has_later_version: false }
    }

    /// The class that the JVM looks for at a path.
    pub(super) fn name_at(path: &str) -> Box<str> {
        stem(path).replace('/', ".").into()
    }

    /// Named as it declares. A module descriptor is no class.
    pub(super) fn read(resource: Resource) -> Result<Option<Self>, LoadError> {
        let name = declared_name(&resource)?;
        let entry =
            Self { name, resource, is_plausible: true, is_certain: true, has_later_version: false };
        Ok((&*entry.name != MODULE_DESCRIPTOR).then_some(entry))
    }
}

pub(super) const MODULE_DESCRIPTOR: &str = "module-info";

fn stem(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

fn declared_name(resource: &Resource) -> Result<Box<str>, LoadError> {
    let name = classfile::class_name(&resource.read()?);
    name.map(Box::from).map_err(|cause| problem(resource, cause))
}

/// The classes of one folder or archive, sorted by name. A file that lies where the JVM looks for
/// its class comes before any that does not. A damaged file keeps the name of its path, and its
/// error shows when it is loaded.
pub(super) fn name_classes(entries: Vec<ClassEntry>, kind: ClassKind) -> Vec<ClassEntry> {
    let is_input = kind == ClassKind::Application;
    let reads_all = is_input && entries.len() <= ALWAYS_READ;
    let mut is_trusted = HashMap::<Box<str>, bool>::default();
    let mut named = Vec::with_capacity(entries.len());
    for mut entry in entries {
        // A library is taken at its word as a whole, since a class path can be very long.
        let path = &entry.resource.path;
        let group = path.rsplit_once('/').filter(|_| is_input).map_or("", |(folder, _)| folder);
        let mut is_misplaced = false;
        if reads_all || !entry.is_plausible || is_trusted.get(group) != Some(&true) {
            let declared = declared_name(&entry.resource).ok();
            is_misplaced = declared.as_ref().is_some_and(|name| *name != entry.name);
            if let Some(name) = declared {
                if entry.is_plausible {
                    is_trusted.entry(group.into()).or_insert(!is_misplaced);
                }
                (entry.name, entry.is_certain) = (name, true);
            }
        }
        if &*entry.name != MODULE_DESCRIPTOR {
            named.push((entry, is_misplaced));
        }
    }
    named.sort_by(|left, right| (&left.0.name, left.1).cmp(&(&right.0.name, right.1)));
    named.into_iter().map(|(entry, _)| entry).collect()
}
