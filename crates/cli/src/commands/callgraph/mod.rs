//! `flowthrough callgraph`

mod print;

use std::collections::HashSet;
use std::error::Error;
use std::io;
use std::mem::ManuallyDrop;

use clap::{Args, ValueEnum};
use flowthrough::Loaded;
use flowthrough::interproc::{CallGraph, CallListing, Context, PointsToOptions, Reason};
use flowthrough::ir::{ClassKind, ClassName, Scene};
use flowthrough::view::calls;

use self::print::Printer;
use super::entry::Entry;
use crate::arguments::{Common, refuse};
use crate::output::diagnose;
use crate::run::{load, report_missing};
use crate::selection::{MethodPattern, Selection};

/// Print which method may call which, in the whole program with its libraries and the JDK
#[derive(Args)]
#[command(after_help = "\
--class and --method choose the callers that are printed; the whole program is analysed all the same.

Examples:
  flowthrough callgraph app.jar --main app.Main --class 'app.*'
  flowthrough callgraph app.jar --callers-of Parser.next
  flowthrough callgraph app.jar --path-to 'Runtime.exec'
  flowthrough callgraph app.jar --without-libraries --format dot | dot -Tsvg > calls.svg")]
pub(crate) struct Callgraph {
    /// What a virtual call may be made on
    #[arg(long, value_enum, default_value_t = Algorithm::PointsTo)]
    algorithm: Algorithm,

    /// For points-to, what tells the calls of a method apart: insensitive, K-call-sites, K-objects
    /// or K-types, as in 2-objects
    #[arg(long)]
    context: Option<Context>,

    /// For points-to, the most memory that its tables may take [default: 4096]
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<usize>,

    /// Leave out the JVM's start-up and shutdown
    #[arg(long)]
    without_start_up: bool,

    /// Leave out those, and the bodies of all methods but the inputs'. What a library calls back
    /// is then not reached
    #[arg(long)]
    without_libraries: bool,

    /// How to print the calls
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Show the synthetic methods that stand for lambdas, string concatenation and reflection
    #[arg(long)]
    models: bool,

    #[command(flatten)]
    question: Question,

    #[command(flatten)]
    entry: Entry,

    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
#[group(multiple = false, conflicts_with = "summary")]
struct Question {
    /// Print only the calls of these methods, named as for --method; may be repeated
    #[arg(long, value_name = "GLOB")]
    callers_of: Vec<MethodPattern>,

    /// Print a shortest chain of calls to such a method, from an entry point or from the methods
    /// that --class and --method choose
    #[arg(long, value_name = "GLOB")]
    path_to: Vec<MethodPattern>,

    /// Print the places that may run code to which there is no edge
    #[arg(long)]
    unresolved: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Algorithm {
    /// Any subtype of the class that it names
    Cha,
    /// The subtypes that reachable code allocates
    Rta,
    /// The objects that can flow to its receiver
    PointsTo,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// caller -> callee (kind, line)
    Text,
    /// One object a line
    Json,
    /// For Graphviz
    Dot,
}

impl Callgraph {
    /// Returns whether everything succeeded.
    pub(crate) fn run(&self) -> io::Result<bool> {
        let tunes_points_to = self.context.is_some() || self.memory_limit.is_some();
        if tunes_points_to && self.algorithm != Algorithm::PointsTo {
            refuse("callgraph", "--context and --memory-limit are for --algorithm points-to");
        }
        let loaded = ManuallyDrop::new(load(&self.common));
        let Loaded { scene, errors, .. } = &*loaded;
        errors.iter().for_each(|error| diagnose("error", error));
        let graph = match self.build(scene) {
            Ok(graph) => graph,
            Err(error) => {
                diagnose("error", error);
                return Ok(false);
            }
        };
        let failed = errors.len() + report_bad_bodies(graph);
        let is_answered = self.answer(graph, failed)?;
        report_missing_classes(graph);
        self.report_unresolved(graph);
        Ok(is_answered && failed == 0)
    }

    /// The graph is never freed, as the process is about to end.
    fn build<'s>(&self, scene: &'s Scene) -> Result<&'s CallGraph<'s>, Box<dyn Error>> {
        let mut program = self.entry.program(scene)?;
        if self.without_start_up {
            program = program.without_start_up();
        }
        if self.without_libraries {
            program = program.without_libraries();
        }
        let options = PointsToOptions::from(self.context.unwrap_or_default());
        let options = self.memory_limit.map_or(options, |limit| options.memory_limit(limit));
        let graph: &CallGraph<'_> = match self.algorithm {
            Algorithm::Cha => Box::leak(Box::new(program.cha()?)),
            Algorithm::Rta => Box::leak(Box::new(program.rta()?)),
            Algorithm::PointsTo => {
                Box::leak(Box::new(program.points_to_with(options)?)).call_graph()
            }
        };
        if graph.entry_points().is_empty() {
            return Err("there is no public method to start at; name one with --entry".into());
        }
        Ok(graph)
    }

    /// Returns whether the methods that were asked about are reachable.
    fn answer(&self, graph: &CallGraph<'_>, failed: usize) -> io::Result<bool> {
        let listing =
            if self.models { CallListing::with_models(graph) } else { CallListing::new(graph) };
        let format = match self.format {
            Format::Text => calls::Format::Text,
            Format::Json => calls::Format::Json,
            Format::Dot => calls::Format::Dot,
        };
        let selection = Selection { classes: &self.common.classes, methods: &self.common.methods };
        let printer = Printer::new(&listing, &selection, format);
        let Question { callers_of, path_to, unresolved } = &self.question;
        match () {
            () if !printer.has_callers() => Ok(false),
            () if self.common.summary => printer.summary(failed).map(|()| true),
            () if *unresolved => printer.unresolved().map(|()| true),
            () if !path_to.is_empty() => printer.path_to(path_to),
            () => printer.calls_of(callers_of),
        }
    }

    fn report_unresolved(&self, graph: &CallGraph<'_>) {
        let (scene, places) = (graph.scene(), graph.unresolved());
        let classes = places.iter().map(|it| scene.class(graph.method(it.method).signature.class));
        let own = classes.filter(|class| class.kind == ClassKind::Application).count();
        let hint =
            if places.is_empty() || self.question.unresolved { "" } else { "; see --unresolved" };
        let all = places.len();
        diagnose("notice", format_args!("unresolved calls: {all}, {own} in the inputs{hint}"));
    }
}

/// The JDK itself looks for classes of other platforms, which no class path would bring.
fn report_missing_classes(graph: &CallGraph<'_>) {
    let scene = graph.scene();
    let is_jdk = |method| scene.module_of(graph.method(method).signature.class).is_some();
    let needed = graph.unresolved().iter().filter_map(|place| match place.reason {
        Reason::MissingClass(class) if !is_jdk(place.method) => Some(class),
        _ => None,
    });
    let needed: HashSet<_> = needed.chain([ClassName::OBJECT]).collect();
    report_missing(scene, |class| needed.contains(&class));
}

/// Returns how many there are.
fn report_bad_bodies(graph: &CallGraph<'_>) -> usize {
    let errors = graph.unresolved().iter().filter_map(|place| match &place.reason {
        Reason::BadBody(error) => Some(error),
        _ => None,
    });
    errors.inspect(|error| diagnose("error", error)).count()
}
