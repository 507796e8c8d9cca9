//! `flowthrough taint`

use crate::Desk;

const APP: &str = "public class App {
    public static void main(java.lang.String[]) {
        java.lang.String[] words; java.lang.String word; java.lang.Runtime runtime;
        words := @parameter0: java.lang.String[];
        word = words[0];
        staticinvoke <Log: void write(java.lang.String)>(word);
        runtime = staticinvoke <java.lang.Runtime: java.lang.Runtime getRuntime()>();
        virtualinvoke runtime.<java.lang.Runtime: java.lang.Process exec(java.lang.String)>(word);
        return;
    }
}";
const MAIN: &str = "<App: void main(java.lang.String[])>";

#[test]
fn the_starter_set_is_the_default_and_can_be_printed() {
    let desk = Desk::with(&[("App.jimple", APP)]);
    let expected = "\
App.jimple:8: warning: data from parameter 0 of App.main reaches Runtime.exec [command-injection]
  App.jimple:4: source: parameter 0 of App.main
  App.jimple:5: read from an array
  App.jimple:8: sink: Runtime.exec
";
    let run = desk.run("taint App.jimple");
    assert_eq!((run.status, run.out.as_str()), (0, expected));
    assert!(!run.err.contains("matches nothing"), "{}", run.err);
    desk.put("rules.toml", desk.out("taint --print-rules"));
    assert_eq!(desk.out("taint App.jimple --rules rules.toml --main App"), expected);
    assert_eq!(desk.run("taint").status, 2);
    assert_eq!(desk.run("taint App.jimple --class Nothing").status, 1);
}

#[test]
fn json_and_sarif_have_both_ends_and_the_path() {
    let rules = "[[sink]]\nmethod = '<Log: void write(java.lang.String)>'\nargument = 0";
    let desk = Desk::with(&[("App.jimple", APP), ("log.toml", rules)]);
    let flows = desk.json("taint App.jimple --rules log.toml --starter-rules --format json");
    let lines: Vec<_> = flows.iter().map(|it| it["sink"]["line"].clone()).collect();
    assert_eq!(lines, [6, 8]);
    assert_eq!([&flows[0]["source"]["method"], &flows[0]["sink"]["method"]], [MAIN, MAIN]);
    assert_eq!([&flows[0]["source"]["line"], &flows[0]["path"][1]["line"]], [4, 5]);

    let log: crate::Json =
        serde_json::from_str(&desk.out("taint App.jimple --format sarif")).unwrap();
    let steps = &log["runs"][0]["results"][0]["codeFlows"][0]["threadFlows"][0]["locations"];
    assert_eq!(steps.as_array().unwrap().len(), 3);
    assert_eq!(desk.json("taint App.jimple --summary")[0]["flows"], 1);
}

#[test]
fn wrong_and_idle_rules_are_named() {
    let idle = "[[sink]]\nmethod = '<Log: void wirte(..)>'";
    let desk = Desk::with(&[("App.jimple", APP), ("bad.toml", "\n[[sinc]]"), ("idle.toml", idle)]);
    let run = desk.run("taint App.jimple --rules bad.toml");
    assert!(
        run.status == 1 && run.err.starts_with("error: bad.toml:2: unknown field `sinc`"),
        "{run:?}"
    );
    let run = desk.run("taint App.jimple --rules idle.toml");
    assert!(run.status == 0 && run.err.contains("did you mean <Log: void write("), "{run:?}");
}
