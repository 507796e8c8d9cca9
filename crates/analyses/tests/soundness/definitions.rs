//! The graph, and which definitions reach where.

use flowthrough_analyses::*;
use flowthrough_core::flow::*;
use flowthrough_core::graph::DirectedGraph;

use crate::program::for_all;

#[test]
fn every_step_follows_an_edge() {
    for_all(10_000, |program| {
        let (graph, steps) = (&program.graph, program.runs().concat());
        for step in &steps {
            assert!(match (step.next, step.after.is_ok()) {
                (Some(next), true) => graph.successors(step.unit).any(|it| it == next),
                (Some(next), false) => graph.handlers(step.unit).any(|it| it == next),
                (None, true) => graph.is_tail(step.unit),
                (None, false) => graph.escapes(step.unit),
            });
        }
        steps.len()
    });
}

#[test]
fn a_local_that_has_a_value_has_a_reaching_definition() {
    for_all(10_000, |program| {
        let result = ReachingDefinitions::new(program.body).solve(&program.graph).unwrap();
        program.check_facts(&result, |reaching, state, unit| {
            let assigned = program.body.locals().filter(|it| state.locals[it.index()].is_some());
            let is_reached = |it| result.analysis().units_for(it, reaching).next().is_some();
            assigned.inspect(|&it| assert!(is_reached(it), "{it:?} at {unit:?}")).count()
        })
    });
}
