//! One IFDS problem, solved by Heros and by us on the same statements and the same edges.

use std::collections::HashMap;
use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use flowthrough::interproc::ifds::{
    Call, Exit, Facts, IfdsProblem, IfdsResult, InterproceduralGraph, JimpleGraph, Point, Seeds,
    Variable,
};
use flowthrough::interproc::{MethodId, Program};
use flowthrough::prelude::*;
use rustix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};

use crate::harness::Corpus;
use crate::table;
use crate::tally::Tally;

/// The locals whose value is computed from a field or an array element, from every method on.
struct FromTheHeap<'a> {
    graph: &'a JimpleGraph<'a>,
    methods: &'a [MethodId],
}

impl IfdsProblem for FromTheHeap<'_> {
    type Method = MethodId;
    type Node = Unit;
    type Fact = Variable;

    fn seeds(&self, seeds: &mut Seeds<Variable>) {
        seeds.methods(self.methods.iter().copied());
    }

    fn normal_flow(&self, at: Point, fact: Option<&Variable>, out: &mut Facts<Variable>) {
        self.call_to_return_flow(at, fact, out);
        let body = self.graph.body(at.method);
        let target = match body.defined_local(at.node) {
            Some(local) => local.into(),
            None if body.operation(at.node) == Operation::Return => Variable::Result,
            None => return,
        };
        let flows = match fact {
            None => body.operation(at.node) == Operation::Access,
            Some(&Variable::Local(local)) => body.used_locals(at.node).any(|used| used == local),
            Some(&bound) => {
                matches!(body.stmt(at.node), Stmt::Identity(_, it) if bound == it.into())
            }
        };
        if flows {
            out.push(target);
        }
    }

    fn call_to_return_flow(&self, at: Point, fact: Option<&Variable>, out: &mut Facts<Variable>) {
        if fact.is_some_and(|&variable| self.graph.preserves(at, variable)) {
            out.keep();
        }
    }

    fn call_flow(&self, call: Call, fact: Option<&Variable>, out: &mut Facts<Variable>) {
        if let Some(&variable) = fact {
            out.extend(self.graph.forwards().call(call, variable));
        }
    }

    fn return_flow(
        &self,
        call: Call,
        exit: Exit,
        fact: Option<&Variable>,
        out: &mut Facts<Variable>,
    ) {
        if let Some(&variable) = fact {
            out.extend(self.graph.forwards().returned(call, exit, variable));
        }
    }

    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}

/// What Heros is told of a unit.
#[derive(Serialize)]
struct Edges {
    successors: Vec<usize>,
    callees: Vec<usize>,
    summarised: bool,
}

/// Its milliseconds, and by method and unit the names of the locals that hold before it.
#[derive(Deserialize)]
struct Heros {
    solved: f64,
    read: f64,
    before: Vec<Vec<Vec<String>>>,
}

pub fn compare(corpus: &Corpus<'_>) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut command = corpus.soot(&[], "ifds", &corpus.input);
    command.arg(folder.path()).arg("--classpath").arg(&corpus.library);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(child.stdout.take().context("it has no output")?).lines();
    let mut line = || anyhow::Ok(lines.next().context("Heros has stopped")??);
    let classes: Vec<String> = serde_json::from_str(&line()?)?;

    let scene = corpus.jimple_in(folder.path())?;
    let methods =
        classes.iter().flat_map(|name| scene.class(scene.class_name(name)).methods.iter());
    let signatures: Vec<_> = methods.filter(|it| it.has_body()).map(|it| it.signature).collect();
    let numbers: HashMap<_, _> = signatures.iter().copied().zip(0..).collect();
    let calls =
        Program::from_methods(&scene, signatures.iter().copied()).without_start_up().cha()?;
    let methods: Option<Vec<_>> = signatures.iter().map(|&it| calls.id_of(it)).collect();
    let methods = methods.context("an entry point is not reachable")?;
    // Heros cannot run a method ahead of a statement, as the JVM does these.
    let is_implicit =
        |method: &Method| matches!(&scene[method.signature.name], "<clinit>" | "finalize");
    let graph = JimpleGraph::new(&calls)
        .without(|method| !numbers.contains_key(&method.signature) || is_implicit(method));

    let edges_of = |&method: &MethodId| {
        Vec::from_iter(graph.points(method).map(|at| edges(&graph, at, &numbers)))
    };
    let edges: Vec<_> = methods.iter().map(edges_of).collect();
    child.stdin.take().context("it has no input")?.write_all(&serde_json::to_vec(&edges)?)?;
    let heros: Heros = serde_json::from_str(&line()?)?;
    ensure!(child.wait()?.success(), "Heros has failed");

    let units: usize = edges.iter().map(Vec::len).sum();
    let call_edges: usize = edges.iter().flatten().map(|it| it.callees.len()).sum();
    println!("{} methods, {units} units, {call_edges} call edges", methods.len());
    let problem = FromTheHeap { graph: &graph, methods: &methods };
    time(&problem, &heros)?;
    check(&problem, &problem.solve(&graph)?, &heros).finish()
}

fn edges(graph: &JimpleGraph<'_>, site: Point, numbers: &HashMap<MethodSignature, usize>) -> Edges {
    let units = graph.graph(site.method).expect("it has a body");
    let calls = graph.callees(site).enumerate().map(|(index, callee)| Call { site, callee, index });
    // Heros is seeded in the methods that we leave out too, so those must call nothing.
    let is_followed = |&call: &Call| graph.is_entered(site.method) && !graph.runs_before(call);
    let callees = calls.filter(is_followed).map(|call| call.callee);
    let (entered, left_out): (Vec<_>, Vec<_>) = callees.partition(|&it| graph.is_entered(it));
    Edges {
        successors: units.edges(site.node).map(|edge| units.index_of(edge.to)).collect(),
        callees: entered
            .iter()
            .map(|&it| numbers[&graph.call_graph().method(it).signature])
            .collect(),
        summarised: !left_out.is_empty() || graph.is_unresolved(site),
    }
}

fn time(problem: &FromTheHeap<'_>, heros: &Heros) -> Result<()> {
    println!("{:?}\n", problem.solve(problem.graph)?.statistics());
    let solve = || problem.solve(problem.graph).expect("it has been solved before");
    let read = || {
        let (result, methods) = (solve(), problem.methods.iter());
        let points = methods.flat_map(|&method| problem.graph.points(method));
        points.map(|at| result.flow_before(at).len()).sum::<usize>()
    };
    table::heading("CPU ms");
    table::row("IFDS, without the second phase of Heros", heros.solved, least_cpu_time(solve));
    table::row("IFDS, reading every unit's facts", heros.read, least_cpu_time(read));
    println!();
    Ok(())
}

/// Milliseconds, over ten rounds.
fn least_cpu_time<T>(round: impl Fn() -> T) -> f64 {
    let now = || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap_or_default();
    let time = |_| {
        let start = now();
        black_box(round());
        now() - start
    };
    1e3 * (0..10).map(time).min().unwrap_or_default().as_secs_f64()
}

/// Compares the locals. Heros has a parameter's local from the entry on, so the units that bind
/// parameters are skipped.
fn check<'a>(
    problem: &FromTheHeap<'a>,
    result: &IfdsResult<'_, JimpleGraph<'a>, Variable>,
    heros: &Heros,
) -> Tally {
    let (graph, mut tally) = (problem.graph, Tally::default());
    for (&method, units) in problem.methods.iter().zip(&heros.before) {
        let body = graph.body(method);
        let units = graph.points(method).zip(units).filter(|_| graph.is_entered(method));
        for (at, theirs) in units.skip_while(|(at, _)| Some(at.node) != body.first_non_identity()) {
            let theirs = theirs.iter().map(|name| body.local_named(name).map(Variable::Local));
            let mut theirs: Vec<_> = theirs.collect();
            let ours =
                result.flow_before(at).into_iter().filter(|it| matches!(it, Variable::Local(_)));
            let mut ours: Vec<_> = ours.map(|&it| Some(it)).collect();
            theirs.sort();
            ours.sort();
            if ours == theirs {
                tally.add("units have the facts that Heros finds", 1);
                tally.add("facts hold before them", ours.len());
            } else {
                let (name, index) = (graph.describe(method), body.index_of(at.node));
                tally.fail(
                    "units differ",
                    format_args!("{index} of {name}: {ours:?}, not {theirs:?}"),
                );
            }
        }
    }
    tally
}
