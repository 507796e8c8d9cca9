//! Makes a jar count the calls that its code makes, and print the counts when the JVM exits.
//!
//! ```sh
//! cargo run --release --example count_calls -- app.jar counting.jar
//! java -jar counting.jar
//! ```

use flowthrough::jvm::ClassPath;
use flowthrough::prelude::*;
use flowthrough::rewrite::Rewriter;
use flowthrough::transform::instrument::Instrumentation;
use flowthrough::transform::{PassError, pass_fn};

/// A source file is an input like any other, so its class goes into the output.
const COUNTER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/CallCounts.java");

fn count_calls(scene: &Scene, body: &mut Body) -> Result<bool, PassError> {
    let count = scene.method_signature("CallCounts", "count", &[Type::STRING], Type::VOID);
    let mut probes = Instrumentation::new(scene, body);
    for unit in body.units() {
        if let Some(call) = body.stmt(unit).invoke() {
            let callee = scene.display(call.method).to_string();
            probes.before(unit, |code| code.call(count, &[code.string(&callee)]));
        }
    }
    *body = probes.finish()?;
    Ok(true)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, output] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: count_calls INPUT.jar OUTPUT.jar".into());
    };
    let scene = ClassPath::new().input(input).input(COUNTER).into_scene()?;
    let report = Rewriter::new(&scene)
        .pass(pass_fn("count-calls", count_calls))
        .only(|method| &scene[method.class] != "CallCounts")
        .write(output)?;
    println!("{} methods count their calls", report.methods);
    Ok(())
}

#[test]
fn a_count_precedes_each_call() {
    let scene = Scene::new();
    let text = "static void spin() { again: staticinvoke <Clock: void tick()>(); goto again; }";
    let mut body = flowthrough::jimple::parse_body(&scene, text).unwrap();
    count_calls(&scene, &mut body).unwrap();
    let first = flowthrough::jimple::Printer::new(&scene, &body).stmt(body.unit_at(0)).to_string();
    assert!(first.ends_with(r#"count(java.lang.String)>("<Clock: void tick()>")"#), "{first}");
    assert_eq!(body.jump_targets(body.unit_at(2)), [body.unit_at(0)]);
}
