//! Inserted code runs where it should, and verifies.

use std::sync::LazyLock;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::graph::{DirectedGraph, EdgeKind};
use flowthrough_core::ir::{BinaryOp, Body, Operation, Stmt, Type, Value};
use flowthrough_transform::instrument::{Code, Instrumentation};

use crate::program::Program;

static FLOW: LazyLock<Program> = LazyLock::new(|| Program::compile(&["Flow.java", "Probe.java"]));

fn call(code: &mut Code<'_>, name: &str) {
    code.call(code.scene().method_signature("library.Probe", name, &[], Type::VOID), &[]);
}

fn say(code: &mut Code<'_>, text: &str) {
    let say = code.scene().method_signature("library.Probe", "say", &[Type::STRING], Type::VOID);
    code.call(say, &[code.string(text)]);
}

/// The lines that the program prints, joined with commas, when one method is instrumented.
fn trace(
    method: &str,
    arguments: &[&str],
    plan: impl Fn(&Body, &mut Instrumentation<'_>),
) -> String {
    let classes = FLOW.rewrite(|body| {
        if FLOW.name(body) == method {
            let mut probes = Instrumentation::new(&FLOW.scene, body);
            plan(body, &mut probes);
            *body = probes.finish().unwrap();
        }
    });
    FLOW.output(&classes, &[&["Flow"], arguments].concat()).trim().replace('\n', ", ")
}

#[test]
#[ignore = "needs a JDK"]
fn code_at_every_place_changes_nothing_and_keeps_methods_compilable() {
    let classes = FLOW.rewrite(|body| {
        let graph = UnitGraph::exceptional(&FLOW.scene, body);
        let mut probes = Instrumentation::new(&FLOW.scene, body);
        let hit = |code: &mut Code<'_>| call(code, "hit");
        probes.at_entry(hit);
        probes.once_constructed(hit);
        probes.on_exit(hit);
        for unit in body.units() {
            probes.before(unit, hit);
            if body.falls_through(unit) || body.branches(unit) {
                probes.after(unit, hit);
            }
            graph.edges(unit).for_each(|edge| probes.on_edge(edge, hit));
        }
        *body = probes.finish().unwrap();
    });
    // The JIT compilers refuse a method whose monitors they cannot pair, and this logs why.
    let compiled =
        ["-Xcomp", "-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,Flow*::*"];
    let rest = ["-Xlog:monitormismatch=info", "Flow", "construct", "lock", "choose", "divide"];
    let arguments = [&compiled[..], &rest].concat();
    assert_eq!(FLOW.output(&classes, &arguments), FLOW.output(&FLOW.original(), &arguments));
}

#[test]
#[ignore = "needs a JDK"]
fn a_constructor_exits_once_before_or_after_super() {
    let trace = trace("Flow$Inner.<init>", &["construct"], |body, probes| {
        let show =
            FLOW.scene.method_signature("library.Probe", "show", &[Type::OBJECT], Type::VOID);
        probes.at_entry(|code| say(code, "in"));
        probes.once_constructed(|code| code.call(show, &[body.this_local().unwrap().into()]));
        probes.on_exit(|code| say(code, "out"));
    });
    assert_eq!(
        trace,
        "in, inner of Flow, out, = 0, in, out, ! ArithmeticException, \
         in, inner of Flow, out, ! IllegalStateException"
    );
}

#[test]
#[ignore = "needs a JDK"]
fn an_exit_that_throws_is_not_repeated() {
    let trace = trace("Flow.locked", &["arm", "lock"], |_, probes| {
        probes.on_exit(|code| {
            say(code, "out");
            call(code, "explode");
        });
    });
    assert_eq!(trace, ["out, ! UnsupportedOperationException"; 3].join(", "));
}

#[test]
#[ignore = "needs a JDK"]
fn handlers_catch_inserted_code_only_if_asked_and_monitors_are_released() {
    let explode_in_monitors = |is_caught: bool| {
        trace("Flow.locked", &["arm", "lock"], |body, probes| {
            let twice = body.units().find(|&it| body.operation(it) == Operation::Invoke).unwrap();
            probes.on_throw(|code, _| say(code, "thrown"));
            probes.after(twice, |code| {
                call(code, "explode");
                if is_caught {
                    code.let_handlers_catch();
                }
            });
        })
    };
    let escape = "thrown, ! UnsupportedOperationException";
    assert_eq!(explode_in_monitors(false), format!("= -1, {escape}, {escape}"));
    assert_eq!(explode_in_monitors(true), "= -1, = -2, = -2");
}

#[test]
#[ignore = "needs a JDK"]
fn edges_between_the_same_units_are_told_apart() {
    let trace = trace("Flow.choose", &["choose"], |body, probes| {
        let graph = UnitGraph::exceptional(&FLOW.scene, body);
        for edge in body.units().filter(|&it| body.branches(it)).flat_map(|it| graph.edges(it)) {
            probes.on_edge(edge, |code| say(code, &format!("{:?} {}", edge.kind, edge.index)));
        }
    });
    assert_eq!(trace, "Taken 1, Case 0, = 10, Taken 1, Case 1, = 10, FallThrough 0, Case 2, = 10");
}

#[test]
#[ignore = "needs a JDK"]
fn edges_to_one_handler_are_told_apart() {
    let trace = trace("Flow.divide", &["divide"], |body, probes| {
        let graph = UnitGraph::exceptional(&FLOW.scene, body);
        for unit in body.units() {
            if let Stmt::Assign(_, Value::Binary(BinaryOp::Div, _, divisor)) = body.stmt(unit) {
                let edge = graph.edges(unit).find(|it| it.kind == EdgeKind::Handler).unwrap();
                let name = body.source_name(divisor.as_local().unwrap()).unwrap();
                probes.on_edge(edge, |code| say(code, name));
            }
        }
    });
    assert_eq!(trace, "b, = -1, a, = -1, = 9");
}
