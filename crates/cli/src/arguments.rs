//! The arguments that all commands have.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::commands::analyze::Analyze;
use crate::commands::callgraph::Callgraph;
use crate::commands::cfg::Cfg;
use crate::commands::compile::Compile;
use crate::commands::explain::Explain;
use crate::commands::ir::Ir;
use crate::commands::lint::Lint;
use crate::commands::rewrite::Rewrite;
use crate::commands::run::Run;
use crate::commands::taint::Taint;
use crate::selection::{ClassPattern, MethodPattern};

/// Dataflow analysis of JVM programs, Jimple, textbook three-address code and X86lite
#[derive(Parser)]
#[command(
    name = "flowthrough",
    version,
    after_help = "\
Examples:
  flowthrough ir app.jar --class Main
  flowthrough cfg notes.3ac --blocks
  flowthrough analyze live-variables app.jar --method Parser.next
  flowthrough analyze reaching-definitions notes.3ac --trace
  flowthrough explain live-variables notes.3ac --unit 2 --fact x
  flowthrough callgraph app.jar --path-to Runtime.exec
  flowthrough taint app.jar --format sarif
  flowthrough rewrite app.jar --out fast.jar --passes optimize
  flowthrough run factorial.3ac

The exit status is 0 on success, 1 if any input or method failed, and 2 for bad usage."
)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) action: Action,
}

#[derive(Subcommand)]
pub(crate) enum Action {
    Ir(Ir),
    Cfg(Cfg),
    #[command(alias = "analyse")]
    Analyze(Analyze),
    Explain(Explain),
    Lint(Lint),
    #[command(alias = "call-graph")]
    Callgraph(Callgraph),
    Taint(Taint),
    Compile(Compile),
    Run(Run),
    Rewrite(Rewrite),
    /// Print a script that completes these commands in a shell
    #[command(after_help = "\
Examples:
  source <(flowthrough completions bash)
  flowthrough completions fish > ~/.config/fish/completions/flowthrough.fish")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub(crate) struct Common {
    /// What the command writes, which an input folder is not searched for.
    #[arg(skip)]
    pub(crate) output: Option<PathBuf>,

    /// A .jimple, .shimple, .3ac, .s, .java or .class file, a folder, a jar, war or jmod, or jrt:MODULE
    #[arg(value_name = "INPUT", required = true, help_heading = None)]
    pub(crate) inputs: Vec<PathBuf>,

    /// Only these classes, by full or simple name, with * and ?; may be repeated
    #[arg(long = "class", value_name = "GLOB")]
    pub(crate) classes: Vec<ClassPattern>,

    /// Only these methods: 'get*', 'Main.run', 'f(int)' or '<C: int f(int)>'; may be repeated
    #[arg(long = "method", value_name = "GLOB")]
    pub(crate) methods: Vec<MethodPattern>,

    /// Libraries that the inputs refer to, as for `java -cp`
    #[arg(long, value_name = "PATHS", alias = "class-path")]
    pub(crate) classpath: Vec<OsString>,

    /// The JDK [default: that of JAVA_HOME, or of the `java` on PATH]
    #[arg(long, value_name = "HOME")]
    pub(crate) jdk: Option<PathBuf>,

    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,

    /// Do all the work, but print only its counts, as JSON
    #[arg(long)]
    pub(crate) summary: bool,
}

pub(crate) fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "flowthrough", &mut script);
    script
}

/// Ends the program as clap does for arguments that cannot go together.
pub(crate) fn refuse(subcommand: &str, cause: &str) -> ! {
    let mut command = Arguments::command();
    command.build();
    let subcommand = command.find_subcommand_mut(subcommand).expect("it is one of the actions");
    subcommand.error(ErrorKind::ArgumentConflict, cause).exit()
}
