//! Packages: what a jar or folder holds once it is saved, and what a failure leaves.

pub mod fixtures;

use std::fs;
use std::path::Path;

use flowthrough_core::ir::{Class, Scene};
use flowthrough_jvm::{ClassPath, Package, PackageError};
use rawzip::{CompressionMethod, ZipArchive};
use zlib_rs::InflateConfig;

use self::fixtures::archive::{jar, stored};
use self::fixtures::class_file::{class, marked};
use self::fixtures::{Folder, input};

const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// Replaces each class by the text `new NAME MARK`, and returns the notices.
fn save(scene: &Scene, target: impl AsRef<Path>) -> Result<Vec<String>, PackageError> {
    let mut package = Package::new(scene, target)?;
    for entry in package.classes_mut() {
        let class = entry.class()?;
        let mark = class.source_file.as_deref().unwrap_or_default();
        entry.replace(format!("new {} {mark}", &scene[class.name]).trim().into());
    }
    let notices = package.notices().to_vec();
    package.save().map(|()| notices)
}

fn repack(class_path: ClassPath, target: impl AsRef<Path>) -> Result<Vec<String>, PackageError> {
    save(&class_path.into_scene().unwrap(), target)
}

/// The names and contents of an archive's entries, each checked against both of its headers.
fn entries(archive: &[u8]) -> Vec<(String, Vec<u8>)> {
    let zip = ZipArchive::from_slice(archive).unwrap();
    let read = |record: rawzip::ZipFileHeaderRecord<'_>| {
        let entry = zip.get_entry(record.wayfinder()).unwrap();
        let mut content = entry.data().to_vec();
        if record.compression_method() == CompressionMethod::DEFLATE {
            content = vec![0; record.uncompressed_size_hint() as usize];
            _ = zlib_rs::decompress_slice(
                &mut content,
                entry.data(),
                InflateConfig { window_bits: -15 },
            );
        }
        let (crc, local) = (zlib_rs::crc32::crc32(0, &content), entry.local_header());
        assert_eq!((record.crc32(), local.crc32()), (crc, crc));
        assert_eq!(local.uncompressed_size_hint(), content.len() as u64);
        (String::from_utf8_lossy(record.file_path().as_bytes()).into_owned(), content)
    };
    zip.entries().map(|record| read(record.unwrap())).collect()
}

/// `name: content` for each entry.
fn listing(archive: &[u8]) -> Vec<String> {
    let line =
        |(name, content): (_, Vec<_>)| format!("{name}: {}", String::from_utf8_lossy(&content));
    entries(archive).into_iter().map(|it| line(it).trim_end_matches([':', ' ']).into()).collect()
}

fn listing_of(path: impl AsRef<Path>) -> Vec<String> {
    listing(&fs::read(path).unwrap())
}

/// `path: content` for each file below a folder, and the path of each folder.
fn tree(root: &Path) -> Vec<String> {
    let mut paths: Vec<_> = fs::read_dir(root).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    let lines = paths.iter().flat_map(|path| {
        let name = path.file_name().unwrap().display();
        match fs::read(path) {
            Ok(content) => vec![format!("{name}: {}", String::from_utf8_lossy(&content))],
            Err(_) if tree(path).is_empty() => vec![format!("{name}/")],
            Err(_) => tree(path).iter().map(|line| format!("{name}/{line}")).collect(),
        }
    });
    lines.collect()
}

fn text(content: &str) -> Vec<u8> {
    content.into()
}

#[test]
fn a_jar_keeps_its_other_entries_in_order_and_can_replace_itself() {
    let folder = Folder::default();
    let long = "a resource that deflates well ".repeat(20) + "!";
    let files = [
        ("z/é.txt", text(&long)),
        ("p/A.class", class("p.A")),
        ("module-info.class", text("module")),
    ];
    let path = folder.write("a.jar", [b"#!/bin/sh\n".to_vec(), jar(&files)].concat());
    assert_eq!(repack(input(&path), &path).unwrap(), [""; 0]);
    let expected = [&format!("z/é.txt: {long}"), "p/A.class: new p.A", "module-info.class: module"];
    assert_eq!(listing_of(&path), expected);
    assert!(fs::read(&path).unwrap().starts_with(b"#!/bin/sh\nPK"));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn a_folder_becomes_a_jar_as_the_jar_tool_makes_it() {
    let folder = Folder::default();
    folder.write("in/A/b/C.class", class("A.b.C"));
    folder.write("in/META-INF/MANIFEST.MF", "M: 1");
    let out = folder.path("in/deep/out.jar");
    repack(input(folder.path("in")), &out).unwrap();
    let first = fs::read(&out).unwrap();
    let expected =
        ["META-INF/", "META-INF/MANIFEST.MF: M: 1", "A/", "A/b/", "A/b/C.class: new A.b.C"];
    assert_eq!(listing(&first), expected);

    folder.write("in/A/b/C.class", class("A.b.C"));
    repack(input(folder.path("in")), &out).unwrap();
    assert_eq!(fs::read(&out).unwrap(), first);
}

#[test]
fn every_version_of_a_class_is_replaced_and_known_to_have_others() {
    let folder = Folder::default();
    let files = [
        (MANIFEST, text("Multi-Release: true")),
        ("A.class", marked("A", "8")),
        ("B.class", marked("B", "8")),
        ("C.class", marked("C", "8")),
        ("META-INF/versions/11/A.class", marked("A", "11")),
        ("META-INF/versions/21/B.class", marked("B", "21")),
    ];
    let scene = input(folder.write("a.jar", jar(&files))).release(17).into_scene().unwrap();
    let versions = ["A", "B", "C"].map(|it| scene.class(scene.class_name(it)).has_other_versions);
    assert_eq!(versions, [true, true, false]);
    save(&scene, folder.path("out.jar")).unwrap();
    let expected = [
        "A.class: new A 8",
        "B.class: new B 8",
        "C.class: new C 8",
        "META-INF/versions/11/A.class: new A 11",
        "META-INF/versions/21/B.class: new B 21",
    ];
    assert_eq!(listing_of(folder.path("out.jar"))[1..], expected);
}

#[test]
fn a_signature_goes_with_its_digests_and_nothing_else() {
    let folder = Folder::default();
    let manifest = "Main-Class: A\r\n\r\nName: A.cl\r\n ass\r\nSHA-256-Digest: abc\r\n def\r\n\r\n\
                    Name: p/\r\nSHA1-Digest: x\r\nSealed: true\r\n\r\n";
    let files = [
        (MANIFEST, text(manifest)),
        ("META-INF/KEY.SF", text("")),
        ("META-INF/key.rsa", text("")),
        ("META-INF/keys/own.RSA", text("kept")),
        ("A.class", class("A")),
    ];
    let notices =
        repack(input(folder.write("a.jar", jar(&files))), folder.path("out.jar")).unwrap();
    let manifest = "META-INF/MANIFEST.MF: Main-Class: A\r\n\r\nName: p/\r\nSealed: true\r\n\r\n";
    let expected = [manifest, "META-INF/keys/own.RSA: kept", "A.class: new A"];
    assert_eq!(listing_of(folder.path("out.jar")), expected);
    assert!(matches!(&notices[..], [it] if it.contains("a.jar: its signature is removed")));
}

#[test]
fn the_first_input_counts_and_services_are_joined() {
    let folder = Folder::default();
    let one = |mark| {
        let files = [
            ("A.class", marked("A", mark)),
            ("META-INF/services/S", text(mark)),
            ("same", text("=")),
        ];
        folder.write(&format!("{mark}.jar"), jar(&files))
    };
    let notices = repack(input(one("x")).input(one("y")), folder.path("out.jar")).unwrap();
    let expected = ["A.class: new A x", "META-INF/services/S: x\ny", "same: ="];
    assert_eq!(listing_of(folder.path("out.jar")), expected);
    assert!(matches!(&notices[..], [it] if it.contains("y.jar") && it.contains("for A.class,")));

    let loose = folder.write("Renamed.class", marked("A", "loose"));
    repack(input(loose).input(one("y")), folder.path("out.jar")).unwrap();
    assert_eq!(listing_of(folder.path("out.jar"))[0], "A.class: new A loose");
}

#[test]
fn new_classes_go_where_the_archive_keeps_its_own_and_libraries_stay() {
    let folder = Folder::default();
    let library = jar(&[("L.class", class("L"))]);
    let files = [("BOOT-INF/classes/A.class", class("A")), ("BOOT-INF/lib/l.jar", library.clone())];
    let mut scene = input(folder.write("a.jar", stored(&files))).into_scene().unwrap();
    scene.add_class(Class::new(scene.class_name("New"))).unwrap();
    save(&scene, folder.path("out.jar")).unwrap();
    let bytes = fs::read(folder.path("out.jar")).unwrap();
    assert_eq!(listing(&bytes).last().unwrap(), "BOOT-INF/classes/New.class: new New");
    // Spring Boot reads a library where it lies, so it must not be compressed.
    assert!(bytes.windows(library.len()).any(|it| it == library));
}

#[test]
fn archives_within_an_input_are_rewritten_in_their_places() {
    let folder = Folder::default();
    let inner = jar(&[("A.class", class("A")), ("r", text("kept"))]);
    folder.write("in/app.ear", jar(&[("inner.jar", inner)]));
    repack(input(folder.path("in")), folder.path("out")).unwrap();
    let [(name, inner)] =
        entries(&fs::read(folder.path("out/app.ear")).unwrap()).try_into().unwrap();
    assert_eq!(name, "inner.jar");
    assert_eq!(listing(&inner), ["A.class: new A", "r: kept"]);
}

#[test]
fn a_jmod_stays_one_or_becomes_a_jar() {
    let folder = Folder::default();
    let files = [("classes/A.class", class("A")), ("legal/terms", text("t"))];
    let path = folder.write("m.jmod", [b"JM\x01\0".to_vec(), jar(&files)].concat());
    repack(input(&path), folder.path("out.jmod")).unwrap();
    assert!(fs::read(folder.path("out.jmod")).unwrap().starts_with(b"JM\x01\0PK"));
    assert_eq!(listing_of(folder.path("out.jmod")), ["classes/A.class: new A", "legal/terms: t"]);
    repack(input(&path), folder.path("out.jar")).unwrap();
    assert_eq!(listing_of(folder.path("out.jar")), ["A.class: new A", "legal/terms: t"]);
    let loose = input(folder.write("A.class", class("A")));
    assert!(repack(loose, folder.path("new.jmod")).is_err());
}

#[test]
fn more_entries_than_a_plain_zip_counts() {
    let folder = Folder::default();
    let mut files: Vec<_> = (0..66_000).map(|it| (it.to_string(), Vec::new())).collect();
    files.push(("A.class".into(), class("A")));
    repack(input(folder.write("a.jar", stored(&files))), folder.path("out.jar")).unwrap();
    let bytes = fs::read(folder.path("out.jar")).unwrap();
    assert_eq!(ZipArchive::from_slice(&bytes).unwrap().entries_hint(), 66_001);
    assert_eq!(listing(&bytes)[66_000], "A.class: new A");
}

#[test]
fn a_folder_keeps_its_other_files_and_is_as_it_was_after_a_failure() {
    let folder = Folder::default();
    let files = [("A.class", class("A")), ("p/q/B.class", class("p.q.B")), ("z", text("file"))];
    let path = folder.write("a.jar", jar(&files));
    folder.write("out/A.class", "old");
    folder.write("out/mine.txt", "mine");
    folder.write("out/z/in-the-way", "");
    let before = tree(&folder.path("out"));
    let error = repack(input(&path), folder.path("out")).unwrap_err();
    assert_eq!(folder.shorten(error), "out/z: is a directory");
    assert_eq!(tree(&folder.path("out")), before);

    fs::remove_dir_all(folder.path("out/z")).unwrap();
    repack(input(&path), folder.path("out")).unwrap();
    let expected = ["A.class: new A", "mine.txt: mine", "p/q/B.class: new p.q.B", "z: file"];
    assert_eq!(tree(&folder.path("out")), expected);
}

#[test]
fn a_damaged_entry_leaves_the_target_as_it_was() {
    let folder = Folder::default();
    let mut bytes = stored(&[("A.class", class("A")), ("data", text("intact"))]);
    let position = bytes.windows(6).position(|it| it == b"intact").unwrap();
    bytes[position] = b'?';
    let error = repack(input(folder.write("a.jar", bytes)), folder.path("out")).unwrap_err();
    assert_eq!(folder.shorten(error), "a.jar!/data: the entry does not match its checksum");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn no_name_leads_out_of_a_folder() {
    for name in ["../x", "a/../../x", "/x", r"..\x"] {
        let folder = Folder::default();
        let placeholder = "n".repeat(name.len());
        let mut bytes = stored(&[("A.class", class("A")), (&*placeholder, text("1"))]);
        while let Some(at) = bytes.windows(name.len()).position(|it| it == placeholder.as_bytes()) {
            bytes[at..][..name.len()].copy_from_slice(name.as_bytes());
        }
        let path = folder.write("a.jar", bytes);
        let error = repack(input(&path), folder.path("b/out")).unwrap_err().to_string();
        assert!(error.contains("would lead out of the output folder"), "{error}");
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
        repack(input(&path), folder.path("out.jar")).unwrap();
        assert_eq!(listing_of(folder.path("out.jar"))[1], format!("{name}: 1"));
    }
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_a_folder() {
    let folder = Folder::default();
    let path = folder.write("a.jar", jar(&[("p/A.class", class("p.A"))]));
    folder.write("elsewhere/mine", "");
    folder.write("out/mine", "");
    std::os::unix::fs::symlink("../elsewhere", folder.path("out/p")).unwrap();
    let error = repack(input(path), folder.path("out")).unwrap_err();
    assert_eq!(folder.shorten(error), "out/p: this is a link that leads out of the output folder");
    assert_eq!(tree(&folder.path("elsewhere")), ["mine: "]);
}

#[test]
fn a_file_that_is_no_archive_is_not_replaced() {
    let folder = Folder::default();
    let path = folder.write("A.class", class("A"));
    for target in [folder.write("notes.txt", "mine"), folder.path("B.class")] {
        assert!(matches!(repack(input(&path), target), Err(PackageError::Output { .. })));
    }
    assert_eq!(fs::read(folder.path("notes.txt")).unwrap(), b"mine");
}

#[test]
fn offsets_count_a_launch_script() {
    let folder = Folder::default();
    let bytes = [b"#!/bin/sh\n".to_vec(), jar(&[("A.class", class("A"))])].concat();
    repack(input(folder.write("a.jar", bytes)), folder.path("out.jar")).unwrap();
    let bytes = fs::read(folder.path("out.jar")).unwrap();
    let offset = u32::from_le_bytes(*bytes[bytes.len() - 6..].first_chunk().unwrap());
    assert!(bytes[offset as usize..].starts_with(b"PK\x01\x02"));
}

#[test]
fn empty_folders_and_a_loose_module_descriptor_are_kept() {
    let folder = Folder::default();
    let descriptor = folder.write("module-info.class", class("module-info"));
    folder.write("in/A.class", class("A"));
    fs::create_dir_all(folder.path("in/e/empty")).unwrap();
    for out in ["out.jar", "out"] {
        repack(input(folder.path("in")).input(&descriptor), folder.path(out)).unwrap();
    }
    let entries = entries(&fs::read(folder.path("out.jar")).unwrap());
    let names: Vec<_> = entries.iter().map(|it| &it.0).collect();
    assert_eq!(names, ["A.class", "e/", "e/empty/", "module-info.class"]);
    assert_eq!(entries[3].1, class("module-info"));
    assert!(folder.path("out/e/empty").is_dir());
}

#[test]
fn the_manifest_of_a_later_input_comes_first() {
    let folder = Folder::default();
    let first = folder.write("a.jar", jar(&[("A.class", class("A"))]));
    let second = folder.write("b.jar", jar(&[(MANIFEST, text("M: 1")), ("B.class", class("B"))]));
    repack(input(first).input(second), folder.path("out.jar")).unwrap();
    assert_eq!(listing_of(folder.path("out.jar"))[0], "META-INF/MANIFEST.MF: M: 1");
}

#[test]
fn a_signed_folder_loses_its_signature_in_place() {
    let folder = Folder::default();
    folder.write("in/A.class", class("A"));
    folder.write("in/META-INF/KEY.SF", "");
    repack(input(folder.path("in")), folder.path("out")).unwrap();
    assert!(folder.path("in/META-INF/KEY.SF").exists());
    repack(input(folder.path("in")), folder.path("in")).unwrap();
    assert_eq!(tree(&folder.path("in")), ["A.class: new A", "META-INF/"]);
}

#[cfg(target_os = "linux")]
#[test]
fn what_is_left_out_or_renamed_has_a_notice() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::default();
    let mut bytes = stored(&[("A.class", class("A")), ("same", text("1")), ("twin", text("2"))]);
    while let Some(at) = bytes.windows(4).position(|it| it == b"twin") {
        bytes[at..][..4].copy_from_slice(b"same");
    }
    folder.write("in/v2/B.class", class("v2.B"));
    std::os::unix::fs::symlink("v2", folder.path("in/latest")).unwrap();
    fs::write(folder.path("in").join(std::ffi::OsStr::from_bytes(b"caf\xe9")), "").unwrap();
    folder.write("src/module-info.java", "");
    folder.write("src/settings", "");
    let inputs = [folder.write("a.jar", bytes), folder.path("in"), folder.path("src")];
    let (scene, _) = ClassPath::new().without_jdk().inputs(inputs).into_partial_scene();
    let notices = save(&scene, folder.path("out.jar")).unwrap();
    let endings = ["for same", "latest/", "caf\u{fffd}", "not module-info.java, settings"];
    assert!(notices.len() == 4 && notices.iter().zip(endings).all(|(it, end)| it.ends_with(end)));

    repack(input(folder.path("in")), folder.path("in")).unwrap();
    assert_eq!(fs::read_dir(folder.path("in")).unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_of_the_target_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::default();
    let path = folder.write("in/A.class", class("A"));
    symlink("later.jar", folder.path("link.jar")).unwrap();
    repack(input(&path), folder.path("link.jar")).unwrap();
    assert_eq!(listing_of(folder.path("later.jar")), ["A.class: new A"]);

    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    repack(input(&path), folder.path("in")).unwrap();
    assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
}
