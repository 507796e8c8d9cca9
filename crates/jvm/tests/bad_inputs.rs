//! What cannot be read is reported with its file, entry and cause, and the rest goes on.

pub mod fixtures;

use fixtures::archive::{jar, stored, with_stated_size};
use fixtures::class_file::{ClassFile, class, marked};
use fixtures::image::{Format, image};
use fixtures::{Folder, input, names};
use flowthrough_core::ir::Scene;
use flowthrough_jvm::ClassPath;

/// The errors of the application classes.
fn load_errors(folder: &Folder, scene: &Scene) -> Vec<String> {
    let errors = scene.application_class_names().filter_map(|name| scene.try_class(name).err());
    errors.map(|it| folder.shorten(it)).collect()
}

#[test]
fn an_input_that_cannot_be_opened_stops_no_other() {
    let whole = jar(&[("A.class", class("A"))]);
    let huge = with_stated_size(jar(&[("in.jar", whole.clone())]), ".jar", 1 << 30);
    let deep = (0..9).fold(whole.clone(), |inner, _| jar(&[("in.jar", inner)]));
    let android = "Android's formats (dex, apk, aar) are not supported";
    for (name, content, expected) in [
        ("a.jar", Vec::new(), "this is not a class file, a zip archive or a JDK image"),
        ("a.jar", whole[..whole.len() - 9].to_vec(), "the archive is damaged"),
        ("a.jar", jar(&[("README", Vec::new())]), "it holds no classes"),
        ("a.ear", jar(&[("in.jar", b"<html>".to_vec())]), "!/in.jar: this is not a class file"),
        ("a.ear", huge, "it expands past the limit of 100 times its size plus 256 MiB"),
        ("a.ear", deep, "archives are nested past the limit of 8 levels"),
        ("A.class", b"text".to_vec(), "this is not a class file (at byte 0)"),
        ("A.class", class("A")[..20].to_vec(), "the data ends too early"),
        ("A.java", b"class A {}".to_vec(), "a .java file needs the javac of a JDK"),
        ("a.aar", jar(&[("classes.jar", whole.clone())]), android),
        ("a.jar", jar(&[("classes.dex", Vec::new())]), android),
        ("classes", b"dex\n035\0".to_vec(), android),
        ("modules", b"\xda\xda\xfe\xca".to_vec(), "the image is damaged"),
    ] {
        let folder = Folder::default();
        let class_path =
            input(folder.write(name, content)).input(folder.write("B.class", class("B")));
        assert!(class_path.clone().into_scene().is_err());
        let (scene, problems) = folder.open(class_path);
        let is_clear = |it: &String| it.starts_with(name) && it.contains(expected);
        assert!(problems.len() == 1 && is_clear(&problems[0]), "{problems:?} lacks {expected}");
        assert_eq!(names(&scene), ["B"]);
    }
}

#[test]
fn what_is_not_there_is_named() {
    let folder = Folder::default();
    let class_path = ClassPath::new().jdk(folder.path("no-jdk")).input("jrt:java.base");
    let (_, problems) =
        folder.open(class_path.input(folder.path("a.jar")).library(folder.path("lib/*")));
    let starts =
        ["no-jdk: this is not a JDK", "jrt:java.base: it needs a JDK", "a.jar: ", "lib/*: "];
    assert_eq!(problems.len(), starts.len());
    assert!(problems.iter().zip(starts).all(|(it, start)| it.starts_with(start)), "{problems:?}");

    folder.write("jdk/lib/modules", image(&[("m", "a.A", class("a.A"))], Format::default()));
    let (_, problems) = folder.open(ClassPath::new().jdk(folder.path("jdk")).input("jrt:n"));
    assert_eq!(problems, ["jrt:n: the JDK has no module \"n\""]);
}

#[test]
fn a_damaged_entry_stops_no_other() {
    let entries = |second| [("A.class", class("A")), ("B.class", second), ("C.class", class("C"))];
    let mut flipped = stored(&entries(marked("B", "mark")));
    let position = flipped.windows(4).position(|it| it == b"mark").unwrap();
    flipped[position] ^= 1;
    let sized = |size| with_stated_size(jar(&entries(class("B"))), "B.class", size);
    let wrong_size = "the compressed data is damaged, or not of the size that it states";
    for (archive, cause) in [
        (jar(&entries(b"junk".to_vec())), "this is not a class file (at byte 0)"),
        (flipped, "the entry does not match its checksum"),
        (sized(10), wrong_size),
        (sized(1000), wrong_size),
        (sized(1 << 31), "its 2147483648 bytes are over the limit of 64 MiB"),
    ] {
        let folder = Folder::default();
        let scene = input(folder.write("a.jar", archive)).into_scene().unwrap();
        assert_eq!(names(&scene), ["A", "B", "C"]);
        assert_eq!(load_errors(&folder, &scene), [format!("a.jar!/B.class: {cause}")]);
    }
}

#[test]
fn a_cycle_of_supertypes_is_the_error_of_its_classes() {
    let extends = |name, parent| {
        (format!("{name}.class"), ClassFile::new(0x21, name, parent, &[]).finish(&[]))
    };
    let folder = Folder::default();
    let path =
        folder.write("a.jar", jar(&[extends("A", "B"), extends("B", "A"), extends("C", "Gone")]));
    let expected = [
        "A: its supertypes form a cycle: A -> B -> A",
        "B: its supertypes form a cycle: B -> A -> B",
    ];
    assert_eq!(load_errors(&folder, &input(path).into_scene().unwrap()), expected);
}

#[test]
fn no_changed_byte_of_an_archive_or_image_panics() {
    let classes = [("m", "a.A", class("a.A"))];
    let inner = jar(&[("a/A.class", class("a.A")), ("META-INF/MANIFEST.MF", b"A: b".to_vec())]);
    let folder = Folder::default();
    for original in [
        stored(&[("in.jar", inner)]),
        image(&classes, Format { shared_strings: true, ..Format::default() }),
        image(&classes, Format { deflated: true, ..Format::default() }),
    ] {
        let mut noticed = 0;
        for (position, value) in (0..original.len()).flat_map(|it| [(it, 0), (it, 0xff)]) {
            let mut changed = original.clone();
            changed[position] = value;
            let path = folder.write("jdk/lib/modules", changed);
            let (first, problems) = folder.open(input(&path));
            noticed += usize::from(problems.len() + load_errors(&folder, &first).len() > 0);
            let (scene, _) = folder.open(ClassPath::new().jdk(folder.path("jdk")));
            scene.class(scene.class_name("a.A"));
            drop((scene, first));
            std::fs::remove_file(path).unwrap();
        }
        assert!(noticed > 100, "{noticed}");
    }
}
