//! Lists the files of a scene's inputs, and finds the classes among them.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use flowthrough_core::ir::{ClassKind, ClassName, LoadError, Scene};
use foldhash::HashSet;

use super::merge::{arrange_as_jar, merge, some_of};
use super::target::{SCRATCH_PREFIX, Target, is_executable};
use super::tree::{ClassSlot, Content, Entry, Tree};
use super::{PackageError, signature, writing};
use crate::classpath::{
    Allowance, CLASS_ROOTS, Contents, Index, Origin, Resource, Role, archive_contents, path_within,
};
use crate::zip::Header;

const NOT_UTF8: &str = "names that are not UTF-8 are changed to";
const JMOD_MAGIC: &[u8] = b"JM";
/// The folder in which a jmod keeps what a jar has at its top.
const JMOD_ROOT: &str = "classes/";

pub(super) struct Gatherer<'a> {
    scene: &'a Scene,
    target: &'a Target,
    index: Option<&'a Index>,
    /// The class that the scene loads from each file, by the file's full name.
    loaded: BTreeMap<String, ClassName>,
    placed: HashSet<ClassName>,
    slots: Vec<ClassSlot>,
    notices: Vec<String>,
}

impl<'a> Gatherer<'a> {
    pub(super) fn new(scene: &'a Scene, target: &'a Target) -> Self {
        let index = Index::of(scene);
        let file_of = |name| Some((index?.input_file(&scene[name])?.to_string(), name));
        let loaded = scene.application_class_names().filter_map(file_of).collect();
        let (placed, slots, notices) = Default::default();
        Self { scene, target, index, loaded, placed, slots, notices }
    }

    pub(super) fn gather(mut self) -> Result<(Tree, Vec<ClassSlot>, Vec<String>), PackageError> {
        let mut trees = Vec::new();
        for origin in self.index.into_iter().flat_map(|index| &index.origins) {
            let (mut contents, mut allowance) = origin.contents()?;
            self.leave_out_output(&mut contents);
            if let Origin::Sources(_) = origin {
                let paths = contents.files.iter().map(|(file, _)| file.path.to_string()).collect();
                self.notice(&contents.name, "sources give only their classes, and not", paths);
                continue;
            }
            self.check_folder(&contents);
            let is_archive = contents.files.iter().any(|(_, header)| header.is_some());
            let mut tree = self.tree(contents, &mut allowance, !self.target.is_folder())?;
            if tree.prefix.starts_with(JMOD_MAGIC) && !(self.target.is_jmod() && trees.is_empty()) {
                jmod_to_jar(&mut tree);
            }
            if !is_archive {
                arrange_as_jar(&mut tree);
            }
            trees.push(tree);
        }
        if self.target.is_jmod() && !matches!(&trees[..], [it] if it.prefix.starts_with(JMOD_MAGIC))
        {
            let cause = io::Error::other("a jmod can only be made from one jmod");
            return Err(writing(&self.target.path)(cause));
        }
        trees.push(self.loose_classes(trees.first().map_or("", class_root)));
        let mut tree = merge(trees, &self.slots, &mut self.notices)?;
        let mut slots: Vec<_> = self.slots.into_iter().map(Some).collect();
        let mut kept = Vec::new();
        renumber(&mut tree, &mut slots, &mut kept);
        Ok((tree, kept, self.notices))
    }

    /// An input folder may hold the output of an earlier run, which must not be packed again.
    fn leave_out_output(&self, contents: &mut Contents) {
        let inside = path_within(contents.name.as_ref(), &self.target.real);
        contents.files.retain(|(file, _)| {
            let path = Path::new(&*file.path);
            // An empty folder on the way to the output will not be empty in the next run.
            let is_output =
                inside.as_ref().is_some_and(|it| path.starts_with(it) || it.starts_with(path));
            let is_scratch = file.path.split('/').any(|it| it.starts_with(SCRATCH_PREFIX));
            file.file().is_none() || !(is_output || is_scratch)
        });
    }

    /// Says what the listing of a folder could not keep, unless the folder itself is the output.
    fn check_folder(&mut self, contents: &Contents) {
        if fs::canonicalize(&contents.name).is_ok_and(|it| it == self.target.real) {
            return;
        }
        let paths_where = |is_chosen: fn(&str, &Path) -> bool| {
            let files = contents.files.iter().map(|(file, _)| file);
            let chosen = files.filter(|it| it.file().is_some_and(|file| is_chosen(&it.path, file)));
            chosen.map(|file| file.path.to_string()).collect()
        };
        let emptied = paths_where(|path, folder| {
            path.ends_with('/') && fs::read_dir(folder).is_ok_and(|mut it| it.next().is_some())
        });
        let cause = "a folder is copied under one name alone, so these links are left empty:";
        self.notice(&contents.name, cause, emptied);
        let renamed =
            paths_where(|path, file| path.contains('\u{fffd}') && file.to_str().is_none());
        self.notice(&contents.name, NOT_UTF8, renamed);
    }

    fn notice(&mut self, input: &str, cause: &str, paths: Vec<String>) {
        if !paths.is_empty() {
            self.notices.push(format!("{input}: {cause} {}", some_of(&paths)));
        }
    }

    /// It recurses no deeper than the class path went into archives.
    fn tree(
        &mut self,
        contents: Contents,
        allowance: &mut Allowance,
        is_archive: bool,
    ) -> Result<Tree, LoadError> {
        let Contents { name, prefix, comment, mut files } = contents;
        // Of two entries with one name, the JVM reads the later.
        let mut seen = HashSet::default();
        files.reverse();
        let is_hidden = |(_, header): &mut (_, Option<Header>)| {
            header.as_ref().is_some_and(|it| !seen.insert(it.name.clone()))
        };
        let hidden = files.extract_if(.., is_hidden).map(|(file, _)| file.path.to_string());
        let hidden = hidden.filter(|path| !path.ends_with('/')).collect();
        self.notice(&name, "only the last of several entries is kept for", hidden);
        let mut tree = Tree { name, prefix, comment, ..Tree::default() };
        for (file, header) in files.into_iter().rev() {
            let (path, role) = (file.path.to_string(), Role::of(&file.path));
            let runs = || role != Some(Role::Class) && file.file().is_some_and(is_executable);
            let header = header.unwrap_or_else(|| Header::new(&path, runs()));
            let content = match role {
                Some(Role::Class) => self.class(file, is_archive && header.is_compressed),
                Some(Role::Archive) if self.has_classes(&file) => {
                    let bytes = file.read_whole()?;
                    let mut own = Allowance::for_file(bytes.len());
                    let allowance = if file.file().is_some() { &mut own } else { &mut *allowance };
                    let contents = archive_contents(&file.to_string(), bytes, allowance)?;
                    Content::Archive(self.tree(contents, allowance, true)?)
                }
                _ => Content::Original(file),
            };
            tree.entries.push(Entry { path, header, content });
        }
        let renamed = tree.entries.iter().filter(|it| it.header.name != it.path.as_bytes());
        let renamed = renamed.filter(|it| !is_archive && it.path.contains('\u{fffd}'));
        self.notice(&tree.name, NOT_UTF8, renamed.map(|it| it.path.clone()).collect());
        if signature::remove(&mut tree)? {
            let cause = "its signature is removed, as it would not match: sign the output again";
            self.notices.push(format!("{}: {cause}", tree.name));
        }
        Ok(tree)
    }

    /// Whether the scene loads an application class from within this archive.
    fn has_classes(&self, archive: &Resource) -> bool {
        let prefix = format!("{archive}!/");
        self.loaded.range(prefix.clone()..).next().is_some_and(|(it, _)| it.starts_with(&prefix))
    }

    fn class(&mut self, file: Resource, is_compressed: bool) -> Content {
        let name = self.loaded.get(&file.to_string()).copied();
        self.placed.extend(name);
        if file.path.rsplit('/').next() == Some("module-info.class") {
            return Content::Original(file);
        }
        self.slot(name, Some(file), is_compressed)
    }

    fn slot(
        &mut self,
        name: Option<ClassName>,
        original: Option<Resource>,
        is_compressed: bool,
    ) -> Content {
        self.slots.push(ClassSlot { name, original, is_compressed, replacement: None });
        Content::Class(self.slots.len() - 1)
    }

    /// The classes that lie in none of the inputs' folders and archives.
    fn loose_classes(&mut self, root: &str) -> Tree {
        let scene = self.scene;
        let mut tree = Tree { name: "the classes".into(), ..Tree::default() };
        for name in scene.application_class_names() {
            if !self.placed.contains(&name) && scene.class(name).kind != ClassKind::Library {
                let original = self.index.and_then(|it| it.input_file(&scene[name])).cloned();
                let content = self.slot(Some(name), original, !self.target.is_folder());
                let path = format!("{root}{}.class", scene[name].replace('.', "/"));
                tree.entries.push(Entry::new(path, content));
            }
        }
        arrange_as_jar(&mut tree);
        tree
    }
}

/// The folder in which new classes belong.
fn class_root(tree: &Tree) -> &'static str {
    let is_used = |root: &&str| tree.entries.iter().any(|entry| entry.path.starts_with(root));
    let jmod = tree.prefix.starts_with(JMOD_MAGIC).then_some(JMOD_ROOT);
    jmod.or_else(|| CLASS_ROOTS.into_iter().find(is_used)).unwrap_or_default()
}

fn jmod_to_jar(tree: &mut Tree) {
    tree.prefix.clear();
    for entry in tree.entries.iter_mut().filter(|entry| entry.path.starts_with(JMOD_ROOT)) {
        entry.path.drain(..JMOD_ROOT.len());
        entry.header.name.drain(..JMOD_ROOT.len());
    }
    tree.entries.retain(|entry| !entry.path.is_empty());
}

/// Moves the slots that the tree still uses to `kept`, in its order.
fn renumber(tree: &mut Tree, slots: &mut [Option<ClassSlot>], kept: &mut Vec<ClassSlot>) {
    for entry in &mut tree.entries {
        match &mut entry.content {
            Content::Class(index) => {
                kept.extend(slots[*index].take());
                *index = kept.len() - 1;
            }
            Content::Archive(inner) => renumber(inner, slots, kept),
            Content::Original(_) | Content::New(_) => {}
        }
    }
}
