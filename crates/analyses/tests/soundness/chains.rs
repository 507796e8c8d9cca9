//! Use-def and def-use chains equal a search along the edges of the graph.

use std::collections::HashSet;

use flowthrough_analyses::*;
use flowthrough_cfg::UnitGraph;
use flowthrough_core::graph::{DirectedGraph, Edge, EdgeKind};
use flowthrough_core::ir::*;

use crate::generator;
use crate::program::{Program, for_all, parse};

/// The definitions of `local` that arrive along some edges, in the order of the body.
fn search(graph: &UnitGraph<'_>, local: Local, mut edges: Vec<Edge<Unit>>) -> Vec<Unit> {
    let (body, mut seen, mut found) = (graph.body(), HashSet::new(), HashSet::new());
    while let Some(Edge { from, kind, .. }) = edges.pop() {
        if !graph.is_reachable(from) {
        } else if body.defined_local(from) == Some(local) && kind != EdgeKind::Handler {
            found.insert(from);
        } else if seen.insert(from) {
            edges.extend(graph.edges_to(from));
        }
    }
    body.units().filter(|unit| found.contains(unit)).collect()
}

/// The edges along which an operand arrives, or `None` for that of a phi whose edge the graph lacks.
fn ways_in(graph: &UnitGraph<'_>, unit: Unit, position: usize) -> Option<Vec<Edge<Unit>>> {
    let body = graph.body();
    let Stmt::Phi { predecessors, .. } = body.stmt(unit) else {
        return Some(graph.edges_to(unit).collect());
    };
    let edges = graph.edges(predecessors[position]);
    let edges: Vec<_> = edges.filter(|edge| body.phis_at(edge.to).any(|it| it == unit)).collect();
    (!edges.is_empty() || !graph.is_reachable(unit)).then_some(edges)
}

/// Returns the number of links between a definition and a use.
fn check(graph: &UnitGraph<'_>) -> usize {
    let (body, use_def) = (graph.body(), UseDefChains::new(graph).unwrap());
    let mut links = Vec::new();
    for slot in body.units().flat_map(|unit| body.operand_boxes(unit)) {
        let (unit, position, found) =
            (slot.unit(), slot.operand().unwrap(), use_def.definitions_of(slot));
        match (body.operands(unit)[position].as_local(), ways_in(graph, unit, position)) {
            (Some(local), Some(edges)) => {
                assert_eq!(found[..], search(graph, local, edges), "{slot:?}");
                assert!(body.is_phi(unit) || use_def.definitions(local, unit) == found);
            }
            (Some(_), None) => {}
            (None, _) => assert!(found.is_empty()),
        }
        links.extend(found.into_iter().map(|definition| (definition, slot)));
    }
    let def_use = DefUseChains::new(&use_def);
    for unit in body.units() {
        let uses = links.iter().filter(|link| link.0 == unit).map(|link| link.1);
        assert_eq!(def_use.uses(unit), uses.collect::<Vec<_>>());
    }
    links.len()
}

fn check_both_graphs(program: &Program<'_>) -> usize {
    check(&program.graph) + check(&UnitGraph::brief(program.body))
}

#[test]
fn chains_equal_a_search() {
    for_all(10_000, check_both_graphs);
}

/// Without their first values, locals are read before they are assigned. Moving a statement puts
/// the ids of units out of order.
#[test]
fn chains_equal_a_search_in_bodies_that_the_jvm_would_refuse() {
    let links = (0..300).map(|seed| {
        let mut body = parse(&generator::method(seed));
        let prologue: Vec<_> = body.units().take(12).collect();
        let Stmt::Assign(local, _) = body.stmt(prologue[7]) else { panic!("`i2` is assigned") };
        let moved = Stmt::Assign(local, Constant::Int(1).into());
        body.insert_before(body.unit_at(13 + seed as usize % 4), moved).unwrap();
        prologue.into_iter().for_each(|unit| body.remove(unit).unwrap());
        check_both_graphs(&Program::new(&body))
    });
    assert!(links.sum::<usize>() > 1_000);
}

#[test]
fn chains_of_textbook_code_equal_a_search() {
    let scene = Scene::new();
    for (code, links) in [
        ("y = x; x = 1", 0),
        ("if (c) { x = 1; } else { y = x; } z = x", 1),
        ("while (i < n) { y = x; x = i; i = i + 1; }", 4),
    ] {
        let body = flowthrough_tac::parse_body(&scene, code).unwrap();
        assert_eq!(check(&UnitGraph::brief(&body)), links, "{code}");
    }
}

#[test]
fn a_sole_definition_that_throws_does_not_reach_the_handler() {
    let body = parse(
        "static int f() { int x; java.lang.Throwable e;
            begin: x = staticinvoke <Main: int g()>();
            end: return x;
            handler: e := @caughtexception; return x;
            catch java.lang.Throwable from begin to end with handler; }",
    );
    assert_eq!(check(&Program::new(&body).graph), 1);
}
