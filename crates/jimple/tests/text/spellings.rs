//! Other spellings of the same Jimple: older Soot's, SootUp's and people's.

use flowthrough_core::ir::*;
use flowthrough_jimple::{Printer, parse, parse_body, read_file};

use super::{EVERYTHING, reprint};

fn statements(text: &str) -> Vec<String> {
    let scene = Scene::new();
    let body = parse_body(&scene, text).unwrap_or_else(|error| panic!("{error}"));
    let printer = Printer::new(&scene, &body);
    body.units().map(|unit| printer.stmt(unit).to_string()).collect()
}

#[track_caller]
fn check(written: &str, expected: &str) {
    let text = format!("void m() {{ int a, b; l: nop; {written} }}");
    assert_eq!(statements(&text)[1..].join("; "), expected);
}

#[test]
fn numbers() {
    for (written, expected) in [
        ("0x1F", "31"),
        ("0xffffffff", "-1"),
        ("-0x10l", "-16L"),
        ("010", "8"),
        ("+5", "5"),
        ("true", "1"),
        ("1f", "1.0F"),
        (".5", "0.5"),
        ("2.d", "2.0"),
        ("1e-3", "0.001"),
        ("9.9e-4", "9.9E-4"),
        ("9999999.0", "9999999.0"),
        ("1e2", "100.0"),
        ("5e-324", "4.9E-324"),
        ("3.4028235e38f", "3.4028235E38F"),
    ] {
        check(&format!("a = {written};"), &format!("a = {expected}"));
    }
}

#[test]
fn strings_and_class_constants() {
    check(r#"a = "é😀\0\101\b'";"#, r#"a = "\u00e9\ud83d\ude00\u0000A\u0008\'""#);
    check(r#"a = class "java/util/List";"#, r#"a = class "Ljava/util/List;""#);
    check(r#"a = class "[[I";"#, r#"a = class "[[I""#);
}

#[test]
fn statements_as_people_type_them() {
    check("a=a-1;b=a- -1;a=-b", "a = a - 1; b = a - -1; a = neg b");
    check("if (a<=b) goto l; if a goto l;", "if a <= b goto label1; if a != 0 goto label1");
    check("int[] c = new int[a]; b := c.length;", "c = newarray (int)[a]; b = lengthof c");
    check("a = b\n<C: int x> = a\nreturn\na = 1", "a = b; <C: int x> = a; return; a = 1");
    check("a = < C : int [ ] x > ;; größe = a;", "a = <C: int[] x>; gr\\u00f6\\u00dfe = a");
    check("a = <C: int 'x>'>; b = <C: int 'x>y'>;", "a = <C: int 'x>'>; b = <C: int 'x>y'>");
}

#[test]
fn a_plain_switch_is_a_table_if_its_cases_are_consecutive() {
    let cases =
        |second| format!("(a) {{ case 1: goto l; case {second}: goto l; default: goto l; }}");
    for (second, kind) in [(2, "tableswitch"), (3, "lookupswitch")] {
        let expected = format!("{kind}{}", cases(second).replace("goto l", "goto label1"));
        check(&format!("switch{};", cases(second)), &expected);
    }
}

#[test]
fn bindings_and_declarations_can_be_left_out() {
    let text = "int m(int n, long k) { self = @this; k := @parameter1; t = n; int t; return t; }";
    let expected = ["self := @this: Main", "k := @parameter1: long", "n := @parameter0: int"];
    assert_eq!(statements(text)[..3], expected);
    let body = parse_body(&Scene::new(), text).unwrap();
    let types = ["n", "k", "t"].map(|name| body.local_type(body.local_named(name).unwrap()));
    assert_eq!(types, [Type::INT, Type::LONG, Type::INT]);
}

#[test]
fn a_handlers_phis_move_before_its_caught_exception() {
    let text = "void m() { s: (0) nop; t: return; h: (1) e := @caughtexception; x = Phi(1 #0);
        y = Phi(2 #1); throw e; catch E from s to t with h; }";
    let expected = ["x = Phi(1 #0)", "y = Phi(2 #1)", "e := @caughtexception", "throw e"];
    assert_eq!(statements(text)[2..], expected);
    let body = parse_body(&Scene::new(), text).unwrap();
    assert_eq!(body.traps()[0].handler, body.unit_at(2));
    assert!(body.phi_operand(body.unit_at(3), body.unit_at(4)).is_some());
}

#[test]
fn class_headers() {
    let header = |text| reprint(text).lines().next().unwrap().to_owned();
    assert_eq!(header("public super class A {}"), "public class A extends java.lang.Object");
    assert_eq!(header("import a.b.B; class A extends B {}"), "class A extends a.b.B");
    let interface = "interface  I extends java.lang.Object implements J, K";
    assert_eq!(header("interface I extends J, K {}"), interface);
}

#[test]
fn bare_methods_form_one_class() {
    let folder = tempfile::tempdir().unwrap();
    let (scene, path) = (Scene::new(), folder.path().join("Notes.jimple"));
    for (second, name) in [("", "Notes"), ("r := @this: p.Q;", "p.Q")] {
        let text = format!("int x; static void a() {{ return; }} void b() {{ {second} return; }}");
        std::fs::write(&path, text).unwrap();
        let [class] = &read_file(&scene, &path).unwrap()[..] else { panic!("not one class") };
        assert_eq!((&scene[class.name], class.fields.len(), class.methods.len()), (name, 1, 2));
        assert_eq!(class.methods[0].body(&scene).unwrap().signature().class, class.name);
    }
}

#[test]
fn the_way_that_a_file_was_saved_changes_neither_text_nor_lines() {
    let lines = |text: &str| {
        let scene = Scene::new();
        let class = parse(&scene, text).unwrap().remove(0);
        let bodies = class.methods.iter().flat_map(|method| method.body(&scene));
        bodies.flat_map(|it| it.units().map(|unit| it.position(unit).line)).collect::<Vec<_>>()
    };
    let clean = reprint(EVERYTHING);
    assert_eq!(lines(&clean)[..2], [Some(14), Some(16)]);
    for variant in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace("    ", "\t"),
        clean.replace("    ", "\u{a0}\u{a0}"),
        clean.replace(";\n", "; // note\n"),
        clean.replace(";\n", "\n"),
        clean.replace("\n\n", "/*\r\n*/\n"),
        format!("\u{feff}{}", clean.trim_end()),
    ] {
        assert_eq!(reprint(&variant), clean);
        assert_eq!(lines(&variant), lines(&clean));
    }
}
