//! The simulator, and the rewriting of absolute addresses as it sees them.

use flowthrough_x86lite::simulator::Cause;
use flowthrough_x86lite::*;

use crate::samples::*;

#[test]
fn the_samples_give_their_results_before_and_after_rewriting() {
    for (name, result) in SAMPLES {
        let (program, rewritten) = (sample(name), sample(name).position_independent());
        assert_eq!(simulate(&program).0, result, "{name}");
        assert_eq!(simulate(&rewritten), simulate(&program), "{name}");
        assert_eq!(
            program.absolute_addresses().count() > 0,
            ["absolute", "tables"].contains(&name)
        );
        assert_eq!(rewritten.absolute_addresses().count(), 0);
    }
}

#[test]
fn rewriting_keeps_registers_and_memory() {
    let program = random_cases(2, 1000, true);
    let rewritten = program.position_independent();
    let [mut before, mut after] = [&program, &rewritten].map(Simulator::new);
    for case in 0..1000 {
        assert_eq!(outcome(&mut before, case).0, outcome(&mut after, case).0, "{case}");
    }
}

#[test]
fn rewriting_leaves_nothing_where_a_signal_would_overwrite_it() {
    let program = parse(
        "f: pushq $x; pushq $0; movq $g, (%rsp); movq $8, %rsi; popq x(%rsi); pushq x(%rsi)
            callq *x(%rsi); popq %rcx; callq *%rcx; popq %rcx; addq (%rcx), %rax; retq
         g: addq $8, %rsi; movq %rsi, %rax; retq
         .data; x: .quad 100, 0",
    );
    let rewritten = program.unwrap().position_independent();
    assert_eq!(Simulator::new(&rewritten).call("f", &[]).unwrap(), 124);
    let text = rewritten.to_string();
    assert!(text.lines().all(|it| it.contains("leaq -152") || !it.contains("-1")), "{text}");
}

#[test]
fn a_fault_has_its_place_and_cause() {
    let allocated = "pushq %rbx; movq $16, %rdi; callq malloc; movq %rax, %rbx; movq %rax, %rdi";
    let cases = [
        ("", "movq 8, %rax", "cannot read at 0x8: there is no memory there"),
        ("", "movq f(%rip), %rax", "that is code"),
        (".section .rodata; x: .quad 1; .text", "incq x(%rip)", "read-only"),
        (".data; x: .quad 1; .text; leaq x(%rip), %rax", "incq 8(%rax)", "outside the program's"),
        (allocated, "movq $0, 9(%rax)", "offset 9 leaves an allocation of 16 bytes"),
        (allocated, "movq $0, -8(%rax)", "offset -8"),
        (&format!("{allocated}; callq free"), "incq (%rbx)", "has been freed"),
        (&format!("{allocated}; callq free; movq %rbx, %rdi"), "callq free", "freed already"),
        (allocated, "callq puts", "offset 16"),
        (&format!("{allocated}; movq $1, %rdi; callq labs"), "movq (%rdi), %rax", "0x5a5a"),
        ("pushq %rax; movq $0x80000000, %rdi", "callq malloc", "limit of 1073741824 bytes"),
        ("", "callq f", "the stack overflows"),
        ("", "1: jmp 1b", "still running after 10000 steps"),
        ("pushq $3", "retq", "no instruction at 0x3"),
        ("", "incq %rax", "runs off the end"),
        ("imulq %rax, %rax", "je f", "ZF is undefined"),
        ("movq $1, %rax; shlq $2, %rax", "jl f", "OF is undefined"),
        ("", "callq putchar", "multiple of 16 at a call of `putchar`"),
        ("pushq %rax", "callq launch", "there is no function `launch`"),
        ("pushq %rax", "callq abort", "aborts"),
    ];
    for (before, line, cause) in cases {
        let program = parse(&format!("f: {before}\n{line}")).unwrap();
        let mut simulator = Simulator::new(&program).step_limit(10_000).stack_size(4096);
        let fault = simulator.call("f", &[]).unwrap_err().to_string();
        assert!(fault.starts_with("2:") && fault.contains(cause), "{line}: {fault}");
    }
}

#[test]
fn arguments_go_in_registers_and_on_the_stack_to_the_entry_and_to_hosts() {
    let program = parse("f: jmp digits@PLT").unwrap();
    for count in 0..10 {
        let digits = |machine: &mut simulator::Machine<'_>| {
            (0..count).try_fold(0, |sum, index| Ok(10 * sum + machine.argument(index)?))
        };
        let arguments: Vec<_> = (1..=count as i64).collect();
        let result = Simulator::new(&program).host("digits", digits).call("f", &arguments);
        assert_eq!(result.unwrap(), 123_456_789 / 10i64.pow(9 - count as u32));
    }
}

#[test]
fn exit_keeps_the_output_and_data_lasts_between_calls() {
    let text = ".data; n: .quad '0'; .text
        f: pushq %rax; incq n(%rip); movq $2, %rdi; leaq n(%rip), %rsi; movq $1, %rdx; callq write
        movq $3, %rdi; callq exit";
    let (program, mut errors) = (parse(text).unwrap(), Vec::new());
    let mut simulator = Simulator::new(&program).error_output(&mut errors);
    for _ in 0..2 {
        assert!(matches!(simulator.call("f", &[]).unwrap_err().cause, Cause::Exit(3)));
        assert_eq!(simulator.steps(), 8);
    }
    drop(simulator);
    assert_eq!(errors, b"12");
}
