//! Intervals.

use flowthrough_analyses::*;
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::*;
use flowthrough_core::ir::*;

use crate::program::{for_all, parse};
use crate::state::State;

/// Returns the number of claims.
pub fn check_ranges(ranges: &Ranges, state: &State, unit: Unit) -> usize {
    for (local, range) in ranges.iter() {
        let number = state.get(local).number().unwrap() as i64;
        assert!(range.contains(number), "{local:?} is {number}, not in {range}, at {unit:?}");
    }
    for (array, range) in ranges.lengths() {
        let length = state.heap.objects[state.object(array).unwrap()].1;
        assert!(range.contains(length.into()), "{array:?} has {length}, not {range}, at {unit:?}");
    }
    ranges.iter().count() + ranges.lengths().count()
}

#[test]
fn values_and_lengths_lie_in_their_intervals() {
    for_all(100_000, |program| {
        let result = Intervals::new(program.scene, program.body).solve(&program.graph).unwrap();
        program.check_facts(&result, check_ranges)
    });
}

/// The interval of `i` before the last unit.
fn last_interval(scene: &Scene, body: &Body) -> String {
    let graph = UnitGraph::exceptional(scene, body);
    let result = Intervals::new(scene, body).solve(&graph).unwrap();
    let ranges = result.flow_before(body.last_unit().unwrap());
    ranges.map_or("unreached".into(), |it| it.get(body.local_named("i").unwrap()).to_string())
}

#[test]
fn textbook_loops_end_with_exact_bounds() {
    for (code, expected) in [
        ("i = 0; while (i < 100) { i = i + 1 }", "[100, 100]"),
        ("i = 0; while (i != 100) { i = i + 1 }", "[100, 100]"),
        ("i = 0; while (i < 100) { i = i + 7 }", "[100, 106]"),
        ("i = 100; while (i > 3) { i = i - 1 }", "[3, 3]"),
        ("i = 0; while (c) { if (i < 40) { i = i + 1 } }", "[0, 40]"),
        ("i = 0; while (i < 10) { j = 0; while (j < i) { j = j + 1 } i = i + 1 }", "[10, 10]"),
        ("i = 0; do { i = i + 1 } while (i < n);", "[1, +∞]"),
        ("i = 0; while (c) { i = i + 1 }", "[-∞, +∞]"),
        ("i = 9223372036854775807; i = i + 1", "[-9223372036854775808, -9223372036854775808]"),
        ("t = i < 5; if (t) { i = 5 }", "[5, +∞]"),
        ("a = new[8]; x = a[i]", "[0, 7]"),
        ("i = !n; i = ~i", "[-2, -1]"),
    ] {
        let scene = Scene::new();
        let body = flowthrough_tac::parse_body(&scene, &format!("{code}\nreturn i")).unwrap();
        assert_eq!(last_interval(&scene, &body), expected, "{code}");
    }
}

#[test]
fn knows_what_the_jvm_guarantees() {
    const ANY: &str = "[-∞, +∞]";
    for (code, expected) in [
        ("i = b;", ANY),
        ("i = (byte) n;", "[-128, 127]"),
        ("i = a[0];", "[0, 65535]"),
        ("i = <Main: boolean flag>;", "[0, 1]"),
        ("i = staticinvoke <Main: short g()>();", "[-32768, 32767]"),
        ("i = lengthof a;", "[0, 2147483647]"),
        ("n = lengthof a; if n < 3 goto Out; i = lengthof a;", "[3, 2147483647]"),
        ("i = n & 15;", "[0, 15]"),
        ("i = n >>> 28;", "[0, 15]"),
        ("i = n % 10;", "[-9, 9]"),
        ("i = lengthof a; i = i + 1;", ANY),
        ("i = 0; n = n / i;", "unreached"),
        ("l = (long) n; i = l cmp 5L; if i >= 0 goto Out; i = n;", "[-2147483648, 4]"),
        ("l = (long) n; i = l cmp 2147483648L;", "[-1, -1]"),
        ("i = n & 1; tableswitch(i) { case 0: goto Out; default: goto L; }; L: nop;", "[1, 1]"),
        ("i = 10; L: n = i; i = i - 1; if n > 0 goto L;", "[-1, -1]"),
    ] {
        let body = parse(&format!(
            "static void f(int, byte, char[]) {{
                int n, i; byte b; char[] a; long l;
                n := @parameter0: int; b := @parameter1: byte; a := @parameter2: char[];
                {code} goto End; Out: return; End: return;
            }}"
        ));
        assert_eq!(
            last_interval(crate::program::Program::new(&body).scene, &body),
            expected,
            "{code}"
        );
    }
}
