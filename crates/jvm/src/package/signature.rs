//! Takes the signature off a jar, since the JVM refuses a signed class that has changed.

use flowthrough_core::ir::LoadError;

use super::tree::{Content, Tree};
use crate::classpath::Role;

/// Returns whether there was one.
pub(super) fn remove(tree: &mut Tree) -> Result<bool, LoadError> {
    if !tree.entries.iter().any(|it| signature_file(&it.path).is_some_and(|it| it.ends_with(".SF")))
    {
        return Ok(false);
    }
    tree.removed.extend(tree.entries.extract_if(.., |it| signature_file(&it.path).is_some()));
    for entry in tree.entries.iter_mut().filter(|it| Role::of(&it.path) == Some(Role::Manifest)) {
        if let Content::Original(manifest) = &entry.content {
            entry.content = Content::New(without_digests(&manifest.read()?).into());
        }
    }
    Ok(true)
}

/// Its name in capitals, if it is one of the files that the jar specification sets aside.
fn signature_file(path: &str) -> Option<String> {
    let (folder, name) = path.split_once('/')?;
    let name = folder.eq_ignore_ascii_case("META-INF").then(|| name.to_ascii_uppercase())?;
    let has_extension = [".SF", ".RSA", ".DSA", ".EC"].iter().any(|it| name.ends_with(it));
    (!name.contains('/') && (has_extension || name.starts_with("SIG-"))).then_some(name)
}

/// A section that only held an entry's digests goes with them. The rest stays byte for byte.
fn without_digests(manifest: &[u8]) -> Vec<u8> {
    let attributes = attributes(manifest);
    let is_blank = |attribute: &&[u8]| attribute.trim_ascii().is_empty();
    let mut result = Vec::new();
    for (index, section) in attributes.split_inclusive(is_blank).enumerate() {
        let is_kept = |attribute: &&[u8]| index == 0 || !name_of(attribute).ends_with(b"-digest");
        let kept: Vec<_> = section.iter().copied().filter(is_kept).collect();
        if index == 0 || kept.iter().any(|it| !is_blank(it) && name_of(it) != b"name") {
            result.extend(kept.concat());
        }
    }
    result
}

/// The lines with their endings, each joined with those that continue it.
fn attributes(manifest: &[u8]) -> Vec<&[u8]> {
    let is_joined = |&last: &u8, &next: &u8| {
        !matches!(last, b'\r' | b'\n') || next == b' ' || (last, next) == (b'\r', b'\n')
    };
    manifest.chunk_by(is_joined).collect()
}

fn name_of(attribute: &[u8]) -> Vec<u8> {
    attribute.split(|&it| it == b':').next().unwrap_or_default().to_ascii_lowercase()
}
