//! What can be typed, how it is lowered, and what is said of mistakes.

use flowthrough_core::ir::Scene;
use flowthrough_tac::parse;

use crate::{body_of, inputs, lowered};

/// `expected` has its lines joined by `; `, and single spaces.
#[track_caller]
fn check(text: &str, expected: &str) {
    let printed = lowered(text);
    let lines = printed.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    assert_eq!(lines.collect::<Vec<_>>().join("; "), expected);
}

#[track_caller]
fn check_error(text: &str, expected: &str) {
    let error = parse(&Scene::new(), "Main", text).unwrap_err();
    assert_eq!(format!("{}:{}: {}", error.line(), error.column(), error.message()), expected);
}

#[test]
fn three_address_forms_are_kept() {
    let text = "x = y + z; x = -y; x = !y; x = ~y; x = y; x = a[i]; a[i] = x; a = new[n]; \
        x = a.length; x = y < z; x = -(1); x = -1; x = f(a, 2); g(); nop; L: if x goto L; \
        if x != 0 goto L; if x < y goto L; goto L; return; return x";
    check(text, text);
}

#[test]
fn labels_have_several_spellings() {
    check(
        "(1) x=1\n2: x=2\n3) x=3\n4. goto 1\n(5): goto (02)",
        "(1) x = 1; 2: x = 2; 3: x = 3; 4: goto (1); (5) goto 2",
    );
    check("L1:\n\nL2: x = 1; goto L1", "L2: x = 1; goto L2");
}

#[test]
fn a_definition_keeps_its_label_and_a_jump_repeats_the_whole_statement() {
    check("D1: x = a + b + c; goto D1", "L1: t1 = a + b; D1: x = t1 + c; goto L1");
    check("L1: x = a + b + c; goto L1", "L1: t1 = a + b; x = t1 + c; goto L1");
    check("(1) x = a + b + c", "t1 = a + b; (1) x = t1 + c");
    check(
        "L1: x = 1; while (x) x = 0",
        "L1: x = 1; L2: if x == 0 goto L3; x = 0; goto L2; L3: return",
    );
}

#[test]
fn only_a_jump_to_the_end_makes_a_statement_there() {
    check("x = 1\nend:", "x = 1");
    check("if x goto end; x = 1\nend:", "if x goto end; x = 1; end: return");
    check("(1) if x goto (3)\n(2) x = 1", "(1) if x goto (3); (2) x = 1; (3) return");
    check("if x goto Exit; x = 1", "if x goto Exit; x = 1; Exit: return");
    check("if (x) y = 1", "1: if x == 0 goto 3; 2: y = 1; 3: return");
    check("if (x) return 1; else return 2", "1: if x == 0 goto 3; 2: return 1; 3: return 2");
    check("while (true) { x++ }", "1: x = x + 1; 2: goto 1");
}

#[test]
fn spacing_comments_and_line_ends_are_free() {
    let expected = "L: x = a - -1; if x <= 2 goto L";
    check("\u{feff}L:x=a--1// one\r\n\tif x<=2 goto L # two", expected);
    check("L :  x := a − −1 /* one\n */\rIF\u{a0}x ≤ 2 GOTO L;;\n", expected);
    check("L: x = (a\n - -1)\nif (x <= 2) then goto L", expected);
    check("// nothing", "fn program() {; }");
}

#[test]
fn temporaries_skip_names_in_use() {
    check("x = a * b + c * d; t2 = t1", "t3 = a * b; t4 = c * d; x = t3 + t4; t2 = t1");
}

#[test]
fn numbers_cover_64_bits() {
    check("x = -9223372036854775808; y = 0xFFFFFFFFFFFFFFFF", "x = -9223372036854775808; y = -1");
    check_error("x = 9223372036854775808", "1:5: this number does not fit in 64 bits");
    check_error("x = 1.5", "1:5: only whole numbers are values");
    check_error("x = 2y", "1:5: `2y` is not a number");
}

#[test]
fn a_do_loop_needs_no_braces() {
    check("do\n a = 1\n b = 2\nwhile (c)\nd = 3", "1: a = 1; 2: b = 2; 3: if c goto 1; 4: d = 3");
    check(
        "do a = 1; while (b) { b = 0 } while (c);",
        "1: a = 1; 2: if b == 0 goto 5; 3: b = 0; 4: goto 2; 5: if c goto 1",
    );
}

#[test]
fn functions_have_their_own_variables_and_labels() {
    check(
        "L: fn = f(1, 2)\nfn f(a, b)\n{ L: ifFalse a goto L; return b }\nreturn fn",
        "fn f(a, b) {; L: if a == 0 goto L; return b; }; ; L: fn = f(1, 2); return fn",
    );
    assert_eq!(inputs(&body_of(&Scene::new(), "fn f(a) { return a + b }")), ["b"]);
}

#[test]
fn a_phi_has_its_operands_in_the_order_of_their_statements() {
    let text = "a = 0; L: b = phi(a, c); d = phi(e, b); c = b + 1; if c goto L";
    check(text, text);
    let body = body_of(&Scene::new(), &text.replace("phi", "φ"));
    let from_the_jump = body.phi_operand(body.unit_at(1), body.unit_at(4));
    assert_eq!(from_the_jump, body.local_named("c").map(Into::into));
    assert_eq!(inputs(&body), ["e"]);
    check_error(
        "a = 0; b = phi(a, a)",
        "1:12: this phi needs an operand for each way here: 1, not 2",
    );
    check_error("b = phi()", "1:5: a phi cannot be the first statement; put `nop` before it");
    check_error(
        "nop; a = phi(1); L: b = phi(1); goto L",
        "1:10: a jump leads to just after this phi; put `nop` between them",
    );
}

#[test]
fn units_know_their_lines() {
    let body = body_of(&Scene::new(), "/* \r\n */ x = 1\r\n\r\nwhile (x) {\n  x = 0\n}");
    let lines: Vec<_> = body.units().map(|unit| body.position(unit).line.unwrap()).collect();
    assert_eq!(lines, [2, 4, 5, 4, 4]);
}

#[test]
fn mistakes_are_named_with_their_place() {
    check_error("x = 1\ny = x +\nz = 2", "2:8: expected a value, found the end of the line");
    check_error("x = 1 y = 2", "1:7: expected the end of the statement, found `y`");
    check_error("x == 1", "1:3: expected `=`, found `==`");
    check_error("if x = 1 goto L", "1:6: expected `goto`, found `=`");
    check_error(
        "x = y++",
        "1:6: expected the end of the statement, found `++`, which must be a statement by itself",
    );
    check_error("x = “1”", "1:5: expected a value, found `“` (\\u{201c})");
    check_error("goto 9\n1: nop", "1:6: no statement of this function has the label `9`");
    check_error("1: nop\n(1) nop", "2:2: label `1` is defined twice");
    check_error("while (x) {\n x = 1\n", "1:11: this `{` is never closed");
    check_error("do x = 1", "1:1: this `do` has no `while`");
    check_error("break", "1:1: `break` stands outside any loop");
    check_error("f(1) = 2", "1:1: only a variable or an element of an array can be assigned");
    check_error("fn f(a) {}\nf(1, 2)", "2:1: `f` takes 1 argument, but is given 2");
    check_error("fn f(a, a) {}", "1:9: there are two parameters named `a`");
    check_error("fn f() {}; fn f() {}", "1:15: function `f` is defined twice");
    check_error(
        "x = 1 /* y",
        "1:7: expected the end of the statement, found a comment that is never closed",
    );
}

#[test]
fn an_error_shows_its_line() {
    let error = parse(&Scene::new(), "Main", "x = 1\ny = * 2").unwrap_err().in_file("a.3ac");
    let expected = "a.3ac:2:5: expected a value, found `*`\n 2 | y = * 2\n   |     ^";
    assert_eq!(error.to_string(), expected);
}
