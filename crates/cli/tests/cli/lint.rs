//! `flowthrough lint`

use serde_json::{Value as Json, json};

use crate::Desk;

#[test]
fn what_javac_generates_raises_no_alarm() {
    let desk = Desk::with(&[]);
    desk.put("in/p/Idioms.class", include_bytes!("../lint/classes/p/Idioms.class"));
    desk.put(
        "in/p/Idioms$Debugged.class",
        include_bytes!("../lint/classes/p/Idioms$Debugged.class"),
    );
    let marked = (1..).zip(include_str!("../lint/Idioms.java").lines());
    let expected =
        marked.filter_map(|(line, text)| Some(json!([line, text.split_once("; // ")?.1])));
    let findings = desk.json("lint in --format json");
    let found: Vec<_> = findings.iter().map(|it| json!([it["line"], it["rule"]])).collect();
    assert_eq!(found, expected.collect::<Vec<_>>());
    assert_eq!(
        desk.out("lint in --method faults").lines().take(6).collect::<Vec<_>>(),
        [
            "15: error: `text` is always null when it is dereferenced [null-dereference]",
            "16: error: the divisor `n` is always 0 [division-by-zero]",
            "17: error: the index `values.length` is always outside `values`, as it is not less \
             than the length [index-out-of-bounds]",
            "18: warning: this condition never varies: `text` is never null [constant-condition]",
            "19: warning: this condition never varies: `(n & 255) >= 0` always holds \
             [constant-condition]",
            "20: warning: the value that is assigned to `size` is never read [dead-store]",
        ]
        .map(|it| format!("p/Idioms.java:{it}"))
    );
}

#[test]
fn text_is_its_own_source() {
    let jimple = "class a.B extends java.lang.Object { static void f() {
        int[] r0;
        r0 = null;
        r0[0] = 1;
        return;
    } }";
    let textbook = "x = 0\nx = n\nwhile (1) { if (x > 3) { return a[-1] } }";
    let desk = Desk::with(&[("in/a.B.jimple", jimple), ("in/my notes.3ac", textbook)]);
    let log: Json = serde_json::from_str(&desk.out("lint in --format sarif")).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap().iter().map(|result| {
        let place = &result["locations"][0]["physicalLocation"];
        json!([result["ruleId"], place["artifactLocation"]["uri"], place["region"]["startLine"]])
    });
    let expected = json!([
        ["null-dereference", "in/a.B.jimple", 4],
        ["dead-store", "in/my%20notes.3ac", 1],
        ["index-out-of-bounds", "in/my%20notes.3ac", 3],
    ]);
    assert_eq!(results.collect::<Json>(), expected);
}

#[test]
fn a_clean_program_gives_an_empty_log() {
    let desk = Desk::with(&[("a.3ac", "return n")]);
    assert_eq!(desk.out("lint a.3ac"), "");
    let log: Json = serde_json::from_str(&desk.out("lint a.3ac --format sarif")).unwrap();
    assert_eq!(log["runs"][0]["results"], json!([]));
}
