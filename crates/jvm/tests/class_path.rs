//! Which classes a class path has, and where each comes from.

pub mod fixtures;

use fixtures::archive::{jar, stored};
use fixtures::class_file::{ClassFile, class, marked};
use fixtures::image::{Format, image};
use fixtures::{Folder, input, names, origin};
use flowthrough_core::ir::ClassKind::{Application, Library, Phantom};
use flowthrough_jvm::ClassPath;

const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// A jar whose classes all carry `mark`.
fn jar_of(classes: &[&str], mark: &str, manifest: &str) -> Vec<u8> {
    let entry = |name: &&str| (format!("{}.class", name.replace('.', "/")), marked(name, mark));
    jar(&classes.iter().map(entry).chain([(MANIFEST.into(), manifest.into())]).collect::<Vec<_>>())
}

fn fake_jdk(folder: &Folder, format: Format) -> ClassPath {
    let classes = [
        ("java.base", "java.util.Map"),
        ("java.base", "java.lang.Void"),
        ("java.desktop", "java.awt.Frame"),
        ("java.datatransfer", "java.awt.Clipboard"),
    ];
    let classes = classes.map(|(module, name)| (module, name, marked(name, "jdk")));
    folder.write("jdk/lib/modules", image(&classes, format));
    folder.write("jdk/release", "IMPLEMENTOR=\"x\"\r\nJAVA_VERSION=\"11.0.2\"\r\n");
    ClassPath::new().jdk(folder.path("jdk"))
}

#[test]
fn every_container_gives_the_same_classes() {
    let folder = Folder::default();
    let under = |root: &str| {
        ["b.B", "module-info", "a.Z", "Top"]
            .map(|name| (format!("{root}{}.class", name.replace('.', "/")), class(name)))
    };
    for (path, content) in under("folder/") {
        folder.write(&path, content);
    }
    folder.write("folder/a/._Z.class", "attributes");
    folder.write("deflated.jar", jar(&under("")));
    folder.write("stored.zip", stored(&under("")));
    folder
        .write("launcher", [b"#!/bin/sh\nexec java -jar $0\n".to_vec(), jar(&under(""))].concat());
    folder.write("m.jmod", [b"JM\x01\x00".to_vec(), jar(&under("classes/"))].concat());
    folder.write("w.war", jar(&under("WEB-INF/classes/")));
    folder.write("e.ear", jar(&[("w.war", jar(&under("WEB-INF/classes/")))]));
    folder.write("jars/one.jar", jar(&under("")));
    folder.write("wrong-root.jar", jar(&under("target/classes/")));
    let paths =
        "folder deflated.jar stored.zip launcher m.jmod w.war e.ear jars jars/* wrong-root.jar";
    for path in paths.split(' ') {
        let scene = input(folder.path(path)).into_scene().unwrap();
        assert_eq!(names(&scene), ["Top", "a.Z", "b.B"], "{path}");
        assert_eq!(origin(&scene, "a.Z").0, Application, "{path}");
        let scene = ClassPath::new().without_jdk().library(folder.path(path)).into_scene().unwrap();
        assert_eq!((names(&scene).len(), origin(&scene, "a.Z").0), (0, Library), "{path}");
    }
}

#[test]
fn a_zip64_archive_keeps_its_last_entry() {
    let mut entries: Vec<_> = (0..0x1_0000).map(|it| (it.to_string(), Vec::new())).collect();
    entries.push(("A.class".into(), class("A")));
    let folder = Folder::default();
    let scene = input(folder.write("a.jar", stored(&entries))).into_scene().unwrap();
    assert_eq!(origin(&scene, "A").0, Application);
}

#[test]
fn names_come_from_the_bytes() {
    let folder = Folder::default();
    let loose = folder.write("download", class("a.Loose"));
    let entries = [
        ("a/A (1).class", marked("a.A", "copy")),
        ("a/A.class", marked("a.A", "proper")),
        ("a/B.class", class("b.Moved")),
        ("a/C.class", marked("a.A", "copy")),
        ("a/D.class", class("module-info")),
    ];
    let descriptor = folder.write("module-info.class", class("module-info"));
    let class_path = input(loose).input(folder.write("a.jar", jar(&entries))).input(descriptor);
    let scene = class_path.into_scene().unwrap();
    assert_eq!(names(&scene), ["a.Loose", "a.A", "b.Moved"]);
    assert_eq!(origin(&scene, "a.A").1, "proper");
    assert_eq!(origin(&scene, "b.Moved").0, Application);
    assert_eq!(origin(&scene, "a.B").0, Phantom);
}

/// A jar too large to be read at once, in whose folder `a` some files are misplaced.
fn large_jar(folder: &Folder) -> ClassPath {
    let strays = [
        ("a/Stray.class", marked("x.Stray", "first")),
        ("a/Twin.class", marked("x.Stray", "second")),
        ("a/Copy.class", marked("a.A7", "copy")),
        ("a/Left.class", marked("a.Right", "left")),
        ("a/Right.class", marked("a.Left", "right")),
        ("a/Hidden.class", marked("Shared", "stray")),
        ("a/Descriptor.class", class("module-info")),
    ];
    let mut entries = strays.map(|(path, bytes)| (path.to_owned(), bytes)).to_vec();
    for number in 0..150 {
        entries.push((format!("a/A{number}.class"), marked(&format!("a.A{number}"), "proper")));
        entries.push((format!("old/B{number}.class"), class(&format!("new.B{number}"))));
    }
    let library = folder.write("library.jar", jar_of(&["Shared"], "library", ""));
    input(folder.write("a.jar", stored(&entries))).library(library)
}

#[test]
fn a_large_input_has_the_names_of_its_bytes_whatever_is_asked_first() {
    let folder = Folder::default();
    let class_path = large_jar(&folder);
    let expected = [
        ("x.Stray", (Application, "first")),
        ("a.A7", (Application, "proper")),
        ("a.Left", (Application, "right")),
        ("Shared", (Library, "library")),
        ("a.Stray", (Phantom, "")),
    ];
    let listed = class_path.clone().into_scene().unwrap();
    let mut all = names(&listed);
    all.retain(|name| !name.starts_with("a.A") && !name.starts_with("new.B"));
    assert_eq!((names(&listed).len(), all), (303, vec!["a.Right", "a.Left", "x.Stray"]));
    for (name, answer) in expected {
        assert_eq!(origin(&listed, name), answer);
        let [scene, other] = [(); 2].map(|()| class_path.clone().into_scene().unwrap());
        assert_eq!(origin(&scene, name), answer);
        let found = other.find_application_classes(|it| it == name);
        assert_eq!(found.len(), usize::from(answer.0 == Application), "{name}");
    }
}

#[test]
fn threads_that_list_a_large_input_together_agree() {
    let folder = Folder::default();
    let class_path = large_jar(&folder);
    let [alone, shared] = [(); 2].map(|()| class_path.clone().into_scene().unwrap());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(names(&shared), names(&alone)));
        }
    });
}

#[test]
fn a_launch_script_may_precede_a_jar() {
    let script = b"#!/bin/sh\nexec java -jar \"$0\" \"$@\"\n".to_vec();
    let folder = Folder::default();
    let path = folder.write("app", [script, jar_of(&["A", "b.B"], "app", "")].concat());
    assert_eq!(origin(&input(path).into_scene().unwrap(), "b.B"), (Application, "app"));
}

#[test]
fn inputs_hide_the_jdk_which_hides_libraries() {
    let folder = Folder::default();
    let write = |name, classes| folder.write(name, jar_of(classes, name, ""));
    let scene = fake_jdk(&folder, Format::default())
        .libraries([write("l1", &["A", "C", "java.util.Map"]), write("l2", &["C", "D"])])
        .inputs([write("i1", &["A", "java.lang.Void"]), write("i2", &["A", "B"])])
        .into_scene()
        .unwrap();
    assert_eq!(names(&scene), ["A", "java.lang.Void", "B"]);
    let marks =
        ["A", "B", "C", "D", "java.lang.Void", "java.util.Map"].map(|it| origin(&scene, it).1);
    assert_eq!(marks, ["i1", "i2", "l1", "l2", "i1", "jdk"]);
    let libraries: Vec<_> = scene.library_class_names().map(|it| &scene[it]).collect();
    assert_eq!(libraries, ["java.awt.Clipboard", "java.awt.Frame", "java.util.Map", "C", "D"]);
}

#[test]
fn a_manifest_adds_libraries_right_after_its_jar() {
    let folder = Folder::default();
    let write = |name, classes, manifest| folder.write(name, jar_of(classes, name, manifest));
    let app = write("app.jar", &["App"], "Class-Path: gone.jar my%20lib/a.jar b.jar other.jar\n");
    write("my lib/a.jar", &["A"], "Class-Path: deep.jar ../app.jar\n");
    write("my lib/deep.jar", &["Deep"], "");
    write("b.jar", &["A", "Deep", "B"], "");
    let (other, last) = (write("other.jar", &["Other"], ""), write("last.jar", &["B"], ""));
    let scene = input(app).input(other).library(last).into_scene().unwrap();
    assert_eq!(names(&scene), ["App", "Other"]);
    let marks = ["A", "Deep", "B"].map(|it| origin(&scene, it).1);
    assert_eq!(marks, ["my lib/a.jar", "my lib/deep.jar", "b.jar"]);
}

#[test]
fn a_wildcard_is_the_jars_of_one_folder_by_name() {
    let folder = Folder::default();
    for (name, class) in
        [("lib/b.jar", "A"), ("lib/a.JAR", "A"), ("lib/0.zip", "A"), ("lib/in/c.jar", "C")]
    {
        folder.write(name, jar_of(&[class], name, ""));
    }
    let scene = input(folder.path("lib/*")).into_scene().unwrap();
    assert_eq!((names(&scene), origin(&scene, "A").1), (vec!["A"], "lib/a.JAR"));
}

#[test]
fn a_multi_release_jar_is_read_for_the_version_of_the_jdk() {
    let folder = Folder::default();
    let write = |manifest: &str| {
        let entries = [
            ("META-INF/versions/11/A.class", marked("A", "11")),
            ("A.class", marked("A", "base")),
            ("META-INF/versions/7/A.class", marked("A", "7")),
            ("META-INF/versions/21/A.class", marked("A", "21")),
            ("META-INF/versions/9/A.class", marked("A", "9")),
            ("META-INF/versions/21/New.class", class("New")),
            (MANIFEST, manifest.into()),
        ];
        folder.write(&format!("{}.jar", manifest.len()), jar(&entries))
    };
    let check = |class_path: ClassPath, mark, classes: &[&str]| {
        let scene = class_path.into_scene().unwrap();
        assert_eq!((origin(&scene, "A").1, &*names(&scene)), (mark, classes));
    };
    let multi = write("Multi-Release: true\r\n");
    check(fake_jdk(&folder, Format::default()).input(&multi), "11", &["A"]);
    check(input(&multi).release(8), "base", &["A"]);
    check(input(&multi).release(10), "9", &["A"]);
    check(input(&multi), "21", &["A", "New"]);
    check(input(write("")), "base", &["A", "New"]);
}

#[test]
fn the_jars_that_an_application_carries_are_libraries() {
    let folder = Folder::default();
    for root in ["BOOT-INF", "WEB-INF"] {
        let entries = [
            (format!("{root}/lib/z.jar"), jar_of(&["A", "L"], "z", "")),
            (format!("{root}/lib/a.jar"), jar_of(&["L"], "a", "")),
            (format!("{root}/classes/A.class"), marked("A", "own")),
            ("resources/agent.jar".into(), jar_of(&["Agent"], "", "")),
        ];
        for archive in [stored(&entries), jar(&entries)] {
            let scene = input(folder.write("app.jar", archive)).into_scene().unwrap();
            assert_eq!(names(&scene), ["A"]);
            let found = ["A", "L", "Agent"].map(|it| origin(&scene, it));
            assert_eq!(found, [(Application, "own"), (Library, "z"), (Phantom, "")]);
        }
    }
}

#[test]
fn images_are_read_in_every_format() {
    for bits in 0..8 {
        let [big_endian, deflated, shared_strings] = [1, 2, 4].map(|bit| bits & bit != 0);
        let (folder, format) = (Folder::default(), Format { big_endian, deflated, shared_strings });
        let scene = fake_jdk(&folder, format).input("jrt:java.base").into_scene().unwrap();
        assert_eq!(names(&scene), ["java.lang.Void", "java.util.Map"], "{format:?}");
        assert_eq!(origin(&scene, "java.util.Map"), (Application, "jdk"));
        assert_eq!(origin(&scene, "java.awt.Frame"), (Library, "jdk"));
        assert_eq!(origin(&scene, "java.awt.Clipboard"), (Library, "jdk"));
        for missing in ["java.awt.Gone", "gone.Frame", "Frame"] {
            assert_eq!(origin(&scene, missing).0, Phantom);
        }
        assert_eq!(names(&input(folder.path("jdk/lib/modules")).into_scene().unwrap()).len(), 4);
    }
}

#[test]
fn a_jdk_8_is_its_jars() {
    let folder = Folder::default();
    for (name, class) in [("rt", "java.util.Map"), ("jce", "javax.Key"), ("ext/x", "sun.X")] {
        folder.write(&format!("jdk/jre/lib/{name}.jar"), jar_of(&[class], "jdk", ""));
    }
    let library = folder.write("l.jar", jar_of(&["java.util.Map"], "library", ""));
    let scene = ClassPath::new().jdk(folder.path("jdk")).library(library).into_scene().unwrap();
    for name in ["java.util.Map", "javax.Key", "sun.X"] {
        assert_eq!(origin(&scene, name), (Library, "jdk"));
    }
}

#[test]
fn missing_classes_are_listed_once() {
    let folder = Folder::default();
    for name in ["A", "B"] {
        let file = ClassFile::new(0x21, name, "z.Base", &["gone.Face"]).finish(&[]);
        folder.write(&format!("classes/{name}.class"), file);
    }
    let scene = input(folder.path("classes")).into_scene().unwrap();
    assert!(scene.application_class_names().all(|name| scene.try_class(name).is_ok()));
    let missing: Vec<_> = scene.phantom_classes().into_iter().map(|it| &scene[it]).collect();
    assert_eq!(missing, ["gone.Face", "z.Base"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_loops_end() {
    let folder = Folder::default();
    folder.write("classes/b/B.class", class("b.B"));
    folder.write("elsewhere/C.class", class("c.C"));
    for (link, target) in
        [("b/up", "classes"), ("a", "classes/b"), ("c", "elsewhere"), ("me", "classes/me")]
    {
        std::os::unix::fs::symlink(folder.path(target), folder.path("classes").join(link)).unwrap();
    }
    assert_eq!(names(&input(folder.path("classes")).into_scene().unwrap()), ["b.B", "c.C"]);
}

#[test]
fn a_folder_that_a_manifest_names_is_searched_only_by_path() {
    let folder = Folder::default();
    let manifest = "Class-Path: first.jar . notes.txt last.jar";
    let app = folder.write("app.jar", jar_of(&["App"], "", manifest));
    folder.write("first.jar", jar_of(&["a.A"], "first", ""));
    folder.write("last.jar", jar_of(&["a.B"], "last", ""));
    folder.write("a/A.class", marked("a.A", "folder"));
    folder.write("a/B.class", marked("a.B", "folder"));
    folder.write("notes.txt", "text");
    folder.write("unrelated.jar", jar_of(&["Unrelated"], "", ""));
    let scene = input(app).into_scene().unwrap();
    let found = ["a.A", "a.B", "Unrelated"].map(|it| origin(&scene, it));
    assert_eq!(found, [(Library, "first"), (Library, "folder"), (Phantom, "")]);
}

#[test]
fn an_input_stays_one_when_an_earlier_input_carries_it() {
    let folder = Folder::default();
    folder.write("war/WEB-INF/classes/A.class", class("A"));
    let carried = folder.write("war/WEB-INF/lib/l.jar", jar_of(&["L"], "", ""));
    assert_eq!(names(&input(folder.path("war")).input(carried).into_scene().unwrap()), ["A", "L"]);
}
