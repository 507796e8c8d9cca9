//! Strong liveness and dead code.

use flowthrough_analyses::*;
use flowthrough_core::flow::*;
use flowthrough_core::graph::DirectedGraph;
use flowthrough_core::ir::*;

use crate::interpreter::Step;
use crate::program::{Program, for_all, parse};
use crate::state::{Datum, State};

/// Gives a local another value.
fn spoil(state: &mut State, local: Local) {
    let slot = &mut state.locals[local.index()];
    *slot = slot.map(|datum| match datum {
        Datum::Int(number) => Datum::Int(number.wrapping_mul(3).wrapping_add(1)),
        Datum::Long(number) => Datum::Long(number.wrapping_mul(3).wrapping_add(1)),
        _ => Datum::Null,
    });
}

/// Both take the same path with the same heap, and pass the same values to calls and to the caller.
fn assert_same_behaviour(body: &Body, ours: &[Step], theirs: &[Step]) {
    assert_eq!(ours.len(), theirs.len());
    for (ours, theirs) in ours.iter().zip(theirs) {
        let observe = |step: &Step| {
            let stmt = body.stmt(step.unit);
            let leaves = stmt.invoke().is_some() || matches!(stmt, Stmt::Return(_));
            let passed =
                body.operands(step.unit).iter().filter(|_| leaves).map(|&it| step.before.get(it));
            (step.unit, step.next, step.after.clone().map(|it| it.heap), Vec::from_iter(passed))
        };
        assert_eq!(observe(ours), observe(theirs));
    }
}

#[test]
fn a_faint_local_may_hold_anything() {
    for_all(100_000, |program| {
        let Program { scene, body, graph, .. } = program;
        let result = StrongLiveness::new(scene, body).solve(graph).unwrap();
        let (mut cursor, mut claims) = (result.cursor(), 0);
        let spoiled = program.runs_with(|unit, state| {
            let live = cursor.flow_before(unit).unwrap();
            claims +=
                body.locals().filter(|&it| !live.contains(it)).map(|it| spoil(state, it)).count();
        });
        assert_same_behaviour(body, &program.runs().concat(), &spoiled.concat());
        claims
    });
}

#[test]
fn dead_code_never_runs_or_never_matters() {
    for_all(10_000, |program| {
        let Program { scene, body, graph, .. } = program;
        let (dead, steps) = (DeadCode::new(scene, graph).unwrap(), program.runs().concat());
        for step in &steps {
            assert!(!dead.unreachable_units.contains(&step.unit));
            assert!(step.after.is_ok() || !dead.dead_assignments.contains(&step.unit));
            let mut edges = graph.edges(step.unit).filter(|edge| Some(edge.to) == step.next);
            assert!(
                step.next.is_none() || edges.any(|edge| !dead.infeasible_edges.contains(&edge))
            );
        }
        let (mut previous, mut claims) = (None, 0);
        let spoiled = program.runs_with(|unit, state| {
            let phis = std::iter::successors(body.previous(unit), |&it| body.previous(it));
            let passed = phis.take_while(|&it| body.is_phi(it));
            let done: Vec<_> = passed.collect();
            // A phi may have assigned the previous unit's local anew.
            let last = previous.replace(unit).filter(|_| done.is_empty());
            for it in done.into_iter().chain(last).filter(|it| dead.dead_assignments.contains(it)) {
                spoil(state, body.defined_local(it).unwrap());
                claims += 1;
            }
        });
        assert_same_behaviour(body, &steps, &spoiled.concat());
        claims
    });
}

fn is_dead(assignment: &str) -> bool {
    let body = parse(&format!(
        "static void f(int, int[], Cell, java.lang.Object) {{
            int n, x; long l; double d; int[] a; Cell c; java.lang.Object o;
            n := @parameter0: int; a := @parameter1: int[];
            c := @parameter2: Cell; o := @parameter3: java.lang.Object;
            {assignment}; return;
        }}"
    ));
    let Program { scene, graph, .. } = &Program::new(&body);
    DeadCode::new(scene, graph).unwrap().dead_assignments.contains(&body.unit_at(4))
}

#[test]
fn an_unused_assignment_is_dead_unless_it_may_throw_or_run_code() {
    for quiet in
        ["x = n", "x = n / 2", "d = 1.0 / 0.0", "l = (long) n", "o = \"a\"", "x = n; x = x * x"]
    {
        assert!(is_dead(quiet), "{quiet}");
    }
    for loud in [
        "x = 1 / n",
        "l = 0L % 0L",
        "x = a[n]",
        "x = lengthof a",
        "x = c.<Cell: int value>",
        "c = (Cell) o",
        "a = newarray (int)[n]",
        "x = <Meddler: int token>",
        "o = new Meddler",
        "x = staticinvoke <Main: int g()>()",
        "x = n; x = 1 / x",
    ] {
        assert!(!is_dead(loud), "{loud}");
    }
}

#[test]
fn a_store_that_only_a_handler_reads_is_not_dead() {
    let body = parse(
        "static int f() {
            int stage; java.lang.Throwable e;
            stage = 0;
          A: stage = 1; stage = staticinvoke <Main: int g()>(); stage = 2;
          B: return 0;
          H: e := @caughtexception; return stage;
            catch java.lang.Throwable from A to B with H;
        }",
    );
    let Program { scene, graph, .. } = &Program::new(&body);
    assert_eq!(
        DeadCode::new(scene, graph).unwrap().dead_assignments,
        [0, 3].map(|it| body.unit_at(it))
    );
}
