//! The linter.

use flowthrough_x86lite::*;

use crate::samples::*;

/// The rule and line of each finding.
fn findings(program: &Program) -> String {
    let findings = lint::check(&Functions::new(program)).unwrap();
    let line = |it: &lint::Finding| program.place(it.instruction).position.unwrap().line;
    let described = findings.iter().map(|it| format!("{}:{}", it.rule.name(), line(it)));
    described.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_samples_have_no_faults_but_absolute_addresses() {
    for (name, _) in SAMPLES {
        let expected = if name == "absolute" { "absolute-address:7" } else { "" };
        assert!(name == "tables" || findings(&sample(name)) == expected, "{name}");
        assert_eq!(findings(&sample(name).position_independent()), "", "{name}");
    }
}

#[test]
fn right_code_has_no_findings() {
    for text in [
        "pushq %rbp; movq %rsp, %rbp; subq %rdi, %rsp; call puts; movq %rbp, %rsp; popq %rbp; ret",
        "pushq %rbx; movq %rsp, %rbx; andq $-16, %rsp; call puts; movq %rbx, %rsp; popq %rbx; ret",
        "subq $24, %rsp; movq %r12, 8(%rsp); incq %r12; call puts; movq 8(%rsp), %r12; addq $24, %rsp; ret",
        "movq %rbx, %r11; incq %rbx; movq %r11, %rbx; ret",
        "movq %rbx, -8(%rsp); incq %rbx; movq -8(%rsp), %rbx; ret",
        "movq %rbx, (%rdi); incq %rbx; movq (%rdi), %rbx; ret",
        "subq $80000, %rsp; pushq %rbx; incq %rbx; popq %rbx; addq $80000, %rsp; ret",
        "pushq %rbp; movq %rsp, %rbp; 1: pushq $0; pushq $0; jg 1b; call puts; movq %rbp, %rsp; popq %rbp; ret",
        "je 1f; pushq %rax; jl 1f; popq %rax; ret; 1: andq $-16, %rsp; call abort",
        "pushq %rbx; je 1f; pushq $0; pushq $0; call die; 1: popq %rbx; ret; die: pushq %rax; call exit",
        "pushq %rbx; incq %rbx; popq %rbx; jmp puts",
        "call g; ret; g: call puts; ret",
        "call g; ret; g: pushq %rbp; movq %rsp, %rbp; andq $-16, %rsp; call puts; movq %rbp, %rsp; popq %rbp; ret",
        "leaq g(%rip), %rax; call *%rax; ret; g: ret",
        "popq %rax; jmp *%rax",
    ] {
        assert_eq!(findings(&parse(&format!("f: {text}")).unwrap()), "", "{text}");
    }
}

#[test]
fn each_fault_is_found_on_its_line() {
    for (text, expected) in [
        ("pushq %rax\nret", "unbalanced-stack:2"),
        ("popq %rax\nret", "unbalanced-stack:2"),
        ("je 1f; pushq %rax\n1: ret", "unbalanced-stack:2"),
        ("andq $-16, %rsp\nret", "unbalanced-stack:2"),
        ("pushq %rax\njmp puts", "unbalanced-stack:2"),
        ("call puts\nret", "misaligned-call:1"),
        ("call *%rdi\nret", "misaligned-call:1"),
        ("pushq %rax\njmp exit", "misaligned-call:2"),
        ("call g\nret\ng: pushq %rax; call h; popq %rax; ret\nh: jmp puts", "misaligned-call:1"),
        ("pushq %rax; call g; popq %rax; ret\ng: call puts; ret", "misaligned-call:2"),
        (
            "movq %rsp, %rax; andq $-16, %rsp; pushq %rax\ncall puts; popq %rsp; ret",
            "misaligned-call:2",
        ),
        ("movq (%rdi), %rbx\nret", "clobbered-register:2"),
        ("je 1f; sete %r12b\n1: jmp puts", "clobbered-register:2"),
        (
            "pushq %rbx; pushq %rbp; popq %rbx; popq %rbp\nret",
            "clobbered-register:2 clobbered-register:2",
        ),
        ("pushq %rbx; sete 7(%rsp); popq %rbx\nret", "clobbered-register:2"),
        (
            "pushq %rax; movq %rbx, -8(%rsp); call puts; movq -8(%rsp), %rbx; popq %rax\nret",
            "clobbered-register:2",
        ),
        ("je 1f; ret\n1: incq %rax", "end-of-text:2"),
    ] {
        assert_eq!(findings(&parse(&format!("f: {text}")).unwrap()), expected, "{text}");
    }
}
