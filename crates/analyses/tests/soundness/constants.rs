//! Constant propagation, dense and sparse.

use flowthrough_analyses::*;
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::lattice::Flat;
use flowthrough_core::flow::*;
use flowthrough_core::ir::*;
use flowthrough_ssa::{Placement, SparseAnalysis, into_ssa};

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

#[test]
fn a_sparse_constant_is_what_its_local_holds() {
    for_all(50_000, |program| {
        let Program { body, graph, .. } = program;
        let Ok(analysis) = SparseConstants::new(body) else { return 0 };
        let (result, mut claims) = (analysis.solve(graph).unwrap(), 0);
        for step in program.runs().concat() {
            assert!(result.is_executable(step.unit));
            for local in body.locals() {
                match (step.before.locals[local.index()], *result.value(local)) {
                    (None, _) | (_, Flat::Top) => continue,
                    (datum, claim) => {
                        assert_eq!(datum, claim.value().map(|&it| it.into()), "{local:?}")
                    }
                }
                claims += 1;
            }
        }
        claims
    });
}

#[test]
fn sparse_constants_are_the_dense_ones_of_the_original_body() {
    for_all(500, |Program { scene, body, graph, .. }| {
        let mut ssa = Body::clone(body);
        into_ssa(scene, &mut ssa, Placement::Pruned).unwrap();
        let ssa_graph = UnitGraph::exceptional(scene, &ssa);
        let sparse = SparseConstants::new(&ssa).unwrap().solve(&ssa_graph).unwrap();
        let dense = Constants::without_learning(body).solve(graph).unwrap();
        let (mut cursor, mut claims) = (dense.cursor(), 0);
        for unit in body.units().filter(|&unit| !body.is_phi(unit)) {
            let known = cursor.flow_before(unit);
            assert_eq!(known.is_some(), sparse.is_executable(unit), "{unit:?}");
            let Some(known) = known else { continue };
            for (local, version) in body.used_locals(unit).zip(ssa.used_locals(unit)) {
                assert_eq!(known.get(local).as_ref(), sparse.value(version).value(), "{unit:?}");
                claims += usize::from(known.get(local).is_some());
            }
        }
        claims
    });
}

#[test]
fn analyses_of_ssa_form_refuse_another_body() {
    let body = parse("static int f() { int x; x = 1; x = 2; return x; }");
    let error = SparseConstants::new(&body).unwrap_err();
    assert_eq!(error.to_string(), "the body is not in SSA form: unit 1 gives x a second value");
    assert_eq!(ValueNumbering::new(&UnitGraph::brief(&body)).unwrap_err(), error);
}
