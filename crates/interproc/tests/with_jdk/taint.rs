//! Taint analysis against what the same programs do on the JVM.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use flowthrough_interproc::Program;
use flowthrough_interproc::taint::{Rules, TaintOptions};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/with_jdk/taint");
const RULES: &str = r#"
    source = [
        { method = "<Marker: java.lang.String source()>" },
        { method = "<Marker$Input: * read(*)>" },
    ]
    sink = [
        { method = "<Marker: void sink(java.lang.Object)>", argument = 0 },
        { method = "<Marker$Database: void run(java.lang.String,java.lang.Object)>", argument = 1 },
    ]
    sanitizer = [{ method = "<Marker: * escape(*)>" }]
"#;

fn run(tool: &str, classes: &Path, arguments: &[&str]) -> String {
    let program = flowthrough_jvm::find_jdk().expect("a JDK is installed").join("bin").join(tool);
    let prefix = if tool == "javac" { "-J" } else { "" };
    let options = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"].map(|it| format!("{prefix}{it}"));
    let output = Command::new(program).args(options).args(arguments).current_dir(classes).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Fails if a flow is missed, and gives the programs that have false alarms.
fn false_alarms(batch: &str, count: usize) -> Vec<String> {
    let classes = tempfile::tempdir().unwrap();
    let [marker, file] = ["Marker", batch].map(|it| format!("{FOLDER}/{it}.java"));
    run("javac", classes.path(), &["-d", ".", &marker, &file]);
    let truth = run("java", classes.path(), &["-cp", ".", "Marker", batch]);
    assert_eq!(truth.lines().count(), count);

    let scene = flowthrough_jvm::open(classes.path()).unwrap();
    let rules = Rules::parse(RULES, "rules").unwrap();
    let (mut missed, mut alarms) = (Vec::new(), Vec::new());
    for (name, lines) in truth.lines().map(|it| it.split_once(' ').unwrap()) {
        let leaks: BTreeSet<u32> = lines.split_whitespace().map(|it| it.parse().unwrap()).collect();
        assert_eq!(leaks.is_empty(), name.ends_with("Safe"), "{name} is not what it is called");
        let find = |options| -> BTreeSet<u32> {
            let taint = Program::from_main(&scene, name).taint_with(&rules, options).unwrap();
            taint.flows.iter().map(|it| it.sink().line.unwrap()).collect()
        };
        let found = find(TaintOptions::new());
        assert!(found.is_subset(&find(TaintOptions::new().budget(0))), "{name}");
        assert!(leaks.is_subset(&find(TaintOptions::new().points_to_budget(0))), "{name}");
        missed.extend((!leaks.is_subset(&found)).then(|| name.to_owned()));
        alarms.extend((!found.is_subset(&leaks)).then(|| name.to_owned()));
    }
    alarms.sort();
    assert!(missed.is_empty(), "missed: {missed:?}, false alarms: {alarms:?}");
    alarms
}

#[test]
#[ignore = "needs a JDK"]
fn each_feature_is_followed() {
    // An exception of another class would reach the `finally` with the data.
    assert_eq!(false_alarms("Basics", 94), ["Basics$FinallySafe"]);
}

#[test]
#[ignore = "needs a JDK"]
fn idioms_are_followed() {
    // The arguments of a reflective call are not told apart.
    assert_eq!(false_alarms("Idioms", 50), ["Idioms$ReflectiveSafe"]);
}

#[test]
#[ignore = "needs a JDK"]
fn everyday_code_is_followed() {
    assert_eq!(false_alarms("Everyday", 60), [""; 0]);
}

#[test]
#[ignore = "needs a JDK"]
fn corners_of_the_jdk_are_followed() {
    assert_eq!(false_alarms("Corners", 30), [""; 0]);
}

#[test]
#[ignore = "needs a JDK"]
fn the_starter_rules_find_each_kind_of_injection() {
    let classes = tempfile::tempdir().unwrap();
    let files = ["Shop", "HttpServletRequest"].map(|it| format!("{FOLDER}/{it}.java"));
    run("javac", classes.path(), &["-d", ".", &files[0], &files[1]]);
    // A container provides these, so an application's jar lacks them.
    std::fs::remove_dir_all(classes.path().join("javax")).unwrap();

    let scene = flowthrough_jvm::open(classes.path()).unwrap();
    let flows = Program::new(&scene).taint(&Rules::starter()).unwrap().flows;
    let found = BTreeSet::from_iter(flows.iter().map(|it| (it.sink().line.unwrap(), &*it.kind)));
    let text = std::fs::read_to_string(&files[0]).unwrap();
    let marked = (1..).zip(text.lines()).filter_map(|it| Some((it.0, it.1.split_once("; // ")?.1)));
    let marked = BTreeSet::from_iter(marked);
    assert_eq!(Vec::from_iter(marked.symmetric_difference(&found)), [&(0, ""); 0]);
    assert!(marked.len() > 20);
}

#[test]
#[ignore = "needs a JDK"]
fn patterns_of_applications_are_followed() {
    assert_eq!(false_alarms("Applications", 30), [""; 0]);
}

#[test]
#[ignore = "needs a JDK"]
fn code_of_services_is_followed() {
    assert_eq!(false_alarms("Services", 30), [""; 0]);
}
