//! The commands on `.s` files.

use serde_json::json;

use crate::{Desk, squeezed};

const FACTORIAL: &str = "\
.globl program
program: movq $1, %rax
loop: cmpq $0, %rdi
  je exit
  imulq %rdi, %rax
  decq %rdi
  jmp loop
exit: retq
";

const FAULTY: &str = "\
.globl f, g.part
f: movq x, %rbx
  callq puts
  retq
g.part: pushq %rax
  retq
.data
x: .quad 99
";

fn desk() -> Desk {
    Desk::with(&[("fac.s", FACTORIAL), ("faulty.s", FAULTY)])
}

#[test]
fn run_prints_the_result_or_the_fault() {
    let desk = desk();
    assert_eq!(desk.out("run fac.s 6"), "720\n");
    let run = desk.run("run fac.s -1 --step-limit 100");
    assert!(run.status == 1 && run.err.starts_with("error: fac.s:7:3: `jmp loop`: "), "{run:?}");
    assert_eq!(desk.run("run fac.s six").status, 2);
    assert!(desk.run("run faulty.s").err.contains("there is no function `program`"));

    desk.put("echo.s", "main: pushq %rdi; movq 8(%rsi), %rdi; call puts; popq %rax; ret");
    let run = desk.run("run echo.s hello");
    assert_eq!((run.status, &*run.out), (2, "hello\n"));
}

#[test]
fn an_absolute_address_is_reported_and_rewritten() {
    let desk = Desk::with(&[("a.s", "program: movq x, %rax; ret; .data; x: .quad 99")]);
    let run = desk.run("run a.s");
    assert!(run.out == "99\n" && run.err.starts_with("warning: a.s:1:10: "), "{run:?}");
    assert!(desk.run("ir a.s").err.contains("-no-pie"));
    assert_eq!(desk.run("ir a.s --position-independent --out .").status, 1);
    desk.out("ir a.s --position-independent --out new");
    let run = desk.run("run new/a.s");
    assert_eq!((&*run.out, &*run.err), ("99\n", ""));
}

#[test]
fn graphs_and_facts_come_in_every_format() {
    let desk = desk();
    assert!(squeezed(&desk.out("cfg fac.s --blocks")).contains("je B4"));
    assert_eq!(desk.facts_after("reaching-definitions fac.s")[0], json!(["%rax@0"]));
    assert_eq!(desk.facts_after("stack-height . --method g.part")[0], json!(["%rsp at 8"]));
    assert!(desk.facts_after("live-variables fac.s")[1].as_array().unwrap().contains(&json!("ZF")));
    let all = "live-variables,reaching-definitions,stack-height";
    for rest in
        ["--blocks", "--trace --strategy fifo", "--format dot", "--format svg", "--format html"]
    {
        let shown = desk.out(&format!("analyze {all} . {rest}"));
        assert!(all.split(',').all(|name| shown.contains(name)), "{rest}");
        assert_eq!(desk.out(&format!("analyze {all} . {rest} --threads 1")), shown);
    }
    let summary = &desk.json("analyze live-variables . --summary")[0];
    assert_eq!(["classes", "methods", "units"].map(|it| summary[it].clone()), [2, 3, 12]);
    let answer = desk.out("explain live-variables fac.s --unit 0 --fact %rdi");
    assert!(answer.contains("holds, because of unit 1 `cmpq $0, %rdi` (line 3)"), "{answer}");
}

#[test]
fn faults_of_the_stack_come_from_lint_and_from_stack_height() {
    let desk = desk();
    let found = desk.out("lint fac.s faulty.s");
    let rules: Vec<_> =
        found.lines().map(|line| (&line[..10], line.rsplit(' ').next().unwrap())).collect();
    let expected = [
        ("faulty.s:2", "[absolute-address]"),
        ("faulty.s:3", "[misaligned-call]"),
        ("faulty.s:4", "[clobbered-register]"),
        ("faulty.s:6", "[unbalanced-stack]"),
    ];
    assert_eq!(rules, expected);
    assert_eq!(
        desk.run("analyze stack-height faulty.s").err.matches("warning: faulty.s:").count(),
        3
    );
}

#[test]
fn what_does_not_fit_an_input_fails_and_the_rest_is_done() {
    let desk = desk();
    desk.put("bad.s", "f: retq\n  movq (%rax), (%rbx)");
    desk.put("a.3ac", "x = 1");
    let run = desk.run("cfg bad.s fac.s a.3ac");
    assert!(run.status == 1 && run.err.starts_with("error: bad.s:2:16: "), "{run:?}");
    assert!(run.out.contains("fac.s: program") && run.out.contains("x = 1"));
    assert_eq!(desk.run("analyze types fac.s").err, "error: types does not apply to X86lite\n");
    for (arguments, cause) in [
        ("analyze nullness fac.s", "does not apply to X86lite"),
        ("analyze stack-height a.3ac", "does not apply to Jimple"),
        ("ir fac.s --form shimple", "no form `shimple`"),
        ("cfg fac.s --method other", "matches --method 'other'"),
        ("rewrite fac.s --out out", "this is X86lite"),
    ] {
        let run = desk.run(arguments);
        assert!(run.status == 1 && run.err.contains(cause), "{run:?}");
    }
}
