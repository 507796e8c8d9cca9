//! Available and very busy expressions.

use flowthrough_analyses::*;
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::*;
use flowthrough_jimple::Printer;

use crate::program::{Program, for_all, parse};

#[test]
fn an_available_expression_has_the_value_that_it_last_had() {
    for_all(20_000, |program| {
        let Program { scene, body, graph, .. } = program;
        let result = AvailableExpressions::new(scene, body).solve(graph).unwrap();
        let (expressions, mut cursor, mut claims) =
            (result.analysis().expressions(), result.cursor(), 0);
        for run in program.runs() {
            let mut computed = std::collections::HashMap::new();
            for step in run {
                for it in expressions.members(cursor.flow_before(step.unit).unwrap()) {
                    let now = step.before.peek(scene, expressions.value(it));
                    assert_eq!(now.ok(), Some(computed[&it]), "{it:?} at {:?}", step.unit);
                    claims += 1;
                }
                if let (Some(it), Ok(after)) = (expressions.computed_by(step.unit), step.after) {
                    computed.insert(it, after.get(body.defined_local(step.unit).unwrap()));
                }
            }
        }
        claims
    });
}

#[test]
fn a_very_busy_expression_is_computed_next_with_the_value_that_it_has_now() {
    for_all(5_000, |program| {
        let Program { scene, body, graph, .. } = program;
        let result = VeryBusyExpressions::new(scene, body).solve(graph).unwrap();
        let (expressions, mut cursor, mut claims) =
            (result.analysis().expressions(), result.cursor(), 0);
        for run in program.runs() {
            for (time, step) in run.iter().enumerate() {
                for it in expressions.members(cursor.flow_before(step.unit).unwrap()) {
                    let computes = |unit| expressions.computed_by(unit) == Some(it);
                    let Some(later) = run[time..].iter().find(|later| computes(later.unit)) else {
                        assert!(run.last().unwrap().next.is_some(), "{it:?} at {:?}", step.unit);
                        continue;
                    };
                    let local = body.defined_local(later.unit).unwrap();
                    let then = later.after.clone().map(|after| after.get(local));
                    let now = step.before.peek(scene, expressions.value(it));
                    assert_eq!(now, then, "{it:?} at {:?}", step.unit);
                    claims += 1;
                }
            }
        }
        claims
    });
}

fn show(program: &Program<'_>, expressions: &Expressions<'_>, set: &ExpressionSet) -> String {
    let printer = Printer::new(program.scene, program.body);
    let members =
        expressions.members(set).map(|it| printer.value(expressions.value(it)).to_string());
    members.collect::<Vec<_>>().join(", ")
}

/// Whether `read` is still available after `between`.
fn survives(read: &str, between: &str) -> bool {
    let body = parse(&format!(
        "static void f(Cell, SubCell, int[], long[]) {{
            int x, y; Cell c; SubCell s; int[] a; long[] b; java.lang.Object o;
            c := @parameter0: Cell; s := @parameter1: SubCell;
            a := @parameter2: int[]; b := @parameter3: long[];
            x = {read}; {between}; return;
        }}"
    ));
    let Program { scene, graph, .. } = &Program::new(&body);
    let result = AvailableExpressions::new(scene, &body).solve(graph).unwrap();
    let read = result.analysis().expressions().computed_by(body.unit_at(4));
    read.is_some_and(|read| result.flow_at_exit().unwrap().contains(read))
}

#[test]
fn a_read_of_the_heap_survives_just_what_cannot_change_it() {
    let reads = ["c.<Cell: int value>", "a[0]", "<Main: int counter>", "lengthof a"];
    for (between, expected) in [
        ("y = 1", [true, true, true, true]),
        ("s.<SubCell: int value> = 1", [false, true, true, true]),
        ("c.<Cell: long wide> = 1L", [true, true, true, true]),
        ("a[1] = 1", [true, false, true, true]),
        ("b[0] = 1L", [true, true, true, true]),
        ("<Main: int counter> = 1", [true, true, false, true]),
        ("o = new Main", [true, true, true, true]),
        ("a = newarray (int)[1]", [true, false, true, false]),
    ] {
        assert_eq!(reads.map(|read| survives(read, between)), expected, "{between}");
    }
    for barrier in [
        "staticinvoke <Main: void g()>()",
        "o = new Meddler",
        "y = <Meddler: int token>",
        "entermonitor c",
        "exitmonitor c",
        "y = s.<SubCell: int flag>",
        "<Main: int ready> = 1",
        "o = c; y = <Missing: int shared>",
    ] {
        assert_eq!(
            reads.map(|read| survives(read, barrier)),
            [false, false, false, true],
            "{barrier}"
        );
    }
    assert!(!survives("c.<Cell: int flag>", "nop") && !survives("<Missing: int shared>", "nop"));
}

/// A loop that recomputes a sum, and two arms that compute the same.
#[test]
fn the_brief_graph_gives_the_textbook_s_answers() {
    let start =
        "static void f(int, int) { int a, b, x, y; a := @parameter0: int; b := @parameter1: int;";
    let body = parse(&format!(
        "{start} x = a + b; y = a * b;
         test: if y <= x goto end; a = a + 1; x = a + b; goto test; end: return; }}"
    ));
    let (program, graph) = (Program::new(&body), UnitGraph::brief(&body));
    let result = AvailableExpressions::new(program.scene, &body).solve(&graph).unwrap();
    let after = |at| {
        show(
            &program,
            result.analysis().expressions(),
            &result.flow_after(body.unit_at(at)).unwrap(),
        )
    };
    assert_eq!([2, 3, 4, 5, 6].map(after), ["a + b", "a + b, a * b", "a + b", "", "a + b"]);

    let body = parse(&format!(
        "{start} if a <= b goto other; x = b / a; y = a - b; return;
         other: y = b / a; x = a - b; return; }}"
    ));
    let program = Program::new(&body);
    let before_test = |graph| {
        let result = VeryBusyExpressions::new(program.scene, &body).solve(graph).unwrap();
        show(
            &program,
            result.analysis().expressions(),
            &result.flow_before(body.unit_at(2)).unwrap(),
        )
    };
    let brief = UnitGraph::brief(&body);
    assert_eq!(before_test(&brief), "b / a, a - b");
    assert_eq!(before_test(&program.graph), "b / a", "the division may leave the method");
}
