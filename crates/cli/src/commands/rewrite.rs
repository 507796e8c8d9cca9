//! `flowthrough rewrite`

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::Mutex;

use clap::Args;
use flowthrough::Loaded;
use flowthrough::ir::MethodSignature;
use flowthrough::rewrite::{Report, RewriteError, Rewriter};
use flowthrough::transform::Pipeline;

use crate::arguments::Common;
use crate::output::diagnose;
use crate::progress::Progress;
use crate::run::{load, report_missing_classes};
use crate::selection::Selection;

/// Write the inputs as class files again, through passes
#[derive(Args)]
#[command(after_help = after_help())]
pub(crate) struct Rewrite {
    /// A jar, war or folder. It is replaced only if everything succeeds; a folder keeps its other
    /// files
    #[arg(long, short, value_name = "JAR|DIR")]
    out: PathBuf,

    /// The passes to run on each body, in order
    #[arg(long, value_name = "PASS,...", default_value = "none")]
    passes: Pipeline,

    /// Write the output even if a class or method fails, with the original in its place
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    common: Common,
}

fn after_help() -> String {
    let mut help = "Passes:\n".to_owned();
    for pass in flowthrough::transform::passes::all() {
        help += &format!("  {:<24}{}\n", pass.name(), pass.description());
    }
    help + "
Examples:
  flowthrough rewrite app.jar --out fast.jar --passes optimize
  flowthrough rewrite Main.jimple --out classes"
}

impl Rewrite {
    /// Returns whether everything succeeded.
    pub(crate) fn run(&self) -> io::Result<bool> {
        let loaded = ManuallyDrop::new(load(&self.common));
        let Loaded { scene, errors, .. } = &*loaded;
        errors.iter().for_each(|error| diagnose("error", error));
        let selection = Selection { classes: &self.common.classes, methods: &self.common.methods };
        let is_chosen = |it: MethodSignature| {
            selection.has_class(&scene[it.class]) && selection.has_method(scene, it)
        };
        if !errors.is_empty() {
            return Ok(self.give_up());
        }
        if !selection.is_everything() && !scene.concrete_methods().any(|it| is_chosen(it.signature))
        {
            diagnose("error", format_args!("no method with a body matches {selection}"));
            return Ok(self.give_up());
        }

        let progress = Mutex::new(Progress::new(0, false));
        let written = Rewriter::new(scene)
            .pass(self.passes.clone())
            .only(is_chosen)
            .keep_going(self.keep_going)
            .on_progress(|done, all| drop(progress.try_lock().map(|mut it| it.show(done, all))))
            .write(&self.out);
        drop(progress);
        match written {
            Ok(report) => {
                self.print(&report)?;
                report_missing_classes(scene);
                Ok(report.failures.is_empty())
            }
            Err(RewriteError::Failed(report)) => self.print(&report).map(|()| self.give_up()),
            Err(error) => {
                diagnose("error", error);
                Ok(self.give_up())
            }
        }
    }

    fn print(&self, report: &Report) -> io::Result<()> {
        let Report { classes, methods, units, kept, notices, failures, .. } = report;
        notices.iter().for_each(|notice| diagnose("notice", notice));
        failures.iter().for_each(|failure| diagnose("error", failure));
        if !self.common.summary {
            return Ok(());
        }
        let failed = failures.len();
        writeln!(
            io::stdout(),
            "{{\"classes\": {classes}, \"methods\": {methods}, \"units\": {units}, \
             \"failed\": {failed}, \"kept\": {kept}}}"
        )
    }

    fn give_up(&self) -> bool {
        diagnose("error", format_args!("{} is not written", self.out.display()));
        false
    }
}
