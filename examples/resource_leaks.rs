//! A checker for resources that some path neither closes nor hands on.
//! It reads one method at a time, and judges what a callee does by its name and types.
//!
//! `cargo run --release --example resource_leaks -- app.jar`

use std::collections::BTreeSet;
use std::error::Error;

use flowthrough::locate;
use flowthrough::prelude::*;
use flowthrough::view::report::{Format, Level, Report, Rule, Writer};

const LEAK: Rule<'_> = Rule {
    name: "resource-leak",
    description: "A resource is neither closed nor handed on.",
    level: Level::Warning,
};

/// Classes that can be closed, and hold only memory.
const IN_MEMORY: [&str; 4] =
    ["java.io.ByteArray", "java.io.CharArray", "java.io.String", "java.util.stream."];

/// How the names of methods start whose results the caller must close. A getter's it need not.
const FACTORIES: [&str; 8] =
    ["open", "new", "create", "accept", "prepare", "execute", "getConnection", "getResource"];

/// A resource that is open on some path, and the locals that close it on that path: those that hold
/// it or a wrapper of it. Paths with different holders are kept apart, which is exact, but each
/// branch that copies or wraps a resource can double them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Open {
    site: Unit,
    holders: BTreeSet<Local>,
}

type Resources = BTreeSet<Open>;

struct OpenResources<'a> {
    scene: &'a Scene,
    body: &'a Body,
    closeable: Type,
}

impl OpenResources<'_> {
    fn is_closeable(&self, ty: Type) -> bool {
        self.scene.is_subtype(ty, self.closeable) == Some(true)
    }

    /// The object of a class that can be closed, if the call constructs one.
    fn constructed(&self, call: Invoke<'_>) -> Option<Local> {
        let is_one = &self.scene[call.method.name] == "<init>"
            && self.is_closeable(call.method.class.into());
        call.receiver.filter(|&it| is_one && Some(it) != self.body.this_local())
    }

    /// The object that the call constructs or returns, if it is made around another resource.
    fn wrapper(&self, unit: Unit, call: Invoke<'_>) -> Option<Local> {
        let Prototype { parameters, result } = &self.scene[call.method.ty];
        let returned = self.body.defined_local(unit).filter(|_| self.is_closeable(*result));
        let wraps = || parameters.iter().any(|&it| self.is_closeable(it));
        self.constructed(call).or(returned).filter(|_| wraps())
    }

    /// The local in which a call leaves a new resource, and its class.
    fn opened(&self, unit: Unit) -> Option<(Local, ClassName)> {
        let call = self.body.stmt(unit).invoke().filter(|&it| self.wrapper(unit, it).is_none())?;
        let is_of_files = &self.scene[call.method.class] == "java.nio.file.Files";
        let (local, class) = match self.constructed(call) {
            Some(local) => (local, call.method.class),
            None if is_of_files || starts_with_any(&self.scene[call.method.name], &FACTORIES) => {
                (self.body.defined_local(unit)?, self.scene[call.method.ty].result.as_class()?)
            }
            None => return None,
        };
        let matters = is_of_files || !starts_with_any(&self.scene[class], &IN_MEMORY);
        (matters && self.is_closeable(class.into())).then_some((local, class))
    }

    /// Forgets what a statement closes or hands on. A call such as `load(stream)` only borrows.
    fn release(&self, open: &mut Resources, unit: Unit) {
        let stmt = self.body.stmt(unit);
        if let Stmt::Return(operand) | Stmt::Store(_, operand) = stmt {
            forget(open, operand);
        }
        let Some(call) = stmt.invoke() else { return };
        let name = &self.scene[call.method.name];
        if let ("close", Some(receiver)) = (name, call.receiver) {
            forget(open, receiver.into());
        }
        let keeps = matches!(call.kind, InvokeKind::Dynamic(_))
            || starts_with_any(name, &["<init>", "close", "set", "add", "register"]);
        let is_wrapping = self.constructed(call).and(self.wrapper(unit, call)).is_some();
        for (&argument, &ty) in call.arguments.iter().zip(&self.scene[call.method.ty].parameters) {
            // A callee that asks for no more than these has no other use for a resource.
            let is_vague = [Type::OBJECT, self.closeable].contains(&ty)
                || ty.as_class().is_some_and(|it| &self.scene[it] == "java.io.Closeable");
            if !is_wrapping && (keeps || is_vague && name != "requireNonNull") {
                forget(open, argument);
            }
        }
    }

    /// Whether to reckon with a unit's exception. Any call may fail, but for the constructor of a
    /// wrapper that declares none. A failing field access or cast is a fault of another kind.
    fn may_fail(&self, unit: Unit) -> bool {
        let Some(call) = self.body.stmt(unit).invoke() else {
            return self.body.operation(unit) == Operation::Throw;
        };
        let target = || self.scene.resolve_method(call.method).found();
        self.wrapper(unit, call).is_none() || target().is_none_or(|it| !it.exceptions.is_empty())
    }
}

impl ForwardFlowAnalysis for OpenResources<'_> {
    type Node = Unit;
    type Flow = Resources;

    fn new_initial_flow(&self) -> Resources {
        Resources::new()
    }

    fn entry_initial_flow(&self) -> Resources {
        Resources::new()
    }

    fn merge(&self, into: &mut Resources, other: &Resources) {
        into.extend(other.iter().cloned());
    }

    fn flow_through(&self, open: &mut Resources, unit: Unit) {
        self.release(open, unit);
        let stmt = self.body.stmt(unit);
        match (stmt, stmt.invoke().and_then(|call| Some((self.wrapper(unit, call)?, call)))) {
            (_, Some((wrapper, call))) => assign(open, wrapper, call.arguments),
            (Stmt::Assign(local, value), _) => assign(open, local, value.copied().as_slice()),
            (Stmt::Identity(local, _), _) => assign(open, local, &[]),
            _ => {}
        }
        if let Some((local, _)) = self.opened(unit) {
            open.insert(Open { site: unit, holders: [local].into() });
        }
    }

    /// Where a holder is `null`, nothing was opened.
    fn flow_through_edge(&self, open: &mut Resources, edge: Edge<Unit>) {
        const NULL: Immediate = Immediate::Constant(Constant::Null);
        if let Some(Condition { left, comparison: Comparison::Eq, right }) =
            edge_condition(self.body, edge)
            && let (NULL, operand) | (operand, NULL) = (left, right)
        {
            forget(open, operand);
        }
    }

    /// A call that fails has opened nothing, but a `close` that fails has done what can be done.
    fn flow_to_handler(&self, open: &mut Resources, _after: &Resources, unit: Unit) {
        if self.may_fail(unit) { self.release(open, unit) } else { open.clear() }
    }
}

fn starts_with_any(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}

fn holds(resource: &Open, operand: Immediate) -> bool {
    operand.as_local().is_some_and(|local| resource.holders.contains(&local))
}

fn forget(open: &mut Resources, operand: Immediate) {
    open.retain(|resource| !holds(resource, operand));
}

/// Makes `local` hold just the resources that `sources` do.
fn assign(open: &mut Resources, local: Local, sources: &[Immediate]) {
    let update = |mut resource: Open| {
        match sources.iter().any(|&source| holds(&resource, source)) {
            true => resource.holders.insert(local),
            false => resource.holders.remove(&local),
        };
        resource
    };
    *open = std::mem::take(open).into_iter().map(update).collect();
}

fn check(scene: &Scene, body: &Body) -> Result<Vec<Report<'static>>, SolveError> {
    let closeable = scene.class_type("java.lang.AutoCloseable");
    let analysis = OpenResources { scene, body, closeable };
    let sites: Vec<_> = body.units().filter_map(|it| Some((it, analysis.opened(it)?.1))).collect();
    if sites.is_empty() {
        return Ok(Vec::new());
    }
    let graph = UnitGraph::exceptional(scene, body);
    let result = analysis.solve(&graph)?;
    let returns = graph.tails().filter_map(|it| Some((it, result.flow_after(it)?, "returns")));
    let throws = result.escaping_flows().map(|(unit, open)| (unit, open, "throws"));
    let exits: Vec<_> = returns.chain(throws).collect();
    let report = |(site, class): (Unit, ClassName)| {
        let (exit, _, how) = exits.iter().find(|it| it.1.iter().any(|open| open.site == site))?;
        let message = format!("this {} may be open when the method {how}", &scene[class]);
        let mut report = Report::new(LEAK, locate(scene, body, site), message);
        report.path.push((locate(scene, body, *exit), format!("it {how} here")));
        Some(report)
    };
    Ok(sites.into_iter().filter_map(report).collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    let scene = flowthrough::load(std::env::args().nth(1).ok_or("name a jar or a folder")?)?;
    let mut writer = Writer::new(std::io::stdout(), Format::Text, &[LEAK])?;
    for method in scene.concrete_methods() {
        for report in check(&scene, &*method.transient_body(&scene)?)? {
            writer.write(&report)?;
        }
    }
    writer.finish()?;
    Ok(())
}

#[test]
fn finds_what_an_exception_or_an_assignment_loses() {
    let scene =
        flowthrough::load(concat!(env!("CARGO_MANIFEST_DIR"), "/resources.jimple")).unwrap();
    let bodies = scene.concrete_methods().map(|method| method.body(&scene).unwrap());
    let reports: Vec<_> = bodies.flat_map(|body| check(&scene, body).unwrap()).collect();
    let found = reports.iter().map(|it| (it.location.line, it.path[0].0.line, &*it.path[0].1));
    let expected =
        [(Some(30), Some(31), "it throws here"), (Some(67), Some(70), "it returns here")];
    assert_eq!(found.collect::<Vec<_>>(), expected);
}
