//! The builder, the printer and the parser.

use flowthrough_x86lite::Register::*;
use flowthrough_x86lite::*;

use crate::samples::*;

#[test]
fn what_is_printed_parses_to_the_same_program() {
    for program in SAMPLES.map(|it| sample(it.0)).into_iter().chain([random_cases(1, 200, true)]) {
        let again = parse(&program.to_string()).unwrap();
        assert_eq!(again.to_string(), program.to_string());
        assert_eq!(again.instructions().len(), program.instructions().len());
    }
    let (bytes, mut code) = (Vec::from_iter((0..=255).flat_map(|it| [it, b'7'])), Builder::new());
    code.data("bytes").asciz(&bytes).quad(i64::MIN);
    let again = parse(&code.finish().unwrap().to_string()).unwrap();
    assert_eq!(
        again.data(&again.elements()[0]),
        [Datum::Asciz(bytes.into()), Datum::Quad(i64::MIN)]
    );
}

#[test]
fn operands_print_as_the_assembler_needs_them() {
    let mut code = Builder::new();
    let fresh = code.fresh_label();
    code.function("f").shlq(Rcx, Rcx).set(Condition::Less, Rsi).callq((0, Rax)).text(fresh);
    code.jmp(R8).text(".L1").callq("puts").pushq("f").movq(("f", Rip), Rax).jmp(fresh);
    let expected = ".text|.globl f|f:|shlq %cl, %rcx|setl %sil|callq *(%rax)|.L2:|jmp *%r8|.L1:|\
        callq puts@PLT|pushq $f|movq f(%rip), %rax|jmp .L2|.section .note.GNU-stack,\"\",@progbits|";
    assert_eq!(code.finish().unwrap().to_string().replace('\t', "").replace('\n', "|"), expected);
}

#[test]
fn text_as_people_save_it_means_the_same() {
    let text = std::fs::read_to_string(path("spellings")).unwrap();
    let clean = parse(&text).unwrap().to_string();
    let with_mark = format!("\u{feff}{}", text.trim_end());
    let spaced = text.replace('\t', "\u{a0} ");
    for variant in [text.replace('\n', "\r\n"), text.replace('\n', "\r"), with_mark, spaced] {
        assert_eq!(parse(&variant).unwrap().to_string(), clean);
    }
    assert_eq!(parse("\r\n\r\né: nop").unwrap_err()[0].place.to_string(), "3:4");
}

#[test]
fn instructions_before_any_label_are_the_program() {
    for text in ["movq $7, %rax // seven\nret", ".globl program\nmov $7, %rax; ret"] {
        assert_eq!(simulate(&parse(text).unwrap()).0, 7);
    }
}

#[test]
fn an_error_has_its_place_and_cause() {
    let cases = [
        ("movq (%rax), 8(%rbx)", "2:14: `movq` cannot have two memory operands"),
        ("addq %rax, $1", "2:12: `addq` cannot write to an immediate"),
        ("cmpq %rax, $1", "2:12: `cmpq` cannot take an immediate"),
        ("andq $0xFFFFFFFF, %rax", "2:6: `andq` cannot take 4294967295"),
        ("movq $0x100000000, (%rax)", "2:6: `movq` cannot take 4294967296"),
        ("movq $0x10000000000000000, %rax", "2:7: `0x10000000000000000` does not fit 64"),
        ("movq 0x80000000(%rax), %rax", "2:6: the address 2147483648 does not fit"),
        ("imulq %rax, (%rbx)", "2:13: `imulq` can only write to a register"),
        ("imulq $2, %rax, %rbx", "2:1: `imulq` takes two operands"),
        ("shlq %rax, %rbx", "2:6: `shlq` needs a shift count"),
        ("sarq $256, %rbx", "2:6: `sarq` needs a shift count"),
        ("sete %rip", "2:6: %rip can only"),
        ("movq 8(%rip), %rax", "2:6: %rip needs a label"),
        ("movq %al, %rbx", "2:6: X86lite has byte registers only"),
        ("movq %eax, %rbx", "2:6: `%eax` is not a register of X86lite"),
        ("movl $1, %eax", "2:1: `movl` is not an instruction of X86lite, whose only data"),
        ("idivq %rbx", "2:1: `idivq` is not an instruction of X86lite, which has no division"),
        ("retq ; all done", "2:8: `all` is not an instruction of X86lite; note that `;`"),
        ("inc (%rax)", "2:1: nothing gives `inc` a size"),
        ("movq (%rax,%rbx,8), %rcx", "2:6: an index register is outside X86lite"),
        ("movq f+8(%rip), %rcx", "2:6: arithmetic in an operand is outside X86lite"),
        ("je *%rax", "2:4: `je` can only go to a label"),
        ("jmp nowhere", "2:5: the label `nowhere` is not defined"),
        ("callq .L9", "2:7: the label `.L9` is not defined"),
        ("jmp 1f", "2:5: there is no label `1:` after"),
        ("leaq x(%rip), %rax", "2:6: the label `x` is not defined"),
        ("jmp x; .data; x: .quad 1", "2:5: `x` is data"),
        ("f: retq", "2:1: `f` is already defined on line 1"),
        (".data; retq", "2:8: an instruction needs `.text`"),
        (".data; .long 1", "2:8: the directive `.long` is outside X86lite"),
        (".data; x: .asciz \"a", "2:18: this string does not end"),
        (".data; x: .asciz \"\\q\"", "2:19: this escape"),
        ("retq /* never", "2:6: expected an operand, but found a comment that never ends"),
    ];
    for (line, start) in cases {
        let errors = parse(&format!("f:\n{line}")).unwrap_err();
        assert!(errors.len() == 1 && errors.to_string().starts_with(start), "{line}: {errors}");
    }
}

#[test]
fn errors_come_in_order_and_are_bounded() {
    let errors = parse("f: jmp g\nnop\nincq $1").unwrap_err();
    let lines: Vec<_> = errors.iter().map(|it| it.place.position.unwrap().line).collect();
    assert_eq!(lines, [1, 2, 3]);
    assert_eq!(parse(&"?\n".repeat(10_000)).unwrap_err().len(), Errors::LIMIT);
    assert!(read_file("missing.s").unwrap_err().to_string().starts_with("missing.s: "));
}

#[test]
fn the_builder_names_the_element_and_index() {
    let mut code = Builder::new();
    code.text("f").retq().text("g").retq().shlq(Rax, Rbx).text("a b\nc").data("d").address("x");
    let errors = code.finish().unwrap_err();
    let places: Vec<_> = errors.iter().map(|error| error.place.to_string()).collect();
    assert_eq!(places, ["a b\\nc", "g[1]", "d[0]"]);
    assert!(Builder::new().retq().clone().finish().is_err());
}

#[test]
fn damaged_text_gives_an_error_or_a_program_that_prints_and_parses() {
    let text: Vec<char> = std::fs::read_to_string(path("spellings")).unwrap().chars().collect();
    let mut random = Random(7);
    for _ in 0..1500 {
        let mut damaged = text.clone();
        let at = random.below(text.len());
        match random.below(3) {
            0 => damaged.truncate(at),
            1 => _ = damaged.remove(at),
            _ => damaged[at] = text[random.below(text.len())],
        }
        if let Ok(program) = parse(&String::from_iter(damaged)) {
            lint::check(&Functions::new(&program)).unwrap();
            parse(&program.position_independent().to_string()).unwrap();
        }
    }
}
