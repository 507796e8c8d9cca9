//! Inlining.

mod callee;
mod splice;

use std::cell::LazyCell;

use flowthrough_analyses::Nullness;
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{ForwardBranchedFlowAnalysis, SolveError};
use flowthrough_core::ir::{Body, Constant, Dialect, Scene, Stmt, Unit};

use self::callee::Judge;
use super::call_targets::CallTargets;
use crate::frames::Frames;
use crate::{Pass, PassError};

/// How deep calls are followed, which also rules out recursion.
const DEPTH: usize = 3;

/// A method is not grown past this many units. HotSpot compiles none of over 8,000 bytes.
const LARGEST_CALLER: usize = 1_200;

/// Replaces calls of small methods with their code.
///
/// The callee has to be the [only possible target](super::Devirtualize), and from the same input
/// as the caller. No access is widened, and no class is initialised later or not at all. A callee
/// that locks, or that could reach code which looks at the stack, keeps its frame.
///
/// It copies the callee as the scene has it, so put it before any pass that instruments.
#[doc(alias = "StaticInliner", alias = "SiteInliner")]
#[derive(Clone, Copy, Debug, Default)]
pub struct Inline;

/// A call to replace.
struct Site<'a> {
    unit: Unit,
    callee: &'a Body,
    needs_null_check: bool,
}

impl Pass for Inline {
    fn name(&self) -> &str {
        "inline"
    }

    fn run(&self, scene: &Scene, body: &mut Body) -> Result<bool, PassError> {
        let mut changed = false;
        for _ in 0..DEPTH {
            let mut sites = find_sites(scene, body);
            if sites.is_empty() || body.units().any(|unit| body.is_phi(unit)) {
                break;
            }
            drop_null_checks(scene, body, &mut sites)?;
            let has_calls =
                |site: &Site<'_>| CallTargets::new(scene, site.callee).calls().next().is_some();
            let brings_calls = sites.iter().any(has_calls);
            *body = splice::splice(scene, body, &sites)?;
            changed = true;
            if !brings_calls {
                break;
            }
        }
        Ok(changed)
    }
}

fn find_sites<'a>(scene: &'a Scene, body: &Body) -> Vec<Site<'a>> {
    let (judge, mut sites) = (Judge::new(scene, body), Vec::new());
    let mut size = body.unit_count();
    if body.dialect() != Dialect::Jvm || size > LARGEST_CALLER {
        return sites;
    }
    let frames = LazyCell::new(|| Frames::new(scene, body));
    for (unit, call) in judge.targets.calls() {
        // Such a call is what an earlier round left to throw for a `null` receiver.
        let only_throws =
            body.next(unit).is_some_and(|it| body.stmt(it) == Stmt::Throw(Constant::Null.into()));
        if !only_throws
            && let Some(callee) = judge.inlinable(unit, call)
            && size + callee.unit_count() <= LARGEST_CALLER
            && (runs_forward(callee) || !frames.before(unit).has_unconstructed())
        {
            size += callee.unit_count();
            sites.push(Site { unit, callee, needs_null_check: call.receiver.is_some() });
        }
    }
    sites
}

/// Verifiers restrict loops and handlers while an object awaits its constructor.
fn runs_forward(callee: &Body) -> bool {
    let is_ahead = |from, to| callee.index_of(from) < callee.index_of(to);
    callee.traps().is_empty()
        && callee.units().all(|unit| callee.jump_targets(unit).iter().all(|&to| is_ahead(unit, to)))
}

fn drop_null_checks(scene: &Scene, body: &Body, sites: &mut [Site<'_>]) -> Result<(), SolveError> {
    let receiver = |site: &Site<'_>| body.stmt(site.unit).invoke()?.receiver;
    let is_assigned_once =
        |&local: &_| body.units().filter(|&it| body.defined_local(it) == Some(local)).count() == 1;
    let this = body.this_local().filter(is_assigned_once);
    sites.iter_mut().for_each(|site| site.needs_null_check &= receiver(site) != this);
    if sites.iter().any(|site| site.needs_null_check) {
        let graph = UnitGraph::exceptional(scene, body);
        let nullness = Nullness::new(body).solve(&graph)?;
        let mut cursor = nullness.cursor();
        for site in sites {
            let known = receiver(site).zip(cursor.flow_before(site.unit));
            site.needs_null_check &= !known.is_some_and(|(it, known)| known.is_non_null(it));
        }
    }
    Ok(())
}
