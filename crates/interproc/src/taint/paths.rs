//! From the units that data goes through to lines of the source.

use flowthrough_core::ir::{
    Binding, ClassName, InvokeKind, Method, MethodSignature, Modifiers, Place, Scene, Stmt, Symbol,
    Unit, Value,
};

use super::Step;
use super::graph::{At, FrameGraph};
use crate::MethodId;

/// A unit that data goes through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Waypoint {
    pub(super) at: At,
    /// Whether it comes out of the callee there.
    is_back: bool,
}

impl Waypoint {
    pub(super) fn at(at: At) -> Self {
        Self { at, is_back: false }
    }

    pub(super) fn back_at(at: At) -> Self {
        Self { at, is_back: true }
    }
}

/// A unit that has a place in the source, in whichever frame.
pub(super) type Site = (MethodId, Unit);

fn is_written(graph: &FrameGraph, method: MethodId) -> bool {
    let calls = &graph.frames.graph;
    !calls.is_synthetic(method) && !calls.method(method).modifiers.contains(Modifiers::BRIDGE)
}

/// The unit that stands for one in made-up code: a method reference, or else the call that leads there.
pub(super) fn site_of(graph: &FrameGraph, at: At) -> Site {
    let calls = &graph.frames.graph;
    // The bound ends a cycle of made-up frames.
    let outer = |it: &At| graph.incoming(it.method).first().map(|it| it.site());
    for at in std::iter::successors(Some(at), outer).take(64) {
        let method = graph.frames.method(at.method);
        if is_written(graph, method) {
            return (method, at.node);
        }
        let factory = graph.scene.class(calls.method(method).signature.class).methods.first();
        let factory = factory.filter(|it| &graph.scene[it.signature.name] == "lambda$make");
        let made = factory.and_then(|it| calls.edges_into(calls.id_of(it.signature)?).next());
        if let Some(edge) = made {
            return (edge.site.method, edge.site.unit);
        }
    }
    (graph.frames.method(at.method), at.node)
}

/// Describes flows.
pub(super) struct Narrator<'a, 's> {
    pub(super) graph: &'a FrameGraph<'a>,
    pub(super) calls: &'a crate::CallGraph<'s>,
}

impl<'s> Narrator<'_, 's> {
    /// The source, the steps between with one for each line, and the sink.
    pub(super) fn path(&self, source: At, way: &[Waypoint], sink: At) -> Vec<Step<'s>> {
        let graph = self.graph;
        let mut path =
            vec![self.step(site_of(graph, source), format!("source: {}", self.origin(source)))];
        let last = self.step(site_of(graph, sink), format!("sink: {}", self.origin(sink)));
        let is_same = |left: &Step, right: &Step| {
            left.method.signature == right.method.signature
                && (left.line.is_some() && left.line == right.line || left.unit == right.unit)
        };
        for waypoint in way {
            let site = (graph.frames.method(waypoint.at.method), waypoint.at.node);
            let mut step = self.step(site, String::new());
            if is_written(graph, site.0)
                && !is_same(&path[path.len() - 1], &step)
                && let Some(message) = self.describe(*waypoint)
            {
                step.message = message;
                path.push(step);
            }
        }
        if path.len() > 1 && is_same(&path[path.len() - 1], &last) {
            path.pop();
        }
        path.push(last);
        path
    }

    pub(super) fn step(&self, (method, unit): Site, message: String) -> Step<'s> {
        let body = self.calls.body(method);
        // The units that bind parameters may have no line.
        let line = body.and_then(|body| {
            std::iter::successors(Some(unit), |&it| body.next(it))
                .take(256)
                .find_map(|it| body.position(it).line)
        });
        Step { method: self.calls.method(method), unit, line, message }
    }

    /// What a source or sink is.
    pub(super) fn origin(&self, at: At) -> String {
        let (scene, stmt) = (self.graph.scene, self.graph.body(at.method).stmt(at.node));
        let own = |method: &Method| name(scene, method.signature);
        match (stmt, stmt.invoke()) {
            (_, Some(call)) => name(scene, call.method),
            (Stmt::Identity(_, Binding::Parameter(index, _)), _) => {
                format!("parameter {index} of {}", own(self.graph.method(at.method)))
            }
            _ => format!("the receiver of {}", own(self.graph.method(at.method))),
        }
    }

    fn describe(&self, Waypoint { at, is_back }: Waypoint) -> Option<String> {
        let (scene, stmt) = (self.graph.scene, self.graph.body(at.method).stmt(at.node));
        let place = |place| match place {
            Place::ArrayElement(..) => "an array".to_owned(),
            Place::InstanceField(_, field) | Place::StaticField(field) => {
                format!("{}.{}", simple_name(scene, field.class), &scene[field.name])
            }
        };
        Some(match (stmt, stmt.invoke()) {
            (_, Some(call)) => match call.kind {
                InvokeKind::Dynamic(_) if scene[call.method.name].starts_with("makeConcat") => {
                    "joined into a string".to_owned()
                }
                InvokeKind::Dynamic(_) if &scene[call.method.name] == "toString" => {
                    "shown by a record".to_owned()
                }
                InvokeKind::Dynamic(_) => "captured by a lambda".to_owned(),
                _ if is_back => format!("comes out of {}", name(scene, call.method)),
                _ => format!("passed to {}", name(scene, call.method)),
            },
            (Stmt::Store(to, _), _) => format!("stored in {}", place(to)),
            (Stmt::Assign(_, Value::Load(from)), _) => format!("read from {}", place(from)),
            (Stmt::Assign(_, Value::Binary(..) | Value::Unary(..)), _) => {
                "computed with".to_owned()
            }
            (Stmt::Assign(..), _) => "copied".to_owned(),
            (Stmt::Identity(_, Binding::CaughtException), _) => "caught".to_owned(),
            (Stmt::Return(_), _) => "returned".to_owned(),
            (Stmt::Throw(_), _) => "thrown".to_owned(),
            _ => return None,
        })
    }
}

fn simple_name(scene: &Scene, class: ClassName) -> &str {
    scene[class].rsplit('.').next().unwrap_or_default()
}

fn name(scene: &Scene, method: MethodSignature) -> String {
    match method.name {
        Symbol::INIT => format!("new {}", simple_name(scene, method.class)),
        _ => format!("{}.{}", simple_name(scene, method.class), &scene[method.name]),
    }
}
