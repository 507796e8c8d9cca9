//! Each fault that the verifier is there to find.

use flowthrough_core::ir::Scene;
use flowthrough_jimple::parse_body;
use flowthrough_ssa::{Placement, into_ssa, out_of_ssa, verify};

#[track_caller]
fn check(code: &str, expected: &str) {
    let scene = Scene::new();
    let declarations =
        "int a, b, c; java.lang.Throwable e; java.lang.Class k; a := @parameter0: int;";
    let mut body =
        parse_body(&scene, &format!("static int f(int) {{ {declarations} {code} }}")).unwrap();
    let error = verify(&scene, &body).unwrap_err();
    assert_eq!(error.violations.iter().map(|it| it.to_string()).collect::<Vec<_>>(), [expected]);
    if code.contains("Phi") {
        assert_eq!(into_ssa(&scene, &mut body, Placement::Pruned), Err(error.clone()));
        assert_eq!(out_of_ssa(&scene, &mut body), Err(error));
    }
}

const TRAP: &str = "catch java.lang.Throwable from begin to end with handler;";

#[test]
fn a_second_definition() {
    check("a = a + 1; return a;", "unit 1: a is assigned again, after unit 0");
}

#[test]
fn a_use_that_its_definition_does_not_dominate() {
    let expected = "unit 3: b is read, but not assigned on every path here";
    check("if a < 0 goto end; b = 1; end: return b;", expected);
    check("nop; nop; b = b + 1; return b;", expected);
}

#[test]
fn a_handler_that_reads_what_the_throwing_unit_defines() {
    check(
        &format!(
            "begin: b = 1 / a; end: return b; handler: e := @caughtexception; return b; {TRAP}"
        ),
        "unit 4: b is read, but not assigned on every path here",
    );
    check(
        &format!(
            "begin: (0) b = 1 / a; end: return b;
             handler: c = Phi(b #0); e := @caughtexception; return c; {TRAP}"
        ),
        "unit 3: b is not assigned on every path here from unit 1",
    );
}

#[test]
fn a_phi_without_a_value_for_a_throwing_unit() {
    check(
        &format!(
            "begin: (0) b = 1 / a; staticinvoke <A: void g()>(); end: return b;
             handler: c = Phi(a #0); e := @caughtexception; return c; {TRAP}"
        ),
        "unit 4: the phi has no value for unit 2",
    );
}

#[test]
fn a_phi_that_may_throw() {
    check(
        r#"(0) if a < 0 goto end; (1) nop; end: k = Phi(null #0, class "LA;" #1); return a;"#,
        "unit 3: the phi has a constant that may fail to resolve",
    );
}
