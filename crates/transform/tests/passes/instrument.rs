//! Inserted code runs just when an interpreter says that it should, and misuse is refused.

use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::lattice::Interval;
use flowthrough_core::graph::{DirectedGraph, Edge, EdgeKind};
use flowthrough_core::ir::*;
use flowthrough_jimple::parse_body;
use flowthrough_testing::interpreter::{Step, run_for};
use flowthrough_testing::{generator, shapes};
use flowthrough_transform::assertions::{Assertions, Claim};
use flowthrough_transform::instrument::{Code, InstrumentError, Instrumentation};

const STEPS: usize = 100;
const EXIT: i32 = -1;

/// The mark for the place before a unit, or for an edge from it.
fn mark(from: Unit, to: Option<Unit>) -> i32 {
    (from.index() << 16 | to.map_or(0, |to| to.index() + 1)) as i32
}

fn expected_marks(body: &Body, steps: &[Step]) -> Vec<i32> {
    let of_step = |&Step { unit, next, .. }: &Step| {
        let before = (body.operation(unit) != Operation::Identity).then(|| mark(unit, None));
        before.into_iter().chain([next.map_or(EXIT, |_| mark(unit, next))])
    };
    steps.iter().flat_map(of_step).collect()
}

#[test]
fn marks_follow_the_path_of_random_programs() {
    let scene = &generator::scene();
    for seed in 0..150 {
        let body = parse_body(scene, &generator::method(seed)).unwrap();
        let graph = UnitGraph::exceptional(scene, &body);
        let mut probes = Instrumentation::new(scene, &body);
        let trace = probes.local(Type::INT);
        let set = |mark| move |code: &mut Code<'_>| code.assign(trace, Constant::Int(mark));
        probes.on_exit(set(EXIT));
        for unit in body.units() {
            if body.operation(unit) != Operation::Identity {
                probes.before(unit, set(mark(unit, None)));
            }
            let mut handlers = Vec::new();
            for edge in graph.edges(unit) {
                if !handlers.contains(&edge.to) {
                    probes.on_edge(edge, set(mark(unit, Some(edge.to))));
                }
                handlers.extend((edge.kind == EdgeKind::Handler).then_some(edge.to));
            }
        }
        let traced = probes.finish().unwrap();
        traced.validate(scene).unwrap();
        let steps = run_for(scene, &traced, seed, 8 * STEPS, |_, _| {});
        let marks = steps.iter().filter_map(|step| match traced.stmt(step.unit) {
            Stmt::Assign(it, Value::Constant(Constant::Int(mark))) if it == trace => Some(mark),
            _ => None,
        });
        let expected = expected_marks(&body, &run_for(scene, &body, seed, STEPS, |_, _| {}));
        let count = if expected.last() == Some(&EXIT) { usize::MAX } else { expected.len() };
        assert_eq!(marks.take(count).collect::<Vec<_>>(), expected, "seed {seed}");
    }
}

#[test]
fn checks_leave_random_and_huge_bodies_valid() {
    let scene = &generator::scene();
    let huge = shapes::SHAPES.iter().map(|(_, piece)| shapes::method(piece, 1_000));
    let mut total = 0;
    for text in (0..100).map(generator::method).chain(huge) {
        let mut body = parse_body(scene, &text).unwrap();
        total += Assertions::stock().insert(scene, &mut body).unwrap().total();
        body.validate(scene).unwrap();
    }
    assert!(total > 5_000, "{total}");
}

#[test]
fn a_claim_that_cannot_be_checked_is_counted() {
    let scene = &Scene::new();
    let text = "static int f(int n) { int x; if n > 0 goto done; x = 1; done: return n; }";
    let mut body = parse_body(scene, text).unwrap();
    let [n, x] = ["n", "x"].map(|name| body.local_named(name).unwrap());
    let claims = [Claim::Within(n, Interval::new(0, 9)), Claim::NonNull(n), Claim::Available];
    let assertions = Assertions::new().with("test", move |_, graph, stated| {
        let last = graph.body().last_unit().unwrap();
        let unassigned = Claim::Constant(x, Constant::Int(1));
        claims.into_iter().chain(claims).chain([unassigned]).for_each(|it| stated.before(last, it));
        Ok(())
    });
    let counts = assertions.insert(scene, &mut body).unwrap();
    assert_eq!((counts.to_string(), counts.unchecked()), ("1 (1 interval)".to_owned(), 3));
}

#[test]
fn misuse_is_an_error() {
    let scene = &Scene::new();
    let text =
        "void f() { Cell c; c = new Cell; specialinvoke c.<Cell: void <init>()>(); return; }";
    let body = parse_body(scene, text).unwrap();
    let (cell, last) = (body.local_named("c").unwrap(), body.last_unit().unwrap());
    let constructor = body.previous(last).unwrap();
    let show = scene.method_signature("Log", "show", &[Type::OBJECT], Type::VOID);
    let error = |plan: &dyn Fn(&mut Instrumentation<'_>)| {
        let mut probes = Instrumentation::new(scene, &body);
        plan(&mut probes);
        probes.finish().err()
    };
    let pass_cell = |code: &mut Code<'_>| code.call(show, &[cell.into()]);
    let (early, index) = (body.index_of(constructor), body.index_of(last));
    let unconstructed = InstrumentError::Unconstructed { unit: early, local: "c".to_owned() };
    assert_eq!(error(&|it| it.after(constructor, pass_cell)), None);
    assert_eq!(error(&|it| it.before(constructor, pass_cell)), Some(unconstructed));
    assert_eq!(
        error(&|it| it.after(last, pass_cell)),
        Some(InstrumentError::NeverCompletes(index))
    );
    let edge = Edge { from: last, to: constructor, index: 0, kind: EdgeKind::Taken };
    assert_eq!(error(&|it| it.on_edge(edge, pass_cell)), Some(InstrumentError::UnknownEdge(index)));
    let jump_away = |code: &mut Code<'_>| {
        let nowhere = code.label();
        code.push(Stmt::Goto(nowhere));
    };
    assert_eq!(error(&|it| it.at_entry(jump_away)), Some(InstrumentError::UnboundLabel));

    let textbook = flowthrough_tac::parse_body(scene, "return 1").unwrap();
    let refusal = Instrumentation::new(scene, &textbook).finish().err();
    assert_eq!(refusal, Some(InstrumentError::UnsupportedBody));
}
