//! The jobs that are timed, written as a user would write them. Each returns a count that depends
//! on its work, so that none of it can be optimised away.

use flowthrough::prelude::*;

/// Solves an analysis, and counts the solver's visits.
pub fn solve_only<P, Kind>(analysis: P, graph: &UnitGraph<'_>) -> usize
where
    P: Problem<Kind, Point = Unit>,
{
    let result = solve(analysis, graph, &Options::new(), &mut ()).expect("it converges");
    std::hint::black_box(&result).statistics().visits as usize
}

/// Solves an analysis, and adds up the sizes of the facts before all units.
pub fn solve_and_read<P, Kind>(analysis: P, graph: &UnitGraph<'_>) -> usize
where
    P: Problem<Kind, Point = Unit, Fact: FlowSet>,
{
    let result = solve(analysis, graph, &Options::new(), &mut ()).expect("it converges");
    let mut cursor = result.cursor();
    graph.nodes().map(|unit| cursor.flow_before(unit).map_or(0, FlowSet::len)).sum()
}

/// Builds the exceptional graph, and solves live variables and reaching definitions on it.
pub fn together(scene: &Scene, body: &Body) -> usize {
    let graph = UnitGraph::exceptional(scene, body);
    solve_only(LiveVariables::new(body), &graph)
        + solve_only(ReachingDefinitions::new(body), &graph)
}

/// As [`together`], reading the facts before all units.
pub fn together_and_read(scene: &Scene, body: &Body) -> usize {
    let graph = UnitGraph::exceptional(scene, body);
    solve_and_read(LiveVariables::new(body), &graph)
        + solve_and_read(ReachingDefinitions::new(body), &graph)
}

/// Builds the use-def chains.
pub fn use_def(graph: &UnitGraph<'_>) -> usize {
    std::hint::black_box(UseDefChains::new(graph).expect("it converges"));
    1
}

/// Builds the use-def chains, and counts the definitions of every use.
pub fn use_def_and_read(graph: &UnitGraph<'_>) -> usize {
    let (body, chains) = (graph.body(), UseDefChains::new(graph).expect("it converges"));
    let slots = body.units().flat_map(|unit| body.operand_boxes(unit));
    slots.map(|slot| chains.definitions_of(slot).len()).sum()
}

/// Builds the chains in both directions.
pub fn def_use(graph: &UnitGraph<'_>) -> usize {
    std::hint::black_box(DefUseChains::new(&UseDefChains::new(graph).expect("it converges")));
    1
}
