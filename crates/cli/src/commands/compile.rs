//! `flowthrough compile`

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use flowthrough::codegen::{Compiler, Entry};
use flowthrough::transform::Pipeline;
use flowthrough::x86lite::Program;

use crate::arguments::refuse;
use crate::output::{diagnose, replace_file};

/// Compile three-address code to X86lite assembly
#[derive(Args)]
#[command(after_help = r#"Examples:
  flowthrough compile factorial.3ac --out factorial.s
  gcc factorial.s runtime.c && ./a.out

Statements outside any `fn` form the function `program`. This will do for runtime.c:
  #include <stdio.h>
  long program(void);
  int main(void) { printf("%ld\n", program()); }"#)]
pub(crate) struct Compile {
    /// A .3ac file
    #[arg(value_name = "FILE")]
    input: PathBuf,

    /// Where the assembly goes [default: standard output]
    #[arg(long, short, value_name = "FILE.s")]
    out: Option<PathBuf>,

    #[command(flatten)]
    options: Options,
}

/// What `run` takes too.
#[derive(Args)]
pub(crate) struct Options {
    /// The value of a variable that is read before it is assigned; may be repeated
    #[arg(long = "input", value_name = "NAME=NUMBER", value_parser = input, value_delimiter = ',')]
    inputs: Vec<(String, i64)>,

    /// The passes, as for `rewrite`; `none` turns the optimiser off [default: optimize]
    #[arg(long, value_name = "PASS,...")]
    passes: Option<Pipeline>,
}

fn input(text: &str) -> Result<(String, i64), &'static str> {
    let (name, number) = text.split_once('=').ok_or("write it as n=6")?;
    Ok((
        name.trim().to_owned(),
        number.trim().parse().or(Err("the value is not a 64-bit integer"))?,
    ))
}

pub(crate) fn is_three_address_code(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("3ac"))
}

impl Options {
    pub(crate) fn are_given(&self) -> bool {
        !self.inputs.is_empty() || self.passes.is_some()
    }

    /// The program, and its function with the name `entry`, if there is one.
    pub(crate) fn compile(
        &self,
        path: &Path,
        entry: Option<&str>,
    ) -> Result<(Program, Option<Entry>), Box<dyn Error>> {
        let file = path.display();
        if !is_three_address_code(path) || path.is_dir() {
            return Err(format!("{file}: only a .3ac file can be compiled").into());
        }
        let scene = flowthrough::load(path)?;
        let class = scene.application_classes().next().ok_or(format!("{file}: it has no code"))?;
        let compiler = self.passes.iter().cloned().fold(Compiler::new(), Compiler::passes);
        let compiler =
            self.inputs.iter().fold(compiler, |it, (name, value)| it.input(name, *value));
        Ok((compiler.compile(&scene, class)?, entry.and_then(|it| Entry::find(&scene, class, it))))
    }
}

impl Compile {
    /// Returns whether it succeeded.
    pub(crate) fn run(&self) -> io::Result<bool> {
        let real = |path| fs::canonicalize(path).ok();
        if self.out.as_ref().and_then(real).is_some_and(|out| Some(out) == real(&self.input)) {
            refuse("compile", "--out names the input, which is not replaced");
        }
        let program =
            self.options.compile(&self.input, None).map_err(|error| diagnose("error", error));
        let Ok(assembly) = program.map(|(program, _)| program.to_string()) else {
            return Ok(false);
        };
        match &self.out {
            Some(path) => replace_file(path, assembly.as_bytes()),
            None => io::stdout().write_all(assembly.as_bytes()),
        }
        .map(|()| true)
    }
}
