//! The `flowthrough` command: arguments, threads and output around the library.

mod arguments;
mod assembly;
mod commands;
mod output;
mod progress;
mod run;
mod schedule;
mod selection;
mod tally;
mod work;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::arguments::{Action, Arguments};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let succeeded = match Arguments::parse().action {
        Action::Ir(ir) => run::run(&ir, &ir.common),
        Action::Lint(lint) => run::run(&lint, &lint.common),
        Action::Rewrite(rewrite) => rewrite.run(),
        Action::Callgraph(callgraph) => callgraph.run(),
        Action::Taint(taint) => taint.run(),
        Action::Cfg(cfg) => run::run(&cfg, &cfg.common),
        Action::Analyze(analyze) if analyze.list => {
            io::stdout().write_all(commands::analyze::list().as_bytes()).map(|()| true)
        }
        Action::Analyze(analyze) => run::run(&analyze.checked(), &analyze.common),
        Action::Explain(explain) => run::run(&explain, &explain.common),
        Action::Compile(compile) => compile.run(),
        Action::Completions { shell } => {
            io::stdout().write_all(&arguments::completions(shell)).map(|()| true)
        }
        Action::Run(run) => return run.run(),
    };
    match succeeded {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            output::diagnose("error", format_args!("cannot write the output: {error}"));
            ExitCode::FAILURE
        }
    }
}
