//! Data dependences through the heap and exceptions, against a search from each write.

use flowthrough_analyses::program_dependences;
use flowthrough_cfg::{Exceptions, UnitGraph};
use flowthrough_core::graph::DirectedGraph;
use flowthrough_core::ir::{Body, Scene, Unit};
use flowthrough_laws::graphs::seeded;
use flowthrough_ssa::{Placement, into_ssa};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

const ALL: u8 = !0;

/// Statements, each with the parts of the heap that it reads and writes, as bits.
const STATEMENTS: &[(&str, u8, u8)] = &[
    ("x = a.<A: int f>", 1, 0),
    ("a.<B: int f> = 1", 0, 1),
    ("x = a.<A: int g>", 2, 0),
    ("a.<A: int g> = 1", 0, 2),
    ("x = ints[0]", 4, 0),
    ("ints[1] = 1", 0, 4),
    ("longs[1] = 1L", 0, 8),
    ("x = a.<A: int shared>", ALL, ALL),
    ("x = a.<Missing: int h>", ALL, ALL),
    ("staticinvoke <A: void run()>()", ALL, ALL),
    ("entermonitor a", ALL, ALL),
    ("if 0 < 1 goto TARGET", 0, 0),
    ("if 1 < 2 goto TARGET", 0, 0),
    ("goto TARGET", 0, 0),
];

const PARAMETERS: usize = 3;

fn scene() -> Scene {
    let mut scene = Scene::new();
    let classes = "class A { int f; int g; volatile int shared; } class B extends A {}";
    for class in flowthrough_jimple::parse(&scene, classes).unwrap() {
        scene.add_class(class).unwrap();
    }
    scene
}

fn method(scene: &Scene, code: &str) -> Body {
    let text = format!(
        "static int f(B, int[], long[]) {{
            B a; int[] ints; long[] longs; int x; java.lang.Throwable e;
            a := @parameter0: B; ints := @parameter1: int[]; longs := @parameter2: long[];
            {code}
        }}"
    );
    flowthrough_jimple::parse_body(scene, &text).unwrap()
}

fn later_than(graph: &UnitGraph<'_>, unit: Unit) -> Vec<Unit> {
    let (mut found, mut pending) = (Vec::new(), vec![unit]);
    while let Some(unit) = pending.pop() {
        for edge in graph.edges(unit) {
            if !found.contains(&edge.to) {
                found.push(edge.to);
                pending.push(edge.to);
            }
        }
    }
    found
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_read_depends_on_the_writes_that_may_come_before(
        steps in vec((select(STATEMENTS), any::<Index>()), 1..14),
        resumption in any::<Index>(),
    ) {
        let label = |index: &Index| format!("l{}", index.index(steps.len()));
        let line = |(number, (statement, target)): (usize, &((&str, _, _), _))| {
            format!("l{number}: {};", statement.0.replace("TARGET", &label(target)))
        };
        let lines: String = steps.iter().enumerate().map(line).collect();
        let scene = scene();
        let body = method(&scene, &format!(
            "{lines} end: return 0; handler: e := @caughtexception; goto {};
             catch java.lang.Throwable from l0 to end with handler;",
            label(&resumption),
        ));
        let graph = UnitGraph::exceptional(&scene, &body);
        let dependences = program_dependences(&scene, &graph, Exceptions::All).unwrap();
        let step = |unit| Some(steps.get(body.index_of(unit).checked_sub(PARAMETERS)?)?.0);
        for unit in body.units().filter(|&unit| step(unit).is_some() && graph.is_reachable(unit)) {
            let written = step(unit).unwrap().2;
            let mut expected = later_than(&graph, unit);
            expected.retain(|&later| step(later).is_some_and(|it| it.1 & written != 0));
            expected.extend(graph.handlers(unit));
            expected.sort_unstable();
            prop_assert_eq!(dependences.data_users(unit), expected);
        }
    }
}

#[test]
fn a_phi_depends_on_the_branch_that_chooses_between_its_constants() {
    let scene = scene();
    let code = "(0) if a == null goto end; (1) nop; end: x = Phi(1 #0, 2 #1); return x;";
    let mut body = method(&scene, code);
    into_ssa(&scene, &mut body, Placement::Pruned).unwrap();
    let graph = UnitGraph::exceptional(&scene, &body);
    let dependences = program_dependences(&scene, &graph, Exceptions::All).unwrap();
    assert_eq!(
        dependences.backward_slice(body.last_unit()),
        [0, 3, 4, 5, 6].map(|it| body.unit_at(it))
    );
}
