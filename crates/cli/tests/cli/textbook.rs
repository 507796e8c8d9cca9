//! The commands on three-address code.

use serde_json::json;

use crate::{Desk, squeezed};

const REACHING: &str = "D1: x = p + 1\nD2: y = q + 2\nD3: m = k\nD4: y = q - 1\nif m < y goto D7\n\
    D5: x = 4\nD6: z = 5\nif z < k goto D3\ngoto D8\nD7: x = m - 3\nD8: z = 2 * p";

fn desk(text: &str) -> Desk {
    Desk::with(&[("a.3ac", text)])
}

#[test]
fn ir_prints_the_lowered_code() {
    let desk = desk("fn f(a) { return a * 2 + 1 }\nc = f(b)");
    let expected = "fn f(a) {\n    t1 = a * 2\n    t2 = t1 + 1\n    return t2\n}\n\nc = f(b)\n";
    assert_eq!(
        desk.run("ir a.3ac"),
        crate::Run { status: 0, out: expected.into(), err: String::new() }
    );
}

#[test]
fn ssa_form_is_the_courses_and_reads_back() {
    let renaming = desk("p = a + b; q = p - c; p = q * d; p = e - p; q = p + q");
    let expected = "p = a + b\nq = p - c\np_1 = q * d\np_2 = e - p_1\nq_1 = p_2 + q\n";
    assert_eq!(renaming.out("ir a.3ac --form shimple"), expected);
    let shimple = desk("while (i < n) { if (i & 1) s = s + i; i++ }\nreturn s")
        .out("ir a.3ac --form shimple");
    assert_eq!(shimple.matches("phi(").count(), 3);
    assert_eq!(desk(&shimple).out("ir a.3ac --form shimple"), shimple);
}

#[test]
fn blocks_are_listed_with_jumps_to_blocks() {
    let listing = desk("do i = i + 1; while (a[i] < v);").out("cfg a.3ac --blocks");
    let expected = "<a: word program()>\nEntry -> B1\nB1 -> B1, Exit\n\
        0 1: i = i + 1\n1 2: t1 = a[i]\n2 3: if t1 < v goto B1\nExit\n";
    assert_eq!(squeezed(&listing), expected);
}

#[test]
fn the_trace_has_the_courses_bit_vectors() {
    let table = squeezed(&desk(REACHING).out("analyze reaching-definitions a.3ac --trace"));
    let outputs: Vec<_> = table.lines().filter_map(|line| line.strip_prefix("OUT ")).collect();
    let expected = [
        "1100 0000 1100 0000 1100 0000",
        "1011 0000 1011 1100 * 1011 1100",
        "0011 1100 0011 1100 0011 1100",
        "0011 1100 0011 1100 0011 1100",
        "0011 0010 0011 0110 * 0011 0110",
        "0011 1011 0011 1011 0011 1011",
    ];
    assert_eq!(outputs, expected);
}

#[test]
fn the_strategy_changes_the_work_and_not_the_result() {
    let desk = desk(REACHING);
    let with = |rest| desk.json(&format!("analyze reaching-definitions a.3ac --strategy {rest}"));
    let expected =
        json!({"classes": 1, "methods": 1, "units": 11, "failed": 0, "passes": 3, "visits": 33});
    let summary = with("round-robin --summary");
    expected
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, count)| assert_eq!(&summary[0][key], count));
    assert!(with("reverse-postorder --summary")[0]["visits"].as_u64().unwrap() < 33);
    assert_eq!(with("lifo --format json"), with("round-robin --format json"));
}

#[test]
fn the_graph_is_brief_unless_another_is_asked_for() {
    let desk = desk("x = a / b; y = a + b");
    assert_eq!(desk.facts_after("very-busy-expressions a.3ac")[0], json!(["a + b"]));
    let escapes = |rest| {
        desk.json(&format!("cfg a.3ac --format json{rest}"))[0]["units"][0]["escapes"].clone()
    };
    assert_eq!([escapes(""), escapes(" --graph exceptional")], [false, true]);
}

#[test]
fn facts_read_in_the_notation_of_the_course() {
    let desk = desk("x = 6; y = x; z = y * n; return z");
    let after_z = |name| desk.facts_after(&format!("{name} a.3ac"))[2].clone();
    assert_eq!(after_z("live-variables"), json!(["z"]));
    assert_eq!(after_z("strong-liveness"), json!(["z"]));
    assert_eq!(after_z("reaching-definitions"), json!([0, 1, 2]));
    assert_eq!(after_z("available-expressions"), json!(["y * n"]));
    assert_eq!(after_z("available-copies"), json!(["y = x"]));
    assert_eq!(after_z("constants"), json!(["x = 6", "y = 6"]));
}

#[test]
fn findings_name_their_statements() {
    let desk = desk("x = 1; u = a + b; v = a + b; if x goto L; x = 2; L: return v");
    let expected = "<a: word program()>: dead-code\n1 dead assignment u = a + b\n\
        3 always jumps if x goto L\n4 unreachable x = 2\n\n\
        <a: word program()>: value-numbering\n2 v == u v = a + b\n";
    assert_eq!(squeezed(&desk.out("analyze dead-code,value-numbering a.3ac")), expected);
    let expected = json!([
        {"unit": 0, "text": "x = 1", "remark": "x = 1"},
        {"unit": 4, "text": "x_1 = 2", "remark": "unreachable"},
    ]);
    assert_eq!(desk.json("analyze sparse-constants a.3ac --format json")[0]["findings"], expected);
    assert!(desk.out("analyze dead-code a.3ac --format dot").contains("// dead assignment"));
}

#[test]
fn explain_gives_the_path_from_a_definition() {
    let desk = desk(REACHING);
    let expected = "<a: word program()>: reaching-definitions
Before unit 10 `z = 2 * p` (line 11), `D5` holds, because of unit 5 `x = 4` (line 6), along this path:
  unit 5 `x = 4` (line 6)
  unit 6 `z = 5` (line 7)
  unit 7 `if z < k goto D3` (line 8)
  unit 8 `goto D8` (line 9)
  unit 10 `z = 2 * p` (line 11)

";
    let explain = |rest| desk.out(&format!("explain reaching-definitions a.3ac --unit 10 {rest}"));
    assert_eq!(explain("--fact D5"), expected);
    assert_eq!(explain("--fact 5"), expected.replace("`D5`", "`5`"));
    assert!(explain("--fact D6 --after").contains("kills it:\n  unit 10 `z = 2 * p`"));
    let expected = "anywhere in this method\nWhat does hold there: {D3, D4, D5, D6, D7}\n";
    assert!(explain("--fact D9").contains(expected));
}

#[test]
fn explain_gives_the_path_on_which_a_must_fact_is_lost() {
    let desk = desk("x = a + b\ny = a\nif c goto L\na = 0\nL: return x");
    for (name, fact) in [("available-expressions", "a+b"), ("available-copies", "y~=~a")] {
        let answer = desk.out(&format!("explain {name} a.3ac --unit 4 --fact {fact}"));
        assert!(
            answer.contains("does not hold, because of unit 3 `a = 0` (line 4), along"),
            "{answer}"
        );
    }
}

#[test]
fn a_counted_loop_ends_at_its_limit_and_stays_within_its_array() {
    let desk = desk("a = new[100]; i = 0; while (i < 100) { a[i] = 0; i = i + 1 }\nreturn a[i]");
    let in_the_body = &desk.facts_after("intervals a.3ac")[3];
    assert_eq!(in_the_body, &json!(["i in [0, 99]", "a.length in [100, 100]"]));
    let expected = "<a: word program()>: array-bounds\n\
        3 within bounds a[i] = 0\n6 out of bounds t1 = a[i]\n";
    assert_eq!(squeezed(&desk.out("analyze array-bounds a.3ac")), expected);
}

#[test]
fn a_longer_widening_delay_lets_a_short_loop_end_by_itself() {
    let desk = desk("i = 0; while (c) { i = (i + 1) % 7 }");
    let summary =
        |delay| desk.json(&format!("analyze intervals a.3ac --summary --widening-delay {delay}"));
    assert_ne!(summary(0)[0]["widenings"], 0);
    assert_eq!(summary(20)[0]["widenings"], 0);
}
