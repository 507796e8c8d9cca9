//! Runs the scalar analyses on every method of some inputs, on one thread. It reports their times,
//! checks their laws on a sample, and compares sparse constants with dense ones at every use.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use flowthrough::jvm::ClassPath;
use flowthrough::prelude::*;
use flowthrough::ssa::{Placement, SparseAnalysis, into_ssa};

/// Runs and checks the scalar analyses on every method.
#[derive(Parser)]
struct Arguments {
    /// Jars, folders, `jrt:MODULE`, or a JDK's `lib/modules`.
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// Checks the laws on one method in so many.
    #[arg(long, default_value_t = 500)]
    laws_every: usize,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let scene = arguments.inputs.iter().fold(ClassPath::new(), ClassPath::input).into_scene()?;
    let mut report = Report { scene: &scene, times: Vec::new(), checks_laws: false };
    let (mut methods, mut constant_uses, mut learnt_uses) = (0_usize, 0, 0);
    for method in scene.concrete_methods() {
        let body = method.transient_body(&scene)?;
        report.checks_laws = methods.is_multiple_of(arguments.laws_every);
        let name = || scene.display(method.signature).to_string();
        let (found, learnt) = report.analyse(&body).with_context(name)?;
        (methods, constant_uses, learnt_uses) =
            (methods + 1, constant_uses + found, learnt_uses + learnt);
    }
    ensure!(methods > 0, "the inputs have no method with a body");
    println!(
        "{methods} methods; sparse and dense constants agree on {constant_uses} constant uses"
    );
    println!("learning from tests finds {learnt_uses} more");
    for Time { name, total, slowest: (time, method) } in report.times {
        println!("{name:22} {total:9.1?}; at most {time:8.1?}, on {}", scene.display(method));
    }
    Ok(())
}

struct Report<'s> {
    scene: &'s Scene,
    times: Vec<Time>,
    checks_laws: bool,
}

struct Time {
    name: &'static str,
    total: Duration,
    slowest: (Duration, MethodSignature),
}

impl Report<'_> {
    /// Returns how many uses are constants without learning from tests, and how many more with it.
    fn analyse(&mut self, body: &Body) -> Result<(usize, usize)> {
        let (scene, graph) = (self.scene, &UnitGraph::exceptional(self.scene, body));
        self.solve("available-expressions", graph, || AvailableExpressions::new(scene, body))?;
        self.solve("very-busy-expressions", graph, || VeryBusyExpressions::new(scene, body))?;
        self.solve("definite-assignment", graph, || DefiniteAssignment::new(body))?;
        self.solve("strong-liveness", graph, || StrongLiveness::new(scene, body))?;
        self.solve("available-copies", graph, || AvailableCopies::new(body))?;
        self.solve("must-alias", graph, || MustAlias::new(body))?;
        self.time("dead-code", body, || DeadCode::new(scene, graph))?;
        let learning = self.solve("constants", graph, || Constants::new(body))?;
        let dense = Constants::without_learning(body).solve(graph)?;

        let mut ssa = body.clone();
        into_ssa(scene, &mut ssa, Placement::Pruned)?;
        let ssa_graph = UnitGraph::exceptional(scene, &ssa);
        self.time("value-numbering", body, || ValueNumbering::new(&ssa_graph))?;
        let solve = || anyhow::Ok(SparseConstants::new(&ssa)?.solve(&ssa_graph)?);
        let sparse = self.time("sparse-constants", body, solve)?;

        let (mut dense, mut learning, mut found, mut learnt) =
            (dense.cursor(), learning.cursor(), 0, 0);
        for (index, unit) in body.units().enumerate() {
            let (known, more) = (dense.flow_before(unit), learning.flow_before(unit));
            ensure!(known.is_some() == sparse.is_executable(unit), "one reaches unit {index}");
            for (local, version) in body.used_locals(unit).zip(ssa.used_locals(unit)) {
                let Some(constant) = known.map(|it| it.get(local)) else { continue };
                ensure!(
                    constant.as_ref() == sparse.value(version).value(),
                    "they differ at unit {index}"
                );
                found += usize::from(constant.is_some());
                learnt += usize::from(
                    constant.is_none() && more.is_some_and(|it| it.get(local).is_some()),
                );
            }
        }
        Ok((found, learnt))
    }

    fn solve<'g, 'b, P: Problem<Kind, Point = Unit>, Kind>(
        &mut self,
        name: &'static str,
        graph: &'g UnitGraph<'b>,
        new: impl Fn() -> P,
    ) -> Result<FlowResult<'g, P, UnitGraph<'b>, Kind>> {
        if self.checks_laws {
            flowthrough::laws::check(&new(), graph).context(name)?;
        }
        self.time(name, graph.body(), || solve(new(), graph, &Options::new(), &mut ()))
            .context(name)
    }

    fn time<T>(&mut self, name: &'static str, body: &Body, job: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = black_box(job());
        let slowest = (start.elapsed(), body.signature());
        match self.times.iter_mut().find(|time| time.name == name) {
            Some(time) => {
                (time.total, time.slowest) = (time.total + slowest.0, time.slowest.max(slowest))
            }
            None => self.times.push(Time { name, total: slowest.0, slowest }),
        }
        result
    }
}
