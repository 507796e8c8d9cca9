//! Folders, in an order that does not depend on the file system.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use flowthrough_core::ir::LoadError;

use super::problem;
use super::resource::{Resource, Source};

/// The files below `root` to whose paths `role_of` gives a role, sorted by path. Symbolic links
/// are followed last, and no folder is entered twice. A folder that gives nothing is offered to
/// `role_of` itself, with a slash at the end of its path.
pub(super) fn list<R>(
    root: &Path,
    role_of: impl Fn(&str) -> Option<R>,
    problems: &mut Vec<LoadError>,
) -> Vec<(R, Resource)> {
    let mut resources = Vec::new();
    let mut entered = HashSet::new();
    let mut pending = VecDeque::from([(root.to_owned(), String::new())]);
    while let Some((folder, prefix)) = pending.pop_front() {
        let entries = fs::canonicalize(&folder).and_then(|real| match entered.insert(real) {
            true => sorted_entries(&folder),
            false => Ok(Vec::new()),
        });
        let entries = entries.unwrap_or_else(|error| {
            problems.push(problem(folder.display(), error));
            Vec::new()
        });
        if entries.is_empty()
            && let Some(role) = role_of(&prefix).filter(|_| !prefix.is_empty())
        {
            let source = Source::File(folder);
            resources.push((role, Resource { path: prefix.as_str().into(), source }));
        }
        for entry in entries {
            let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
            let (file, own_type) = (entry.path(), entry.file_type());
            let is_link = own_type.as_ref().is_ok_and(|it| it.is_symlink());
            let ty = if is_link { fs::metadata(&file).map(|it| it.file_type()) } else { own_type };
            match (ty, role_of(&path)) {
                (Ok(ty), _) if ty.is_dir() && is_link => pending.push_back((file, path + "/")),
                (Ok(ty), _) if ty.is_dir() => pending.push_front((file, path + "/")),
                (Ok(ty), Some(role)) if ty.is_file() => {
                    let resource = Resource { path: path.into(), source: Source::File(file) };
                    resources.push((role, resource));
                }
                (Err(error), Some(_)) => problems.push(problem(file.display(), error)),
                _ => {}
            }
        }
    }
    resources.sort_by(|(_, left), (_, right)| left.path.cmp(&right.path));
    resources
}

/// The way from a folder to a real path below it.
pub(crate) fn path_within(folder: &Path, real: &Path) -> Option<PathBuf> {
    let path = real.strip_prefix(fs::canonicalize(folder).ok()?).ok()?;
    path.file_name().map(|_| path.to_owned())
}

/// The jars directly in `folder`, sorted by name: what `folder/*` means on a class path.
pub(super) fn jars(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let is_jar = |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jar"));
    Ok(sorted_entries(folder)?.iter().map(DirEntry::path).filter(is_jar).collect())
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_cached_key(DirEntry::file_name);
    Ok(entries)
}
