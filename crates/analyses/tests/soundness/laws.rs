//! Each analysis obeys the laws that the solver relies on, and its result is a fixed point.

use flowthrough_analyses::*;
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{Options, Problem, solve};
use flowthrough_core::ir::Unit;
use flowthrough_laws::{Checker, FixedPoint, check_fixed_point};

use crate::program::{Program, for_all};

fn check<P: Problem<Kind, Point = Unit>, Kind>(analysis: P, graph: &UnitGraph<'_>) {
    assert_eq!(check_with_widening(analysis, graph), FixedPoint::Exact);
}

fn check_with_widening<P: Problem<Kind, Point = Unit>, Kind>(
    analysis: P,
    graph: &UnitGraph<'_>,
) -> FixedPoint {
    Checker::new().cases(16).check(&analysis, graph).unwrap_or_else(|it| panic!("{it}"));
    let result = solve(analysis, graph, &Options::new(), &mut ()).unwrap();
    check_fixed_point(&result).unwrap_or_else(|it| panic!("{it}"))
}

#[test]
fn the_analyses_obey_the_laws() {
    let mut seen = 0;
    for_all(50, |Program { scene, body, graph, .. }| {
        seen += 1;
        if seen % 9 != 0 {
            return 0;
        }
        check(AvailableExpressions::new(scene, body), graph);
        check(VeryBusyExpressions::new(scene, body), graph);
        check(AvailableCopies::new(body), graph);
        check(DefiniteAssignment::new(body), graph);
        check(StrongLiveness::new(scene, body), graph);
        check(Constants::new(body), graph);
        check(Constants::without_learning(body), graph);
        check(MustAlias::new(body), graph);
        check(Nullness::new(body), graph);
        check(RuntimeTypes::new(scene, body), graph);
        check_with_widening(Intervals::new(scene, body), graph);
        check_with_widening(ArrayBounds::new(scene, body), graph);
        1
    });
}
