//! Constant propagation, dense and sparse.

use flowthrough_analyses::*;
use flowthrough_core::flow::*;
use flowthrough_core::ir::*;

use crate::program::{Program, for_all, parse};

#[test]
fn a_known_local_holds_its_constant() {
    for_all(100_000, |program| {
        let result = Constants::new(program.body).solve(&program.graph).unwrap();
        program.check_facts(&result, |known, state, unit| {
            let check = |&(local, it): &(Local, Constant)| {
                assert_eq!(state.get(local), it.into(), "{local:?} at {unit:?}")
            };
            known.iter().inspect(check).count()
        })
    });
}

/// What is known of `x` at the exit.
fn result_of(code: &str) -> Option<Constant> {
    let body = parse(&format!(
        "static void f(int, java.lang.Object) {{
            int n, x; double d; java.lang.Object o;
            n := @parameter0: int; o := @parameter1: java.lang.Object;
            {code}
        }}"
    ));
    let Program { graph, .. } = &Program::new(&body);
    let known = Constants::new(&body).solve(graph).unwrap().flow_at_exit().unwrap();
    known.get(body.local_named("x").unwrap())
}

#[test]
fn finds_constants_through_branches_and_tests() {
    for (code, expected) in [
        ("x = 1; L: if x == 1 goto M; x = 2; M: if n > 0 goto L; return;", Some(1)),
        ("x = 1; L: x = x + 1; if n > 0 goto L; return;", None),
        ("x = 4; if 4 != n goto E; x = n; E: return;", Some(4)),
        ("x = 4; if n >= 4 goto E; x = n; E: return;", None),
        ("x = 0; if o != null goto E; x = o instanceof Cell; E: return;", Some(0)),
        (
            "x = 7; lookupswitch(n) { case 7: goto A; default: goto E; }; A: x = n; E: return;",
            Some(7),
        ),
        (
            "x = 7; tableswitch(n) { case 7: goto A; case 8: goto A; default: goto E; }; A: x = n; E: return;",
            None,
        ),
        (
            "x = 7; tableswitch(x) { case 7: goto E; default: goto A; }; A: x = n; E: return;",
            Some(7),
        ),
        (
            "x = 7; lookupswitch(x) { case 8: goto A; default: goto E; }; A: x = n; E: return;",
            Some(7),
        ),
        ("d = 0.0; if n > 0 goto E; d = -0.0; E: d = 1.0 / d; x = (int) d; return;", None),
        ("x = 0; x = 1 / x; return;", None),
    ] {
        assert_eq!(result_of(code), expected.map(Constant::Int), "{code}");
    }
}
