//! Facts that outgrow their inline storage are still right.

use flowthrough_analyses::*;
use flowthrough_core::flow::*;
use flowthrough_core::ir::*;

use crate::program::{Program, parse};
use crate::shapes::{SHAPES, method};

const STATEMENTS: usize = 6_000;

fn shape(name: &str) -> Body {
    parse(&method(SHAPES.iter().find(|shape| shape.0 == name).unwrap().1, STATEMENTS))
}

#[test]
fn thousands_of_facts_reach_the_exit() {
    let body = &shape("reads between calls");
    let Program { scene, graph, .. } = &Program::new(body);
    let (pieces, end) = (STATEMENTS / 5, body.unit_at(body.unit_count() - 3));
    let result = AvailableExpressions::new(scene, body).solve(graph).unwrap();
    let (expressions, available) =
        (result.analysis().expressions(), result.flow_before(end).unwrap());
    assert_eq!(expressions.iter().len(), 2 * pieces + 1);
    assert!(
        expressions
            .members(&available)
            .eq(expressions.iter().filter(|&it| !expressions.reads_heap(it)))
    );
    for unit in body.units() {
        let Some(expression) = expressions.computed_by(unit) else { continue };
        assert!(
            matches!(body.stmt(unit), Stmt::Assign(_, value) if value == expressions.value(expression))
        );
    }
    let copies = AvailableCopies::new(body).solve(graph).unwrap().flow_before(end).unwrap();
    assert_eq!(copies.members().unwrap().len(), pieces + 2);
    let aliases = MustAlias::new(body).solve(graph).unwrap().flow_before(end).unwrap();
    assert_eq!(aliases.class_of(body.local_named("c").unwrap()).count(), pieces + 2);

    let body = &shape("constants that pile up");
    let Program { graph, .. } = &Program::new(body);
    let known = Constants::new(body).solve(graph).unwrap().flow_at_exit().unwrap();
    let numbers = (1..=STATEMENTS as i32 / 4).map(Constant::Int);
    assert!(
        known
            .iter()
            .map(|(_, constant)| constant)
            .eq([Constant::Int(7)].into_iter().chain(numbers))
    );
}

#[test]
fn every_shape_takes_a_few_visits_for_each_unit() {
    for (name, piece) in SHAPES {
        let body = &parse(&method(piece, STATEMENTS / 3));
        let Program { scene, graph, .. } = &Program::new(body);
        let statistics = [
            AvailableExpressions::new(scene, body).solve(graph).unwrap().statistics(),
            VeryBusyExpressions::new(scene, body).solve(graph).unwrap().statistics(),
            StrongLiveness::new(scene, body).solve(graph).unwrap().statistics(),
            Constants::new(body).solve(graph).unwrap().statistics(),
            MustAlias::new(body).solve(graph).unwrap().statistics(),
            Nullness::new(body).solve(graph).unwrap().statistics(),
            RuntimeTypes::new(scene, body).solve(graph).unwrap().statistics(),
        ];
        let visits = statistics.map(|it| it.visits / body.unit_count() as u64);
        assert!(visits.iter().all(|&it| it < 6), "{name}: {visits:?}");
    }
}
