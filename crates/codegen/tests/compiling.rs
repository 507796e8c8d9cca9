//! Compiled code in the simulator.

pub mod programs;

use flowthrough_codegen::Compiler;
use flowthrough_x86lite::{Functions, Simulator, lint};

use self::programs::{compile, compilers, generate, simulate};

/// Checks the result, or the message of a program that stops, with the optimiser off and on.
#[track_caller]
fn check(source: &str, expected: &str) {
    for compiler in compilers() {
        let (result, error) = simulate(&compile(&compiler, source).unwrap(), "program", &[]);
        assert_eq!(if result == "stop" { error.trim() } else { &result }, expected, "{source}");
    }
}

#[track_caller]
fn refusal(compiler: Compiler, source: &str) -> String {
    compile(&compiler, source).unwrap_err().to_string()
}

/// The instructions of a program, without the optimiser.
fn instructions(source: &str) -> Vec<String> {
    let program = compile(&compilers()[0], source).unwrap();
    program.instructions().iter().map(|it| program.display(it).to_string()).collect()
}

#[test]
fn the_forms_of_the_language() {
    check("", "0");
    check("x = 1", "0");
    check("r = 1; n = 6; while (n > 0) { r = r * n; n = n - 1 } return r", "720");
    check("fn f(n) { return n < 2 ? 1 : n * f(n - 1) }; return f(6)", "720");
    check("fn main() { return 7 }", "7");
    check(
        "rows = new[2]; rows[1] = new[3]; row = rows[1]; row[2] = 9; return rows[1][2] + row.length",
        "12",
    );
    check(
        "x1 = 1; goto B; A: return x3; B: x2 = phi(x1, x3); x3 = x2 * 2; if x3 > 9 goto A; goto B",
        "16",
    );
    check("goto E; x = y; E: return 5", "5");
    check("x = 1; goto E; x = 5; E: return x", "1");
}

#[test]
fn arguments_arrive_in_any_order_and_number() {
    let digits = "fn digits(a, b, c, d, e, f, g, h, i) {
        return a + 10 * (b + 10 * (c + 10 * (d + 10 * (e + 10 * (f + 10 * (g + 10 * (h + 10 * i)))))))
    }";
    for (order, expected) in [
        ("b,a,d,c,f,e,h,g,i", "978563412"),
        ("b,c,d,e,f,g,h,i,a", "198765432"),
        ("i,i,a,a,c,b,d,d,9", "944231199"),
    ] {
        check(
            &format!(
                "{digits}; fn mix(a,b,c,d,e,f,g,h,i) {{ return digits({order}) }}; return mix(1,2,3,4,5,6,7,8,9)"
            ),
            expected,
        );
    }
}

#[test]
fn division_is_that_of_the_processor_at_every_edge() {
    let powers = [1, 2, 4, 1 << 31, 1 << 32, 1 << 62];
    let edges = powers.into_iter().flat_map(|it: i64| [it, -it, it + 1, -it - 1, it - 1, 1 - it]);
    let edges: Vec<_> = edges.chain([i64::MIN, i64::MIN + 1, i64::MAX, 7, -1_000_003]).collect();
    for &by in edges.iter().filter(|&&by| by != 0) {
        let source = format!(
            "fn q(a, b) {{ return a / b }}; fn r(a, b) {{ return a % b }}
             fn fixed_q(a, b) {{ return a / ({by}) }}; fn fixed_r(a, b) {{ return a % ({by}) }}"
        );
        let program = compile(&Compiler::new(), &source).unwrap();
        let mut simulator = Simulator::new(&program).stack_size(4096);
        for &a in &edges {
            let results =
                ["q", "r", "fixed_q", "fixed_r"].map(|it| simulator.call(it, &[a, by]).unwrap());
            assert_eq!(
                results[..],
                [a.wrapping_div(by), a.wrapping_rem(by)].repeat(2),
                "{a} by {by}"
            );
        }
    }
}

#[test]
fn a_fault_stops_the_program_with_its_line() {
    check("x = 0\ny = 1 % x", "error: line 2: division by zero");
    check("a = new[2]\n\na[2] = 1", "error: line 3: the index is out of bounds");
    check("a = new[2]; i = -1\nx = a[i]", "error: line 2: the index is out of bounds");
    check("a = new[2]; x = a[1 << 61]", "error: line 1: the index is out of bounds");
    check("a = new[-1]", "error: line 1: the length of a new array is negative");
    check("a = new[9223372036854775807]", "error: line 1: there is no memory for the array");
    check(
        "fn f(a) { return a[0] }\nfn g(b) { return f(b) }; f(new[1]); g(7)",
        "error: line 1: a number is used as an array",
    );
    check("rows = new[2]\nreturn rows[0][0]", "error: line 2: a number is used as an array");
    check(
        "fn f(a) { return a.length }; return f(3)",
        "error: line 1: a number is used as an array",
    );
}

#[test]
fn inputs_need_values() {
    let source = "s = 0\nL: s = s + n; n = n - 1; if n > 0 goto L; return s";
    let cause = "`n` may be read before it is assigned: assign it, or give it a value with `--input n=NUMBER`";
    assert_eq!(refusal(Compiler::new(), source), format!("test:2: {cause}"));
    let given = Compiler::new().input("n", 4);
    assert!(refusal(given.clone(), "return a + n + b").ends_with("`--input a=NUMBER,b=NUMBER`"));
    assert_eq!(simulate(&compile(&given, source).unwrap(), "program", &[]).0, "10");
    let in_a_loop = "fn f(x) { L: n = n - x; if n > 0 goto L; return n }";
    assert_eq!(simulate(&compile(&given, in_a_loop).unwrap(), "f", &[3]).0, "-2");
    assert_eq!(refusal(given.input("s", 1), source), "test: no function reads an input `s`");
}

#[test]
fn what_has_no_meaning_is_refused_with_its_line() {
    for (source, expected) in [
        ("x = 5; y = x\ny[0] = 1", "test:2: `y` is a number, and is used as an array"),
        ("a = new[1]\nreturn a + 1", "test:2: `a` is an array, and is used as a number"),
        ("return größe(1)", "test:1: `größe` is not defined here, and is no name for a C function"),
    ] {
        assert_eq!(refusal(Compiler::new(), source), expected);
    }
}

#[test]
fn copies_vanish_and_a_loop_stays_in_registers() {
    assert_eq!(
        instructions("fn f(a) { b = a; c = b; d = c; return d }"),
        ["movq %rdi, %rax", "retq"]
    );
    let sum =
        instructions("fn f(n) { s = 0; while (n > 0) { t = s + n; s = t; n = n - 1 } return s }");
    assert_eq!(sum[3..7], ["addq %rdi, %r10", "subq $1, %rdi", "cmpq $0, %rdi", "jg .L1"]);
}

#[test]
fn what_a_loop_does_not_use_is_spilled_first() {
    let each = |text: fn(usize) -> String| (0..30).map(text).collect::<String>();
    let (set, sum) = (each(|it| format!("v{it} = n + {it}; ")), each(|it| format!(" + v{it}")));
    let source = format!(
        "fn f(n) {{ {set} s = 0; do {{ s = s ^ n; n = n - 1 }} while (n > 0); return s{sum} }}"
    );
    let code = instructions(&source);
    let start = code.iter().position(|it| it.starts_with("xorq")).unwrap();
    assert!(code[start..start + 4].iter().all(|it| !it.contains("(%rsp)")), "{code:#?}");
    assert!(code.iter().any(|it| it.contains("(%rsp)")));
    check(&format!("{source}; return f(2)"), "498");
}

#[test]
fn an_index_that_cannot_be_bad_is_not_checked() {
    let source = "fn f(a) { s = 0; i = 0; while (i < a.length) { s += a[i]; i++ } return s }";
    let is_checked =
        compilers().map(|it| compile(&it, source).unwrap().to_string().contains("bounds"));
    assert_eq!(is_checked, [true, false]);
}

#[test]
fn the_optimiser_changes_no_result() {
    for seed in 0..60 {
        let (source, entry) = (generate(seed).tac, format!("p{seed}"));
        let [plain, optimized] =
            compilers().map(|it| simulate(&compile(&it, &source).unwrap(), &entry, &[]));
        assert_eq!(plain, optimized, "{source}");
        let end = plain.0.rsplit(' ').next().unwrap();
        assert!(end == "stop" || end.parse::<i64>().is_ok(), "{end}\n{source}");
    }
}

/// The generator writes structured programs, which have no jump over dead code or into a loop.
#[test]
fn jumps_may_go_anywhere() {
    let statements = ["x = x + 1", "x = y * 3", "y = x", "return x", "return y", "a[x & 1] = y"];
    let mut state = 7u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    for _ in 0..300 {
        let steps: Vec<_> = (0..8).map(|_| (below(9), below(9))).collect();
        let mut source = "a = new[2]; x = 1; y = 2\n".to_owned();
        for (index, &(kind, target)) in steps.iter().enumerate() {
            let jump = format!("{}goto L{target}", if kind == 8 { "if x < y " } else { "" });
            source += &format!("L{index}: {}\n", statements.get(kind).unwrap_or(&&*jump));
        }
        source += "L8: return a[1]";
        let (mut x, mut y, mut a, mut next) = (1i64, 2i64, [0; 2], 0);
        let result = (0..200).find_map(|_| {
            let Some(&(kind, target)) = steps.get(next) else { return Some(a[1]) };
            next += 1;
            match kind {
                0 => x = x.wrapping_add(1),
                1 => x = y.wrapping_mul(3),
                2 => y = x,
                3 => return Some(x),
                4 => return Some(y),
                5 => a[x as usize & 1] = y,
                8 if x >= y => {}
                _ => next = target,
            }
            None
        });
        match result {
            Some(result) => check(&source, &result.to_string()),
            None => compilers().iter().for_each(|it| _ = compile(it, &source).unwrap()),
        }
    }
}

#[test]
fn the_output_keeps_the_calling_convention() {
    for seed in 0..20 {
        let program = compile(&compilers()[seed as usize % 2], &generate(seed).tac).unwrap();
        let findings = lint::check(&Functions::new(&program)).unwrap();
        assert!(findings.is_empty(), "{findings:?}\n{program}");
    }
}
