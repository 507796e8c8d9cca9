//! Saving a package as a folder.
//!
//! Every file is first written to a scratch folder. A new target is that folder, renamed. Into an
//! existing one the files are moved one by one, each in one step, and moved back if any fails.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use indexmap::IndexSet;

use super::target::{SCRATCH_PREFIX, Target, make_executable, real_path};
use super::tree::{Entry, Source, Tree};
use super::{PackageError, writing};
use crate::classpath::problem;

pub(super) fn save(tree: &Tree, source: &Source<'_>, target: &Target) -> Result<(), PackageError> {
    let plan = Plan::new(tree, source, target)?;
    let (blame, exists) = (writing(&target.path), target.real.exists());
    let place = if exists { &target.real } else { target.parent().map_err(&blame)? };
    let scratch = tempfile::Builder::new().prefix(SCRATCH_PREFIX).tempdir_in(place);
    let scratch = scratch.map_err(&blame)?;
    let new = scratch.path().join("new");
    plan.write(source, &new, &target.path)?;
    if !exists {
        return fs::rename(new, &target.real).map_err(blame);
    }
    let mut undo = Vec::new();
    let moved = plan.move_into(target, scratch.path(), &mut undo);
    if moved.is_err() && undo.iter().rev().filter(|step| step.undo().is_err()).count() > 0 {
        // It holds the only copy of an old file.
        _ = scratch.keep();
    }
    moved
}

/// The folders, each after its parent, and the files, all relative to the target.
struct Plan<'t> {
    folders: IndexSet<PathBuf>,
    files: Vec<(PathBuf, &'t Entry)>,
    removed: Vec<PathBuf>,
}

impl<'t> Plan<'t> {
    fn new(tree: &'t Tree, source: &'t Source<'_>, target: &Target) -> Result<Self, PackageError> {
        let is_in_place = |entry, path: &Path| {
            let own = source.original(entry).and_then(|it| fs::canonicalize(it.file()?).ok());
            let (Some(own), place) = (own, target.real.join(path)) else { return false };
            // A name that is not UTF-8 is known only roughly.
            own.to_string_lossy() == fs::canonicalize(&place).unwrap_or(place).to_string_lossy()
        };
        let removed = |entry| relative_path(entry).filter(|path| is_in_place(entry, path));
        let removed = tree.removed.iter().filter_map(removed).collect();
        let mut plan = Self { folders: [PathBuf::new()].into(), files: Vec::new(), removed };
        for entry in &tree.entries {
            let Some(path) = relative_path(entry) else {
                let cause = "this name would lead out of the output folder; a jar can hold it";
                return Err(problem(entry.path.escape_debug(), cause).into());
            };
            if is_in_place(entry, &path) {
                continue;
            }
            let folders = path.ancestors().skip(usize::from(!entry.is_folder()));
            let missing: Vec<_> = folders.take_while(|it| !plan.folders.contains(*it)).collect();
            plan.folders.extend(missing.into_iter().rev().map(Path::to_owned));
            plan.files.extend((!entry.is_folder()).then_some((path, entry)));
        }
        Ok(plan)
    }

    fn write(&self, source: &Source<'_>, root: &Path, shown: &Path) -> Result<(), PackageError> {
        for path in &self.folders {
            fs::create_dir_all(root.join(path)).map_err(writing(&shown.join(path)))?;
        }
        for (path, entry) in &self.files {
            let bytes = source.bytes(entry)?;
            // Two names that the file system takes for one are an error here.
            let write = |mut file: File| {
                file.write_all(&bytes)?;
                if entry.header.is_executable() { make_executable(&file) } else { Ok(()) }
            };
            let written = File::create_new(root.join(path)).and_then(write);
            written.map_err(|cause| writing(&shown.join(path))(cause))?;
        }
        Ok(())
    }

    fn move_into(
        &self,
        target: &Target,
        scratch: &Path,
        undo: &mut Vec<Step>,
    ) -> Result<(), PackageError> {
        for path in &self.folders {
            make_folder(&target.real, path, undo).map_err(writing(&target.path.join(path)))?;
        }
        for (number, (path, _)) in self.files.iter().enumerate() {
            let (new, backup) = (scratch.join("new").join(path), scratch.join(number.to_string()));
            let replaced = replace(&new, target.real.join(path), backup, undo);
            replaced.map_err(|cause| writing(&target.path.join(path))(cause))?;
        }
        for (number, path) in (self.files.len()..).zip(&self.removed) {
            let (place, backup) = (target.real.join(path), scratch.join(number.to_string()));
            fs::rename(&place, &backup).map_err(writing(&target.path.join(path)))?;
            undo.push(Step::Replaced { place, backup });
        }
        Ok(())
    }
}

/// The entry's path, unless some system would take it for one outside the folder.
fn relative_path(entry: &Entry) -> Option<PathBuf> {
    let name = if entry.is_folder() { entry.path.trim_start_matches('/') } else { &entry.path };
    let mut path = PathBuf::new();
    for component in Path::new(name).components() {
        match component {
            Component::Normal(part) => path.push(part),
            Component::CurDir => {}
            _ => return None,
        }
    }
    let climbs = name.split(['/', '\\']).any(|part| part == "..");
    (!climbs && (entry.is_folder() || path.file_name().is_some())).then_some(path)
}

fn make_folder(root: &Path, path: &Path, undo: &mut Vec<Step>) -> io::Result<()> {
    let folder = root.join(path);
    if !real_path(&folder)?.starts_with(root) {
        return Err(io::Error::other("this is a link that leads out of the output folder"));
    }
    if !folder.is_dir() {
        fs::create_dir(&folder)?;
        undo.push(Step::MadeFolder(folder));
    }
    Ok(())
}

/// The old file stays in its place until the new one takes it, and its permissions.
fn replace(new: &Path, place: PathBuf, backup: PathBuf, undo: &mut Vec<Step>) -> io::Result<()> {
    let old = fs::symlink_metadata(&place).ok();
    if old.as_ref().is_some_and(fs::Metadata::is_dir) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    if let Some(old) = &old {
        if old.is_file() {
            fs::set_permissions(new, old.permissions())?;
        }
        fs::hard_link(&place, &backup).or_else(|_| fs::copy(&place, &backup).map(drop))?;
    }
    fs::rename(new, &place)?;
    undo.push(if old.is_some() { Step::Replaced { place, backup } } else { Step::MadeFile(place) });
    Ok(())
}

/// A change to the target.
enum Step {
    MadeFolder(PathBuf),
    MadeFile(PathBuf),
    Replaced { place: PathBuf, backup: PathBuf },
}

impl Step {
    fn undo(&self) -> io::Result<()> {
        match self {
            Self::MadeFolder(path) => fs::remove_dir(path),
            Self::MadeFile(path) => fs::remove_file(path),
            Self::Replaced { place, backup } => fs::rename(backup, place),
        }
    }
}
