//! Array bounds.

use flowthrough_analyses::BoundsCheck::{Fails, Passes, Unknown};
use flowthrough_analyses::*;
use flowthrough_core::flow::*;
use flowthrough_core::ir::*;
use flowthrough_ssa::{Placement, into_ssa};

use crate::intervals::check_ranges;
use crate::program::{Program, for_all, parse};

#[test]
fn distances_hold() {
    for_all(10_000, |program| {
        let result = ArrayBounds::new(program.scene, program.body).solve(&program.graph).unwrap();
        program.check_facts(&result, |known, state, unit| {
            check_ranges(known.ranges(), state, unit);
            let check = |&(integer, array, range): &(Local, Local, lattice::Interval)| {
                let is_assigned = state.locals[array.index()].is_some();
                let object = is_assigned.then(|| state.object(array).ok()).flatten();
                let length = object.map_or(0, |it| state.heap.objects[it].1);
                let Some(number) = state.locals[integer.index()] else { return };
                let distance = number.number().unwrap() - i128::from(length);
                let distance = distance.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
                assert!(range.contains(distance), "{integer:?} - {array:?} at {unit:?}");
            };
            result.analysis().distances(known).inspect(check).count()
        })
    });
}

#[test]
fn checks_pass_and_fail_as_claimed() {
    for_all(300, |program| {
        let result = ArrayBounds::new(program.scene, program.body).solve(&program.graph).unwrap();
        let mut claims = 0;
        for step in program.runs().into_iter().flatten() {
            let check = result.analysis().check(&result.flow_before(step.unit).unwrap(), step.unit);
            let thrown = step.after.err();
            if check.is_some_and(|it| it != Unknown)
                && thrown != Some(ClassName::NULL_POINTER_EXCEPTION)
            {
                assert_eq!(thrown.is_some(), check == Some(Fails), "{:?}", step.unit);
                claims += 1;
            }
        }
        claims
    });
}

fn last_check(body: &Body) -> BoundsCheck {
    let Program { scene, graph, .. } = &Program::new(body);
    let result = ArrayBounds::new(scene, body).solve(graph).unwrap();
    let check = |unit| result.analysis().check(&result.flow_before(unit)?, unit);
    body.units().rev().find_map(check).unwrap()
}

#[test]
fn proves_the_usual_loops_with_and_without_phis() {
    for (code, expected) in [
        ("i = 0; L: n = lengthof a; if i >= n goto E; a[i] = 0; i = i + 1; goto L;", Passes),
        ("i = 0; L: n = lengthof a; if i > n goto E; a[i] = 0; i = i + 1; goto L;", Unknown),
        ("i = 0; L: n = lengthof a; if i >= n goto E; b[i] = 0; i = i + 1; goto L;", Unknown),
        ("i = 0; n = lengthof a; L: if i >= n goto E; a[i] = 0; i = i + 1; goto L;", Passes),
        ("i = 0; n = lengthof a; L: if i == n goto E; a[i] = 0; i = i + 1; goto L;", Passes),
        (
            "i = 0; n = lengthof a; L: if i >= n goto E; a[i] = 0; a = b; i = i + 1; goto L;",
            Unknown,
        ),
        ("i = 0; n = lengthof a; L: if i >= n goto E; a[i] = 0; i = i + 2; goto L;", Unknown),
        ("b = a; n = lengthof b; i = 0; L: if i >= n goto E; b[i] = 0; i = i + 1; goto L;", Passes),
        ("n = lengthof a; b = a; i = 0; L: if i >= n goto E; b[i] = 0; i = i + 1; goto L;", Passes),
        ("n = lengthof a; i = n - 1; L: if i < 0 goto E; a[i] = 0; i = i + -1; goto L;", Passes),
        ("i = lengthof a; L: i = i + -1; if i < 0 goto E; a[i] = 0; goto L;", Passes),
        ("i = lengthof a; L: n = i; i = i + -1; if n <= 0 goto E; a[i] = 0; goto L;", Passes),
        ("a = newarray (int)[n]; i = 0; L: if i >= n goto E; a[i] = 0; i = i + 1; goto L;", Passes),
        ("a = newarray (int)[9]; i = 0; L: if i >= 9 goto E; a[i] = 0; i = i + 1; goto L;", Passes),
        (
            "i = 0; L: n = lengthof a; n = n - 1; if i >= n goto E; i = i + 1; a[i] = 0; goto L;",
            Passes,
        ),
        ("i = lengthof a; if i == 0 goto E; i = i - 1; i = n & i; a[i] = 0;", Passes),
        ("i = lengthof a; i = n % i; a[i] = 0;", Unknown),
        ("i = lengthof a; n = n >>> 1; i = n % i; a[i] = 0;", Passes),
        ("a[n] = 0; a[n] = 1;", Passes),
        ("a[2] = 0; a[1] = 1;", Passes),
        ("i = lengthof a; a[i] = 0;", Fails),
        ("a = newarray (int)[3]; a[3] = 0;", Fails),
        ("if n >= 0 goto E; a[n] = 0;", Fails),
        ("i = lengthof a; if i != 0 goto E; a[0] = 0;", Fails),
    ] {
        let mut body = parse(&format!(
            "static void f(int[], int[], int) {{
                int[] a, b; int i, n;
                a := @parameter0: int[]; b := @parameter1: int[]; n := @parameter2: int;
                {code} E: return;
            }}"
        ));
        assert_eq!(last_check(&body), expected, "{code}");
        let scene = Program::new(&body).scene;
        into_ssa(scene, &mut body, Placement::Pruned).unwrap();
        assert_eq!(last_check(&body), expected, "in SSA form: {code}");
    }
}
