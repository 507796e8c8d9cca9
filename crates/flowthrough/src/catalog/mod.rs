//! The stock analyses by name, for tools that let their users choose one.
//!
//! An [`Analysis`] is solved without naming its type, and its [`Outcome`] is ready to be shown.
//!
//! ```
//! use flowthrough::catalog::{self, Outcome};
//! use flowthrough::prelude::{Options, Scene, UnitGraph};
//! use flowthrough::{Notation, tac, view::Format};
//!
//! let scene = Scene::new();
//! let body = tac::parse_body(&scene, "x = 6; y = x * 7")?;
//! let graph = UnitGraph::brief(&body);
//! let mut json = String::new();
//! catalog::find("constants")?.solve(&scene, &graph, &Options::new(), |outcome| {
//!     if let Outcome::Flows { solution, .. } = outcome {
//!         Notation::listing(&scene, &graph).write(&mut json, Format::Json, Some(solution));
//!     }
//! })?;
//! assert!(json.contains(r#""after": ["x = 6", "y = 42"]"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assembly;
mod entries;
mod question;
mod request;
mod sink;
mod task;
mod writer;

pub use self::question::{Answer, Question};
use self::request::{Done, Goal, Request};
use self::task::Task;
use crate::analyses::NotInSsaForm;
use crate::cfg::UnitGraph;
use crate::flow::{Options, SolveError, Statistics};
use crate::ir::{Scene, Unit};
use crate::view::Solution;
use crate::x86lite::{FunctionGraph, InstructionId};
use crate::{MethodGraph, Subject};

/// Every stock analysis.
pub fn all() -> &'static [Analysis] {
    entries::ENTRIES
}

/// The analysis with this name.
pub fn find(name: &str) -> Result<&'static Analysis, UnknownAnalysis> {
    all().iter().find(|analysis| analysis.name == name).ok_or_else(|| UnknownAnalysis {
        name: name.to_owned(),
        suggestion: flowthrough_transform::most_like(name, all().iter().map(Analysis::name)),
    })
}

/// No analysis has the name that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no analysis `{name}`{}", suggestion.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default())]
pub struct UnknownAnalysis {
    /// That name.
    pub name: String,
    /// The name that is most like it, if any is.
    pub suggestion: Option<&'static str>,
}

/// Why an analysis gave no outcome or answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AnalysisError {
    /// It reached no fixed point.
    #[error(transparent)]
    Solve(#[from] SolveError),
    /// It [needs SSA form](Analysis::needs_ssa), and the body is not in it.
    #[error(transparent)]
    NotInSsaForm(#[from] NotInSsaForm),
    /// It was asked to explain a fact, but has findings instead of flows.
    #[error("it has findings, and no facts to explain")]
    HasNoFlows,
    /// It is not an analysis of the IR with this name.
    #[error("it does not apply to {0}")]
    DoesNotApply(&'static str),
}

/// A stock analysis.
#[derive(Clone, Copy, Debug)]
pub struct Analysis {
    name: &'static str,
    description: &'static str,
    needs_ssa: bool,
    on_body: Option<fn(Task<'_>) -> Done>,
    on_assembly: Option<assembly::Run>,
}

/// A [`Subject`] in one of the IRs for which the catalog has analyses.
pub trait Analyzable: Subject {
    /// Chooses the analysis's part for this IR.
    #[doc(hidden)]
    fn run<'a>(&'a self, analysis: &Analysis, request: Request<'a, Self::Node>) -> Done;
}

impl Analyzable for MethodGraph<'_> {
    fn run<'a>(&'a self, analysis: &Analysis, request: Request<'a, Unit>) -> Done {
        let ir = "Jimple or three-address code";
        analysis.on_body.ok_or(AnalysisError::DoesNotApply(ir))?(Task::new(*self, request))
    }
}

impl Analyzable for FunctionGraph<'_> {
    fn run<'a>(&'a self, analysis: &Analysis, request: Request<'a, InstructionId>) -> Done {
        analysis.on_assembly.ok_or(AnalysisError::DoesNotApply("X86lite"))?(self, request)
    }
}

/// What an analysis found. It borrows the analysis, so it is handed to a function.
#[derive(Clone, Copy, Debug)]
pub enum Outcome<'a, Node = Unit> {
    /// Facts before and after every unit.
    Flows {
        /// The facts, in the notation of the body.
        solution: &'a Solution<'a>,
        /// What the solve cost.
        statistics: Statistics,
        /// Where textbooks show the facts as a bit vector, its facts from the left.
        bits: Option<&'a [String]>,
    },
    /// Remarks on some of the units.
    Findings {
        /// The remarks, in the order of the body.
        findings: &'a [Finding<Node>],
        /// What the solve cost, as far as the analysis tells.
        statistics: Statistics,
    },
}

/// What an analysis has to say of one unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding<Node = Unit> {
    /// The unit.
    pub unit: Node,
    /// A few words, such as `dead assignment`.
    pub remark: String,
}

impl Analysis {
    const fn new(name: &'static str, description: &'static str, run: fn(Task<'_>) -> Done) -> Self {
        Self { on_body: Some(run), ..Self::named(name, description) }
    }

    const fn named(name: &'static str, description: &'static str) -> Self {
        Self { name, description, needs_ssa: false, on_body: None, on_assembly: None }
    }

    const fn and_assembly(self, run: assembly::Run) -> Self {
        Self { on_assembly: Some(run), ..self }
    }

    const fn on_ssa(self) -> Self {
        Self { needs_ssa: true, ..self }
    }

    /// Its name, such as `live-variables`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it finds, in one line.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// Whether its body must have been through [`into_ssa`](crate::ssa::into_ssa).
    pub fn needs_ssa(&self) -> bool {
        self.needs_ssa
    }

    /// Whether it applies to Jimple and three-address code.
    pub fn takes_bodies(&self) -> bool {
        self.on_body.is_some()
    }

    /// Whether it applies to X86lite.
    pub fn takes_assembly(&self) -> bool {
        self.on_assembly.is_some()
    }

    /// Solves it on a graph, and returns what `read` makes of the outcome.
    pub fn solve<T>(
        &self,
        scene: &Scene,
        graph: &UnitGraph<'_>,
        options: &Options,
        read: impl FnOnce(Outcome<'_>) -> T,
    ) -> Result<T, AnalysisError> {
        self.solve_on(&MethodGraph { scene, graph }, options, read)
    }

    /// As [`solve`](Self::solve), in any IR.
    pub fn solve_on<S: Analyzable, T>(
        &self,
        subject: &S,
        options: &Options,
        read: impl FnOnce(Outcome<'_, S::Node>) -> T,
    ) -> Result<T, AnalysisError> {
        let (mut read, mut value) = (Some(read), None);
        let show = &mut |outcome: Outcome<'_, _>| value = read.take().map(|read| read(outcome));
        subject.run(self, Request { name: self.name, options, goal: Goal::Show(show) })?;
        Ok(value.expect("a task ends in an outcome or an error"))
    }

    /// Solves it on a graph, and says why a fact holds at a unit or why it does not.
    ///
    /// ```
    /// use flowthrough::catalog::{self, Question};
    /// use flowthrough::prelude::{Options, Scene, UnitGraph};
    ///
    /// let scene = Scene::new();
    /// let body = flowthrough::tac::parse_body(&scene, "x = 1; y = 2; return x")?;
    /// let question = Question { unit: body.unit_at(1), is_after: false, fact: "x" };
    /// let analysis = catalog::find("live-variables")?;
    /// let answer = analysis.explain(&scene, &UnitGraph::brief(&body), &Options::new(), question)?;
    /// assert!(answer.text.starts_with("holds, because of unit 2 `return x`"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(
        &self,
        scene: &Scene,
        graph: &UnitGraph<'_>,
        options: &Options,
        question: Question<'_>,
    ) -> Result<Answer, AnalysisError> {
        self.explain_on(&MethodGraph { scene, graph }, options, question)
    }

    /// As [`explain`](Self::explain), in any IR.
    pub fn explain_on<S: Analyzable>(
        &self,
        subject: &S,
        options: &Options,
        question: Question<'_, S::Node>,
    ) -> Result<Answer, AnalysisError> {
        let mut answer = None;
        let goal = Goal::Explain(question, &mut answer);
        subject.run(self, Request { name: self.name, options, goal })?;
        answer.ok_or(AnalysisError::HasNoFlows)
    }
}
