//! Compiled code on the processor, against the simulator and against C. These need `gcc` on x86-64
//! Linux: `cargo test --test with_gcc -- --ignored`. `PROGRAMS` sets how many are generated.

pub mod programs;

use std::fs;
use std::process::{Command, Output};

use self::programs::{compile, compilers, generate, simulate};

const HARNESS: &str = include_str!("programs/harness.c");
const RUNTIME: &str =
    "#include <stdio.h>\nlong program(void);\nint main(void) { printf(\"%ld\\n\", program()); }";

/// Links the files, with nothing to say about them, and runs the result.
fn run_natively(files: &[(&str, &str)]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let mut gcc = Command::new("gcc");
    gcc.current_dir(&folder)
        .args(["-fwrapv", "-Wno-overflow"])
        .args(files.iter().map(|file| file.0));
    let built = gcc.output().expect("gcc must be on the PATH");
    assert_eq!(String::from_utf8_lossy(&built.stderr), "");
    Command::new(folder.path().join("a.out")).output().unwrap()
}

fn lines(output: Output) -> Vec<String> {
    String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect()
}

#[test]
#[ignore = "needs gcc"]
fn the_simulator_the_processor_and_c_agree_on_random_programs() {
    let count = std::env::var("PROGRAMS").map_or(200, |count| count.parse().unwrap());
    let programs: Vec<_> = (0..count).map(generate).collect();
    let entries: Vec<_> = (0..count).map(|seed| format!("p{seed}")).collect();
    let main = format!(
        "long {}(void);\nint main(void) {{ return run_all((long (*[])(void)){{{}, 0}}); }}",
        entries.join("(void), "),
        entries.join(", ")
    );
    let c: String = programs.iter().map(|it| &*it.c).collect();
    let expected = lines(run_natively(&[("all.c", &format!("{HARNESS}{c}{main}"))]));
    let stops = expected.iter().filter(|line| line.ends_with("stop")).count();
    println!("{count} programs, of which {stops} stop with an error");
    assert!(expected.len() == programs.len() && stops > 0 && stops < expected.len() / 2);

    let source: String = programs.iter().map(|it| &*it.tac).collect();
    for compiler in compilers() {
        let assembly = compile(&compiler, &source).unwrap().to_string();
        let native =
            lines(run_natively(&[("all.s", &assembly), ("main.c", &format!("{HARNESS}{main}"))]));
        assert_eq!(native.len(), expected.len());
        for (index, program) in programs.iter().enumerate() {
            let (simulated, _) =
                simulate(&compile(&compiler, &program.tac).unwrap(), &entries[index], &[]);
            assert_eq!(
                [&native[index], &simulated],
                [&expected[index]; 2],
                "{compiler:?}\n{}",
                program.tac
            );
        }
    }
}

#[test]
#[ignore = "needs gcc"]
fn a_plain_main_is_all_that_the_output_needs() {
    let cases = [
        ("fn f(n) { return n < 2 ? 1 : n * f(n - 1) }; return f(6)", "720\n", ""),
        ("putchar(72); return labs(-3)", "H3\n", ""),
        ("fn main() { return 7 }", "7\n", ""),
        // These must not take the place of C's, which allocating and printing use.
        (
            "fn calloc(x) { return x }; fn stdout() {}; fn größe(a) { return a.length }
          fn rax() { return 1 }; a = new[calloc(5)]; return größe(a) + rax()",
            "6\n",
            "",
        ),
        ("putchar(72); x = 0\nreturn 1 / x", "H", "error: line 2: division by zero\n"),
        ("a = new[1 << 60]", "", "error: line 1: there is no memory for the array\n"),
    ];
    for (source, out, err) in cases {
        let assembly = compile(&compilers()[0], source).unwrap().to_string();
        let output = run_natively(&[("out.s", &assembly), ("runtime.c", RUNTIME)]);
        assert_eq!(output.status.success(), err.is_empty());
        assert_eq!(
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap()),
            [out, err]
        );
    }
}
