//! Taint analysis on Jimple, without a JDK.

mod flows;
mod large;
mod rules;

use flowthrough_core::ir::Scene;
use flowthrough_interproc::Program;
use flowthrough_interproc::taint::{Rules, Taint};

const RULES: &str = r#"
    source = [{ method = "<Web: * read()>" }]
    sink = [{ method = "<Shell: void run(*)>", argument = 0 }]
"#;

/// `READ`, `RUN` and `String` are short for the source, the sink and the class.
fn scene(text: &str) -> Scene {
    let text = text
        .replace("READ", "staticinvoke <Web: String read()>()")
        .replace("RUN", "staticinvoke <Shell: void run(java.lang.Object)>")
        .replace("String", "java.lang.String");
    let mut scene = Scene::new();
    for class in flowthrough_jimple::parse(&scene, &text).unwrap_or_else(|it| panic!("{it}")) {
        scene.add_class(class).unwrap();
    }
    scene
}

fn analyze<'s>(scene: &'s Scene, rules: &str) -> Taint<'s> {
    Program::new(scene).taint(&Rules::parse(rules, "rules.toml").unwrap()).unwrap()
}

/// The flows must end on exactly the lines that end in `// leak`.
#[track_caller]
fn check(rules: &str, text: &str) {
    let scene = scene(text);
    let found: Vec<_> = analyze(&scene, rules).flows.iter().map(|it| it.sink().line).collect();
    let marked = (1..).zip(text.lines()).filter(|it| it.1.ends_with("// leak"));
    assert_eq!(found, Vec::from_iter(marked.map(|it| Some(it.0))));
}
