//! The stock passes by name.

use super::*;
use crate::Pipeline;

const STOCK: &[StockPass] = &[
    stock("none", "Changes nothing", |to| to),
    stock("ssa", "Goes into SSA form and out of it", |to| to.then(IntoSsa).then(OutOfSsa)),
    stock("optimize", "Runs the standard optimisations", |to| to.then(Pipeline::optimize())),
    stock("optimize-size", "Runs them without inlining", |to| to.then(Pipeline::optimize_size())),
    stock(
        "constant-propagation",
        "Replaces locals, expressions and branches with their constants",
        |to| to.then(ConstantPropagation),
    ),
    stock("branch-folding", "Removes idle branches, and threads jumps", |to| {
        to.then(BranchFolding)
    }),
    stock("null-tests", "Removes null tests whose outcome is known", |to| to.then(NullTests)),
    stock("unreachable-code", "Removes the code that no path reaches", |to| {
        to.then(UnreachableCode)
    }),
    stock("redundant-casts", "Removes casts that cannot fail", |to| to.then(RedundantCasts)),
    stock("common-subexpressions", "Reuses values that are computed already", |to| {
        to.then(CommonSubexpressions)
    }),
    stock("loop-invariants", "Moves invariant arithmetic out of loops", |to| {
        to.then(LoopInvariants)
    }),
    stock("copy-propagation", "Makes the uses of a copy read its source", |to| {
        to.then(CopyPropagation)
    }),
    stock("dead-assignments", "Removes assignments whose values never matter", |to| {
        to.then(DeadAssignments)
    }),
    stock("unused-locals", "Removes the locals that nothing mentions", |to| to.then(UnusedLocals)),
    stock("devirtualize", "Makes a call with one target name its class", |to| {
        to.then(Devirtualize)
    }),
    stock("inline", "Replaces calls of small methods with their code", |to| to.then(Inline)),
    stock("into-ssa", "Goes into SSA form", |to| to.then(IntoSsa)),
    stock("out-of-ssa", "Replaces phis with copies", |to| to.then(OutOfSsa)),
];

/// A pass, or a pipeline, that can be asked for by name.
#[derive(Clone, Copy, Debug)]
pub struct StockPass {
    name: &'static str,
    description: &'static str,
    append: fn(Pipeline) -> Pipeline,
}

const fn stock(
    name: &'static str,
    description: &'static str,
    append: fn(Pipeline) -> Pipeline,
) -> StockPass {
    StockPass { name, description, append }
}

impl StockPass {
    /// Its name, such as `optimize`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it does, in one line.
    pub fn description(&self) -> &'static str {
        self.description
    }

    pub(crate) fn append_to(&self, pipeline: Pipeline) -> Pipeline {
        (self.append)(pipeline)
    }
}

/// Every stock pass.
pub fn all() -> &'static [StockPass] {
    STOCK
}

/// The stock pass with this name.
pub fn find(name: &str) -> Result<&'static StockPass, UnknownPass> {
    let unknown = || UnknownPass {
        name: name.to_owned(),
        suggestion: crate::most_like(name, STOCK.iter().map(StockPass::name)),
    };
    STOCK.iter().find(|pass| pass.name == name).ok_or_else(unknown)
}

/// No stock pass has the name that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no pass `{name}`{}", suggestion.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default())]
pub struct UnknownPass {
    /// That name.
    pub name: String,
    /// The name that is most like it, if any is.
    pub suggestion: Option<&'static str>,
}
