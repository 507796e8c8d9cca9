//! Makes one tree of several inputs.

use flowthrough_core::ir::LoadError;
use indexmap::IndexMap;
use indexmap::map::Entry as Place;

use super::tree::{ClassSlot, Content, Entry, Tree};
use crate::classpath::{Resource, Role};

const MOST_NAMED: usize = 3;

/// Of two files with one path the first counts, as on a class path, except that lists of services
/// are joined. The first tree gives the prefix and the comment.
pub(super) fn merge(
    trees: Vec<Tree>,
    slots: &[ClassSlot],
    notices: &mut Vec<String>,
) -> Result<Tree, LoadError> {
    let mut merged = None;
    let mut entries = IndexMap::<Vec<u8>, Entry, foldhash::fast::RandomState>::default();
    for mut tree in trees {
        let mut hidden = Vec::new();
        for entry in tree.entries.drain(..) {
            match entries.entry(entry.header.name.clone()) {
                Place::Vacant(place) => _ = place.insert(entry),
                Place::Occupied(place) => hidden.extend(join(place.into_mut(), entry, slots)?),
            }
        }
        if !hidden.is_empty() {
            let more = hidden.len().saturating_sub(MOST_NAMED);
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            hidden.truncate(MOST_NAMED);
            let (name, paths) = (&tree.name, hidden.join(", "));
            notices.push(format!("{name}: another input has other files for {paths}{more}, and only the first are kept"));
        }
        merged.get_or_insert(tree);
    }
    Ok(Tree { entries: entries.into_values().collect(), ..merged.unwrap_or_default() })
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
        tree.entries.push(entry);
    }
}
