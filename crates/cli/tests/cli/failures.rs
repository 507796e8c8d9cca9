//! Bad inputs and bad usage.

use crate::{Desk, Run};

#[track_caller]
fn check(run: Run, status: i32, message: &str) {
    assert!(run.status == status && run.err.contains(message), "{run:?}");
}

#[test]
fn a_file_that_does_not_parse_does_not_stop_the_rest() {
    let desk = Desk::with(&[("bad.3ac", "x = 1\ny = * 2"), ("good.3ac", "x = 1")]);
    let err = "error: bad.3ac:2:5: expected a value, found `*`\n 2 | y = * 2\n   |     ^\n";
    assert_eq!(
        desk.run("ir bad.3ac good.3ac"),
        Run { status: 1, out: "x = 1\n".into(), err: err.into() }
    );
    check(desk.run("ir missing.3ac good.3ac"), 1, "error: missing.3ac: ");
    check(desk.run("ir missing.jar"), 1, "error: missing.jar: ");
    desk.put("notes.txt", "x = 1");
    check(desk.run("ir notes.txt"), 1, "text needs the extension .jimple, .shimple, .3ac or .s");
}

#[test]
fn an_invalid_method_is_reported_with_its_file_and_line() {
    let text =
        "static int bad() {\n int x, y;\n x = y;\n return x;\n}\nstatic void good() { return; }";
    let run = Desk::with(&[("Notes.jimple", text)]).run("cfg Notes.jimple");
    assert!(run.out.contains("good()") && !run.out.contains("bad()"));
    check(
        run,
        1,
        "<Notes: int bad()>: it is not valid\n  Notes.jimple:3: y is read but never assigned\n",
    );
}

#[test]
fn missing_classes_are_reported_once() {
    let text = "static void f(lib.Cat) { lib.Cat c; lib.Pet p; c := @parameter0: lib.Cat; p = c; return; }";
    let run = Desk::with(&[("A.jimple", text), ("B.jimple", text)]).run("cfg .");
    assert_eq!((run.err.lines().count(), run.err.matches("lib.Cat").count()), (1, 1), "{run:?}");
    check(run, 0, "warning: ");
}

#[test]
fn a_filter_that_matches_nothing_says_so() {
    let desk = Desk::with(&[("A.jimple", "class A { native void f(); }")]);
    check(desk.run("ir . --class B"), 1, "no class or method matches --class 'B'");
    check(
        desk.run("cfg . --method g* --format html"),
        1,
        "no class or method matches --method 'g*'",
    );
    check(desk.run("cfg . --method f"), 1, "no method with a body matches --method 'f'");
    assert!(desk.out("ir . --method f").contains("native void f();"));
}

#[test]
fn an_analysis_that_runs_out_of_visits_fails_its_method_alone() {
    let desk = Desk::with(&[("a.3ac", "fn long() { a = 1; b = 2; c = 3 }\nfn short() { a = 1 }")]);
    let run = desk.run("analyze live-variables a.3ac --visit-budget 2");
    assert!(run.out.contains("short()"));
    check(run, 1, "<a: word long()>: live-variables: no fixed point within 2 visits");
}

#[test]
fn explain_says_what_it_cannot_answer() {
    let desk = Desk::with(&[("a.3ac", "x = 1")]);
    check(desk.run("explain constants a.3ac --unit 1 --fact x"), 1, "there is no unit 1");
    check(desk.run("explain dead-code a.3ac --unit 0 --fact x"), 1, "no facts to explain");
}

#[test]
fn bad_usage_has_status_2() {
    let desk = Desk::with(&[("a.3ac", "x = 1")]);
    check(
        desk.run("analyze constants,reaching-defs a.3ac"),
        2,
        "did you mean `reaching-definitions`?",
    );
    check(desk.run("analyze live a.3ac"), 2, "did you mean `live-variables`?");
    check(desk.run("analyze constants"), 2, "<INPUT>");
    check(desk.run("analyze constants a.3ac --trace --format json"), 2, "--trace needs");
    check(desk.run("cfg a.3ac --threads 0"), 2, "--threads");
    for command in ["--help", "ir --help", "cfg --help", "analyze --help", "explain --help"] {
        assert!(desk.out(command).contains("Examples:"));
    }
}

#[test]
fn a_mistyped_class_or_method_gets_a_suggestion() {
    let desk = Desk::with(&[("A.jimple", "class app.Parser { void nextToken() { return; } }")]);
    for (filter, meant) in [
        ("--class Praser", "app.Parser"),
        ("--method ap.Parser.nextToken", "app.Parser"),
        ("--method Parser.nexttoken", "nextToken"),
    ] {
        let run = desk.run(&format!("ir A.jimple {filter}"));
        assert!(
            run.status == 1 && run.err.contains(&format!("; did you mean `{meant}`?")),
            "{run:?}"
        );
    }
    assert!(!desk.run("ir A.jimple --method zzz").err.contains("did you mean"));
}

#[test]
fn completions_know_the_commands_and_their_options() {
    let script = Desk::with(&[]).out("completions bash");
    assert!(script.contains("callgraph") && script.contains("--assert-facts"));
}
