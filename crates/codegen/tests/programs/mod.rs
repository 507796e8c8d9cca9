//! Random programs, each in three-address code and in C, and a way to run the former.

mod generator;

use std::cell::RefCell;
use std::fmt::Write;

use flowthrough_codegen::{CompileError, Compiler};
use flowthrough_core::ir::Scene;
use flowthrough_transform::Pipeline;
use flowthrough_x86lite::simulator::{Cause, Fault};
use flowthrough_x86lite::{Program, Simulator};

pub use self::generator::{Twins, generate};

/// With the optimiser off, and on.
pub fn compilers() -> [Compiler; 2] {
    [Compiler::new().passes(Pipeline::none()), Compiler::new()]
}

/// Compiles text that parses.
pub fn compile(compiler: &Compiler, source: &str) -> Result<Program, CompileError> {
    let scene = Scene::new();
    let class = flowthrough_tac::parse(&scene, "test", source)
        .unwrap_or_else(|it| panic!("{it}\n{source}"));
    compiler.compile(&scene, &class)
}

/// What a call shows in the simulator: the arguments of each call of `observe`, then the result or
/// `stop`, all with a space after them. It also gives what went to standard error.
pub fn simulate(program: &Program, entry: &str, arguments: &[i64]) -> (String, String) {
    let (trace, mut errors) = (RefCell::new(String::new()), Vec::new());
    let observe = |it: &mut flowthrough_x86lite::simulator::Machine<'_>| {
        let [first, seventh, eighth] = [it.argument(0)?, it.argument(6)?, it.argument(7)?];
        write!(trace.borrow_mut(), "{first}:{} ", seventh.wrapping_sub(eighth)).unwrap();
        Ok(first ^ 1)
    };
    let mut simulator = Simulator::new(program).host("observe", observe).error_output(&mut errors);
    let end = match simulator.call(entry, arguments) {
        Ok(result) => result.to_string(),
        Err(Fault { cause: Cause::Exit(1), .. }) => "stop".into(),
        Err(fault) => format!("{fault}"),
    };
    drop(simulator);
    (trace.take() + &end, String::from_utf8(errors).unwrap())
}
