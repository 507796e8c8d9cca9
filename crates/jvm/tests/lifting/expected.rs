//! The cases: what they print when run, and the Jimple that they lift to.

use std::fs;

use flowthrough_core::ir::{Scene, Stmt};
use flowthrough_jimple::print_class;

use crate::interpreter::{Datum, Interpreter};
use crate::round_trips::{rewritten, through_ssa};
use crate::{case_path, cases, method};

/// Compares text with a file of `cases/`, or with `UPDATE_EXPECTED` set writes it there.
pub fn check_file(name: &str, text: &str) {
    if std::env::var_os("UPDATE_EXPECTED").is_some() {
        fs::write(case_path(name), text).unwrap();
    }
    let expected = fs::read_to_string(case_path(name)).unwrap();
    assert!(text.lines().eq(expected.lines()), "{name} differs from:\n{text}");
}

fn printed_by(scene: &Scene, class: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut library = |name: &str, arguments: &[Datum]| {
        match (name, arguments) {
            ("<init>", _) => {}
            ("getClass", &[Datum::Object(class)]) => return Ok(Datum::Class(class)),
            ("length", &[Datum::Text(it)]) => {
                return Ok(Datum::Int(scene[it].utf16().count() as i32));
            }
            ("println", &[_, Datum::Int(it)]) => lines.push(it.to_string()),
            ("println", &[_, Datum::Real(it)]) => lines.push(format!("{it:E}")),
            ("println", &[_, Datum::Text(it)]) => lines.push(scene[it].to_text().into()),
            ("println", &[_, Datum::Class(it)]) => lines.push(format!("class {}", &scene[it])),
            other => panic!("cannot call {other:?}"),
        }
        Ok(Datum::Null)
    };
    let main = method(scene, class, "main");
    Interpreter { scene, library: &mut library }.run(main, &[Datum::Null]).unwrap();
    lines
}

#[test]
fn lifted_and_rewritten_cases_print_what_the_jvm_prints() {
    let scene = cases();
    let classes = "HandlerByJump HugeMethod Irreducible LoopAtEntry OverlappingTraps \
        SelfCoveringHandler StackAcrossBackEdge Subroutines Unreachable WideLocals";
    for class in classes.split(' ') {
        let expected = fs::read_to_string(case_path(&format!("{class}.txt"))).unwrap();
        let plain = rewritten(&scene, class, |_| {});
        for scene in [&scene, &plain, &rewritten(&scene, class, |body| through_ssa(&scene, body))] {
            assert_eq!(printed_by(scene, class), expected.lines().collect::<Vec<_>>(), "{class}");
        }
    }
}

#[test]
fn every_case_is_valid() {
    let scene = cases();
    assert_eq!(scene.application_classes().count(), 18);
    for method in scene.concrete_methods() {
        method.body(&scene).unwrap().validate(&scene).unwrap();
    }
}

#[test]
fn cases_lift_to_the_expected_jimple() {
    let scene = cases();
    let classes = "DynamicConstants HandlerByJump SelfCoveringHandler StackAcrossBackEdge \
        Subroutines Typed UninitialisedInLocal Unreachable";
    for class in classes.split(' ') {
        let text = print_class(&scene, scene.class(scene.class_name(class))).unwrap();
        check_file(&format!("{class}.jimple"), &text);
    }
}

/// The source variables of a method of `Typed`, as `type name`.
fn variables(scene: &Scene, name: &str) -> String {
    let body = method(scene, "Typed", name).body(scene).unwrap();
    let declare =
        |it| Some(format!("{} {}", scene.display(body.local_type(it)), body.source_name(it)?));
    body.locals().filter_map(declare).collect::<Vec<_>>().join(", ")
}

#[test]
fn integers_get_the_type_of_their_values_or_of_their_uses() {
    let scene = cases();
    assert_eq!(variables(&scene, "constants"), "boolean z, byte b, char c, short s, int i");
    let expected = "short byteOrShort, int byteOrChar, char charOrConstant, boolean bit, \
        byte element, int masked";
    assert!(variables(&scene, "widths").ends_with(expected), "{}", variables(&scene, "widths"));
}

#[test]
fn a_join_gets_the_interface_that_its_uses_need() {
    let expected = "Typed$Named named, Typed$Sized sized, java.lang.Object any, \
        Typed$Sized[] array, Typed$Sized element, Typed$Box optional";
    let found = variables(&cases(), "joins");
    assert!(found.ends_with(expected), "{found}");
}

#[test]
fn missing_classes_widen_joins_and_bring_casts() {
    let scene = crate::assembler::scene_of(&fs::read(case_path("Typed.class")).unwrap()).unwrap();
    let expected = "java.lang.Object named, java.lang.Object sized, java.lang.Object any, \
        java.lang.Object[] array, java.lang.Object element, Typed$Box optional";
    assert!(variables(&scene, "joins").ends_with(expected), "{}", variables(&scene, "joins"));
    let text = flowthrough_jimple::print_method(&scene, method(&scene, "Typed", "joins")).unwrap();
    assert_eq!(text.matches("= (Typed$").count(), 3, "{text}");
}

#[test]
fn a_slot_is_split_and_each_part_keeps_its_name() {
    assert_eq!(
        variables(&cases(), "reuse"),
        "int n, java.lang.String text, int n, long big, int n"
    );
}

#[test]
fn variables_of_one_type_load_no_class() {
    let scene = cases();
    for name in ["constants", "widths", "reuse", "stacked"] {
        method(&scene, "Typed", name).body(&scene).unwrap();
    }
    assert_eq!(scene.phantom_classes(), []);
}

#[test]
fn calls_carry_their_line_and_offset() {
    let scene = cases();
    let body = method(&scene, "Typed", "reuse").body(&scene).unwrap();
    let calls = body.units().filter(|&it| Stmt::invoke(&body.stmt(it)).is_some());
    let positions: Vec<_> =
        calls.map(|it| body.position(it)).map(|it| (it.line, it.offset)).collect();
    assert_eq!(positions, [(Some(42), Some(1)), (Some(42), Some(8))]);
}
