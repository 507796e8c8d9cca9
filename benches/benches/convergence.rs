//! Every strategy on every generated shape, and on real methods.

use std::hint::black_box;
use std::time::Duration;

use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use flowthrough::graph::PreparedGraph;
use flowthrough::prelude::*;
use flowthrough_benches::methods;
use flowthrough_benches::synthetic::{self, Bits, Counters, SHAPES};

/// Times each strategy that stays within its budget, and reports the others.
fn strategies<'g, P, G, Kind>(
    criterion: &mut Criterion,
    name: &str,
    graphs: &'g [G],
    analysis_for: impl Fn(&'g G) -> P,
    options: &Options,
) where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    let counted = compare_strategies(graphs, &analysis_for, options, 0).expect("nothing cancels");
    let cases: Vec<_> = graphs.iter().map(|graph| (analysis_for(graph), graph)).collect();
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(counted.nodes as u64));
    for run in &counted.runs {
        let (strategy, options) = (run.strategy.name(), options.clone().strategy(run.strategy));
        if !run.converged() {
            eprintln!("{name}/{strategy}/{}: over budget", counted.nodes);
            continue;
        }
        group.bench_function(BenchmarkId::new(strategy, counted.nodes), |bencher| {
            bencher.iter(|| {
                for (analysis, graph) in &cases {
                    black_box(observe(analysis, *graph, &options, &mut ()).expect("it converged"));
                }
            });
        });
    }
}

/// Only `cargo bench` passes this flag. A test run tries each benchmark once, on small graphs.
fn is_timed() -> bool {
    std::env::args().any(|argument| argument == "--bench")
}

fn generated(criterion: &mut Criterion) {
    for (shape, generate) in SHAPES {
        for nodes in synthetic::sizes(if is_timed() { 1_000_000 } else { 100 }) {
            let (graph, options) = (generate(nodes), synthetic::options(nodes));
            let graphs = [PreparedGraph::new(&graph)];
            let name = |analysis| format!("{analysis}/{shape}");
            strategies(
                criterion,
                &name("forward"),
                &graphs,
                |_| Bits::<Forward>::analysis(),
                &options,
            );
            strategies(
                criterion,
                &name("backward"),
                &graphs,
                |_| Bits::<Backward>::analysis(),
                &options,
            );
            strategies(criterion, &name("intervals"), &graphs, |_| Counters, &options);
        }
    }
}

fn real(criterion: &mut Criterion) {
    let scene = flowthrough::jvm::open(methods::input()).expect("the input opens");
    let (mut graphs, options) = (methods::graphs(&scene).expect("it lifts"), Options::new());
    graphs.retain(|graph| is_timed() || graph.node_count() <= 100);
    strategies(
        criterion,
        "methods/live-variables",
        &graphs,
        |it| LiveVariables::new(it.body()),
        &options,
    );
    strategies(
        criterion,
        "methods/reaching-definitions",
        &graphs,
        |it| ReachingDefinitions::new(it.body()),
        &options,
    );
    strategies(criterion, "methods/constants", &graphs, |it| Constants::new(it.body()), &options);
    strategies(
        criterion,
        "methods/intervals",
        &graphs,
        |it| Intervals::new(&scene, it.body()),
        &options,
    );
}

/// There are over 400 benchmarks, so each is brief. Criterion's own flags lengthen them.
fn brief() -> Criterion {
    Criterion::default()
        .sample_size(10)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(20))
        .measurement_time(Duration::from_millis(100))
}

criterion_group!(name = benches; config = brief(); targets = generated, real);
criterion_main!(benches);
