//! `flowthrough analyze`

use std::borrow::Cow;
use std::cell::LazyCell;
use std::io;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use flowthrough::catalog::{self, Analysis, Outcome};
use flowthrough::cfg::UnitGraph;
use flowthrough::flow::{Options, SolveError, Strategy};
use flowthrough::ir::{Class, Method, Scene};
use flowthrough::view::{Listing, Section, Solution};
use flowthrough::{Loaded, Notation};

use super::findings::Findings;
use super::graphs::{Format, Graphs};
use super::{Command, Done, Piece, body_of, in_ssa_if};
use crate::arguments::{Common, refuse};
use crate::output::Output;

/// Run dataflow analyses, and show the facts at each statement
#[derive(Args)]
#[command(
    override_usage = "flowthrough analyze [OPTIONS] <NAME[,NAME...]> <INPUT>...\n       flowthrough analyze --list",
    after_help = "\
Examples:
  flowthrough analyze live-variables,constants app.jar --method Parser.next
  flowthrough analyze reaching-definitions notes.3ac --trace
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
    catalog::all()
        .iter()
        .map(|it| format!("{:width$}  {}\n", it.name(), it.description()))
        .collect()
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
        scene: &Scene,
        graph: &UnitGraph<'_>,
        analyses: &[&Analysis],
        piece: &mut Piece,
        errors: &mut Vec<String>,
    ) {
        let Analyze { graphs, trace, common, .. } = self.arguments;
        let listing = LazyCell::new(|| match trace {
            true => Notation::block_listing(scene, graph),
            false => graphs.listing(scene, graph),
        });
        let mut section = None;
        for analysis in analyses {
            let shown = analysis.solve(scene, graph, &self.options, |outcome| match outcome {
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
                        Findings { scene, graph, analysis, findings }
                            .write(&mut piece.text, graphs);
                    }
                    Ok(())
                }
            });
            if let Err(error) = shown.and_then(|shown| Ok(shown?)) {
                let method = scene.display(graph.body().signature());
                errors.push(format!("{method}: {}: {error}", analysis.name()));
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
            self.analyze(scene, &graphs.kind.build(scene, &body), group, piece, &mut errors);
        }
        if errors.is_empty() { Ok(()) } else { Err(errors.join("\n").into()) }
    }
}
