//! Every opcode with every form of operand, against the assembler.

use std::collections::HashSet;

use flowthrough_x86lite::{Opcode, parse};
use tempfile::TempDir;

use crate::link;

const OPERANDS: &str = "$1 $-1 $255 $256 $2147483647 $-2147483648 $2147483648 $x %rax %rcx %rsp %r12 \
    %rip %cl %sil (%rsp) -8(%r13) 16 f x x(%rip) x(%rbx) x(%rsp) 8(%rip) *%rax *x *x(%rdx) puts@PLT";

const FRAME: &str = ".data; x: .quad 0; .text; .globl f; f: ";

const MAIN: &str = "int main(void) {}";

fn lines() -> Vec<String> {
    let operands = || OPERANDS.split_whitespace();
    let with_operands = |opcode: Opcode| {
        let name = opcode.mnemonic();
        let pairs =
            operands().flat_map(move |one| operands().map(move |it| format!("{name} {one}, {it}")));
        let pairs = pairs.filter(move |_| opcode.arity() == 2);
        operands().map(move |it| format!("{name} {it}")).chain(pairs).chain([name.to_owned()])
    };
    Opcode::all().flat_map(with_operands).collect()
}

/// What the assembler takes, and X86lite has no meaning for.
fn is_outside(line: &str) -> bool {
    let (name, operands) = line.split_once(' ').unwrap_or((line, ""));
    let is_jump = name.starts_with('j') || name == "callq";
    let is_shift = ["shlq", "sarq", "shrq"].contains(&name);
    operands.contains("8(%rip)")
        || operands.contains('@')
        || is_jump && ["16", "x"].contains(&operands)
        || is_shift && (operands.starts_with("$x") || operands.starts_with("$-1"))
        || name == "imulq" && !operands.contains(',')
        || name == "retq"
}

#[test]
#[ignore = "needs gcc"]
fn what_is_accepted_links_and_what_is_refused_is_no_x86lite() {
    let (accepted, refused): (Vec<_>, Vec<_>) =
        lines().into_iter().partition(|line| parse(&format!("{FRAME}{line}")).is_ok());
    assert!(accepted.len() > 1000 && refused.len() > 5000);

    let (folder, program) =
        (TempDir::new().unwrap(), parse(&(FRAME.to_owned() + &accepted.join("\n"))).unwrap());
    assert_eq!(link(&folder, &program.to_string(), MAIN, &["-no-pie"]), Ok(()));
    assert_eq!(link(&folder, &program.position_independent().to_string(), MAIN, &["-pie"]), Ok(()));

    let messages =
        link(&folder, &format!("{FRAME}{}\n", refused.join("\n")), MAIN, &[]).unwrap_err();
    let numbers: HashSet<usize> =
        messages.lines().filter_map(|it| it.split(':').nth(1)?.parse().ok()).collect();
    let silent = refused.iter().zip(1..).filter(|it| !numbers.contains(&it.1) && !is_outside(it.0));
    assert_eq!(silent.map(|it| it.0).collect::<Vec<_>>(), Vec::<&String>::new());
}
