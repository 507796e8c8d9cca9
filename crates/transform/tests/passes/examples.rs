//! The files in `cases`, each named after the passes that it tests.
//!
//! A case is `=== title`, a function and, after `---`, what becomes of it; without `---` it must not
//! change. Jimple cases are the statements of a method with the parameters of [`METHOD`]. A title
//! may end with other passes in brackets.

use std::fs;
use std::path::Path;

use flowthrough_core::ir::{Body, Scene};
use flowthrough_transform::Pipeline;

use crate::listing;

const METHOD: &str = "static int f(int n, int m, double d, int[] a, Cell c, SubCell s, Tagged t, java.lang.Object o)";

fn scene() -> Scene {
    let mut scene = flowthrough_testing::generator::scene();
    let classes = "
        class other.Hidden extends java.lang.Object {}
        public class other.Shown extends other.Hidden {}
        class Versioned extends java.lang.Object { int value; }";
    for mut class in flowthrough_jimple::parse(&scene, classes).unwrap() {
        class.has_other_versions = &scene[class.name] == "Versioned";
        scene.add_class(class).unwrap();
    }
    scene
}

fn parse(scene: &Scene, is_jimple: bool, code: &str) -> Body {
    let body = match is_jimple {
        true => flowthrough_jimple::parse_body(scene, &format!("{METHOD} {{\n{code}\n}}")),
        false => flowthrough_tac::parse_body(scene, code),
    };
    body.unwrap_or_else(|error| panic!("{error}\n{code}"))
}

#[test]
fn each_case_has_its_expected_result() {
    let (scene, mut count, mut failures) = (&scene(), 0, String::new());
    for file in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes/cases")).unwrap()
    {
        let path = file.unwrap().path();
        let (name, is_jimple) =
            (path.file_stem().unwrap().to_str().unwrap(), path.extension().unwrap() == "jimple");
        for case in fs::read_to_string(&path).unwrap().split("=== ").skip(1) {
            let (title, code) = case.split_once('\n').unwrap();
            let passes =
                title.trim().strip_suffix(']').map_or(name, |it| it.split_once('[').unwrap().1);
            let (input, expected) = code.split_once("---").unwrap_or((code, code));
            let (mut body, expected) =
                (parse(scene, is_jimple, input), parse(scene, is_jimple, expected));
            let outcome =
                passes.parse::<Pipeline>().unwrap().validating(true).run(scene, &mut body);
            let [found, expected] = [&body, &expected].map(|it| listing(scene, it));
            if found != expected || outcome.as_ref().ok() != Some(&code.contains("---")) {
                failures += &format!("{name}: {title}: {outcome:?}\n{found}expected\n{expected}\n");
            }
            count += 1;
        }
    }
    assert!(failures.is_empty(), "{failures}");
    assert!(count > 60, "only {count} cases were found");
}
