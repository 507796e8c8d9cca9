//! Grimp's text on examples, and its order of evaluation on random and real bodies.

mod order;

use flowthrough_core::ir::*;
use flowthrough_jimple::{parse, parse_body, read_file};
use flowthrough_transform::grimp::{self, Grimp};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const F: &str = "staticinvoke <C: int f()>()";
const G: &str = "staticinvoke <C: int g()>()";

/// Compares the lines after the parameters' bindings, joined by spaces.
#[track_caller]
fn check(statements: &str, expected: &str) {
    let scene = Scene::new();
    let text = format!("static int m(int a, int b, C o) {{ {statements} }}");
    let body = parse_body(&scene, &text).unwrap();
    order::check(&scene, &body);
    let mut out = String::new();
    Grimp::new(&body).write_body(&scene, &mut out);
    let (_, rest) = out.split_once("@parameter2: C;").unwrap();
    assert_eq!(rest.split_whitespace().collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn parentheses_stand_exactly_where_precedence_needs_them() {
    check("t = a + b; u = t * 2; return u;", "return (a + b) * 2;");
    check("t = a * b; u = t + 2; return u;", "return a * b + 2;");
    check("t = a - b; u = t - 2; return u;", "return a - b - 2;");
    check("t = a - b; u = 2 - t; return u;", "return 2 - (a - b);");
    check("t = a | b; u = t & 2; v = u ^ 1; return v;", "return (a | b) & 2 ^ 1;");
    check("t = a << b; u = t + 1; v = u >> 1; return v;", "return (a << b) + 1 >> 1;");
    check("t = neg a; u = neg t; return u;", "return -(-a);");
    check("t = -1; u = neg t; return u;", "return -(-1);");
    check("t = a + b; c = t; u = (byte) c; return u;", "return (byte) (a + b);");
    check("t = (D) o; u = t.<D: int x>; return u;", "return ((D) o).x;");
    check("t = newarray (int[])[a]; u = t[0]; v = lengthof u; return v;", {
        "return (new int[a][])[0].length;"
    });
    check("t = a & b; l: u = a cmp b; if u < t goto l; return 0;", {
        "t = a & b; label1: if (a cmp b) < t goto label1; return 0;"
    });
    check("boolean z; l: z = o instanceof D; if z == false goto l; return 0;", {
        "label1: if !(o instanceof D) goto label1; return 0;"
    });
}

#[test]
fn effects_keep_their_order() {
    check(&format!("t = {F}; u = {G}; v = t - u; return v;"), "return C.f() - C.g();");
    check(&format!("t = {F}; u = {G}; v = u - t; return v;"), "t = C.f(); return C.g() - t;");
    check(&format!("t = a / b; {G}; return t;"), "t = a / b; C.g(); return t;");
    check(&format!("t = a / 2; {G}; return t;"), "C.g(); return a / 2;");
    check("t = o.<C: int x>; o.<C: int x> = 1; return t;", "t = o.x; o.x = 1; return t;");
    check("t = a + 1; a = 5; return t;", "t = a + 1; a = 5; return t;");
    check(&format!("t = {F}; u = t + t; return u;"), "t = C.f(); return t + t;");
}

#[test]
fn nothing_crosses_a_jump_or_the_edge_of_a_trap() {
    check(&format!("t = {F}; if a < b goto l; return t; l: return 0;"), {
        "t = C.f(); if a < b goto label1; return t; label1: return 0;"
    });
    let trap = "h: e := @caughtexception; throw e; catch E from s to x with h;";
    check(&format!("t = {F}; s: u = {G}; v = t + u; x: return v; {trap}"), {
        "t = C.f(); label1: v = t + C.g(); label2: return v; \
         label3: e := @caughtexception; throw e; catch E from label1 to label2 with label3;"
    });
}

#[test]
fn new_joins_its_constructor() {
    let init = "specialinvoke n.<D: void <init>(int)>(t)";
    check(&format!("n = new D; t = {F}; {init}; throw n;"), "throw new D(C.f());");
    check(&format!("t = {F}; n = new D; {init}; throw n;"), "t = C.f(); throw new D(t);");
    check(&format!("n = new D; t = {F}; {init}; entermonitor n; throw n;"), {
        "n = new D(C.f()); entermonitor n; throw n;"
    });
    check(&format!("n = new D; t = {F}; {G}; {init}; throw n;"), {
        "n = new D; t = C.f(); C.g(); n.D::<init>(t); throw n;"
    });
}

#[test]
fn phis_keep_their_operands_and_predecessors() {
    check("t = a + 1; (0) u = t * 2; x = Phi(u #0); return x;", {
        "(0) u = (a + 1) * 2; x = Phi(u #0); return x;"
    });
}

#[test]
fn source_variables_stay() {
    let scene = Scene::new();
    let mut body = parse_body(&scene, "int m(int a) { t = a + 1; return t; }").unwrap();
    assert_eq!(Grimp::new(&body).statements().count(), 2);
    body.rename_local(body.local_named("t").unwrap(), "t", Some("total"));
    assert_eq!(Grimp::new(&body).statements().count(), 3);
}

#[test]
fn a_class_prints_without_the_folded_locals() {
    let scene = Scene::new();
    let text =
        "class C { int x; int get() { C r; int t; r := @this; t = r.<C: int x>; return t; } }";
    let class = &parse(&scene, text).unwrap()[0];
    let method = "    int get()\n    {\n        C r;\n\n        r := @this: C;\n        \
        return r.x;\n    }\n";
    assert_eq!(grimp::print_method(&scene, &class.methods[0]).unwrap(), method);
    let expected = format!("class C extends java.lang.Object\n{{\n    int x;\n\n{method}}}\n");
    assert_eq!(grimp::print_class(&scene, class).unwrap(), expected);
}

#[test]
fn a_long_chain_is_cut_into_shallow_trees() {
    let scene = Scene::new();
    let chain: String = (0..64_000).map(|n| format!("t{} = t{n} + 1;\n", n + 1)).collect();
    let body = parse_body(&scene, &format!("int m(int t0) {{ {chain} return 0; }}")).unwrap();
    assert_eq!(order::check(&scene, &body), 2 + 64_000 / usize::from(Grimp::MAX_DEPTH));
    let mut out = String::new();
    Grimp::new(&body).write_body(&scene, &mut out);
    assert_eq!(out.matches(" + 1").count(), 64_000);
}

/// Statements that mostly read each temporary once, and soon, but in any order.
fn random_statements(choices: &[(u8, usize, usize)]) -> String {
    let (mut text, mut unread, mut open) = (String::new(), Vec::new(), Vec::new());
    for (n, &(kind, first, second)) in choices.iter().enumerate() {
        let mut operand = |choice: usize| match choice {
            0..4 if !unread.is_empty() => unread.remove(unread.len().saturating_sub(choice.max(1))),
            4 => format!("t{}", (n * 7 + 3) % choices.len()),
            5 => "class \"LC;\"".to_owned(),
            _ => "a".to_owned(),
        };
        let (y, x) = (operand(second), operand(first));
        text += &match kind {
            0..3 => format!("t{n} = {x} + {y};"),
            3 => format!("t{n} = {x} / {y};"),
            4..7 => format!("t{n} = staticinvoke <C: int f(int,int)>({x}, {y});"),
            7 => format!("a = {x} - {y};"),
            8 => format!("a[{x}] = {y};"),
            9 => format!("if {x} < {y} goto l{};", (n * 5) % choices.len()),
            10 | 11 => format!("{} = new C;", open.push_mut(format!("t{n}"))),
            _ => {
                let object = unread.push_mut(open.pop().unwrap_or("a".to_owned()));
                format!("specialinvoke {object}.<C: void <init>(int,int)>({x}, {y});")
            }
        };
        unread.extend((kind < 7).then(|| format!("t{n}")));
        text += &format!(" int t{n}; l{n}:\n");
    }
    text
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn trees_do_what_random_bodies_do(
        choices in prop::collection::vec((0..14u8, 0..9usize, 0..9usize), 1..16),
    ) {
        let scene = Scene::new();
        let text = format!("void m(int a) {{ {} return; }}", random_statements(&choices));
        order::check(&scene, &parse_body(&scene, &text).unwrap());
    }
}

#[test]
#[ignore = "needs JIMPLE_CORPUS, a folder of .jimple files"]
fn trees_do_what_a_corpus_does() {
    let folder = std::env::var("JIMPLE_CORPUS").expect("JIMPLE_CORPUS names a folder");
    let (scene, mut units, mut trees) = (Scene::new(), 0, 0);
    for entry in std::fs::read_dir(folder).unwrap() {
        for class in read_file(&scene, entry.unwrap().path()).unwrap() {
            grimp::print_class(&scene, &class).unwrap();
            for body in class.methods.iter().filter_map(|method| method.body(&scene).ok()) {
                units += body.unit_count();
                trees += order::check(&scene, body);
            }
        }
    }
    println!("{units} units became {trees} statements");
    assert!(trees < units);
}
