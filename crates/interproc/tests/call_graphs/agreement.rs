//! On random programs, points-to equals the naive solver, and the three graphs nest.

use std::cell::Cell;
use std::collections::BTreeSet;

use flowthrough_interproc::{CallGraph, Context, Origin, PointsTo, PointsToOptions, Program};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::naive::{Naive, Name, Pointer};
use crate::random::{FIRST_STATIC, LOCALS, NAMES, Sample, sample};
use crate::{graphs, name, scene};

/// It calls `C0.s` with `null`.
const MAIN: &str = "class Main { static void main() {
    staticinvoke <C0: java.lang.Object s(java.lang.Object)>(null); return; } }";

fn for_samples(cases: u32, check: impl Fn(&Sample, &Program)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let run = |sample: Sample| {
        check(&sample, &Program::from_main(&scene(&(sample.jimple() + MAIN)), "Main"));
        Ok(())
    };
    TestRunner::new(config).run(&sample(), run).unwrap();
}

fn text((class, name): Name) -> String {
    format!("C{class}.{}", NAMES[name])
}

/// Each pair of a local and an allocation site that it points to.
fn facts(result: &PointsTo) -> BTreeSet<String> {
    let (graph, mut facts) = (result.call_graph(), BTreeSet::new());
    for method in graph.methods() {
        let body = graph.body(method).unwrap();
        for local in (0..LOCALS).filter_map(|it| body.local_named(&format!("v{it}"))) {
            for object in result.points_to(method, local).iter() {
                let Origin::Site(site) = result.allocation(object).origin else { panic!() };
                let host = graph.body(site.method).unwrap();
                let target = host.local_name(host.defined_local(site.unit).unwrap());
                let (from, to) = (name(graph, method), name(graph, site.method));
                facts.insert(format!("{from}.{} {to}.{target}", body.local_name(local)));
            }
        }
    }
    facts
}

fn agrees(context: Context, heap_depth: usize, cases: u32) {
    let count = Cell::new(0);
    for_samples(cases, |sample, program| {
        let result =
            program.points_to_with(PointsToOptions::from(context).heap_depth(heap_depth)).unwrap();
        let naive = Naive::solve(sample, (0, FIRST_STATIC), context, heap_depth);
        let mut expected = BTreeSet::new();
        for (pointer, objects) in &naive.sets {
            let Pointer::Local((method, _), local) = pointer else { continue };
            let sites = objects.iter().map(|it| format!("{}.n{}", text(it.site.0), it.site.1));
            expected.extend(sites.map(|site| format!("{}.v{local} {site}", text(*method))));
        }
        assert_eq!(facts(&result), expected, "{}", sample.jimple());
        count.set(count.get() + expected.len());

        let graph = result.call_graph();
        let edges = graph.methods().skip(1).flat_map(|it| graph.edges_from(it));
        let edges = edges.map(|it| (name(graph, it.site.method), name(graph, it.callee)));
        let expected = naive.edges.iter().map(|&(caller, callee)| (text(caller), text(callee)));
        assert_eq!(BTreeSet::from_iter(edges), expected.collect());
        assert_eq!(graph.unresolved(), []);
    });
    assert!(count.get() > 20 * cases as usize, "the programs are too trivial: {count:?}");
}

#[test]
fn without_context() {
    agrees(Context::Insensitive, 0, 60);
}

#[test]
fn with_call_sites() {
    agrees(Context::CallSites(1), 0, 20);
    agrees(Context::CallSites(2), 1, 8);
}

#[test]
fn with_objects() {
    agrees(Context::Objects(1), 1, 15);
    agrees(Context::Objects(2), 1, 15);
}

#[test]
fn with_types() {
    agrees(Context::Types(2), 1, 20);
}

#[test]
fn the_three_graphs_nest() {
    let edges = |graph: &CallGraph| -> BTreeSet<_> {
        let edges = graph.methods().flat_map(|it| graph.edges_from(it));
        edges
            .map(|it| (name(graph, it.site.method), it.site.unit, name(graph, it.callee)))
            .collect()
    };
    let differences = Cell::new([0; 2]);
    for_samples(40, |_, program| {
        let [cha, rta, points_to] = graphs(program).each_ref().map(edges);
        assert!(points_to.is_subset(&rta) && rta.is_subset(&cha));
        let [first, second] = differences.get();
        differences.set([first + cha.len() - rta.len(), second + rta.len() - points_to.len()]);
    });
    assert!(!differences.get().contains(&0), "the algorithms never differ");
}
