//! From a scene, through passes, to a jar or folder.

mod checks;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::ir::{Body, BodyError, Class, Method, MethodSignature, Scene};
use crate::jvm::{ClassWriter, Package, PackageError, PackagedClass};
use crate::transform::assertions::{Assertions, ClaimCounts};
use crate::transform::{Pass, Pipeline};

type Filter<'s> = Box<dyn Fn(MethodSignature) -> bool + Sync + 's>;
type Progress<'s> = Box<dyn Fn(usize, usize) + Sync + 's>;

/// Runs passes over every application class, on rayon's threads, and saves the classes with all the
/// other files of the inputs.
///
/// ```no_run
/// use flowthrough::rewrite::Rewriter;
/// use flowthrough::transform::Pipeline;
///
/// let scene = flowthrough::load("app.jar")?;
/// let report = Rewriter::new(&scene).pass(Pipeline::optimize()).write("optimized.jar")?;
/// println!("{} methods", report.methods);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "writeOutput")]
#[must_use]
pub struct Rewriter<'s> {
    scene: &'s Scene,
    pipeline: Pipeline,
    assertions: Option<Assertions>,
    filter: Option<Filter<'s>>,
    progress: Option<Progress<'s>>,
    keeps_going: bool,
}

/// What a [`Rewriter`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The number of classes that were written anew.
    pub classes: usize,
    /// The number of bodies that went through the passes.
    pub methods: usize,
    /// The number of their statements, before the passes.
    pub units: usize,
    /// The number of methods that kept their original code. Each has a notice or a failure.
    pub kept: usize,
    /// The run-time checks that are in the output.
    pub claims: ClaimCounts,
    /// Where the output is not quite what was asked for, and yet right.
    pub notices: Vec<String>,
    /// The classes and methods that could not be read, transformed or written.
    pub failures: Vec<String>,
}

/// Nothing was written, and the target is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RewriteError {
    /// A file cannot be read or written.
    #[error(transparent)]
    Package(#[from] PackageError),
    /// The report has failures.
    #[error("{}", .0.failures.join("\n"))]
    Failed(Box<Report>),
}

impl<'s> Rewriter<'s> {
    /// Without passes, it writes each body from its Jimple as it is.
    pub fn new(scene: &'s Scene) -> Self {
        Self {
            scene,
            pipeline: Pipeline::new(),
            assertions: None,
            filter: None,
            progress: None,
            keeps_going: false,
        }
    }

    /// Adds a pass, or a whole [`Pipeline`], after any others.
    pub fn pass(self, pass: impl Pass + 'static) -> Self {
        Self { pipeline: self.pipeline.then(pass), ..self }
    }

    /// Inserts run-time checks of what these analyses claim, after all passes. A method that would
    /// get too large has fewer, with a notice.
    pub fn asserting(self, assertions: Assertions) -> Self {
        Self { assertions: Some(assertions), ..self }
    }

    /// Runs the passes on these methods alone. The others are written from their Jimple as it is.
    pub fn only(self, is_chosen: impl Fn(MethodSignature) -> bool + Sync + 's) -> Self {
        Self { filter: Some(Box::new(is_chosen)), ..self }
    }

    /// Whether to write the output in spite of failures, with the original of each class and method
    /// that failed. They are then in the report, and no error.
    pub fn keep_going(self, keeps_going: bool) -> Self {
        Self { keeps_going, ..self }
    }

    /// Calls `progress` after each class, with the number that are done and the number of all.
    pub fn on_progress(self, progress: impl Fn(usize, usize) + Sync + 's) -> Self {
        Self { progress: Some(Box::new(progress)), ..self }
    }

    /// Writes a jar if `target` is named like one, and otherwise a folder, as a [`Package`] does.
    pub fn write(&self, target: impl AsRef<Path>) -> Result<Report, RewriteError> {
        // Listing the classes reads them, which threads share.
        rayon::broadcast(|_| _ = self.scene.application_class_names());
        let mut package = Package::new(self.scene, target)?;
        let mut report = Report { notices: package.notices().to_vec(), ..Report::default() };
        let (writer, done) = (ClassWriter::new(self.scene), AtomicUsize::new(0));
        let total = package.classes_mut().len();
        let rewrite = |entry: &mut PackagedClass<'_>| {
            let part = self.rewrite(&writer, entry);
            if let Some(progress) = &self.progress {
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            }
            (part, entry.has_content())
        };
        let parts: Vec<_> = package.classes_mut().par_iter_mut().map(rewrite).collect();
        let is_whole = parts.iter().all(|&(_, has_content)| has_content);
        parts.into_iter().for_each(|(part, _)| report.add(part));
        if !(report.failures.is_empty() || self.keeps_going && is_whole) {
            return Err(RewriteError::Failed(Box::new(report)));
        }
        package.save()?;
        Ok(report)
    }

    fn rewrite(&self, writer: &ClassWriter<'_>, entry: &mut PackagedClass<'_>) -> Report {
        let mut report = Report::default();
        match entry.class() {
            Ok(class) => {
                if let Some(bytes) = self.write_class(writer, &class, &mut report) {
                    entry.replace(bytes);
                }
            }
            Err(error) => report.failures.push(error.to_string()),
        }
        report
    }

    fn write_class(
        &self,
        writer: &ClassWriter<'_>,
        class: &Class,
        report: &mut Report,
    ) -> Option<Vec<u8>> {
        let written = match &self.assertions {
            Some(assertions) => checks::write_class(self, assertions, writer, class, report),
            None => writer.write_with(class, |method, body| self.transform(method, body, report)),
        };
        let written = written.map_err(|error| report.failures.push(error.to_string())).ok()?;
        report.classes += 1;
        for notice in written.notices {
            report.kept += usize::from(notice.keeps_original_code());
            let list = if notice.is_failure() { &mut report.failures } else { &mut report.notices };
            list.push(notice.to_string());
        }
        Some(written.bytes)
    }

    fn transform(
        &self,
        method: &Method,
        body: &mut Body,
        report: &mut Report,
    ) -> Result<(), BodyError> {
        if self.is_chosen(method) {
            report.methods += 1;
            report.units += body.unit_count();
            let blame = |error| BodyError::new(self.scene, method.signature, None, error);
            self.pipeline.run(self.scene, body).map_err(blame)?;
        }
        Ok(())
    }

    fn is_chosen(&self, method: &Method) -> bool {
        self.filter.as_ref().is_none_or(|is_chosen| is_chosen(method.signature))
    }
}

impl Report {
    fn add(&mut self, other: Self) {
        self.classes += other.classes;
        self.methods += other.methods;
        self.units += other.units;
        self.kept += other.kept;
        self.claims += other.claims;
        self.notices.extend(other.notices);
        self.failures.extend(other.failures);
    }
}
