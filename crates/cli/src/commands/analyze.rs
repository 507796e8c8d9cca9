//! `flowthrough analyze`

use std::borrow::Cow;
use std::cell::LazyCell;
use std::io;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use flowthrough::catalog::{self, Analysis, Analyzable, Outcome};
use flowthrough::flow::{Options, SolveError, Strategy};
use flowthrough::ir::{Class, Method, Scene};
use flowthrough::view::{Listing, Section, Solution};
use flowthrough::x86lite::FunctionGraph;
use flowthrough::{Loaded, MethodGraph};

use super::findings::Findings;
use super::graphs::{Format, Graphs};
use super::{Command, Done, Piece, body_of, in_ssa_if};
use crate::arguments::{Common, refuse};
use crate::assembly::{Assembly, warning};
use crate::output::Output;

/// Run dataflow analyses, and show the facts at each statement
#[derive(Args)]
#[command(
    override_usage = "flowthrough analyze [OPTIONS] <NAME[,NAME...]> <INPUT>...\n       flowthrough analyze --list",
    after_help = "\
Examples:
  flowthrough analyze live-variables,constants app.jar --method Parser.next
  flowthrough analyze reaching-definitions notes.3ac --trace
  flowthrough analyze stack-height factorial.s
  flowthrough analyze available-expressions Example.java --format html > example.html
  flowthrough analyze live-variables jrt:java.base --summary --strategy fifo"
)]
pub(crate) struct Analyze {
    /// The analyses, which --list shows
    #[arg(value_name = "NAME[,NAME...]", required = true, value_parser = names)]
    analyses: Option<Names>,

    /// List the analyses
    #[arg(long, exclusive = true)]
    pub(crate) list: bool,

    #[command(flatten)]
    graphs: Graphs,

    /// Print IN and OUT of each block, pass by pass
    #[arg(long)]
    trace: bool,

    /// The order of iteration [default: round-robin for --trace and HTML, or else the fastest]
    #[arg(long, value_parser = strategies())]
    strategy: Option<Strategy>,

    /// How often the fact at a loop's head may grow before it is widened [default: 1]
    #[arg(long, value_name = "N")]
    widening_delay: Option<u32>,

    /// The most visits to the statements of one method [default: 20,000, and 1,000 for each]
    #[arg(long, value_name = "N")]
    visit_budget: Option<u64>,

    #[command(flatten)]
    pub(crate) common: Common,
}

type Names = Box<[&'static Analysis]>;

fn names(list: &str) -> Result<Names, String> {
    list.split(',').map(named).collect()
}

pub(super) fn named(name: &str) -> Result<&'static Analysis, String> {
    catalog::find(name.trim())
        .map_err(|error| format!("{error}\n\n`flowthrough analyze --list` shows them all."))
}

fn strategies() -> impl TypedValueParser<Value = Strategy> {
    let named = |name: String| Strategy::ALL.into_iter().find(|it| it.name() == name);
    PossibleValuesParser::new(Strategy::ALL.map(Strategy::name))
        .map(move |name| named(name).unwrap_or_default())
}

/// The text of `--list`.
pub(crate) fn list() -> String {
    let width = catalog::all().iter().map(|it| it.name().len()).max().unwrap_or(0);
    let line = |analysis: &Analysis| {
        let scope = match (analysis.takes_bodies(), analysis.takes_assembly()) {
            (_, false) => "",
            (true, true) => " (X86lite too)",
            (false, true) => " (X86lite only)",
        };
        format!("{:width$}  {}{scope}\n", analysis.name(), analysis.description())
    };
    catalog::all().iter().map(line).collect()
}

/// The command, with its options for the solver.
pub(crate) struct Solver<'a> {
    arguments: &'a Analyze,
    options: Options,
}

impl Analyze {
    /// Ends the program if the arguments do not go together.
    pub(crate) fn checked(&self) -> Solver<'_> {
        let is_page = self.graphs.format == Format::Html;
        if self.trace && !is_page && self.graphs.format != Format::Text {
            refuse("analyze", "--trace needs the format text or html");
        }
        let textbook = (self.trace || is_page).then_some(Strategy::RoundRobin);
        let options = Options::new().strategy(self.strategy.or(textbook).unwrap_or_default());
        let options = self.widening_delay.into_iter().fold(options, Options::widening_delay);
        let options = self.visit_budget.into_iter().fold(options, Options::visit_budget);
        Solver { arguments: self, options }
    }
}

impl Solver<'_> {
    /// Runs analyses on one graph. One that fails adds to `errors`, and the others go on.
    fn analyze(
        &self,
        subject: &impl Analyzable,
        analyses: &[&Analysis],
        piece: &mut Piece,
        errors: &mut Vec<String>,
    ) {
        let Analyze { graphs, trace, common, .. } = self.arguments;
        let listing = LazyCell::new(|| match trace {
            true => subject.block_listing(),
            false => graphs.listing(subject),
        });
        let mut section = None;
        for analysis in analyses {
            let shown = analysis.solve_on(subject, &self.options, |outcome| match outcome {
                Outcome::Flows { solution, statistics, bits } => {
                    piece.tally.solver += statistics;
                    match common.summary {
                        true => Ok(()),
                        false => {
                            self.write(&mut piece.text, &listing, &mut section, solution, bits)
                        }
                    }
                }
                Outcome::Findings { findings, statistics } => {
                    piece.tally.solver += statistics;
                    if !common.summary {
                        let analysis = analysis.name();
                        Findings { subject, analysis, findings }.write(&mut piece.text, graphs);
                    }
                    Ok(())
                }
            });
            if let Err(error) = shown.and_then(|shown| Ok(shown?)) {
                errors.push(format!("{}: {}: {error}", subject.title(), analysis.name()));
            }
        }
        section.inspect(|section| section.write(&mut piece.text));
    }

    /// Appends a solution or, for a page, adds it to the section that all of a graph's share.
    fn write<'l>(
        &self,
        out: &mut String,
        listing: &'l Listing<'l>,
        section: &mut Option<Section<'l>>,
        solution: &Solution<'_>,
        bits: Option<&[String]>,
    ) -> Result<(), SolveError> {
        match self.arguments.graphs.format.of_listing() {
            None => {
                section.get_or_insert_with(|| Section::new(listing)).add(solution, &self.options)?
            }
            Some(_) if self.arguments.trace => {
                let history = solution.history(&self.options)?;
                bits.into_iter().fold(history, |it, bits| it.bits(bits)).write_table(out, listing);
            }
            Some(format) => listing.write(out, format, Some(solution)),
        }
        Ok(())
    }
}

impl Command for Solver<'_> {
    fn objection(&self, loaded: &Loaded) -> Option<String> {
        let has_classes = || loaded.scene.application_class_names().next().is_some();
        self.arguments.analyses.iter().flatten().find_map(|analysis| {
            let ir = match loaded.programs.is_empty() {
                true if !analysis.takes_bodies() && has_classes() => "Jimple or three-address code",
                false if !analysis.takes_assembly() && !has_classes() => "X86lite",
                _ => return None,
            };
            Some(format!("{} does not apply to {ir}", analysis.name()))
        })
    }

    fn output(&self, _: &Loaded) -> io::Result<Box<dyn Output>> {
        Ok(self.arguments.graphs.output(&self.arguments.common))
    }

    fn method(&self, scene: &Scene, _: &Class, method: &Method, piece: &mut Piece) -> Done {
        let Analyze { analyses, graphs, .. } = self.arguments;
        let body = body_of(scene, method, &mut piece.tally)?;
        let mut errors = Vec::new();
        let analyses = analyses.as_deref().unwrap_or_default();
        for group in analyses.chunk_by(|one, other| one.needs_ssa() == other.needs_ssa()) {
            let body = in_ssa_if(group[0].needs_ssa(), scene, Cow::Borrowed(&body))?;
            let graph = &graphs.kind.build(scene, &body);
            self.analyze(&MethodGraph { scene, graph }, group, piece, &mut errors);
        }
        all_of(errors)
    }

    fn function(
        &self,
        assembly: &Assembly<'_>,
        graph: &FunctionGraph<'_>,
        piece: &mut Piece,
    ) -> Done {
        let (analyses, mut errors) =
            (self.arguments.analyses.as_deref().unwrap_or_default(), Vec::new());
        self.analyze(graph, analyses, piece, &mut errors);
        if analyses.iter().any(|analysis| analysis.name() == "stack-height") {
            let faults =
                assembly.findings(graph.function())?.iter().filter(|it| it.rule.is_about_stack());
            piece
                .warnings
                .extend(faults.map(|it| warning(assembly.program, it.instruction, &it.message)));
        }
        all_of(errors)
    }
}

fn all_of(errors: Vec<String>) -> Done {
    if errors.is_empty() { Ok(()) } else { Err(errors.join("\n").into()) }
}
