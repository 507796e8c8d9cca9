//! Errors name the place and the cause.

use flowthrough_core::ir::Scene;
use flowthrough_jimple::{ParseError, parse, parse_body, read_file};

fn error(text: &str) -> ParseError {
    parse(&Scene::new(), text).unwrap_err()
}

/// The text has a `¦` where the error is to point.
#[track_caller]
fn check(marked: &str, cause: &str) {
    let error = error(&marked.replace('¦', ""));
    assert!(error.message().contains(cause), "{error}");
    assert_eq!(error.column(), marked.chars().position(|it| it == '¦').unwrap() + 1, "{error}");
}

#[test]
fn an_error_shows_its_line() {
    let error = error("\u{feff}void m() {\r\n\té = * 2;\r\n}").in_file("A.jimple");
    let expected = "A.jimple:2:6: expected a value, found `*`\n 2 | \té = * 2;\n   | \t    ^";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn a_long_line_is_cut_around_the_fault() {
    let error = error(&format!("void m() {{ {0} ? {0} }}", "nop; ".repeat(10_000)));
    let text = error.to_string();
    let [_, line, mark] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    assert!(line.len() < 300);
    assert_eq!(line.find('?'), mark.find('^'));
}

#[test]
fn in_a_body() {
    for (marked, cause) in [
        ("goto ¦nowhere;", "label `nowhere` is not defined"),
        ("goto ¦end; end:", "no statement follows label `end`"),
        ("l: nop; ¦l: nop;", "defined twice"),
        ("a = Phi(1 ¦#7);", "no statement is marked `(7)`"),
        ("long ¦a;", "local `a` is declared twice"),
        ("a = ¦b;", "`b` is neither declared nor assigned"),
        ("¦a.x = 1;", "a field is written"),
        ("a = a + 1 ¦+ 2;", "one operation at most"),
        ("a[a ¦+ 1] = 2;", "one operation at most"),
        ("l: if a ¦= 1 goto l;", "expected `==`"),
        ("a = ¦2147483648;", "does not fit in an int"),
        ("a = ¦9223372036854775808L;", "does not fit in a long"),
        ("a = ¦1e39F;", "too large"),
        ("a = ¦12ab;", "is not a number"),
        ("a = ¦\"open;", "not closed"),
        ("a = \"¦\\q\";", "unknown escape"),
        ("a = ¦“x”;", "found `“`"),
        ("¦\x1b[0m", "found the control character U+001B"),
        ("a = 1 ¦größe;", "found `größe`"),
        ("¦\\ud800 = 1;", "lone surrogate"),
        ("a = class ¦\"[X\";", "not the descriptor"),
        ("a = ¦<C: int f()>();", "a call starts with"),
        ("staticinvoke ¦<C: int f>();", "needs its parameter types"),
        ("virtualinvoke ¦null.<C: int f()>();", "expected a local"),
        ("a = methodhandle: ¦\"REF_GET_FIELD\" <C: int f()>;", "cannot name this kind"),
        ("a := @¦parameter0;", "no such parameter"),
        ("l: switch(a) { case 1: goto l; ¦}", "expected `default`"),
        ("a = 1 ¦a = 2;", "expected `;`"),
        ("a = 1 ¦/* open", "never closed"),
    ] {
        check(&format!("void m() {{ int a; {marked} }}"), cause);
    }
    assert_eq!(error("void m() {\n break\n a = 1\n }").line(), 3);
}

#[test]
fn outside_a_body() {
    check("¦", "expected a class or a method, found the end of the text");
    check("¦package p; class A {}", "expected a class or a method");
    check("x ¦= 1;", "a statement needs a method around it");
    check("class A { void m() { return;¦ ", "found the end of the text");
    check("class A { void m(); void ¦m(); }", "`m` is declared twice");
    check("void m(int a, int ¦a) {}", "declared twice");
    let two = parse_body(&Scene::new(), "void a() {} void b() {}").unwrap_err();
    assert_eq!(two.message(), "expected one method with a body, found 2");
}

#[test]
fn nesting_is_bounded() {
    let dimensions = format!("void m(int{}) {{}}", "[]".repeat(256));
    assert!(error(&dimensions).message().contains("at most 255 dimensions"));
    let parameters = format!("void m({}int z) {{}}", "int a, ".repeat(255));
    assert!(error(&parameters).message().contains("at most 255 parameters"));
    let nested = |depth| {
        let open = "dynamicconstant \"c\" <int> <C: int f()>(".repeat(depth);
        format!("void m() {{ a = {open}{}; }}", ")".repeat(depth))
    };
    assert_eq!(super::reprint(&nested(100)).matches("dynamicconstant").count(), 100);
    assert!(error(&nested(100_000)).message().contains("nest more than 100 deep"));
}

#[test]
fn errors_in_files_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("A.jimple");
    let message = || read_file(&Scene::new(), &path).unwrap_err().to_string();
    assert!(message().starts_with(&format!("{}: ", path.display())));
    std::fs::write(&path, b"\xff\xfec\0").unwrap();
    assert!(message().contains("UTF-8"));
    std::fs::write(&path, "\n ?").unwrap();
    assert!(message().starts_with(&format!("{}:2:2: ", path.display())));
}
