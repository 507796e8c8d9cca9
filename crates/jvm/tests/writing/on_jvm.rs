//! The JVM verifies and runs the classes that are written.

#[path = "programs.rs"]
mod programs;

use std::path::Path;

use flowthrough_core::ir::{Constant, Place, Scene, Stmt, Type};
use flowthrough_jvm::{ClassWriter, open};

use self::programs::{LIBRARY, joins, long_loop, scene_of};
use crate::fixtures::{Folder, input};
use crate::run;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lifting/cases");

/// Writes the application classes into a subfolder, and gives its path.
fn save(scene: &Scene, writer: &ClassWriter, folder: &Folder, name: &str) -> String {
    for class in scene.application_classes() {
        let written = writer.write(class).unwrap();
        assert_eq!(written.notices, []);
        folder.write(&format!("{name}/{}.class", &scene[class.name]), written.bytes);
    }
    folder.path(name).display().to_string()
}

fn save_text(text: &str, version: u16, folder: &Folder, name: &str) -> String {
    let scene = scene_of(text);
    save(&scene, &ClassWriter::new(&scene).with_version(version), folder, name)
}

fn java(arguments: &[&str]) -> String {
    let options = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"];
    run("java", options.iter().chain(arguments)).replace("\r\n", "\n")
}

#[test]
#[ignore = "needs a JDK"]
fn classes_that_were_written_without_their_library_verify_with_it() {
    let folder = Folder::default();
    let verify = folder.write("Verify.java", include_str!("Verify.java"));
    let library = save_text(LIBRARY, 51, &folder, "library");
    // Version 50 would hide a wrong frame, as the JVM falls back to inference there.
    for version in [49, 51] {
        let classes = save_text(&joins(version == 49), version, &folder, &version.to_string());
        assert_eq!(java(&[verify.to_str().unwrap(), &classes, &library]), "1 verified\n");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn far_jumps_arrive() {
    let folder = Folder::default();
    let main = "static int count;
        public static void main(java.lang.String[] arguments) {
            java.io.PrintStream out; int sum;
            staticinvoke <T: void f(int)>(3);
            out = <java.lang.System: java.io.PrintStream out>; sum = <T: int count>;
            virtualinvoke out.<java.io.PrintStream: void println(int)>(sum);
            return;
        }";
    for steps in [3275, 3276, 6500] {
        let text = format!("public class T {{ {main} {} }}", long_loop(steps));
        let classes = save_text(&text, 51, &folder, "out");
        assert_eq!(java(&["-cp", &classes, "T"]), format!("{}\n", 3000 * steps));
    }
}

#[test]
#[ignore = "needs a JDK"]
fn unusual_bytecode_runs_the_same_also_by_way_of_text() {
    let (folder, scene) = (Folder::default(), input(CASES).into_scene().unwrap());
    let rewritten = save(&scene, &ClassWriter::new(&scene), &folder, "rewritten");
    let print = |class| flowthrough_jimple::print_class(&scene, class).unwrap();
    let text: String = scene.application_classes().map(print).collect();
    let from_text = save_text(&text, 55, &folder, "text");
    let mut count = 0;
    for name in scene.application_class_names().map(|it| &scene[it]) {
        let Ok(expected) = std::fs::read_to_string(Path::new(CASES).join(format!("{name}.txt")))
        else {
            continue;
        };
        for classes in [&rewritten, &from_text] {
            assert_eq!(java(&["-cp", classes, name]), expected, "{name} in {classes}");
        }
        count += 1;
    }
    assert!(count >= 10);
}

#[test]
#[ignore = "needs a JDK"]
fn reflection_and_javap_see_the_attributes_of_changed_code() {
    let folder = Folder::default();
    let source = folder.write("Modern.java", include_str!("Modern.java")).display().to_string();
    let [before, after] = ["before", "after"].map(|it| folder.path(it).display().to_string());
    run("javac", ["-g", "-parameters", "-d", &before, &source]);
    let scene = open(&before).unwrap();
    let secret = Place::StaticField(scene.field_signature("Modern", "secret", Type::INT));
    for class in scene.application_classes() {
        let written = ClassWriter::new(&scene).write_with(class, |_, body| {
            let start = body.first_non_identity().unwrap();
            body.insert_before(start, Stmt::Store(secret, Constant::Int(7).into())).unwrap();
            Ok(())
        });
        let written = written.unwrap();
        assert_eq!(written.notices, []);
        folder.write(&format!("after/{}.class", &scene[class.name]), written.bytes);
    }
    assert_eq!(java(&["-cp", &before, "Modern"]), java(&["-cp", &after, "Modern"]));

    let listing = run("javap", ["-v", "-p", "-cp", &after, "Modern"]);
    let method = listing.split("Object use(").nth(1).unwrap();
    for (target, opcode) in [("NEW", "new"), ("INSTANCEOF", "instanceof"), ("CAST", "checkcast")] {
        let offset = method.split(&format!("{target}, offset=")).nth(1).unwrap();
        let offset: String = offset.chars().take_while(char::is_ascii_digit).collect();
        assert!(method.contains(&format!(" {offset}: {opcode} ")), "{target} in {method}");
    }
    for kept in ["EXCEPTION_PARAMETER", "LOCAL_VARIABLE", "Ljava/util/Map<Ljava/lang/String;TT;>;"]
    {
        assert!(method.contains(kept), "{kept} in {method}");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn an_old_class_still_links_without_an_optional_library() {
    let folder = Folder::default();
    let verify = folder.write("Verify.java", include_str!("Verify.java"));
    let text = "class T { static void f(boolean c) {
            A a; B b;
            if c == 0 goto other;
            a = <Values: A a>; entermonitor a; if c == 1 goto free; <Values: A a> = a;
          free:
            exitmonitor a;
            goto done;
          other:
            b = <Values: B b>; entermonitor b; if c == 1 goto release; <Values: B b> = b;
          release:
            exitmonitor b;
          done:
            staticinvoke <T: void f(boolean)>(c);
            return;
        } }";
    let classes = save_text(text, 48, &folder, "out");
    assert_eq!(java(&[verify.to_str().unwrap(), &classes]), "1 verified\n");
}
