//! `flowthrough callgraph`

use crate::Desk;

const SHAPES: &str = "\
public interface Shape { public abstract void draw(); }
class Dot implements Shape { public void draw() { return; } }
class Line implements Shape { public void draw() { return; } }
public class Ring implements Shape { public void draw() { return; } }
";

const MAIN: &str = "\
class app.Main {
    static void main() {
        staticinvoke <app.Main: void paint()>();
        staticinvoke <Lost: void find()>();
        return;
    }
    static void paint() {
        Shape a, b;
        a = new Dot;
        b = new Line;
        interfaceinvoke a.<Shape: void draw()>();
        return;
    }
}";

fn shapes() -> Desk {
    Desk::with(&[("Shapes.jimple", SHAPES), ("Main.jimple", MAIN)])
}

fn callees(desk: &Desk, options: &str) -> Vec<String> {
    let edges = desk.json(&format!("callgraph . --format json {options}"));
    let mut names: Vec<_> = edges.iter().map(|it| it["callee"].as_str().unwrap().into()).collect();
    names.sort();
    names
}

#[test]
fn each_algorithm_gives_its_own_targets() {
    let desk = shapes();
    let draws = ["<Dot: void draw()>", "<Line: void draw()>", "<Ring: void draw()>"];
    assert_eq!(callees(&desk, "--method paint"), draws[..1]);
    assert_eq!(callees(&desk, "--method paint --context 2-objects"), draws[..1]);
    assert_eq!(callees(&desk, "--method paint --algorithm rta"), draws[..2]);
    assert_eq!(callees(&desk, "--method paint --algorithm cha"), draws);
}

#[test]
fn edges_have_their_lines_and_kinds_and_the_summary_counts_them() {
    let desk = shapes();
    let run = desk.run("callgraph . --main Main");
    let expected = "\
<app.Main: void main()> -> <app.Main: void paint()> (static, line 3)
<app.Main: void paint()> -> <Dot: void draw()> (virtual, line 11)
";
    assert_eq!((run.status, &*run.out), (0, expected));
    assert!(run.err.contains("unresolved calls: 1, 1 in the inputs"), "{}", run.err);
    let summary = &desk.json("callgraph . --summary")[0];
    assert_eq!(["methods", "edges", "unresolved"].map(|key| summary[key].clone()), [3, 2, 1]);
    assert!(desk.out("callgraph . --format dot").contains("paint()>\" -> \"<Dot: void draw()>\";"));
}

#[test]
fn questions_are_answered() {
    let desk = shapes();
    assert_eq!(callees(&desk, "--callers-of Dot.draw"), ["<Dot: void draw()>"]);
    assert_eq!(desk.out("callgraph . --path-to draw").lines().count(), 2);
    assert_eq!(desk.out("callgraph . --path-to draw --method paint").lines().count(), 1);
    let unresolved = desk.out("callgraph . --unresolved");
    assert_eq!(unresolved, "<app.Main: void main()> -> Lost (missing-class, line 4)\n");
    for options in ["--path-to Line.draw", "--path-to main --method paint", "--class Ring"] {
        assert_eq!(desk.run(&format!("callgraph . {options}")).status, 1, "{options}");
    }
}

#[test]
fn it_starts_at_all_mains_or_else_at_the_public_api() {
    let desk = shapes();
    assert_eq!(callees(&desk, "--entry paint"), ["<Dot: void draw()>"]);
    assert!(desk.run("callgraph Shapes.jimple").err.contains("starting at the public API"));
    desk.out("callgraph Shapes.jimple --method Ring.draw");

    let other =
        "class b.Main { static void main() { staticinvoke <b.Main: void main()>(); return; } }";
    desk.put("Other.jimple", other);
    assert_eq!((callees(&desk, "--models").len(), callees(&desk, "--main b.Main").len()), (3, 1));
    for (options, status, cause) in [
        ("--main Main", 1, "may be"),
        ("--main Absent", 1, "does not exist"),
        ("--main Dot", 1, "has no method"),
        ("--entry absent", 1, "--entry 'absent'"),
        ("--context 2-frogs", 2, "K-objects"),
        ("--context 1-type --algorithm cha", 2, "for --algorithm points-to"),
    ] {
        let run = desk.run(&format!("callgraph . {options}"));
        assert!(run.status == status && run.err.contains(cause), "{options}: {run:?}");
    }
}

#[test]
fn a_call_of_a_lambda_leads_straight_to_its_body() {
    let text = r#"
interface Task { public abstract void run(); }
class Main {
    static void main() {
        Task task;
        task = dynamicinvoke "run" <Task ()>() <java.lang.invoke.LambdaMetafactory: java.lang.invoke.CallSite metafactory(java.lang.invoke.MethodHandles$Lookup,java.lang.String,java.lang.invoke.MethodType,java.lang.invoke.MethodType,java.lang.invoke.MethodHandle,java.lang.invoke.MethodType)>(methodtype: void __METHODTYPE__(), methodhandle: "REF_INVOKE_STATIC" <Main: void body()>, methodtype: void __METHODTYPE__());
        interfaceinvoke task.<Task: void run()>();
        return;
    }
    static void body() { return; }
}"#;
    let desk = Desk::with(&[("Main.jimple", text)]);
    let expected = "<Main: void main()> -> <Main: void body()> (lambda, line 7)\n";
    for options in ["--algorithm cha", "--threads 1", "--path-to body", "--callers-of body"] {
        assert_eq!(desk.out(&format!("callgraph . {options}")), expected, "{options}");
    }
    assert_eq!(desk.out("callgraph . --models").matches("$$JvmLambda").count(), 3);
}
