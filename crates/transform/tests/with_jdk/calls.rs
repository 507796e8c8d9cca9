//! Devirtualisation and inlining change the calls that they may, and no behaviour.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use flowthrough_core::ir::{Body, Symbol};
use flowthrough_transform::Pipeline;

use crate::program::Program;

static CALLS: LazyLock<Program> =
    LazyLock::new(|| Program::compile(&["Calls.java", "Other.java", "Probe.java"]));

/// The calls of a body, but for constructors.
fn calls(body: &Body) -> Vec<String> {
    let calls = body.units().filter_map(|unit| body.stmt(unit).invoke());
    let calls = calls.filter(|call| call.method.name != Symbol::INIT);
    calls.map(|call| format!("{:?} {}", call.kind, CALLS.scene.display(call.method))).collect()
}

/// By method, its calls before and after the passes, which must keep the program's output.
fn rewrite(passes: &str) -> BTreeMap<String, [Vec<String>; 2]> {
    let (pipeline, mut found) = (passes.parse::<Pipeline>().unwrap(), BTreeMap::new());
    let classes = CALLS.rewrite(|body| {
        let before = calls(body);
        pipeline.run(&CALLS.scene, body).unwrap();
        found.insert(CALLS.name(body), [before, calls(body)]);
    });
    assert_eq!(CALLS.output(&classes, &["Calls"]), CALLS.output(&CALLS.original(), &["Calls"]));
    found
}

#[test]
#[ignore = "needs a JDK"]
fn inlining_removes_just_the_calls_that_it_may() {
    for (method, [before, after]) in rewrite("inline") {
        if method.starts_with("Calls.gone") {
            assert!(!before.is_empty() && after.is_empty(), "{method}: {after:?}");
        } else if method.starts_with("Calls.kept") {
            assert_eq!(before, after, "{method}");
        }
    }
}

#[test]
#[ignore = "needs a JDK"]
fn devirtualizing_names_the_one_class() {
    let found = rewrite("devirtualize");
    let after = |method: &str| found[method][1].join(" ");
    assert_eq!(after("Calls.exactList"), "Virtual <java.util.ArrayList: int size()>");
    assert_eq!(after("Calls.goneSealed"), "Virtual <Calls$Only: int size()>");
    assert_eq!(after("Calls.anyList"), "Interface <java.util.List: int size()>");
    assert_eq!(after("Calls.keptSealed"), "Interface <Calls$Pair: int size()>");
}

#[test]
#[ignore = "needs a JDK"]
fn the_passes_combine_with_the_others() {
    rewrite("devirtualize,inline,inline,ssa,optimize");
}
