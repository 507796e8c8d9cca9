//! `flowthrough taint`

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use clap::Args;
use flowthrough::Loaded;
use flowthrough::ir::Scene;
use flowthrough::taint::{self, Flow, Rules, TaintOptions};
use flowthrough::view::report::Writer;

use super::entry::Entry;
use super::lint::Format;
use crate::arguments::Common;
use crate::output::diagnose;
use crate::run::{load, report_missing_classes};
use crate::selection::Selection;

/// Report where untrusted data reaches a command, a query, a path or a sink of your own
#[derive(Args)]
#[command(
    mut_arg("inputs", |inputs| inputs.required(false).required_unless_present("print_rules")),
    after_help = "\
--class and --method choose the flows whose source or sink they match. Flows do not change the exit status.

Examples:
  flowthrough taint app.jar
  flowthrough taint --print-rules > rules.toml
  flowthrough taint app.jar --rules rules.toml --main app.Main --format sarif > taint.sarif"
)]
pub(crate) struct Taint {
    /// Sources, sinks, sanitizers and transfers, as TOML; may be repeated [default: the starter set]
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,

    /// Use the starter set beside --rules
    #[arg(long)]
    starter_rules: bool,

    /// Print the starter set, for command, SQL and path injection
    #[arg(long, exclusive = true)]
    print_rules: bool,

    /// How to print the flows
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// The solver's steps for all sources together; past them, flows are approximate
    #[arg(long, value_name = "STEPS", default_value_t = TaintOptions::BUDGET)]
    budget: u64,

    /// Print every approximate flow as text, and not only the shortest to each sink
    #[arg(long)]
    all_flows: bool,

    #[command(flatten)]
    entry: Entry,

    #[command(flatten)]
    common: Common,
}

impl Taint {
    /// Returns whether everything succeeded.
    pub(crate) fn run(&self) -> io::Result<bool> {
        if self.print_rules {
            return io::stdout().write_all(Rules::STARTER.as_bytes()).map(|()| true);
        }
        let Some(rules) = or_diagnose(self.read_rules()) else { return Ok(false) };
        let loaded = ManuallyDrop::new(load(&self.common));
        let Loaded { scene, errors, .. } = &*loaded;
        errors.iter().for_each(|error| diagnose("error", error));
        let Some(found) = or_diagnose(self.analyze(scene, &rules)) else { return Ok(false) };
        found.bad_bodies.iter().for_each(|error| diagnose("error", error));
        let failed = errors.len() + found.bad_bodies.len();

        let selection = Selection { classes: &self.common.classes, methods: &self.common.methods };
        let is_chosen = |step: &taint::Step<'_>| {
            let method = step.method.signature;
            selection.has_class(&scene[method.class]) && selection.has_method(scene, method)
        };
        let flows = found.flows.iter().filter(|it| is_chosen(it.source()) || is_chosen(it.sink()));
        let flows: Vec<_> = flows.collect();
        let (sources, sinks, count) = (found.source_count, found.sink_count, flows.len());
        let approximate = flows.iter().filter(|it| it.is_approximate).count();
        if self.common.summary {
            let counts =
                format!(r#""flows": {count}, "approximate": {approximate}, "failed": {failed}"#);
            writeln!(io::stdout(), r#"{{"sources": {sources}, "sinks": {sinks}, {counts}}}"#)?;
        } else if self.all_flows || !matches!(self.format, Format::Text) {
            self.print(scene, &rules, &flows)?;
        } else {
            let shown = abridge(&flows);
            self.print(scene, &rules, &shown)?;
            if shown.len() < count {
                let (more, cause) =
                    (count - shown.len(), "lead to the same sinks; see --all-flows");
                diagnose(
                    "notice",
                    format_args!("approximate flows not shown: {more}, which {cause}"),
                );
            }
        }
        warn(scene, &found);
        if approximate > 0 {
            let cause = "as there was no time to follow the order of statements; see --budget";
            diagnose("warning", format_args!("approximate flows: {approximate}, {cause}"));
        }
        diagnose("notice", format_args!("sources: {sources}, sinks: {sinks}, flows: {count}"));
        Ok(failed == 0 && selection.check(scene))
    }

    fn read_rules(&self) -> Result<Rules, Box<dyn Error>> {
        let has_starter = self.starter_rules || self.rules.is_empty();
        let mut rules = if has_starter { Rules::starter() } else { Rules::new() };
        for file in &self.rules {
            rules.extend(Rules::read(file)?);
        }
        Ok(rules)
    }

    fn analyze<'s>(
        &self,
        scene: &'s Scene,
        rules: &Rules,
    ) -> Result<taint::Taint<'s>, Box<dyn Error>> {
        Ok(self.entry.program(scene)?.taint_with(rules, TaintOptions::new().budget(self.budget))?)
    }

    fn print(&self, scene: &Scene, rules: &Rules, flows: &[&Flow<'_>]) -> io::Result<()> {
        let out = BufWriter::new(io::stdout());
        let mut writer = Writer::new(out, self.format.into(), &taint::kinds(rules))?;
        flows.iter().try_for_each(|flow| writer.write(&taint::report(scene, flow)))?;
        writer.finish().map(drop)
    }
}

/// For each sink, the exact flows and the shortest approximate one, which is the likeliest.
fn abridge<'a, 's>(flows: &[&'a Flow<'s>]) -> Vec<&'a Flow<'s>> {
    let sink = |it: &Flow<'_>| (it.sink().method.signature, it.sink().unit);
    let mut shown = Vec::new();
    for group in flows.chunk_by(|left, right| sink(left) == sink(right) && left.kind == right.kind)
    {
        shown.extend(group.iter().copied().filter(|it| !it.is_approximate));
        shown.extend(
            group.iter().copied().filter(|it| it.is_approximate).min_by_key(|it| it.path.len()),
        );
    }
    shown
}

fn or_diagnose<T>(result: Result<T, Box<dyn Error>>) -> Option<T> {
    result.inspect_err(|error| diagnose("error", error)).ok()
}

fn warn(scene: &Scene, found: &taint::Taint<'_>) {
    found.unmatched_rules.iter().for_each(|rule| diagnose("warning", rule));
    for step in &found.blind_spots {
        let place = taint::locate(scene, step);
        let within = place.line.map_or(place.method, |line| line.to_string());
        diagnose("warning", format_args!("{}:{within}: {}", place.file, step.message));
    }
    report_missing_classes(scene);
}
