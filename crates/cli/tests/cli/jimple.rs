//! The commands on Jimple.

use serde_json::json;

use crate::{Desk, squeezed};

const GUARD: &str = "public class a.Guard extends java.lang.Object
{

    static int divide(int)
    {
        int n, x;
        java.lang.ArithmeticException e;

        n := @parameter0: int;

        x = 0;

     label1:
        n = 100 / n;

     label2:
        return n;

     label3:
        e := @caughtexception;

        return x;

        catch java.lang.ArithmeticException from label1 to label2 with label3;
    }

    native void flush();

    static int twice(int)
    {
        int n, $sum;

        n := @parameter0: int;

        $sum = n + n;

        return $sum;
    }
}
";

fn desk() -> Desk {
    Desk::with(&[("Guard.jimple", GUARD)])
}

#[test]
fn ir_prints_each_form() {
    let desk = desk();
    assert_eq!(desk.out("ir Guard.jimple"), GUARD);
    assert!(desk.out("ir . --form shimple").contains("n_1 = 100 / n;"));
    let grimp = desk.out("ir . --form grimp --method twice");
    assert!(grimp.contains("return n + n;") && !grimp.contains("divide"), "{grimp}");
}

#[test]
fn json_has_a_line_for_each_method_and_analysis() {
    let expected = concat!(
        r#"{"method": "<a.Guard: int twice(int)>", "analysis": "live-variables", "units": ["#,
        r#"{"text": "n := @parameter0: int", "before": [], "after": ["n"]}, "#,
        r#"{"text": "$sum = n + n", "before": ["n"], "after": ["$sum"]}, "#,
        r#"{"text": "return $sum", "before": ["$sum"], "after": []}]}"#,
    );
    let lines = desk().out("analyze live-variables,reaching-definitions . --format json");
    assert_eq!(lines.lines().count(), 4);
    assert_eq!(lines.lines().nth(2), Some(expected));
}

#[test]
fn text_has_each_statement_with_its_facts() {
    let expected = "<a.Guard: int twice(int)>: reaching-definitions (forward)
statement before after change
0 n := @parameter0: int {} {n@0} +n@0
1 $sum = n + n {n@0} {n@0, $sum@1} +$sum@1
2 return $sum {n@0, $sum@1} {n@0, $sum@1}
";
    assert_eq!(squeezed(&desk().out("analyze reaching-definitions . --method twice")), expected);
}

#[test]
fn the_graph_is_exceptional_unless_another_is_asked_for() {
    let after_x =
        |rest| desk().facts_after(&format!("live-variables . --method divide{rest}"))[1].clone();
    assert_eq!(after_x(""), json!(["n", "x"]));
    assert_eq!(after_x(" --graph brief"), json!(["n"]));
}

#[test]
fn several_methods_make_one_picture_or_page() {
    let desk = desk();
    let text = desk.out("cfg . --format svg");
    let picture = roxmltree::Document::parse(&text).unwrap();
    let measure =
        |node: roxmltree::Node<'_, '_>, name| node.attribute(name).unwrap().parse::<u32>().unwrap();
    let parts: Vec<_> = picture.root_element().children().filter(|it| it.is_element()).collect();
    let [first, second] = parts[..] else { panic!("{text}") };
    assert!(measure(first, "height") < measure(second, "y"));
    assert_eq!(
        measure(second, "y") + measure(second, "height"),
        measure(picture.root_element(), "height")
    );

    assert_eq!(desk.out("cfg . --format dot").matches("digraph").count(), 2);
    let page = desk.out("analyze live-variables,constants . --format html");
    assert!(page.starts_with("<!doctype html>") && page.ends_with("</html>\n"));
    assert_eq!(page.matches("<script type=\"application/json\"").count(), 2);
}

#[test]
fn every_listed_analysis_runs_in_every_format() {
    let desk = desk();
    desk.put("loop.3ac", "a = new[9]; i = 0; while (i < 9) { a[i] = i; i++ }");
    desk.put("empty.3ac", "");
    let list = desk.out("analyze --list");
    let lines = list.lines().filter(|line| !line.ends_with("(X86lite only)"));
    let names: Vec<_> = lines.filter_map(|line| line.split(' ').next()).collect();
    let all = names.join(",");
    let results = desk.json(&format!("analyze {all} . --format json"));
    assert_eq!(
        results.iter().map(|it| it["analysis"].clone()).collect::<Vec<_>>(),
        names.repeat(4)
    );
    for rest in
        ["--blocks", "--trace", "--graph brief", "--format dot", "--format svg", "--format html"]
    {
        let shown = desk.out(&format!("analyze {all} . {rest}"));
        assert!(names.iter().all(|name| shown.contains(name)), "{rest}");
    }
}

fn many_classes() -> Desk {
    let desk = Desk::with(&[]);
    for class in 0..70 {
        let method = |it| {
            format!(
                "static int f{it}(int) {{ int x; x := @parameter0: int; x = x + {class}; return x; }}"
            )
        };
        let methods: String = (0..if class == 3 { 1500 } else { class % 5 }).map(method).collect();
        desk.put(&format!("C{class}.jimple"), format!("class C{class} {{ {methods} }}"));
    }
    desk
}

#[test]
fn output_is_the_same_at_any_number_of_threads() {
    let desk = many_classes();
    for command in
        ["ir .", "ir C3.jimple", "analyze live-variables . --format json", "cfg . --summary"]
    {
        let [one, many] = [1, 7].map(|it| desk.run(&format!("{command} --threads {it}")));
        assert!(one == many && one.status == 0, "{command}");
    }
    assert_eq!(desk.out("ir . --class C3"), desk.out("ir C3.jimple"));
    assert!(desk.out("ir .").contains(&desk.out("ir C3.jimple")));
    let summary = &desk.json("ir . --summary")[0];
    assert_eq!([&summary["classes"], &summary["methods"], &summary["units"]], [70, 1637, 3 * 1637]);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = many_classes().command("cfg .").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn facts_about_references_read_as_java() {
    let text = "static void f() { java.lang.Object a, b, c; a = newarray (int)[2]; b = a; c = null; return; }";
    let desk = Desk::with(&[("A.jimple", text)]);
    let after_b = |name| desk.facts_after(&format!("{name} ."))[1].clone();
    assert_eq!(after_b("must-alias"), json!(["a == b"]));
    assert_eq!(after_b("definite-assignment"), json!(["a", "b"]));
    assert_eq!(after_b("types"), json!(["a: exactly int[]", "b: exactly int[]"]));
    assert_eq!(desk.facts_after("nullness .")[2], json!(["c == null", "a != null", "b != null"]));
}
