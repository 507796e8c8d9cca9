//! Textbook code has the textbook's answers.

use flowthrough_analyses::*;
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::*;
use flowthrough_core::ir::*;
use flowthrough_tac::{Printer, parse_body};

/// The expressions that are available at the end.
fn available(code: &str) -> String {
    let scene = Scene::new();
    let body = parse_body(&scene, code).unwrap();
    let (graph, printer) = (UnitGraph::brief(&body), Printer::new(&scene, &body));
    let result = AvailableExpressions::new(&scene, &body).solve(&graph).unwrap();
    let (expressions, set) = (result.analysis().expressions(), result.flow_at_exit().unwrap());
    let members =
        expressions.members(&set).map(|it| printer.value(expressions.value(it)).to_string());
    members.collect::<Vec<_>>().join(", ")
}

#[test]
fn stores_and_calls_kill_reads_of_arrays() {
    assert_eq!(available("x = a[i]; y = i < j; z = -i"), "a[i], i < j, -i");
    assert_eq!(available("x = a[i]; y = i + j; b[j] = y"), "i + j");
    assert_eq!(available("x = a[i]; y = i + j; z = f(y)"), "i + j");
    assert_eq!(available("y = p - 1; do { z = y / 5; y = z * 2; } while (z < 9);"), "p - 1, z * 2");
}

#[test]
fn an_input_is_no_constant_until_it_is_tested() {
    let scene = Scene::new();
    let code =
        "y = 1 << 65; z = y < 3; if (n == 2) { x = n + z; } else { x = 3; } if (z) { w = n; }";
    let body = parse_body(&scene, code).unwrap();
    let graph = UnitGraph::brief(&body);
    let known = Constants::new(&body).solve(&graph).unwrap().flow_at_exit().unwrap();
    let values = ["y", "z", "x", "n", "w"].map(|name| known.get(body.local_named(name).unwrap()));
    assert_eq!(values, [Some(2), Some(1), Some(3), None, None].map(|it| it.map(Constant::Long)));
}
