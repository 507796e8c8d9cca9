//! A typestate analysis across calls: which objects are used after they are closed, and by what
//! path? It follows locals, parameters and results, but not fields.
//!
//! `cargo run --release --example use_after_close -- app.jar`

use std::cell::OnceCell;
use std::error::Error;

use flowthrough::interproc::ifds::*;
use flowthrough::interproc::{MethodId, Program};
use flowthrough::locate;
use flowthrough::prelude::*;
use flowthrough::view::report::{Format, Level, Report, Rule, Writer};

const USE_AFTER_CLOSE: Rule<'_> = Rule {
    name: "use-after-close",
    description: "A resource is used after it has been closed.",
    level: Level::Warning,
};

/// A fact is a variable that may hold a closed object.
struct Closed<'a> {
    graph: &'a JimpleGraph<'a>,
    /// By method. Only those that close something need them.
    aliases: Vec<OnceCell<FlowResult<'a, MustAlias<'a>, UnitGraph<'a>, Forward>>>,
}

impl Closed<'_> {
    /// A call closes the object in `local`, and so in all its copies.
    fn close(&self, at: Point, local: Local, out: &mut Facts<Variable>) {
        let aliases = self.aliases[at.method.index()].get_or_init(|| {
            let units = self.graph.graph(at.method).expect("the method has a body");
            MustAlias::new(units.body()).solve(units).expect("partitions are finite")
        });
        if let Some(aliases) = aliases.flow_before(at.node) {
            let copies = aliases.class_of(local).map(Variable::Local);
            out.extend(copies.filter(|&copy| self.graph.preserves(at, copy)));
        }
    }
}

impl IfdsProblem for Closed<'_> {
    type Method = MethodId;
    type Node = Unit;
    type Fact = Variable;

    fn seeds(&self, seeds: &mut Seeds<Variable>) {
        seeds.methods(self.graph.roots());
    }

    fn normal_flow(&self, at: Point, fact: Option<&Variable>, out: &mut Facts<Variable>) {
        if let Some(&closed) = fact {
            out.extend(self.graph.forwards().normal(at, closed));
        } else if let Some(call) = self.graph.stmt(at).invoke()
            && let Some(receiver) = call.receiver.filter(|_| is_close(self.graph.scene(), call))
            // An object that closes itself may well open again.
            && Some(receiver) != self.graph.body(at.method).this_local()
        {
            self.close(at, receiver, out);
        }
    }

    fn call_flow(&self, call: Call, fact: Option<&Variable>, out: &mut Facts<Variable>) {
        // To close twice is allowed, whatever `close` then does.
        let invoke = self.graph.stmt(call.site).invoke();
        if let Some(&closed) = fact
            && !invoke.is_some_and(|it| is_close(self.graph.scene(), it))
        {
            out.extend(self.graph.forwards().call(call, closed));
        }
    }

    fn return_flow(
        &self,
        call: Call,
        exit: Exit,
        fact: Option<&Variable>,
        out: &mut Facts<Variable>,
    ) {
        let Some(&closed) = fact else { return };
        out.extend(self.graph.forwards().returned(call, exit, closed));
        if let Some(argument) = self.graph.argument_in(call, closed) {
            self.close(call.site, argument, out);
        }
    }
}

fn is_close(scene: &Scene, call: Invoke<'_>) -> bool {
    &scene[call.method.name] == "close" && call.arguments.is_empty()
}

/// Whether a call needs an open receiver. Those that declare no exception, such as `isClosed` and
/// `toByteArray`, are taken not to.
fn is_use(scene: &Scene, call: Invoke<'_>) -> bool {
    let target = || scene.resolve_method(call.method).found();
    !is_close(scene, call) && target().is_some_and(|it| !it.exceptions.is_empty())
}

fn check(scene: &Scene) -> Result<Vec<Report<'static>>, Box<dyn Error>> {
    let methods = scene.concrete_methods().map(|method| method.signature);
    let calls = Program::from_methods(scene, methods)
        .without_start_up()
        .excluding(|method| scene.class(method.signature.class).kind != ClassKind::Application)
        .rta()?;
    let graph = JimpleGraph::new(&calls).without_libraries();
    let aliases = calls.methods().map(|_| OnceCell::new()).collect();
    let result = Closed { graph: &graph, aliases }.solve(&graph)?;

    let place = |at: Point| locate(scene, graph.body(at.method), at.node);
    let report = |at: Point| {
        let call = graph.stmt(at).invoke().filter(|&call| is_use(scene, call))?;
        let witness = result.witness(at.method, Stage::Before(at.node), &call.receiver?.into())?;
        let message = format!("`{}` may be called after `close`", &scene[call.method.name]);
        let mut report = Report::new(USE_AFTER_CLOSE, place(at), message);
        for (index, (at, event)) in events(&witness).enumerate() {
            let what = match event {
                Event::Change if index == 0 => "it is closed",
                Event::Change => continue,
                Event::Enter => "it is passed on",
                Event::Leave => "the call ends",
            };
            report.path.push((place(at), what.to_owned()));
        }
        Some(report)
    };
    Ok(result.methods().flat_map(|method| graph.points(method)).filter_map(report).collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    let scene = flowthrough::load(std::env::args().nth(1).ok_or("name a jar or a folder")?)?;
    let mut writer = Writer::new(std::io::stdout(), Format::Text, &[USE_AFTER_CLOSE])?;
    check(&scene)?.iter().try_for_each(|report| writer.write(report))?;
    writer.finish()?;
    Ok(())
}

#[test]
fn a_copy_is_closed_by_one_callee_and_read_by_another() {
    let scene =
        flowthrough::load(concat!(env!("CARGO_MANIFEST_DIR"), "/resources.jimple")).unwrap();
    let reports = check(&scene).unwrap();
    let [report] = &reports[..] else { panic!("{reports:?}") };
    assert_eq!(report.location.line, Some(83));
    let path: Vec<_> = report.path.iter().map(|(at, what)| (at.line.unwrap(), &**what)).collect();
    assert_eq!(path, [(76, "it is closed"), (93, "the call ends"), (97, "it is passed on")]);
}
