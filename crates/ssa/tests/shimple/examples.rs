//! Small programs with their exact answers.

use flowthrough_core::ir::*;
use flowthrough_jimple::{Printer, parse_body};
use flowthrough_ssa::{Placement, into_ssa, out_of_ssa, verify};

use crate::round_trip::propagate;

fn listing(scene: &Scene, body: &Body) -> Vec<String> {
    let printer = Printer::new(scene, body);
    body.units().map(|unit| printer.stmt(unit).to_string()).collect()
}

fn in_ssa(scene: &Scene, code: &str, placement: Placement) -> Body {
    let declarations = "int n, x, y, t; java.lang.Throwable e; n := @parameter0: int;";
    let mut body =
        parse_body(scene, &format!("static int f(int) {{ {declarations} {code} }}")).unwrap();
    into_ssa(scene, &mut body, placement).unwrap();
    verify(scene, &body).unwrap();
    body
}

#[track_caller]
fn check_into(code: &str, placement: Placement, expected: &[&str]) {
    let scene = Scene::new();
    assert_eq!(listing(&scene, &in_ssa(&scene, code, placement))[1..], *expected);
}

#[track_caller]
fn check_out_after_propagation(code: &str, expected: &[&str]) {
    let scene = Scene::new();
    let mut body = in_ssa(&scene, code, Placement::Pruned);
    propagate(&scene, &mut body, u64::MAX);
    out_of_ssa(&scene, &mut body).unwrap();
    assert_eq!(listing(&scene, &body)[1..], *expected);
}

fn textbook_in_ssa(scene: &Scene, text: &str) -> Body {
    let mut body = flowthrough_tac::parse_body(scene, text).unwrap();
    into_ssa(scene, &mut body, Placement::Pruned).unwrap();
    verify(scene, &body).unwrap();
    body
}

#[test]
fn the_course_example() {
    let scene = Scene::new();
    let body = textbook_in_ssa(&scene, include_str!("renaming.3ac"));
    let expected = ["p = a + b", "q = p - c", "p_1 = q * d", "p_2 = e - p_1", "q_1 = p_2 + q"];
    assert_eq!(listing(&scene, &body), expected);
}

#[test]
fn an_input_assigned_in_a_loop_at_the_first_unit() {
    let (scene, text) = (Scene::new(), "do i = i + 1; while (i < n);");
    let mut body = textbook_in_ssa(&scene, text);
    let expected = ["nop", "i_1 = Phi(i #0, i_2 #1)", "i_2 = i_1 + 1L", "if i_2 < n goto label1"];
    assert_eq!(listing(&scene, &body), expected);
    out_of_ssa(&scene, &mut body).unwrap();
    assert_eq!(listing(&scene, &body), ["nop", "i = i + 1L", "if i < n goto label1"]);
    assert!(body.locals().all(|local| body.is_input(local)));
}

#[test]
fn only_minimal_form_merges_a_dead_local() {
    let code = "if n < 0 goto end; x = 1; end: return n;";
    let minimal = ["if n < 0 goto label1", "x = 1", "x_1 = Phi(0 #0, x #1)", "return n"];
    check_into(code, Placement::Minimal, &minimal);
    check_into(code, Placement::Pruned, &["if n < 0 goto label1", "x = 1", "return n"]);
}

#[test]
fn a_sole_definition_that_a_jump_passes_needs_a_phi() {
    let expected = ["if n < 0 goto label1", "x = 1", "x_1 = Phi(0 #0, x #1)", "return x_1"];
    check_into("if n < 0 goto end; x = 1; end: return x;", Placement::Pruned, &expected);

    let scene = Scene::new();
    let from_behind = "if n < 0 goto late; x = 1; again: y = x; return y; late: goto again;";
    assert_eq!(
        listing(&scene, &in_ssa(&scene, from_behind, Placement::Pruned))[3],
        "x_1 = Phi(x #0, 0 #1)"
    );
}

const TWO_CALLS: &str = "
    x = n + 1;
  begin:
    x = staticinvoke <A: int g(int)>(x);
    y = staticinvoke <A: int g(int)>(x);
    t = staticinvoke <A: int g(int)>(y);
  end:
    return t;
  handler:
    e := @caughtexception;
    return x;
    catch java.lang.Throwable from begin to end with handler;";

#[test]
fn a_handler_gets_the_value_from_before_the_throwing_unit() {
    let scene = Scene::new();
    let lines = listing(&scene, &in_ssa(&scene, TWO_CALLS, Placement::Pruned));
    assert_eq!(
        lines[6..],
        ["x_2 = Phi(x #0, x_1 #1, x_1 #2)", "e := @caughtexception", "return x_2"]
    );
}

#[test]
fn a_call_does_not_come_to_assign_what_its_handler_reads() {
    let expected = [
        "x = n + 1",
        "x_1 = staticinvoke <A: int g(int)>(x)",
        "x = x_1",
        "y = staticinvoke <A: int g(int)>(x_1)",
        "t = staticinvoke <A: int g(int)>(y)",
        "return t",
        "e := @caughtexception",
        "return x",
    ];
    check_out_after_propagation(TWO_CALLS, &expected);
}

#[test]
fn the_lost_copy() {
    check_out_after_propagation(
        "x = 1; again: y = x; x = x + 1; if x < n goto again; return y;",
        &["x_2 = 1", "x_1 = x_2", "x_2 = x_1 + 1", "if x_2 < n goto label1", "return x_1"],
    );
}

#[test]
fn the_swap() {
    check_out_after_propagation(
        "x = 1; y = 2; again: if x > n goto end; t = x; x = y; y = t; goto again; end: return y;",
        &[
            "x_1 = 1",
            "y_1 = 2",
            "if x_1 > n goto label2",
            "x_1_1 = x_1",
            "x_1 = y_1",
            "y_1 = x_1_1",
            "goto label1",
            "return y_1",
        ],
    );
}

#[test]
fn types_source_names_and_positions_are_kept() {
    let scene = Scene::new();
    let text = "static java.lang.Object f(int) {
        int n, i, j; java.lang.String s; java.lang.Object o;
        n := @parameter0: int; j = n + 1; i = j; s = staticinvoke <A: java.lang.String g()>(); o = s;
      again:
        if i > n goto end; i = i + 1; o = staticinvoke <A: java.lang.Object h()>(); goto again;
      end:
        return o;
    }";
    let mut body = parse_body(&scene, text).unwrap();
    for (name, source_name) in [("i", "index"), ("j", "start")] {
        body.rename_local(body.local_named(name).unwrap(), name, Some(source_name));
    }
    for (line, unit) in (1..).zip(body.units().collect::<Vec<_>>()) {
        body.set_position(unit, Position { line: Some(line), offset: None });
    }
    into_ssa(&scene, &mut body, Placement::Pruned).unwrap();
    propagate(&scene, &mut body, u64::MAX);
    out_of_ssa(&scene, &mut body).unwrap();
    body.validate(&scene).unwrap();

    assert_eq!(listing(&scene, &body)[3..5], ["i_1 = j", "o_1 = s"]);
    let lines: Vec<_> = body.units().filter_map(|unit| body.position(unit).line).collect();
    assert_eq!(lines, [1, 2, 4, 4, 4, 6, 7, 8, 9, 10]);
    let local = |name| body.local_named(name).unwrap();
    assert_eq!(
        [local("i_1"), local("j")].map(|it| body.source_name(it)),
        [Some("index"), Some("start")]
    );
    assert_eq!(
        [local("o_1"), local("s")].map(|it| body.local_type(it)),
        [Type::OBJECT, Type::STRING]
    );
}
