//! What only a JVM can tell: whether monitors pair, objects are collected, and classes are ready.

use flowthrough_transform::Pipeline;
use flowthrough_transform::assertions::Assertions;

use crate::program::Program;

const PASSES: [&str; 5] =
    ["none", "ssa", "optimize", "constant-propagation", "inline,copy-propagation,dead-assignments"];

/// Runs a program as it is, after each of the passes, and with assertions.
fn check(class: &str, options: &[&str], expected: &str) {
    let program = Program::compile(&[&format!("{class}.java")]);
    let arguments = &[options, &[class]].concat();
    assert_eq!(program.output(&program.original(), arguments), expected);
    let pipelines = PASSES.map(|name| (name, name.parse::<Pipeline>().unwrap()));
    let asserting = ("assertions", Pipeline::new().then(Assertions::stock()));
    for (name, pipeline) in pipelines.into_iter().chain([asserting]) {
        let classes = program.rewrite(|body| _ = pipeline.run(&program.scene, body).unwrap());
        assert_eq!(program.output(&classes, arguments), expected, "{name}");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn monitors_stay_paired() {
    let compile = ["-Xcomp", "-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,Locks::*"];
    check("Locks", &[&compile[..], &["-Xlog:monitormismatch=info"]].concat(), "3\n");
}

#[test]
#[ignore = "needs a JDK"]
fn released_objects_are_collected() {
    check("Releases", &["-Xint"], "true true true true\n");
}

#[test]
#[ignore = "needs a JDK"]
fn a_static_call_still_fails_after_the_initializer_has() {
    check("Escape", &[], "refused\n");
}
