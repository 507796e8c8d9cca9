//! Call graphs and points-to, on Jimple without a JDK.

mod agreement;
mod entries;
mod features;
mod naive;
mod queries;
mod random;

use std::collections::BTreeSet;

use flowthrough_core::ir::{Local, MethodSignature, Scene};
use flowthrough_interproc::{CallGraph, MethodId, PointsTo, Program};

fn scene(text: &str) -> Scene {
    let mut scene = Scene::new();
    for class in flowthrough_jimple::parse(&scene, text).unwrap_or_else(|it| panic!("{it}")) {
        scene.add_class(class).unwrap();
    }
    scene
}

/// The method that is written `Class.name`.
fn signature(scene: &Scene, name: &str) -> MethodSignature {
    let (class, name) = name.rsplit_once('.').unwrap();
    let mut methods = scene.class(scene.class_name(class)).methods.iter().map(|it| it.signature);
    methods.find(|it| scene[it.name] == *name).unwrap()
}

fn id(graph: &CallGraph, name: &str) -> MethodId {
    graph.id_of(signature(graph.scene(), name)).unwrap_or_else(|| panic!("{name} is unreachable"))
}

fn name(graph: &CallGraph, method: MethodId) -> String {
    let (scene, signature) = (graph.scene(), graph.method(method).signature);
    format!("{}.{}", &scene[signature.class], &scene[signature.name])
}

/// The names of methods, sorted and joined.
fn names(graph: &CallGraph, methods: impl IntoIterator<Item = MethodId>) -> String {
    let names: BTreeSet<_> = methods.into_iter().map(|it| name(graph, it)).collect();
    Vec::from_iter(names).join(" ")
}

/// The graphs by CHA, RTA and points-to.
fn graphs<'s>(program: &Program<'s>) -> [CallGraph<'s>; 3] {
    [program.cha(), program.rta(), program.points_to().map(PointsTo::into_call_graph)]
        .map(Result::unwrap)
}

/// The local that is written `Class.method.local`.
fn local(graph: &CallGraph, path: &str) -> (MethodId, Local) {
    let (method, name) = path.rsplit_once('.').unwrap();
    let method = id(graph, method);
    (method, graph.body(method).unwrap().local_named(name).unwrap())
}

/// The types of the objects that a local points to, sorted and joined.
fn types(result: &PointsTo, path: &str) -> String {
    let graph = result.call_graph();
    let (method, local) = local(graph, path);
    let set = result.points_to(method, local);
    let types = set.iter().map(|it| graph.scene().display(result.allocation(it).ty).to_string());
    Vec::from_iter(types.collect::<BTreeSet<_>>()).join(" ")
}

/// Each unresolved place as `method: reason`.
fn gaps(graph: &CallGraph) -> Vec<String> {
    let gaps = graph.unresolved().iter();
    gaps.map(|it| format!("{}: {}", name(graph, it.method), it.reason.name())).collect()
}
