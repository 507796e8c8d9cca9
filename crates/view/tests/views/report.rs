//! Reports, in each of their formats.

use flowthrough_view::report::{Format, Level, Location, Report, Rule, Writer};
use serde_json::{Value as Json, json};

const RULE: Rule<'_> = Rule { name: "flow", description: "A value flows.", level: Level::Error };

fn written(format: Format) -> String {
    let at =
        |file: &str, line| Location { file: file.into(), line, method: "<C: void f()>".into() };
    let mut report = Report::new(RULE, at("c:d/É #.java", Some(9)), "\"{0}\"\n[a](1)");
    report.path.push((at("/B.java", None), "it starts".into()));
    let mut writer = Writer::new(Vec::new(), format, &[RULE]).unwrap();
    writer.write(&report).unwrap();
    writer.write(&Report::new(RULE, at("A.java", Some(0)), "again")).unwrap();
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

#[test]
fn text_has_a_line_for_each_report_and_step() {
    let expected = "c:d/É #.java:9: error: \"{0}\"\\n[a](1) [flow]\n  \
        /B.java: <C: void f()>: it starts\nA.java:0: error: again [flow]\n";
    assert_eq!(written(Format::Text), expected);
}

#[test]
fn json_has_an_object_for_each_report() {
    let first: Json = serde_json::from_str(written(Format::Json).lines().next().unwrap()).unwrap();
    let method = "<C: void f()>";
    let step = json!({"file": "/B.java", "line": null, "method": method, "message": "it starts"});
    let expected = json!({
        "rule": "flow", "level": "error", "file": "c:d/É #.java", "line": 9, "method": method,
        "message": "\"{0}\"\n[a](1)", "path": [step],
    });
    assert_eq!(first, expected);
}

#[test]
fn sarif_keeps_paths_and_messages_as_text() {
    let log: Json = serde_json::from_str(&written(Format::Sarif)).unwrap();
    let results = &log["runs"][0]["results"];
    assert_eq!(results[0]["message"]["text"], "\"{{0}}\"\n[a] (1)");
    let place = |location: &Json| location["physicalLocation"].clone();
    let file = json!({"uri": "c%3Ad/%C3%89%20%23.java", "uriBaseId": "SRCROOT"});
    let expected = json!({"artifactLocation": file, "region": {"startLine": 9}});
    assert_eq!(place(&results[0]["locations"][0]), expected);
    let step = &results[0]["codeFlows"][0]["threadFlows"][0]["locations"][0]["location"];
    assert_eq!(place(step), json!({"artifactLocation": {"uri": "file:///B.java"}}));
    assert_eq!(place(&results[1]["locations"][0]).get("region"), None);
}
