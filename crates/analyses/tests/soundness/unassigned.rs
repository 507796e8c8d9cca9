//! Bodies that read a local before they assign it, which then holds 0 or `null`.

use flowthrough_analyses::*;
use flowthrough_core::flow::lattice::Interval;
use flowthrough_core::flow::*;
use flowthrough_core::ir::{Body, BodyBuilder, Dialect, Stmt};

use crate::program::{Program, parse};

fn method(code: &str) -> Body {
    parse(&format!(
        "static void f(java.lang.Object, int, int) {{
            java.lang.Object x, y, z; Cell c; int n, skip, m; int[] a; java.lang.Throwable e;
            x := @parameter0: java.lang.Object; n := @parameter1: int; skip := @parameter2: int;
            {code}
        }}"
    ))
}

#[test]
fn a_copy_that_may_not_have_run_says_nothing_of_nullness() {
    for (code, local, is_null) in [
        ("y = x; if skip == 0 goto L; nop; L: if y == null goto E; return; E: return;", "x", true),
        ("if skip == 0 goto L; y = x; L: if y == null goto E; return; E: return;", "x", false),
        // The copy is made before its source is assigned.
        ("y = z; z = x; goto L; L: if y == null goto E; return; E: return;", "z", false),
        (
            "B: y = (Cell) x; L: if y == null goto E; return; H: e := @caughtexception; goto L;
             E: return; catch java.lang.Throwable from B to L with H;",
            "x",
            false,
        ),
    ] {
        let body = method(code);
        let Program { graph, .. } = &Program::new(&body);
        let result = Nullness::new(&body).solve(graph).unwrap();
        let known = result.flow_before(body.last_unit().unwrap()).unwrap();
        assert_eq!(known.is_null(body.local_named(local).unwrap()), is_null, "{code}");
    }
}

#[test]
fn nor_of_intervals_or_bounds() {
    let body = method(
        "a = newarray (int)[1]; if skip == 0 goto L; m = n; L: if m != 0 goto E; a[n] = 0; E: return;",
    );
    let Program { scene, graph, .. } = &Program::new(&body);
    let (store, n) = (body.unit_at(7), body.local_named("n").unwrap());
    let ranges = Intervals::new(scene, &body).solve(graph).unwrap();
    assert_eq!(ranges.flow_before(store).unwrap().get(n), Interval::FULL);
    let bounds = ArrayBounds::new(scene, &body).solve(graph).unwrap();
    let check = bounds.analysis().check(&bounds.flow_before(store).unwrap(), store);
    assert_eq!(check, Some(BoundsCheck::Unknown));
}

#[test]
fn nor_of_types() {
    let body = method("if skip == 0 goto L; y = x; L: c = (Cell) y; return;");
    let Program { scene, graph, .. } = &Program::new(&body);
    let known = RuntimeTypes::new(scene, &body).solve(graph).unwrap().flow_at_exit().unwrap();
    let x = body.local_named("x").unwrap();
    assert!(!RuntimeTypes::new(scene, &body).proves_cast(&known, x, scene.class_type("Cell")));
}

#[test]
fn a_body_is_verified_only_until_it_is_edited() {
    let parsed = method("return;");
    assert!(!parsed.is_verified());
    let mut builder = BodyBuilder::new(parsed.signature(), Dialect::Jvm);
    builder.assume_verified();
    builder.push(Stmt::ReturnVoid);
    let mut body = builder.finish().unwrap();
    assert!(body.is_verified());
    body.push_front(Stmt::Nop).unwrap();
    assert!(!body.is_verified());
}
