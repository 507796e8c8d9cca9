//! The stock passes by name.

use super::*;
use crate::Pipeline;

const STOCK: &[StockPass] = &[
    stock("none", "Changes nothing", |to| to),
    stock("ssa", "Goes into SSA form and out of it", |to| to.then(IntoSsa).then(OutOfSsa)),
    stock("optimize", "Runs the standard optimisations", |to| to.then(Pipeline::optimize())),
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
