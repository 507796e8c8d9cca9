//! `flowthrough explain`

use std::fmt::Write;
use std::io;

use clap::Args;
use flowthrough::catalog::{Analysis, Analyzable, Question};
use flowthrough::flow::Options;
use flowthrough::graph::DirectedGraph;
use flowthrough::ir::{Class, Method, Scene};
use flowthrough::x86lite::FunctionGraph;
use flowthrough::{Loaded, MethodGraph};

use super::graphs::GraphKind;
use super::{Command, Done, Piece, analyze, body_of, in_ssa_if};
use crate::arguments::Common;
use crate::assembly::Assembly;
use crate::output::{Output, Stream, printable};

/// Say why a fact holds at a statement, or why it does not
#[derive(Args)]
#[command(after_help = "\
Examples:
  flowthrough explain reaching-definitions notes.3ac --unit 10 --fact D3
  flowthrough explain available-expressions app.jar --method Grid.area --unit 7 --fact 'w * h'")]
pub(crate) struct Explain {
    /// The analysis, which `analyze --list` shows
    #[arg(value_name = "NAME", value_parser = analyze::named)]
    analysis: &'static Analysis,

    /// The statement, by the index from 0 that `analyze` shows
    #[arg(long, value_name = "INDEX")]
    unit: usize,

    /// The fact, as `analyze` shows it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    fact: String,

    /// Ask about the point after the statement, and not the one before it
    #[arg(long)]
    after: bool,

    #[command(flatten)]
    kind: GraphKind,

    #[command(flatten)]
    pub(crate) common: Common,
}

impl Command for Explain {
    fn output(&self, _: &Loaded) -> io::Result<Box<dyn Output>> {
        Ok(Box::new(Stream::new()))
    }

    fn method(&self, scene: &Scene, _: &Class, method: &Method, piece: &mut Piece) -> Done {
        let body = body_of(scene, method, &mut piece.tally)?;
        let body = in_ssa_if(self.analysis.needs_ssa(), scene, body)?;
        self.explain(&MethodGraph { scene, graph: &self.kind.build(scene, &body) }, piece)
    }

    fn function(&self, _: &Assembly<'_>, graph: &FunctionGraph<'_>, piece: &mut Piece) -> Done {
        self.explain(graph, piece)
    }
}

impl Explain {
    fn explain(&self, subject: &impl Analyzable, piece: &mut Piece) -> Done {
        let Self { analysis, unit: index, ref fact, after, .. } = *self;
        let title = format!("{}: {}", subject.title(), analysis.name());
        let count = subject.graph().node_count();
        if index >= count {
            return Err(format!("{title}: there is no unit {index}: it has {count}, from 0").into());
        }
        let unit = subject.graph().node_at(index);
        let question = Question { unit, is_after: after, fact };
        let answer = analysis.explain_on(subject, &Options::new(), question);
        let answer = answer.map_err(|error| format!("{title}: {error}"))?;
        piece.tally.solver += answer.statistics;
        let side = if after { "After" } else { "Before" };
        let place = subject.places()(unit);
        let mut text = format!("{title}\n{side} {place}, `{fact}` {}\n", answer.text);
        if let Some(facts) = answer.facts.filter(|_| !answer.holds) {
            writeln!(text, "What does hold there: {{{}}}", facts.join(", "))?;
        }
        Ok(writeln!(piece.text, "{}", printable(&text))?)
    }
}
