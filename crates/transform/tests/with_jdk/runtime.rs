//! What only a JVM can tell: whether monitors pair, objects are collected, and classes are ready.

use flowthrough_transform::Pipeline;
use flowthrough_transform::assertions::Assertions;

use crate::program::Program;

const PASSES: [&str; 5] =
    ["none", "ssa", "optimize", "constant-propagation", "inline,copy-propagation,dead-assignments"];

/// Runs a program as it is, after each of the passes, and with assertions.
fn check(program: &Program, arguments: &[&str], expected: &str) {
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
    let arguments = [&compile[..], &["-Xlog:monitormismatch=info", "Locks"]].concat();
    check(&Program::compile(&["Locks.java"]), &arguments, "3\n");
}

#[test]
#[ignore = "needs a JDK"]
fn released_objects_are_collected() {
    check(&Program::compile(&["Releases.java"]), &["-Xint", "Releases"], "true true true true\n");
}

#[test]
#[ignore = "needs a JDK"]
fn a_class_still_links_without_its_optional_library() {
    let program = Program::compile(&["Optional.java", "Plugin.java"]).without_library_at_run_time();
    check(&program, &["Optional"], "linked\n");
}

#[test]
#[ignore = "needs a JDK"]
fn a_static_call_still_fails_after_the_initializer_has() {
    check(&Program::compile(&["Escape.java"]), &["Escape"], "refused\n");
}
