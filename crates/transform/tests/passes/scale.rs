//! Huge bodies come out valid, with long chains followed to their ends.

use flowthrough_core::ir::Scene;
use flowthrough_testing::{generator, shapes};
use flowthrough_transform::Pipeline;

const STATEMENTS: usize = 3_000;

#[test]
fn every_shape_stays_valid() {
    let scene = &generator::scene();
    for (name, piece) in shapes::SHAPES {
        let text = shapes::method(piece, STATEMENTS);
        let mut body = flowthrough_jimple::parse_body(scene, &text).unwrap();
        let outcome = Pipeline::optimize().validating(true).run(scene, &mut body);
        assert!(outcome.unwrap_or_else(|error| panic!("{name}: {error}")));
    }
}

#[test]
fn a_deep_nest_is_optimised() {
    let (scene, depths) = (&Scene::new(), 0..STATEMENTS / 3);
    let heads: String =
        depths.clone().map(|it| format!("L{it}: dead = y * {it}; y = y + n;")).collect();
    let latches: String =
        depths.clone().rev().map(|it| format!("if y < {it} goto L{it};")).collect();
    let mut body =
        flowthrough_tac::parse_body(scene, &format!("{heads} {latches} return y")).unwrap();
    Pipeline::optimize().validating(true).run(scene, &mut body).unwrap();
    assert_eq!(body.unit_count(), 2 * depths.len() + 1);
}

#[test]
fn chains_collapse() {
    let scene = &Scene::new();
    let links = ["x# = x^;", "x# = x^ + 0;", "x# = n; goto L#; print(#); L#: nop;"];
    for link in links {
        let piece =
            |it: usize| link.replace('#', &it.to_string()).replace('^', &(it - 1).to_string());
        let chain: String = (1..=STATEMENTS).map(piece).collect();
        let mut body =
            flowthrough_tac::parse_body(scene, &format!("x0 = n; {chain} return x{STATEMENTS}"))
                .unwrap();
        Pipeline::optimize().run(scene, &mut body).unwrap();
        assert_eq!(crate::listing(scene, &body), "  0: return n\n", "{link}");
    }
}
