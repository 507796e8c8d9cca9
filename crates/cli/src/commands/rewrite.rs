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
use flowthrough::transform::assertions::{Assertions, ClaimCounts, ClaimKind, Counter};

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

    /// After the passes, insert run-time checks of what the analyses claim. A false claim halts the
    /// JVM with status 86
    #[arg(long)]
    assert_facts: bool,

    /// Add a class that counts the checks that run, and prints the numbers when the JVM exits
    #[arg(long, requires = "assert_facts")]
    count_checks: bool,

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
  flowthrough rewrite app.jar --out checked.jar --assert-facts
  flowthrough rewrite Main.jimple --out classes"
}

impl Rewrite {
    /// Returns whether everything succeeded.
    pub(crate) fn run(mut self) -> io::Result<bool> {
        self.common.output = Some(self.out.clone());
        let mut loaded = ManuallyDrop::new(load(&self.common));
        let counter =
            match self.count_checks.then(|| Counter::add_to(&mut loaded.scene)).transpose() {
                Ok(counter) => counter,
                Err(error) => {
                    diagnose("error", error);
                    return Ok(self.give_up());
                }
            };
        let Loaded { scene, errors, .. } = &*loaded;
        errors.iter().for_each(|error| diagnose("error", error));
        let selection = Selection { classes: &self.common.classes, methods: &self.common.methods };
        let is_chosen = |it: MethodSignature| {
            selection.has_class(&scene[it.class]) && selection.has_method(scene, it)
        };
        if !errors.is_empty() || !selection.check(scene) {
            return Ok(self.give_up());
        }

        let progress = Mutex::new(Progress::new(0, false));
        let mut rewriter = Rewriter::new(scene);
        if self.assert_facts {
            rewriter = rewriter
                .asserting(counter.into_iter().fold(Assertions::stock(), Assertions::counting));
        }
        let written = rewriter
            .pass(self.passes.clone())
            .only(is_chosen)
            .keep_going(self.keep_going)
            .on_progress(|done, all| drop(progress.try_lock().map(|mut it| it.show(done, all))))
            .write(&self.out);
        drop(progress);
        match written {
            Ok(report) => {
                self.print(&report)?;
                if self.assert_facts && !self.common.summary {
                    diagnose("notice", format_args!("claims to be checked: {}", report.claims));
                }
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
        let Report { classes, methods, units, kept, claims, notices, failures, .. } = report;
        notices.iter().for_each(|notice| diagnose("notice", notice));
        failures.iter().for_each(|failure| diagnose("error", failure));
        if !self.common.summary {
            return Ok(());
        }
        let failed = failures.len();
        let claims = if self.assert_facts { claims_as_json(claims) } else { String::new() };
        writeln!(
            io::stdout(),
            "{{\"classes\": {classes}, \"methods\": {methods}, \"units\": {units}, \
             \"failed\": {failed}, \"kept\": {kept}{claims}}}"
        )
    }

    fn give_up(&self) -> bool {
        diagnose("error", format_args!("{} is not written", self.out.display()));
        false
    }
}

/// The members that `--assert-facts` adds to the summary.
fn claims_as_json(claims: &ClaimCounts) -> String {
    let kinds = ClaimKind::ALL.map(|kind| format!("\"{}\": {}", kind.name(), claims.of(kind)));
    let (total, unchecked, kinds) = (claims.total(), claims.unchecked(), kinds.join(", "));
    format!(", \"claims\": {total}, \"unchecked\": {unchecked}, \"claims_by_kind\": {{{kinds}}}")
}
