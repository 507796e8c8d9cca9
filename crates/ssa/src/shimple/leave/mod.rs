//! Leaving SSA form, after Boissinot and others, "Revisiting out-of-SSA translation for correctness,
//! code quality, and efficiency" (2009).
//!
//! 1. `plan`: each phi gets a carrier of its own. Every predecessor copies its operand there before
//!    it branches or throws, and the phi's local is copied from it. That is right whatever passes
//!    have done, and splits no edge, which one to a handler would not allow.
//! 2. `live_ranges`: where each local and carrier holds which value, within its `landmarks`.
//! 3. `classes`: the two sides of a copy are merged, unless they hold different values at once.
//! 4. `copies`: the copies that remain are put in order and inserted.

mod classes;
mod copies;
mod landmarks;
mod live_ranges;
mod partition;
mod plan;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::ir::{Body, InvalidBody, Local, Scene, Stmt, Unit, Value};

use self::classes::Classes;
use self::plan::Plan;
use super::verify::check_form;
use super::{WELL_FORMED, has_phis};

/// Replaces the phis of a valid body with as few copies as it can find.
///
/// Passes may have propagated copies and constants through the phis. Locals that a phi connects
/// become one wherever their lives allow, unless their types or source names differ. No jump or
/// trap is added, other units keep their ids, and a copy has the position of the unit that it stands
/// beside. Locals that are no longer mentioned are removed, which gives the others new ids. A body
/// without phis is left as it is.
///
/// A call never comes to assign a local that its handler can read.
///
/// # Errors
/// If the body has phis and is not in SSA form. It is then left as it is.
#[doc(alias = "toJimpleBody", alias = "eliminatePhiNodes")]
pub fn out_of_ssa(scene: &Scene, body: &mut Body) -> Result<(), InvalidBody> {
    if !has_phis(body) {
        return Ok(());
    }
    let graph = UnitGraph::exceptional(scene, body);
    check_form(scene, &graph)?;
    let plan = Plan::new(&graph);
    let classes = Classes::coalesce(&graph, &plan, live_ranges::find(&graph, &plan));
    let locals = classes.into_locals(body, &plan);
    let merged: Vec<_> = body.units().filter(|&unit| is_merged_copy(body, unit, &locals)).collect();
    let phis: Vec<_> = body.units().filter(|&unit| body.is_phi(unit)).collect();

    body.map_locals(|local| locals[local.index()]);
    let insertions = copies::order(body, &plan, &locals);
    // From the last, so that the jumps to a join move once.
    phis.into_iter().rev().for_each(|phi| discard(body, phi));
    copies::insert(body, &insertions);
    merged.into_iter().rev().for_each(|copy| discard(body, copy));
    body.remove_unused_locals();
    Ok(())
}

/// Whether a unit copies between two locals that become one.
fn is_merged_copy(body: &Body, unit: Unit, locals: &[Local]) -> bool {
    let Stmt::Assign(target, Value::Local(source)) = body.stmt(unit) else { return false };
    target != source && locals[target.index()] == locals[source.index()]
}

fn discard(body: &mut Body, unit: Unit) {
    // Jumps may lead to the last unit of a textbook body.
    let edit =
        if body.next(unit).is_some() { body.remove(unit) } else { body.replace(unit, Stmt::Nop) };
    edit.expect(WELL_FORMED);
}
