//! What rules match, and what is said of wrong ones.

use flowthrough_interproc::taint::{Operand, Rule, Rules};

use crate::{RULES, analyze, check, scene};

#[test]
fn a_sanitizer_cleans_only_for_its_kinds() {
    let rules = r#"
        source = [{ method = "<Web: * read()>" }]
        sanitizer = [{ method = "<Sql: * quote(..)>", kinds = ["sql"] }]
        sink = [{ method = "<Shell: * run(*)>", kind = "shell" }, { method = "<Sql: * ask(*)>", kind = "sql" }]"#;
    check(
        rules,
        "class A { static void main() { String s, t; s = READ;
        t = staticinvoke <Sql: String quote(String)>(s);
        staticinvoke <Sql: void ask(String)>(t);
        staticinvoke <Sql: void ask(String)>(s); // leak
        RUN(t); // leak
        return; } }",
    );
}

#[test]
fn a_rule_covers_subtypes_and_calls_through_supertypes() {
    let rules = r#"
        source = [{ method = "<Web: * read()>" }]
        sink = [{ method = "<Db: void ask(java.lang.String)>", argument = 0 }]"#;
    check(rules, "interface Any { public abstract void ask(String); }
    class Db implements Any { public void ask(String) { return; } }
    class Pg extends Db { public void ask(String) { return; } }
    class Log implements Any { public void ask(String) { return; } }
    class Main { static void main() { Pg pg; Log log; String s; s = READ; pg = new Pg; log = new Log;
        virtualinvoke pg.<Pg: void ask(String)>(s); // leak
        interfaceinvoke pg.<Any: void ask(String)>(s); // leak
        interfaceinvoke log.<Any: void ask(String)>(s);
        return; } }");
}

#[test]
fn parameters_buffers_receivers_and_transfers() {
    let rules = r#"
        source = [{ method = "<Handler: void handle(..)>", parameter = 1 }, { method = "<Web: void fill(*)>", argument = 0 }]
        transfer = [{ method = "<A: * opaque(*)>", from = 0, to = "result" }]
        sink = [{ method = "<Shell: * run(*)>" }, { method = "<Job: void start()>", argument = "receiver" }]"#;
    check(rules, "class A implements Handler {
        static Job opaque(String) { Job job; job = new Job; return job; }
        public void handle(String, String) { String s, t; Job job; s := @parameter0: String; t := @parameter1: String;
            RUN(s);
            job = staticinvoke <A: Job opaque(String)>(t);
            virtualinvoke job.<Job: void start()>(); // leak
            return; }
        static void main() { byte[] bytes; byte b; bytes = newarray (byte)[4];
            RUN(bytes);
            staticinvoke <Web: void fill(byte[])>(bytes);
            RUN(bytes); // leak
            return; } }");
}

#[test]
fn errors_name_the_file_line_and_cause() {
    for (text, expected) in [
        ("[[sink]]\nmethod = '<A: void f(int)>'\nargumnet = 0", "r:3: unknown field `argumnet`"),
        ("[[sink]]\nmethod = '<A: void f(int)>'\nargument = 1", "r:3: argument 1 is out of range"),
        ("[[sink]]\nmethod = '<A: void f(int)>'\nargument = -1", "r:3: expected a number from 0"),
        ("[[sink]]\nmethod = '<A: int f(int)>'\nargument = 'result'", "r:3: the result cannot"),
        ("\n[[source]]\nmethod = 'A.f'", "r:3: `A.f` is not between"),
        ("[[source]]\nmethod = '<A: f()>'", "r:2: `<A: f()>` needs a result type"),
        ("[[source]]\nmethod = '<A: int f(int a)>'", "r:2: `<A: int f(int a)>` has `int a`"),
        ("[[source]]\nmethod = '<A: void f()>'", "r:2: <A: void f()> has no result"),
        ("\n\n[[source]]", "r:3: missing field `method`"),
        ("\n[[source]", "r:2: "),
    ] {
        let error = Rules::parse(text, "r").unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(Rules::parse(&saved, "r").unwrap_err().to_string(), error);
    }
    assert!(Rule::sink("<A: void f()>", Operand::Argument(0)).is_err());
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let saved = format!("\u{feff}{}", Rules::STARTER.replace('\n', "\r\n"));
    assert_eq!(Rules::parse(&saved, "starter rules").unwrap(), Rules::starter());
    assert_eq!(Rules::starter().kinds(), ["command-injection", "path-injection", "sql-injection"]);
}

#[test]
fn rules_that_match_nothing_are_reported() {
    let scene = scene("class A { static void main() { String s; s = READ; RUN(s); return; } }");
    let said = |rules| {
        Vec::from_iter(analyze(&scene, rules).unmatched_rules.iter().map(ToString::to_string))
    };
    assert_eq!(said(RULES), [""; 0]);
    assert_eq!(said(Rules::STARTER), [""; 0]);
    let rules = r#"sink = [
        { method = "<Shell: void run(int)>" },
        { method = "<Other: void far(int)>" },
        { method = "<Shell: void run(*)>", argument = "receiver" }]
        source = [{ method = "<Web: * read()>", kinds = ["sql"] }]"#;
    assert_eq!(
        said(rules),
        [
            "rules.toml:2: sink <Shell: void run(int)> matches nothing in reachable code; did you mean <Shell: void run(java.lang.Object)>?",
            "rules.toml:3: sink <Other: void far(int)> matches nothing in reachable code",
            "rules.toml:4: sink <Shell: void run(*)> matches nothing in reachable code: the method has no such receiver or argument",
            "rules.toml:5: source <Web: * read()> names the kind `sql`, which no sink has",
        ]
    );
}
