//! Where data goes.

use flowthrough_interproc::Program;
use flowthrough_interproc::taint::{Rules, TaintOptions};

use crate::{RULES, analyze, check, scene};

const BOXES: &str = "class A {
    String f;
    void set(String) { A a; String s; a := @this: A; s := @parameter0: String;
        a.<A: String f> = s;
        return; }
    static void main() { A a, b; String s, t;
        a = new A; b = new A;
        t = a.<A: String f>; RUN(t);
        s = READ;
        virtualinvoke a.<A: void set(String)>(s);
        virtualinvoke b.<A: void set(String)>(\"\");
        t = a.<A: String f>;
        RUN(t); // leak
        s = b.<A: String f>; RUN(s);
        virtualinvoke a.<A: void set(String)>(\"\");
        t = a.<A: String f>; RUN(t);
        return; } }";

#[test]
fn objects_and_the_order_of_statements_are_told_apart() {
    check(RULES, BOXES);
}

#[test]
fn a_path_has_a_step_for_each_line() {
    let scene = scene(BOXES);
    let taint = analyze(&scene, RULES);
    let steps = taint.flows[0].path.iter().map(|it| format!("{} {}", it.line.unwrap(), it.message));
    let expected = [
        "9 source: Web.read",
        "10 passed to A.set",
        "4 stored in A.f",
        "12 read from A.f",
        "13 sink: Shell.run",
    ];
    assert_eq!(Vec::from_iter(steps), expected);
}

#[test]
fn without_a_budget_flows_are_approximate_and_none_is_lost() {
    let (scene, rules) = (scene(BOXES), Rules::parse(RULES, "").unwrap());
    for budget in 0..400 {
        let taint = Program::new(&scene).taint_with(&rules, TaintOptions::new().budget(budget));
        let flows = taint.unwrap().flows;
        assert!(flows.iter().any(|it| it.sink().line == Some(13)), "{budget}");
        assert!(flows.iter().all(|it| it.is_approximate == (flows.len() > 1)), "{budget}");
    }
}

#[test]
fn a_store_cleans_only_the_object_that_it_is_made_on() {
    check(
        RULES,
        "class A { String f; static void main() { A old, a; String s;
        a = new A; old = a;
      again:
        a.<A: String f> = \"\";
        s = old.<A: String f>;
        RUN(s); // leak
        s = READ;
        a.<A: String f> = s;
        old = a; a = new A;
        goto again; } }",
    );
}

#[test]
fn unknown_code_loses_nothing() {
    check(
        RULES,
        "class A { String f;
        static native String peek(A);
        static void main() { A a, b; String s; Json json; java.lang.Throwable e;
        s = READ; a = new A; b = new A;
        a.<A: String f> = s;
        s = staticinvoke <A: String peek(A)>(a);
        RUN(s); // leak
        json = new Json;
        virtualinvoke json.<Json: void add(A)>(a);
        s = virtualinvoke json.<Json: String show()>();
        RUN(s); // leak
      begin:
        staticinvoke <Beans: void fill(A,String)>(b, s);
      end:
        s = b.<A: String f>;
        RUN(s); // leak
        return;
      handler:
        e := @caughtexception;
        RUN(e); // leak
        return;
        catch java.lang.Throwable from begin to end with handler; } }",
    );
}

#[test]
fn the_methods_of_a_library_run_in_any_order_on_injected_fields() {
    check(
        RULES,
        "interface Store { public abstract void save(String); }
    class Disk implements Store { public void save(String) { String s; s := @parameter0: String;
        RUN(s); // leak
        return; } }
    public class Page { private Store store; private static String last;
        public void get() { Page p; Store store; String s; p := @this: Page;
            store = p.<Page: Store store>; s = <Page: String last>;
            interfaceinvoke store.<Store: void save(String)>(s);
            return; }
        public static void post() { String s; s = READ; <Page: String last> = s; return; } }",
    );
}

#[test]
fn long_chains_of_calls_and_fields_are_followed() {
    let link = |it: usize| {
        format!(
            "static A f{it}(A) {{ A a, b; a := @parameter0: A; b = new A; b.<A: A next> = a;
         b = staticinvoke <A: A f{}(A)>(b); b = b.<A: A next>; return b; }}",
            it + 1
        )
    };
    let links: String = (0..300).map(link).collect();
    check(
        RULES,
        &format!(
            "class A {{ A next; String f; {links}
        static A f300(A) {{ A a; a := @parameter0: A; return a; }}
        static void main() {{ A a; String s; s = READ; a = new A; a.<A: String f> = s;
            a = staticinvoke <A: A f0(A)>(a); s = a.<A: String f>;
            RUN(s); // leak
            return; }} }}"
        ),
    );
}

#[test]
fn an_access_to_many_objects_loses_none() {
    let choices: String = (0..150).map(|_| "a = new A; if n == 0 goto chosen; ").collect();
    check(
        RULES,
        &format!(
            "class A {{ A next; String f; static void main() {{
        A a, b, c; String s; int n; n = 0; {choices}
      chosen:
        b = new A; a.<A: A next> = b;
        c = a.<A: A next>;
        s = READ; c.<A: String f> = s;
        s = b.<A: String f>;
        RUN(s); // leak
        return; }} }}"
        ),
    );
}
