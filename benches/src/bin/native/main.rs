//! Times compiled three-address code beside `gcc`'s, and the compiler on huge functions.

mod functions;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use flowthrough_benches::cost::typical;
use flowthrough_benches::harness::{in_benches, release_build, run};

const KERNELS: [&str; 6] = ["fibonacci", "collatz", "xorshift", "sieve", "matrices", "sort"];

#[derive(Parser)]
struct Arguments {
    job: Job,
    /// The `flowthrough` command [default: a release build]
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Where to leave the files [default: nowhere]
    #[arg(long)]
    keep: Option<PathBuf>,
}

#[derive(Clone, ValueEnum)]
enum Job {
    /// The programs of benches/kernels. It needs gcc
    Kernels,
    /// `flowthrough compile` on functions of 1,000 to 100,000 statements
    Compile,
}

fn main() -> Result<()> {
    let Arguments { job, binary, keep } = Arguments::parse();
    let binary = binary.map_or_else(|| release_build("flowthrough-cli", "flowthrough"), Ok)?;
    let scratch = tempfile::tempdir()?;
    let folder = keep.as_deref().unwrap_or(scratch.path());
    let compile = |source: &Path| {
        let mut command = Command::new(&binary);
        command.arg("compile").arg(source).arg("--out").arg(folder.join("out.s"));
        command
    };
    match job {
        Job::Kernels => kernels(folder, compile),
        Job::Compile => huge_functions(folder, compile),
    }
}

/// The C has no checks of indexes, and ours has.
fn kernels(folder: &Path, compile: impl Fn(&Path) -> Command) -> Result<()> {
    println!("| Kernel, CPU ms | Flowthrough | `gcc -O0` | `gcc -O2` |\n|---|--:|--:|--:|");
    for kernel in KERNELS {
        run(&mut compile(&in_benches(&format!("kernels/{kernel}.3ac"))))?;
        let (c, program) = (in_benches(&format!("kernels/{kernel}.c")), folder.join(kernel));
        let mut results = Vec::new();
        print!("| {kernel} |");
        for (source, level) in [(&folder.join("out.s"), "-O0"), (&c, "-O0"), (&c, "-O2")] {
            let mut gcc = Command::new("gcc");
            gcc.args([level, "-fwrapv", "-o"]).arg(&program);
            run(gcc.arg(source).arg(in_benches("../examples/runtime.c")))?;
            results.push(run(&mut Command::new(&program))?);
            print!(" {:.0} |", typical(&mut Command::new(&program))?.cpu_milliseconds);
        }
        println!();
        ensure!(results.iter().all(|it| *it == results[0]), "the results differ: {results:?}");
    }
    Ok(())
}

fn huge_functions(folder: &Path, compile: impl Fn(&Path) -> Command) -> Result<()> {
    println!("| Statements, CPU ms (MiB) | 1,000 | 10,000 | 100,000 |\n|---|--:|--:|--:|");
    for (name, function) in functions::ALL {
        print!("| {name} |");
        for size in [1_000, 10_000, 100_000] {
            let source = folder.join(format!("{}-{size}.3ac", name.replace(' ', "-")));
            fs::write(&source, function(size))?;
            let cost = typical(&mut compile(&source))?;
            print!(" {:.0} ({:.0}) |", cost.cpu_milliseconds, cost.peak_mebibytes);
        }
        println!();
    }
    Ok(())
}
