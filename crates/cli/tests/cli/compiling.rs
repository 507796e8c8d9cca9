//! `compile`, and `run` on three-address code.

use crate::{Desk, Run};

const FACTORIAL: &str = "r = 1\nwhile (n > 0) { r = r * n; n = n - 1 }\nreturn r";

#[test]
fn source_and_assembly_run_to_the_same_result() {
    let desk = Desk::with(&[("f.3ac", FACTORIAL), ("g.3ac", "fn g(a, b) { return a / b }")]);
    assert_eq!(desk.out("run f.3ac --input n=6"), "720\n");
    assert_eq!(desk.out("run f.3ac --input n=6 --passes none"), "720\n");
    assert_eq!(desk.out("compile f.3ac --input n=5 --out f.s"), "");
    assert_eq!(desk.out("run f.s"), "120\n");
    assert_eq!(desk.out("run g.3ac --entry g -7 2"), "-3\n");
    let err = "error: line 1: division by zero\n".into();
    assert_eq!(desk.run("run g.3ac --entry g 1 0"), Run { status: 1, out: String::new(), err });
}

#[test]
fn a_failure_leaves_the_old_output() {
    let desk = Desk::with(&[("f.3ac", FACTORIAL), ("f.s", "old"), ("f.jimple", "")]);
    let Run { status, err, .. } = desk.run("compile f.3ac --out f.s");
    assert_eq!(status, 1);
    assert!(err.starts_with("error: f.3ac:2: `n` may be read before it is assigned"), "{err}");
    assert!(desk.run("compile f.jimple --out f.s").err.contains("only a .3ac file"));
    assert_eq!(std::fs::read(desk.path("f.s")).unwrap(), b"old");
    assert_eq!(desk.run("compile f.3ac --input n=1 --out ./f.3ac").status, 2);
}

#[test]
fn any_function_is_an_entry_and_gets_all_its_arguments() {
    let desk = Desk::with(&[("f.3ac", "fn main(n) { return n + 1 }; fn free() { return g() }")]);
    assert_eq!(desk.out("run f.3ac 4"), "5\n");
    assert_eq!(desk.out("run f.3ac --entry main 4"), "5\n");
    let error = |command| desk.run(command).err;
    let expected = "error: f.3ac: the entry function takes 1 argument, but is given 0\n";
    assert_eq!(error("run f.3ac"), expected);
    assert!(error("run f.3ac --entry free").starts_with("error: f.3ac: there is no function `g`"));
}
