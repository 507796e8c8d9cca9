//! Passes in sequence.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use flowthrough_core::ir::{Body, Scene};

use crate::passes::{self, UnknownPass};
use crate::{Pass, PassError};

/// Passes that run one after another. A pipeline is a [`Pass`] itself, so pipelines nest.
///
/// It parses from the names of [stock passes](passes::all), separated by commas.
#[doc(alias = "Pack", alias = "PackManager")]
#[derive(Clone)]
pub struct Pipeline {
    passes: Vec<Arc<dyn Pass>>,
    rounds: usize,
    validates: bool,
}

impl Pipeline {
    /// The pipeline without passes.
    pub fn new() -> Self {
        Self { passes: Vec::new(), rounds: 1, validates: false }
    }

    /// The same as [`new`](Self::new), under the name that it parses from.
    pub fn none() -> Self {
        Self::new()
    }

    /// Into SSA form, and out of it again.
    pub fn ssa() -> Self {
        Self::new().then(passes::IntoSsa).then(passes::OutOfSsa)
    }

    /// The standard optimisations: devirtualisation, inlining, and then all the scalar [`passes`],
    /// repeated. In a JVM body those make no edit that would cost bytes.
    pub fn optimize() -> Self {
        Self::new().then(passes::Devirtualize).then(passes::Inline).then(passes::Optimize)
    }

    /// As [`optimize`](Self::optimize), but without inlining.
    pub fn optimize_size() -> Self {
        Self::new().then(passes::Devirtualize).then(passes::Optimize)
    }

    /// Adds a pass at the end.
    #[must_use]
    pub fn then(mut self, pass: impl Pass + 'static) -> Self {
        self.passes.push(Arc::new(pass));
        self
    }

    /// Repeats the passes until none has anything to change, or each has run `rounds` times.
    #[must_use]
    pub fn repeated(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    /// Whether to validate the body at the start and after every pass. An error names the pass
    /// at fault.
    #[must_use]
    pub fn validating(self, validates: bool) -> Self {
        Self { validates, ..self }
    }

    /// Whether there are no passes.
    pub fn is_empty(&self) -> bool {
        self.passes.is_empty()
    }

    /// Runs the passes on a valid body, and tells whether any changed it.
    ///
    /// # Errors
    /// That of the first pass to fail, with its name. The body may then be partly rewritten.
    pub fn run(&self, scene: &Scene, body: &mut Body) -> Result<bool, PassError> {
        if self.validates {
            body.validate(scene)?;
        }
        let (mut changed, mut idle) = (false, 0);
        for pass in self.passes.iter().cycle().take(self.rounds.saturating_mul(self.passes.len())) {
            let blame = |error: PassError| error.within(pass.name());
            let changes = pass.run(scene, body).map_err(blame)?;
            if self.validates {
                body.validate(scene).map_err(|invalid| blame(invalid.into()))?;
            }
            changed |= changes;
            idle = if changes { 0 } else { idle + 1 };
            if idle == self.passes.len() {
                break;
            }
        }
        Ok(changed)
    }
}

impl Default for Pipeline {
    fn default() -> Self {
        Self::new()
    }
}

impl Pass for Pipeline {
    fn name(&self) -> &str {
        "pipeline"
    }

    fn run(&self, scene: &Scene, body: &mut Body) -> Result<bool, PassError> {
        Pipeline::run(self, scene, body)
    }
}

impl FromStr for Pipeline {
    type Err = UnknownPass;

    fn from_str(names: &str) -> Result<Self, UnknownPass> {
        let mut stock = names.split(',').map(|name| passes::find(name.trim()));
        stock.try_fold(Self::new(), |pipeline, pass| Ok(pass?.append_to(pipeline)))
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.passes.iter().map(|pass| pass.name())).finish()
    }
}
