//! Each step from class files or Jimple to def-use chains, over all methods of one input.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use flowthrough::prelude::*;
use flowthrough::{jimple, jvm};
use flowthrough_benches::{jobs, methods};

type Job = fn(&Scene, &UnitGraph<'_>) -> usize;

const JOBS: &[(&str, Job)] = &[
    ("graph", |scene, graph| black_box(UnitGraph::exceptional(scene, graph.body())).node_count()),
    ("live-variables", |_, graph| jobs::solve_only(LiveVariables::new(graph.body()), graph)),
    ("live-variables-read", |_, graph| {
        jobs::solve_and_read(LiveVariables::new(graph.body()), graph)
    }),
    ("reaching-definitions", |_, graph| {
        jobs::solve_only(ReachingDefinitions::new(graph.body()), graph)
    }),
    ("reaching-definitions-read", |_, graph| {
        jobs::solve_and_read(ReachingDefinitions::new(graph.body()), graph)
    }),
    ("together", |scene, graph| jobs::together(scene, graph.body())),
    ("together-read", |scene, graph| jobs::together_and_read(scene, graph.body())),
    ("use-def", |_, graph| jobs::use_def(graph)),
    ("use-def-read", |_, graph| jobs::use_def_and_read(graph)),
    ("def-use", |_, graph| jobs::def_use(graph)),
];

fn framework(criterion: &mut Criterion) {
    let open = || jvm::open(methods::input()).expect("the input opens");
    let scene = open();
    let graphs = methods::graphs(&scene).expect("it lifts");
    let print = |class| jimple::print_class(&scene, class).expect("it has been lifted");
    let texts: Vec<_> = scene.application_classes().map(print).collect();
    let mut group = criterion.benchmark_group("framework");

    group.throughput(Throughput::Bytes(texts.iter().map(|text| text.len() as u64).sum()));
    group.bench_function("parse", |bencher| {
        let parse = |text: &String| jimple::parse(&scene, text).expect("it parses").len();
        bencher.iter(|| texts.iter().map(parse).sum::<usize>());
    });

    group.throughput(Throughput::Elements(graphs.iter().map(|it| it.node_count() as u64).sum()));
    group.bench_function("lift", |bencher| {
        // This scene keeps no body, so each round lifts them all again.
        let scene = open();
        let lift = |method: &Method| method.transient_body(&scene).expect("it lifts").unit_count();
        bencher.iter(|| scene.concrete_methods().map(lift).sum::<usize>());
    });
    for &(name, job) in JOBS {
        group.bench_function(name, |bencher| {
            bencher.iter(|| graphs.iter().map(|graph| job(&scene, graph)).sum::<usize>());
        });
    }
}

fn brief() -> Criterion {
    Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
}

criterion_group!(name = benches; config = brief(); targets = framework);
criterion_main!(benches);
