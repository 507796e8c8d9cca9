//! Checks against a JDK of version 17 or later: `cargo test -p flowthrough-jvm --test with_jdk --
//! --ignored`. They fail if there is none.

pub mod fixtures;
#[path = "writing/on_jvm.rs"]
mod writing;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use fixtures::archive::jar;
use fixtures::hierarchy::{Case, answer, random_case, recorded_cases};
use fixtures::{Folder, input, names};
use flowthrough_core::ir::{ClassKind, ClassName, ElementValue, Scene, Type};
use flowthrough_jvm::{ClassPath, find_jdk, open};

fn home() -> PathBuf {
    find_jdk().expect("these tests need a JDK: set JAVA_HOME")
}

/// What a tool of the JDK prints.
fn run(tool: &str, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> String {
    let output = Command::new(home().join("bin").join(tool)).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs a JDK"]
fn dispatch_agrees_with_the_jvm() {
    let cases: Vec<Case> = recorded_cases().into_iter().chain((0..300).map(random_case)).collect();
    let folder = Folder::default();
    let driver = folder.write("Questions.java", include_str!("fixtures/Questions.java"));
    let mut arguments = vec![
        "-XX:+UnlockDiagnosticVMOptions".into(),
        "-XX:-BytecodeVerificationRemote".into(),
        driver,
    ];
    for (number, case) in cases.iter().enumerate() {
        case.write(&folder, &number.to_string());
        let questions = case.questions.iter().map(|(question, _)| format!("\n{question}"));
        let text = case.names().collect::<Vec<_>>().join(" ") + &questions.collect::<String>();
        folder.write(&format!("{number}/questions"), text);
        arguments.push(folder.path(&number.to_string()));
    }
    let output = run("java", &arguments);
    let (mut answers, mut differences) = (output.lines(), Vec::new());
    for (case, path) in cases.iter().zip(&arguments[3..]) {
        let scene = open(path).unwrap();
        for (question, recorded) in &case.questions {
            let (ours, theirs) = (answer(&scene, question), answers.next().unwrap());
            assert!(recorded.is_empty() || recorded == theirs, "{question}: {theirs}: {case:#?}");
            // HotSpot's `invokeinterface` reports a conflict as an `AbstractMethodError`.
            let is_conflict = ours == "ambiguous" && theirs == "abstract";
            if ours != theirs && theirs != "inaccessible" && !is_conflict {
                differences
                    .push(format!("{question}: {ours}, not {theirs}: {:?}", case.declarations));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
#[ignore = "needs a JDK"]
fn what_is_known_without_a_jdk_is_true_of_it() {
    let (real, bare) = (ClassPath::new().jdk(home()).into_scene().unwrap(), Scene::new());
    let well_known =
        || (0..=ClassName::VERIFY_ERROR.index()).map(flowthrough_core::DenseId::from_index);
    for class in well_known() {
        assert!(!real.class(class).is_phantom(), "{}", &real[class]);
        for other in well_known() {
            let ask = |scene: &Scene| scene.is_subtype(Type::class(class), Type::class(other));
            assert!(ask(&bare).is_none() || ask(&bare) == ask(&real), "{}", &real[class]);
        }
        assert_eq!(bare.class(class).superclass, real.class(class).superclass, "{}", &real[class]);
    }
    let handle = ClassName::METHOD_HANDLE;
    let call = real.method_signature(&real[handle], "invokeExact", &[Type::INT], Type::LONG);
    assert!(real.is_signature_polymorphic(real.dispatch(handle, call).found().unwrap()));
}

/// Each class with the signatures of its methods.
fn outline(scene: &Scene) -> Vec<String> {
    let classes = scene.application_class_names().map(|name| scene.try_class(name).unwrap());
    let methods = classes.flat_map(|class| &class.methods);
    methods.map(|it| scene.display(it.signature).to_string()).collect()
}

#[test]
#[ignore = "needs a JDK"]
fn compressed_images_hold_the_same_classes() {
    let folder = Folder::default();
    let outlines = ["0", "1", "2"].map(|level| {
        let home = folder.path(level);
        let options = ["--add-modules", "java.base", "--compress", level, "--output"];
        run("jlink", options.map(OsStr::new).into_iter().chain([home.as_os_str()]));
        let scene = ClassPath::new().jdk(&home).into_scene().unwrap();
        assert_eq!(scene.class(ClassName::STRING).kind, ClassKind::Library);
        outline(&ClassPath::new().jdk(home).input("jrt:java.base").into_scene().unwrap())
    });
    assert!(outlines[0].len() > 50_000);
    assert!(outlines[0] == outlines[1] && outlines[0] == outlines[2]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_module_has_the_classes_that_jimage_lists() {
    let listing = run("jimage", [Path::new("list"), &home().join("lib/modules")]);
    let module =
        listing.split("Module: ").find(|it| it.lines().next() == Some("java.sql")).unwrap();
    let classes = module.lines().filter_map(|it| it.trim().strip_suffix(".class"));
    let mut expected: Vec<_> =
        classes.filter(|&it| it != "module-info").map(|it| it.replace('/', ".")).collect();
    expected.sort();
    assert_eq!(names(&open("jrt:java.sql").unwrap()), expected);
    let everything = ClassPath::new().into_scene().unwrap();
    let is_found = |name| everything.try_class(name).unwrap().kind == ClassKind::Library;
    assert!(everything.library_class_names().step_by(20).all(is_found));
}

#[test]
#[ignore = "needs a JDK"]
fn of_two_entries_with_one_path_the_jvm_loads_the_same_one() {
    let folder = Folder::default();
    let entry = |mark: &str| {
        let text = format!(
            "class A {{ int {mark}; public static void main(String[] a) {{ System.out.print(\"{mark}\"); }} }}"
        );
        run("javac", [folder.write("A.java", text)]);
        ("A.class", std::fs::read(folder.path("A.class")).unwrap())
    };
    let path = folder.write("a.jar", jar(&[entry("earlier"), entry("later")]));
    let scene = input(&path).into_scene().unwrap();
    let field = scene.class(scene.class_name("A")).fields[0].signature.name;
    assert_eq!(scene[field], run("java", [Path::new("-cp"), &path, Path::new("A")]));
}

#[test]
#[ignore = "needs a JDK"]
fn sources_are_compiled_and_one_that_is_wrong_stops_no_other() {
    let folder = Folder::default();
    folder.write("my src/a/A.java", "\u{feff}package a;\r\npublic class A { b.B b; class In {} }");
    folder.write("my src/b/B.java", "package b; public class B { lib.L l; }");
    folder.write("my src/Wrong.java", "class Wrong {\n int x = \"\"; }");
    let library =
        folder.write("l.jar", jar(&[("lib/L.class", fixtures::class_file::class("lib.L"))]));
    let (scene, problems) =
        folder.open(ClassPath::new().jdk(home()).input(folder.path("my src")).library(library));
    let mut found = names(&scene);
    found.sort();
    assert_eq!(found, ["a.A", "a.A$In", "b.B"]);
    let expected = "my src/Wrong.java: javac failed: line 2: incompatible types: \
                    String cannot be converted to int";
    assert_eq!(problems, [expected]);

    folder.write("src/c/d/Sibling.java", "package c.d; class Sibling {}");
    let alone = folder.write("src/c/d/One.java", "package c.d; class One { Sibling it; }");
    assert_eq!(names(&open(alone).unwrap()), ["c.d.One"]);
}

#[test]
#[ignore = "needs a JDK"]
fn the_annotations_that_javac_writes_are_read() {
    let folder = Folder::default();
    let source = r#"
        @interface Mark { int size() default 7; String[] names() default {}; }
        @Deprecated(since = "2") class Outer<T> {
            class Inner { Inner(int plain, @Mark(names = "x") int marked) {} }
            enum Colour { RED(0, 0); Colour(int plain, @Mark int marked) {} }
        }"#;
    let scene = open(folder.write("Outer.java", source)).unwrap();
    let class = |name| scene.class(scene.class_name(name));
    let deprecated = class("Outer").annotation(&scene, "java.lang.Deprecated").unwrap().unwrap();
    assert_eq!(deprecated.value(&scene, "since").unwrap().text(&scene).unwrap(), "2");
    assert_eq!(deprecated.value(&scene, "forRemoval"), Some(&ElementValue::Boolean(false)));
    let signature = class("Outer").generic_signature(&scene).unwrap();
    assert_eq!(signature, Some("<T:Ljava/lang/Object;>Ljava/lang/Object;"));
    for (name, expected) in [("Outer$Inner", &[0, 0, 1][..]), ("Outer$Colour", &[0, 0, 0, 1])] {
        let constructor =
            class(name).methods.iter().find(|it| &scene[it.signature.name] == "<init>");
        let parameters = &constructor.unwrap().metadata(&scene).unwrap().parameter_annotations;
        assert_eq!(parameters.iter().map(Vec::len).collect::<Vec<_>>(), expected);
        let mark = &parameters.last().unwrap()[0];
        assert!(!mark.is_visible);
        assert_eq!(mark.value(&scene, "size"), Some(&ElementValue::Int(7)));
    }
}
