//! `flowthrough lint`

use std::io::{self, BufWriter, Stdout};

use clap::{Args, ValueEnum};
use flowthrough::ir::{Class, Method, Scene};
use flowthrough::view::report::{self, Writer};
use flowthrough::x86lite::FunctionGraph;
use flowthrough::{Loaded, lint};

use super::{Command, Done, Piece, body_of};
use crate::arguments::Common;
use crate::assembly::Assembly;
use crate::output::Output;

/// Report certain faults: null dereferences, bad indexes, divisions by zero, conditions that never
/// vary, and dead stores; in X86lite, breaches of the calling convention and absolute addresses
#[derive(Args)]
#[command(after_help = "\
Examples:
  flowthrough lint app.jar
  flowthrough lint target/classes --format sarif > lint.sarif

Findings do not change the exit status. Dead stores need the names that `javac -g` records.")]
pub(crate) struct Lint {
    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    /// file:line: level: message
    Text,
    /// One object a line
    Json,
    /// A SARIF 2.1.0 log
    Sarif,
}

impl From<Format> for report::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Json => Self::Json,
            Format::Sarif => Self::Sarif,
        }
    }
}

impl Command for Lint {
    fn output(&self, _: &Loaded) -> io::Result<Box<dyn Output>> {
        Ok(Box::new(Writer::new(BufWriter::new(io::stdout()), self.format.into(), &lint::rules())?))
    }

    fn method(&self, scene: &Scene, _: &Class, method: &Method, piece: &mut Piece) -> Done {
        let body = body_of(scene, method, &mut piece.tally)?;
        let reports = lint::reports(scene, &body)
            .map_err(|error| format!("{}: {error}", scene.display(method.signature)))?;
        reports.iter().for_each(|it| report::Format::from(self.format).render(&mut piece.text, it));
        Ok(())
    }

    fn function(
        &self,
        assembly: &Assembly<'_>,
        graph: &FunctionGraph<'_>,
        piece: &mut Piece,
    ) -> Done {
        for finding in assembly.findings(graph.function())? {
            let report = lint::assembly_report(assembly.program, finding);
            report::Format::from(self.format).render(&mut piece.text, &report);
        }
        Ok(())
    }
}

impl Output for Writer<BufWriter<Stdout>> {
    fn write(&mut self, _: &str, piece: &Piece) -> io::Result<()> {
        self.write_rendered(&piece.text)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        Writer::finish(*self).map(drop)
    }

    fn prints(&self) -> bool {
        true
    }
}
