//! `flowthrough run`

use std::error::Error;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use flowthrough::x86lite::simulator::{Cause, Fault, Machine};
use flowthrough::x86lite::{self, Program, Simulator};

use super::compile::{Options, is_three_address_code};
use crate::arguments::refuse;
use crate::assembly::link_warnings;
use crate::output::diagnose;

/// Run a program in the X86lite simulator, with no need of gcc
#[derive(Args)]
#[command(after_help = "\
Examples:
  flowthrough run factorial.3ac --input n=6
  flowthrough run factorial.s
  flowthrough run power.s --entry power 2 10

It prints what the entry function returns. The `main` of a .s file is run as C runs it: it gets its
arguments as strings, and what it returns is the exit status.")]
pub(crate) struct Run {
    /// A .3ac or .s file
    #[arg(value_name = "FILE")]
    input: PathBuf,

    /// The arguments of the entry function
    #[arg(value_name = "ARGUMENT", allow_negative_numbers = true)]
    arguments: Vec<String>,

    /// The function to call [default: program or main; of both, main in a .s file]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,

    /// The most instructions to run
    #[arg(long, value_name = "N", default_value_t = Simulator::STEP_LIMIT)]
    step_limit: u64,

    #[command(flatten, next_help_heading = "For a .3ac file")]
    options: Options,
}

impl Run {
    pub(crate) fn run(&self) -> ExitCode {
        let status = self.load().and_then(|(program, entry)| self.simulate(&program, &entry));
        status.unwrap_or_else(|error| {
            error.to_string().lines().for_each(|line| diagnose("error", line));
            ExitCode::FAILURE
        })
    }

    /// The program, and the label to call.
    fn load(&self) -> Result<(Program, String), Box<dyn Error>> {
        if is_three_address_code(&self.input) {
            return self.compile();
        }
        if self.options.are_given() {
            refuse("run", "--input and --passes are for a .3ac file");
        }
        let program = x86lite::read_file(&self.input)?;
        link_warnings(&program).for_each(|warning| diagnose("warning", warning));
        let has = |name| program.label(name).and_then(|it| program.instruction_at(it)).is_some();
        let name = self.entry.as_deref().unwrap_or(if has("main") { "main" } else { "program" });
        if has(name) { Ok((program, name.to_owned())) } else { Err(self.lacks(name).into()) }
    }

    fn compile(&self) -> Result<(Program, String), Box<dyn Error>> {
        let name = self.entry.as_deref().unwrap_or("program");
        let (program, entry) = self.options.compile(&self.input, Some(name))?;
        let entry = entry.ok_or_else(|| self.lacks(name))?;
        let (taken, given) = (entry.parameter_count, self.arguments.len());
        if taken != given {
            let (file, ending) = (self.input.display(), if taken == 1 { "" } else { "s" });
            let cause = format!("the entry function takes {taken} argument{ending}");
            return Err(format!("{file}: {cause}, but is given {given}").into());
        }
        Ok((program, entry.label))
    }

    fn lacks(&self, function: &str) -> String {
        format!("{}: there is no function `{function}`; see --entry", self.input.display())
    }

    /// The author of three-address code has not seen the instruction at fault.
    fn describe(&self, fault: &Fault) -> String {
        let advice = match fault.cause {
            Cause::StepLimit(_) => "; see --step-limit",
            Cause::UnknownFunction(_) => " in the simulator; define it, or link with gcc",
            _ => "",
        };
        match is_three_address_code(&self.input) {
            true => format!("{}: {}{advice}", self.input.display(), fault.cause),
            false => format!("{fault}{advice}"),
        }
    }

    fn simulate(&self, program: &Program, entry: &str) -> Result<ExitCode, Box<dyn Error>> {
        let mut simulator = Simulator::new(program).step_limit(self.step_limit);
        if !io::stdout().is_terminal() {
            simulator = simulator.output(BufWriter::new(io::stdout()));
        }
        let arguments = match entry {
            "main" => self.strings(simulator.machine_mut())?,
            _ => self.numbers(),
        };
        let cause = match simulator.call(entry, &arguments) {
            Ok(status) if entry == "main" => return Ok(ExitCode::from(status as u8)),
            Ok(result) => writeln!(io::stdout(), "{result}").err(),
            Err(Fault { cause: Cause::Exit(status), .. }) => {
                return Ok(ExitCode::from(status as u8));
            }
            Err(Fault { cause: Cause::Output(cause), .. }) => Some(cause),
            Err(fault) => return Err(self.describe(&fault).into()),
        };
        match cause.filter(|cause| cause.kind() != io::ErrorKind::BrokenPipe) {
            Some(cause) => Err(Cause::Output(cause).into()),
            None => Ok(ExitCode::SUCCESS),
        }
    }

    /// Ends the program if an argument is not a number.
    fn numbers(&self) -> Vec<i64> {
        let refused = |it| refuse("run", &format!("the argument {it:?} is not a 64-bit integer"));
        self.arguments.iter().map(|it| it.parse().unwrap_or_else(|_| refused(it))).collect()
    }

    /// C's `argc` and `argv`.
    fn strings(&self, machine: &mut Machine<'_>) -> Result<Vec<i64>, Cause> {
        let name = self.input.to_string_lossy().into_owned();
        let count = self.arguments.len() + 1;
        let vector = machine.allocate(8 * (count + 1))?;
        for (slot, text) in (vector..).step_by(8).zip([&name].into_iter().chain(&self.arguments)) {
            let address = machine.allocate(text.len() + 8)?;
            // The padding lets a program read each byte as part of a quad.
            machine.set_bytes(address, &[text.as_bytes(), &[0; 8]].concat())?;
            machine.set_quad(slot, address)?;
        }
        machine.set_quad(vector + 8 * count as i64, 0)?;
        Ok(vec![count as i64, vector])
    }
}
