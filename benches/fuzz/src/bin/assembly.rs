//! X86lite: what parses prints as text that parses to the same, and can be checked and run.

#![no_main]

use std::io::sink;

use flowthrough::x86lite::{Functions, Simulator, lint, parse};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(program) = parse(text) else { return };
    let printed = program.to_string();
    assert_eq!(parse(&printed).unwrap().to_string(), printed);
    lint::check(&Functions::new(&program)).unwrap();
    let simulator = Simulator::new(&program).step_limit(1000).stack_size(4096).heap_limit(1 << 16);
    _ = simulator.output(sink()).error_output(sink()).call("program", &[]);
});
