//! What a solver does to an `Environment`, by the number of locals that have a value.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use flowthrough::flow::lattice::{Environment, Flat, Lattice};

type Constants = Environment<usize, Flat<i64>>;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for size in [10, 1_000, 10_000] {
        let original: Constants = (0..size).map(|key| (key, Flat::Value(key as i64))).collect();
        let with_top_at = |key| {
            let mut changed = original.clone();
            changed.set(key, Flat::Top);
            changed
        };
        let (left, right) = (with_top_at(size / 2), with_top_at(size - 1));
        let mut measure = |name: &str, job: &dyn Fn(&mut Constants)| {
            let mut working = original.clone();
            criterion.bench_with_input(BenchmarkId::new(name, size), &(), |bencher, ()| {
                bencher.iter(|| job(black_box(&mut working)));
            });
        };
        measure("get", &|it| _ = black_box(it.get(black_box(size - 1))));
        measure("copy", &|it| it.clone_from(&left));
        measure("compare", &|it| _ = black_box(*it == right));
        measure("copy and set", &|it| {
            it.clone_from(&left);
            it.set(size - 1, Flat::Top);
        });
        measure("copy and join", &|it| {
            it.clone_from(&left);
            it.join(&right);
        });
    }
    criterion.final_summary();
}
