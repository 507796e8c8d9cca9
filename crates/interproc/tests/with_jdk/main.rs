//! Call graphs of Java programs with the JDK, against what runs on the JVM.

mod taint;

use std::collections::BTreeSet;
use std::process::Command;

use flowthrough_core::ir::{Mention, MethodSignature, Scene, Spot};
use flowthrough_interproc::{CallGraph, MethodId, Program};

const FEATURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/with_jdk/Features.java");

fn name(graph: &CallGraph, method: MethodId) -> String {
    let (scene, signature) = (graph.scene(), graph.method(method).signature);
    format!("{}.{}", &scene[signature.class], &scene[signature.name])
}

/// The names that the program prints.
fn run() -> BTreeSet<String> {
    let java = flowthrough_jvm::find_jdk().expect("a JDK is installed").join("bin/java");
    let options = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", FEATURES];
    let output = Command::new(java).args(options).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

fn assert_within(inner: &CallGraph, outer: &CallGraph) {
    let counterpart = |method| {
        let found = outer.id_of(inner.method(method).signature);
        found.unwrap_or_else(|| panic!("{} is missing", inner.display(method)))
    };
    for method in inner.methods() {
        let callees: Vec<_> = outer.callees(counterpart(method)).collect();
        for callee in inner.callees(method) {
            let (from, to) = (inner.display(method), inner.display(callee));
            assert!(callees.binary_search(&counterpart(callee)).is_ok(), "{from} -> {to}");
        }
    }
}

#[test]
#[ignore = "needs a JDK"]
fn all_that_runs_is_reached_and_the_graphs_nest() {
    let scene = flowthrough_jvm::open(FEATURES).unwrap();
    let program = Program::from_main(&scene, "Features");
    let graph = program.points_to().unwrap().into_call_graph();
    let reached: BTreeSet<_> = graph.methods().map(|it| name(&graph, it)).collect();
    let ran = run();
    assert!(ran.len() >= 30, "{ran:?}");
    assert_eq!(Vec::from_iter(ran.difference(&reached)), [""; 0]);
    assert!(!reached.contains("Features$Idle.never"));

    let own =
        graph.unresolved().iter().filter(|it| name(&graph, it.method).starts_with("Features"));
    assert_eq!(Vec::from_iter(own.map(|it| (name(&graph, it.method), it.reason.name()))), []);
    let mut unresolved = graph.unresolved().iter().map(|it| name(&graph, it.method));
    assert!(unresolved.any(|it| it == "jdk.internal.loader.NativeLibraries.load"));
    for model in graph.methods().filter(|&it| graph.is_model(it)) {
        let validity = graph.body(model).unwrap().validate(&scene);
        validity.unwrap_or_else(|error| panic!("{}: {error}", graph.display(model)));
    }

    let rta = program.rta().unwrap();
    assert_within(&graph, &rta);
    for method in graph.methods().filter(|&it| name(&graph, it).starts_with("Features")) {
        let edges = |graph: &CallGraph, method| -> BTreeSet<(_, MethodSignature)> {
            graph
                .edges_from(method)
                .map(|it| (it.site.unit, graph.method(it.callee).signature))
                .collect()
        };
        let same = rta.id_of(graph.method(method).signature).unwrap();
        assert!(edges(&graph, method).is_subset(&edges(&rta, same)));
    }
    let cha = program.cha().unwrap();
    assert_within(&rta, &cha);
    let modules = cha.methods().filter_map(|it| scene.module_of(cha.method(it).signature.class));
    let modules = BTreeSet::from_iter(modules);
    assert!(modules.contains("java.base") && !modules.contains("java.desktop"), "{modules:?}");
    println!("CHA reaches {} methods in {modules:?}", cha.method_count());
}

#[test]
#[ignore = "needs a JDK"]
fn a_scan_finds_what_the_lifted_body_mentions() {
    let scene: Scene = flowthrough_jvm::open("jrt:java.logging").unwrap();
    let is_site = |(_, mention): &(Spot, Mention)| !matches!(mention, Mention::Constant(_));
    for method in scene.concrete_methods() {
        let (mut scanned, body) = (Vec::new(), method.transient_body(&scene).unwrap());
        method.list_mentions(&scene, &mut scanned).unwrap();
        scanned.retain(is_site);
        let lifted = body.units().flat_map(|unit| {
            let offset = body.position(unit).offset;
            body.mentions(unit).map(move |it| (Spot::Offset(offset.unwrap()), it))
        });
        assert_eq!(scanned, Vec::from_iter(lifted.filter(is_site)));
    }
}
