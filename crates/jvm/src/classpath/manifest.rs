//! The attributes of a jar's manifest that bear on the class path.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;

#[derive(Default)]
pub(super) struct Manifest {
    pub(super) is_multi_release: bool,
    /// More libraries, relative to the jar's folder.
    pub(super) class_path: Vec<PathBuf>,
}

impl Manifest {
    /// Reads the main section, which ends at the first empty line.
    pub(super) fn parse(bytes: &[u8]) -> Self {
        let mut attributes: Vec<Vec<u8>> = Vec::new();
        let mut rest = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        loop {
            let end = rest.iter().position(|it| b"\r\n".contains(it)).unwrap_or(rest.len());
            // A long line is wrapped at a byte count, which may split a character.
            match (&rest[..end], attributes.last_mut()) {
                ([], _) => break,
                ([b' ', more @ ..], Some(attribute)) => attribute.extend(more),
                (line, _) => attributes.push(line.to_vec()),
            }
            let ending = if rest[end..].starts_with(b"\r\n") { 2 } else { 1 };
            rest = rest.get(end + ending..).unwrap_or_default();
        }
        let mut manifest = Self::default();
        for attribute in attributes {
            let attribute = String::from_utf8_lossy(&attribute);
            let Some((name, value)) = attribute.split_once(':') else { continue };
            if name.eq_ignore_ascii_case("Multi-Release") {
                manifest.is_multi_release = value.trim().eq_ignore_ascii_case("true");
            } else if name.eq_ignore_ascii_case("Class-Path") {
                manifest.class_path = value.split_whitespace().filter_map(local_path).collect();
            }
        }
        manifest
    }
}

/// The file that a URL names, unless it is on another machine.
fn local_path(url: &str) -> Option<PathBuf> {
    let path = url.strip_prefix("file:").unwrap_or(url);
    let path = path.strip_prefix("//").filter(|it| it.starts_with('/')).unwrap_or(path);
    let path = percent_decode_str(path).decode_utf8_lossy();
    let is_remote = path.contains("://") || path.replace('\\', "/").starts_with("//");
    (!is_remote).then(|| PathBuf::from(&*path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_gives_the_same_attributes() {
        let lines = ["multi-release: True", "Class-Path: a.jar lib/b", " %20c.jar", "", "Name: x"];
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("\u{feff}{}{ending}Class-Path: z.jar", lines.join(ending));
            let manifest = Manifest::parse(text.as_bytes());
            assert!(manifest.is_multi_release);
            assert_eq!(manifest.class_path, ["a.jar", "lib/b c.jar"].map(PathBuf::from));
        }
    }

    #[test]
    fn only_local_urls_are_paths() {
        assert_eq!(local_path("file:///opt/a.jar"), Some("/opt/a.jar".into()));
        assert_eq!(local_path("file:/opt/a.jar"), Some("/opt/a.jar".into()));
        assert_eq!(local_path("https://example.invalid/a.jar"), None);
        assert_eq!(local_path("file://example.invalid/a.jar"), None);
    }
}
