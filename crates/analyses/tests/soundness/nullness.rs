//! Nullness.

use flowthrough_analyses::*;
use flowthrough_core::flow::*;

use crate::program::{Program, for_all, parse};
use crate::state::Datum;

#[test]
fn a_local_is_null_or_not_as_claimed() {
    for_all(100_000, |program| {
        let result = Nullness::new(program.body).solve(&program.graph).unwrap();
        program.check_facts(&result, |known, state, unit| {
            for (locals, is_null) in [(known.null_locals(), true), (known.non_null_locals(), false)]
            {
                for local in locals.iter() {
                    assert_eq!(state.get(local) == Datum::Null, is_null, "{local:?} at {unit:?}");
                }
            }
            known.null_locals().len() + known.non_null_locals().len()
        })
    });
}

/// What is known of `x` before the last unit.
fn nullness_of(code: &str) -> &'static str {
    let body = parse(&format!(
        "static void f(java.lang.Object, java.lang.Object) {{
            java.lang.Object x, y; Cell c; int i; int[] a; java.lang.Throwable e;
            x := @parameter0: java.lang.Object; y := @parameter1: java.lang.Object;
            {code}
        }}"
    ));
    let Program { graph, .. } = &Program::new(&body);
    let x = body.local_named("x").unwrap();
    match Nullness::new(&body).solve(graph).unwrap().flow_before(body.last_unit().unwrap()) {
        None => "unreached",
        Some(known) if known.is_null(x) => "null",
        Some(known) if known.is_non_null(x) => "non-null",
        Some(_) => "unknown",
    }
}

#[test]
fn learns_from_tests_and_dereferences() {
    for (code, expected) in [
        ("if null == x goto E; return; E: return;", "null"),
        ("if x == null goto E; E: return;", "unknown"),
        ("y = new Cell; if x == y goto E; return; E: return;", "non-null"),
        ("y = new Cell; if x != y goto E; return; E: return;", "unknown"),
        ("i = x instanceof Cell; if i != 0 goto E; return; E: return;", "non-null"),
        ("i = x instanceof Cell; if i == 0 goto E; return; E: return;", "unknown"),
        ("i = x instanceof Cell; x = y; if i != 0 goto E; return; E: return;", "unknown"),
        ("i = x instanceof Cell; L: if i != 0 goto E; x = y; i = 1; goto L; E: return;", "unknown"),
        ("c = (Cell) x; i = c.<Cell: int value>; return;", "non-null"),
        ("a = (int[]) x; x = y; i = lengthof a; return;", "unknown"),
        ("entermonitor x; return;", "non-null"),
        ("x = null; entermonitor x; return;", "unreached"),
        ("x = \"\"; if x == null goto E; return; E: return;", "unreached"),
        (
            "A: entermonitor x; B: return; H: e := @caughtexception; return;
             catch java.lang.Throwable from A to B with H;",
            "unknown",
        ),
    ] {
        assert_eq!(nullness_of(code), expected, "{code}");
    }
}
