//! Makes one tree of several inputs.

use flowthrough_core::ir::LoadError;
use indexmap::IndexMap;
use indexmap::map::Entry as Place;

use super::tree::{ClassSlot, Content, Entry, Tree};
use crate::classpath::{Resource, Role};

const MOST_NAMED: usize = 3;
const MANIFEST: &[u8] = b"META-INF/MANIFEST.MF";

/// Of two files with one path the first counts, as on a class path, except that lists of services
/// are joined. The first tree gives the prefix and the comment.
pub(super) fn merge(
    trees: Vec<Tree>,
    slots: &[ClassSlot],
    notices: &mut Vec<String>,
) -> Result<Tree, LoadError> {
    let (mut merged, mut removed) = (None, Vec::new());
    let mut entries = IndexMap::<Vec<u8>, Entry, foldhash::fast::RandomState>::default();
    for mut tree in trees {
        let (mut hidden, had_manifest) = (Vec::new(), entries.contains_key(MANIFEST));
        for entry in tree.entries.drain(..) {
            match entries.entry(entry.header.name.clone()) {
                Place::Vacant(place) => _ = place.insert(entry),
                Place::Occupied(place) => hidden.extend(join(place.into_mut(), entry, slots)?),
            }
        }
        if !hidden.is_empty() {
            let (name, paths) = (&tree.name, some_of(&hidden));
            notices.push(format!(
                "{name}: another input has other files for {paths}, and only the first are kept"
            ));
        }
        removed.append(&mut tree.removed);
        // `JarInputStream` looks for the manifest at the start alone.
        if merged.is_some() && !had_manifest {
            entries.get_index_of(MANIFEST).inspect(|&index| entries.move_index(index, 0));
        }
        merged.get_or_insert(tree);
    }
    Ok(Tree { entries: entries.into_values().collect(), removed, ..merged.unwrap_or_default() })
}

/// The first few paths, for a notice.
pub(super) fn some_of(paths: &[String]) -> String {
    let (named, more) = paths.split_at(paths.len().min(MOST_NAMED));
    let more = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
    named.iter().map(|it| it.escape_debug().to_string()).collect::<Vec<_>>().join(", ") + &more
}

/// Returns the path if some content is left out.
fn join(
    first: &mut Entry,
    mut second: Entry,
    slots: &[ClassSlot],
) -> Result<Option<String>, LoadError> {
    let is_in_scene =
        |entry: &Entry| matches!(entry.content, Content::Class(it) if slots[it].name.is_some());
    if is_in_scene(&second) && !is_in_scene(first) {
        std::mem::swap(first, &mut second);
    }
    let read = |entry: &Entry| match &entry.content {
        Content::Original(resource) => resource.read_whole().map(Some),
        Content::New(bytes) => Ok(Some(bytes.clone())),
        &Content::Class(it) => slots[it].original.as_ref().map(Resource::read_whole).transpose(),
        Content::Archive(_) => Ok(None),
    };
    match (read(first)?, read(&second)?) {
        (Some(left), Some(right)) if *left == *right => Ok(None),
        (Some(left), Some(right)) if first.path.starts_with("META-INF/services/") => {
            first.content = Content::New([&left[..], b"\n", &right].concat().into());
            Ok(None)
        }
        _ => Ok(Some(second.path)),
    }
}

/// Gives an archive what the `jar` tool would: the manifest first, where `JarInputStream` looks for
/// it, and an entry for each folder, without which a class loader does not find a package.
pub(super) fn arrange_as_jar(tree: &mut Tree) {
    tree.entries.sort_by_key(|entry| Role::of(&entry.path) != Some(Role::Manifest));
    let mut folders = foldhash::HashSet::default();
    for entry in std::mem::take(&mut tree.entries) {
        for (end, _) in entry.path.match_indices('/') {
            let folder = &entry.path[..=end];
            if !folders.contains(folder) && folders.insert(folder.to_owned()) {
                tree.entries.push(Entry::new(folder.to_owned(), Content::New(Vec::new().into())));
            }
        }
        tree.entries.extend((!entry.is_folder()).then_some(entry));
    }
}
