//! Checks, as the program runs, what analyses claim of it.
//!
//! [`Assertions::stock`] has the claims of the stock analyses, and [`Assertions::with`] adds those
//! of your own. A false claim is written to file descriptor 2, and the JVM halts with
//! [`EXIT_STATUS`]. Each method carries its own checks and report, so no class or member is added.
//!
//! ```
//! # use flowthrough_core::{flow::*, ir::*};
//! # use flowthrough_analyses::Nullness;
//! use flowthrough_transform::assertions::{Assertions, Claim, ClaimKind};
//!
//! let assertions = Assertions::new().with("nullness", |_, graph, claims| {
//!     let result = Nullness::new(graph.body()).solve(graph)?;
//!     claims.of_operands(&result, |known, local| known.is_null(local).then_some(Claim::Null(local)));
//!     Ok(())
//! });
//! let scene = Scene::new();
//! let text = "java.lang.Object f() { java.lang.Object x; x = null; return x; }";
//! let mut body = flowthrough_jimple::parse_body(&scene, text)?;
//! assert_eq!(assertions.insert(&scene, &mut body)?.of(ClaimKind::Nullness), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod claim;
mod claims;
mod counter;
mod counts;
mod report;
mod reuse;
mod selection;
mod stock;

use std::fmt;
use std::sync::Arc;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::ir::{Body, Scene};

pub use self::claim::{Claim, ClaimKind};
pub use self::claims::Claims;
use self::claims::{Point, Stated};
pub use self::counter::Counter;
pub use self::counts::ClaimCounts;
use self::report::Report;
use self::reuse::Reuse;
use crate::instrument::{Code, Instrumentation};
use crate::{Pass, PassError};

/// The status with which a JVM halts on a false claim.
pub const EXIT_STATUS: i32 = 86;

type Claimant = dyn Fn(&Scene, &UnitGraph<'_>, &mut Claims) -> Result<(), PassError> + Send + Sync;

/// Analyses whose claims are to be checked at run time. As a [`Pass`] it is
/// [`insert`](Self::insert).
#[derive(Clone, Default)]
#[must_use]
pub struct Assertions {
    analyses: Vec<(String, Arc<Claimant>)>,
    counter: Option<Counter>,
}

impl Assertions {
    /// No analyses.
    pub fn new() -> Self {
        Self::default()
    }

    /// Constants, nullness, intervals, array bounds, run-time types and available expressions,
    /// and the code that any of them finds unreachable.
    pub fn stock() -> Self {
        Self::new()
            .with("constants", stock::constants)
            .with("nullness", stock::nullness)
            .with("intervals", stock::intervals)
            .with("array-bounds", stock::array_bounds)
            .with("runtime-types", stock::runtime_types)
            .with("available-expressions", stock::available_expressions)
    }

    /// Adds an analysis, under the name that reports give it. `claim` is called with the
    /// exceptional graph of each body.
    pub fn with(
        mut self,
        name: impl Into<String>,
        claim: impl Fn(&Scene, &UnitGraph<'_>, &mut Claims) -> Result<(), PassError>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.analyses.push((name.into(), Arc::new(claim)));
        self
    }

    /// Has each check count itself as it runs.
    pub fn counting(self, counter: Counter) -> Self {
        Self { counter: Some(counter), ..self }
    }

    /// Inserts the checks into a body that is not in SSA form, and counts them.
    ///
    /// # Errors
    /// That of an analysis, or of [`Instrumentation::finish`]. The body is then unchanged.
    pub fn insert(&self, scene: &Scene, body: &mut Body) -> Result<ClaimCounts, PassError> {
        self.insert_at_most(scene, body, usize::MAX)
    }

    /// As [`insert`](Self::insert), but of more than `limit` claims it checks an even sample. This
    /// is for a method that would otherwise outgrow the JVM's limit.
    pub fn insert_at_most(
        &self,
        scene: &Scene,
        body: &mut Body,
        limit: usize,
    ) -> Result<ClaimCounts, PassError> {
        if self.counter.is_some_and(|counter| counter.owns(body)) {
            return Ok(ClaimCounts::default());
        }
        let graph = UnitGraph::exceptional(scene, body);
        let mut claims = Claims::new();
        for (name, claim) in &self.analyses {
            claim(scene, &graph, &mut claims).map_err(|error| error.within(name))?;
            claims.next_analysis();
        }
        let mut probes = Instrumentation::new(scene, body);
        let (stated, counts) =
            selection::select(scene, &graph, &probes, claims.into_list(), limit)?;
        self.write_checks(scene, &graph, &stated, &mut probes)?;
        self.counter.iter().for_each(|counter| counter.hook_shutdown(scene, body, &mut probes));
        *body = probes.finish()?;
        Ok(counts)
    }

    fn write_checks(
        &self,
        scene: &Scene,
        graph: &UnitGraph<'_>,
        stated: &[Stated],
        probes: &mut Instrumentation<'_>,
    ) -> Result<(), PassError> {
        if stated.is_empty() {
            return Ok(());
        }
        let body = graph.body();
        let mut report = Report::new(scene, body, probes);
        let reuse = Reuse::new(scene, graph, stated, probes);
        for group in stated.chunk_by(|one, other| one.shares_place(other)) {
            let write = |code: &mut Code<'_>| {
                for stated in group {
                    report.announce(code, stated, &self.analyses[stated.analysis].0);
                    self.counter.iter().for_each(|it| it.count(code, stated.claim.kind()));
                    match stated.claim {
                        Claim::Available => reuse.check(code, stated.point.unit()),
                        claim => check::write(code, body, claim),
                    }
                }
            };
            match group[0].point {
                Point::Before(unit) if group[0].claim == Claim::Available => {
                    probes.after(unit, write)
                }
                Point::Before(unit) => probes.before(unit, write),
                Point::Along(edge) => probes.on_edge(edge, write),
            }
        }
        reuse.remember_values(probes)?;
        probes.on_bailout(|code| report.write(code));
        Ok(())
    }
}

impl Pass for Assertions {
    fn name(&self) -> &str {
        "assert-facts"
    }

    fn run(&self, scene: &Scene, body: &mut Body) -> Result<bool, PassError> {
        Ok(self.insert(scene, body)?.total() > 0)
    }
}

impl fmt::Debug for Assertions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.analyses.iter().map(|(name, _)| name)).finish()
    }
}
