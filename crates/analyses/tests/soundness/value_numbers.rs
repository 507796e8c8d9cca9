//! Global value numbering.

use std::collections::HashMap;

use flowthrough_analyses::*;
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::*;
use flowthrough_ssa::{Placement, into_ssa};

use crate::program::{Program, for_all, parse};

#[test]
fn locals_with_one_number_are_equal_where_both_are_assigned() {
    for_all(50_000, |program| {
        let Ok(numbering) = ValueNumbering::new(&program.graph) else { return 0 };
        let assigned = DefiniteAssignment::new(program.body).solve(&program.graph).unwrap();
        let (mut cursor, mut claims) = (assigned.cursor(), 0);
        for step in program.runs().concat() {
            let mut values = HashMap::new();
            for local in cursor.flow_before(step.unit).unwrap().members().unwrap().iter() {
                let (number, value) = (numbering.number(local), step.before.get(local));
                let expected = match number {
                    ValueNumber::Constant(constant) => Some(constant.into()),
                    ValueNumber::Local(_) => values.insert(number, value),
                };
                assert!(expected.is_none_or(|it| it == value), "{local:?} at {:?}", step.unit);
                claims += usize::from(expected.is_some());
            }
        }
        claims
    });
}

/// Whether `x` and `y` have the same number after some code.
fn are_equal(code: &str) -> bool {
    let declared: String = (0..=40).map(|it| format!("t{it}, ")).collect();
    let mut body = parse(&format!(
        "static int f(int, int, int[]) {{
            int {declared} a, b, x, y; int[] cells;
            a := @parameter0: int; b := @parameter1: int; cells := @parameter2: int[];
            {code}; a = x - y; return a;
        }}"
    ));
    let (scene, last) = (Program::new(&body).scene, body.unit_at(body.unit_count() - 2));
    into_ssa(scene, &mut body, Placement::Pruned).unwrap();
    let numbering = ValueNumbering::new(&UnitGraph::exceptional(scene, &body)).unwrap();
    let locals: Vec<_> = body.used_locals(last).collect();
    numbering.are_equal(locals[0], locals[1])
}

#[test]
fn finds_equal_values_across_copies_joins_and_loops() {
    for (code, expected) in [
        ("x = a * b; t0 = a; y = b * t0", true),
        ("x = a - b; y = b - a", false),
        ("x = 2 + 3; x = x * a; y = a * 5", true),
        ("x = lengthof cells; y = lengthof cells", true),
        ("x = cells[0]; cells[a] = b; y = cells[0]", false),
        ("x = a; y = a; if a > b goto E; x = b; y = b; E: nop", true),
        ("x = a; y = b; if a > b goto E; x = b; y = a; E: nop", false),
        ("x = a; y = a; if a > b goto D; x = b; D: if a > 0 goto E; y = b; E: nop", false),
        ("x = a; y = a; L: x = x + 1; y = y + 1; if x < b goto L", true),
        ("x = a; y = a; L: x = x + 1; y = y + 2; if x < b goto L", false),
        ("x = a; y = a; L: t0 = x; x = y; y = t0; if x < b goto L", true),
    ] {
        assert_eq!(are_equal(code), expected, "{code}");
    }
}

#[test]
fn a_chain_too_long_to_follow_is_not_taken_for_equal() {
    let start: String = (0..=40).map(|it| format!("t{it} = 0; ")).collect();
    let shift: String = (0..40).map(|it| format!("t{it} = t{}; ", it + 1)).collect();
    let chain = format!("{start} L: {shift} t40 = a; if t0 < b goto L");
    assert!(!are_equal(&format!("{chain}; x = t0; y = 0")));
    assert!(are_equal(&format!("{chain}; x = t0 + 1; y = 1 + t0")));
}
