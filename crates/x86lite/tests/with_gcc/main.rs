//! X86lite against gcc, its assembler and the processor. It needs Linux on x86-64.

mod forms;
#[path = "../x86lite/samples.rs"]
mod samples;

use std::fs;
use std::process::Command;

use flowthrough_x86lite::{Builder, Program, Register, Simulator};
use samples::*;
use tempfile::TempDir;

const MAIN: &str = r#"#include <stdio.h>
long program(void);
int main(void) { printf("%ld\n", program()); }"#;

/// What gcc says of a program and a C file, if it says anything.
fn link(folder: &TempDir, assembly: &str, c: &str, options: &[&str]) -> Result<(), String> {
    fs::write(folder.path().join("out.s"), assembly).unwrap();
    fs::write(folder.path().join("main.c"), c).unwrap();
    let mut gcc = Command::new("gcc");
    let output = gcc.current_dir(folder).args(["out.s", "main.c"]).args(options).output().unwrap();
    let is_silent = output.status.success() && output.stderr.is_empty();
    is_silent.then_some(()).ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

/// What the executable prints.
fn run(assembly: &str, c: &str, options: &[&str]) -> Result<String, String> {
    let folder = TempDir::new().unwrap();
    link(&folder, assembly, c, options)?;
    let output = Command::new(folder.path().join("a.out")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    Ok(String::from_utf8(output.stdout).unwrap())
}

#[test]
#[ignore = "needs gcc"]
fn the_samples_do_natively_what_they_do_in_the_simulator() {
    for (name, result) in SAMPLES {
        let program = sample(name);
        let expected = Ok(format!("{}{result}\n", simulate(&program).1));
        let is_absolute = program.absolute_addresses().next().is_some();
        assert_eq!(run(&program.to_string(), MAIN, &["-pie"]).is_err(), is_absolute, "{name}");
        assert_eq!(run(&program.position_independent().to_string(), MAIN, &["-pie"]), expected);
        let as_typed = fs::read_to_string(path(name)).unwrap();
        assert_eq!(run(&as_typed, MAIN, &["-no-pie", "-Wa,--noexecstack"]), expected, "{name}");
    }
}

/// C that runs each case, and prints the free registers, the cells, and RFLAGS.
fn harness(count: usize) -> String {
    let saved = Register::CALLEE_SAVED.iter();
    let pushes: String = saved.clone().map(|it| format!("pushq {it};")).collect();
    let pops: String = saved.rev().map(|it| format!("popq {it};")).collect();
    let store = |(index, it)| format!("movq {it}, seen+{}(%rip);", 8 * index);
    let stores: String = FREE.iter().enumerate().map(store).collect();
    let cases: String = (0..count).map(|case| format!(".quad case{case};")).collect();
    let registers = FREE.len();
    format!(
        r#"#include <stdio.h>
        long seen[{registers}];
        extern long cells[], cases[];
        long enter(long);
        asm(".data; cases: {cases} .text; enter: {pushes} call *%rdi; {stores} pushfq; popq %rax; {pops} ret");
        int main(void) {{
            for (int i = 0; i < {count}; i++) {{
                long flags = enter(cases[i]);
                for (int j = 0; j < {registers}; j++) printf("%ld ", seen[j]);
                for (int j = 0; j < {CELLS}; j++) printf("%ld ", cells[j]);
                printf("%ld\n", flags);
            }}
        }}"#
    )
}

/// Returns how many flags it could compare.
fn compare(simulated: &Program, native: &Program, count: usize) -> usize {
    let printed = run(&native.to_string(), &harness(count), &["-pie"]).unwrap();
    let (mut simulator, mut compared) = (Simulator::new(simulated), 0);
    assert_eq!(printed.lines().count(), count);
    for (case, line) in printed.lines().enumerate() {
        let mut seen: Vec<i64> = line.split(' ').map(|it| it.parse().unwrap()).collect();
        let (rflags, (quads, flags)) = (seen.pop().unwrap(), outcome(&mut simulator, case));
        assert_eq!(quads, seen, "case{case}");
        for (flag, bit) in
            flags.into_iter().zip([6, 7, 11]).filter(|_| std::ptr::eq(simulated, native))
        {
            assert!(flag.is_none_or(|it| it == (rflags >> bit & 1 == 1)), "case{case}, bit {bit}");
            compared += usize::from(flag.is_some());
        }
    }
    compared
}

#[test]
#[ignore = "needs gcc"]
fn random_instructions_do_what_the_processor_does() {
    let program = random_cases(5, 5000, false);
    assert!(compare(&program, &program, 5000) > 12_000);
}

#[test]
#[ignore = "needs gcc"]
fn rewritten_addresses_mean_the_same_on_the_processor() {
    let program = random_cases(6, 2000, true);
    compare(&program, &program.position_independent(), 2000);
}

#[test]
#[ignore = "needs gcc"]
fn every_name_that_is_accepted_stays_a_name() {
    let names = "rax ret movq offset mod and byte é 变量 a$b a.b _ .. ... .Lx L1 .quad .L .x .1 _.L_x \
        .comment .symtab .strtab .eh_frame .rela.text .text.x .TEXT .text . $a 1a a-b a@b a\"b a#b";
    let add = |code: &mut Builder, name: &str| {
        let after = code.fresh_label();
        code.callq(name).leaq((name, Register::Rip), Register::Rcx).callq(Register::Rcx).jmp(after);
        code.text(name).incq(Register::Rax).retq().text(after);
    };
    let is_accepted = |name: &&str| Builder::new().text(*name).clone().finish().is_ok();
    let accepted: Vec<_> = names.split_whitespace().filter(is_accepted).collect();
    let mut code = Builder::new();
    code.function("program").movq(0, Register::Rax);
    accepted.iter().for_each(|name| add(&mut code, name));
    code.retq();
    assert_eq!(accepted.len(), 27);
    assert_eq!(run(&code.finish().unwrap().to_string(), MAIN, &[]), Ok("54\n".to_owned()));
}
