//! From Jimple to stack code, in steps that each run once. No statement moves.
//!
//! 1. [`survey`] finds the reachable units, the ways into each, and the uses of each local.
//! 2. [`schedule`] decides which values stay on the stack, within the [`regions`] that jumps allow.
//! 3. [`emit`] writes the instructions that [`select`] picks, with a cell for each local that is
//!    stored.
//! 4. [`blocks`] and [`liveness`] find where each cell is needed, as the JVM's verifier sees it.
//! 5. [`slots`] packs the cells into slots.
//! 6. [`scopes`] finds where a debugger can show each source variable.
//! 7. [`releases`] empties slots where the program lets go of objects.
//! 8. [`peephole`] and [`jumps`] shorten what is left.

mod blocks;
mod cells;
mod emit;
mod jumps;
mod liveness;
mod peephole;
mod regions;
mod releases;
mod schedule;
mod scopes;
mod select;
mod slots;
mod survey;
mod tenants;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::ops::Range;

use flowthrough_core::ir::{Body, Dialect, Immediate, Method, Numbering, Scene, Type, Unit};

use crate::baf::{Listing, kind_of};
use crate::fault::{Fault, Result};

/// Stands for no index, and is greater than every index.
const NONE: u32 = u32::MAX;

/// A method's code, ready to be assembled. Every instruction is reachable.
pub(crate) struct Lowered {
    /// An instruction whose unit has no bytecode offset has the offset `u16::MAX`.
    pub(crate) listing: Listing,
    pub(crate) max_locals: u16,
    pub(crate) variables: Vec<Variable>,
}

/// A row of the `LocalVariableTable`, in terms of instructions. It covers at least one.
pub(crate) struct Variable {
    pub(crate) name: Box<str>,
    pub(crate) ty: Type,
    pub(crate) slot: u16,
    pub(crate) covered: Range<usize>,
}

/// The tables of all steps, which are kept from one method to the next: most methods are tiny,
/// and allocating them would cost more than lowering one.
#[derive(Default)]
pub(crate) struct Workspace {
    survey: survey::Survey,
    schedule: schedule::Schedule,
    output: emit::Output,
    cells: cells::Cells,
    listing: Listing,
    blocks: blocks::Blocks,
    liveness: liveness::Liveness,
    slots: slots::Slots,
    scopes: scopes::Scopes,
    jumps: jumps::Jumps,
}

/// The method that is being lowered.
struct Input<'a> {
    scene: &'a Scene,
    method: &'a Method,
    body: &'a Body,
    has_frames: bool,
    numbering: Numbering<'a>,
}

impl Input<'_> {
    #[inline]
    fn unit(&self, index: usize) -> Unit {
        self.numbering.unit_at(index)
    }

    /// What the JVM computes with for an operand.
    #[inline]
    fn kind(&self, operand: Immediate) -> Type {
        kind_of(match operand {
            Immediate::Local(local) => self.body.local_type(local),
            Immediate::Constant(constant) => constant.ty(self.scene),
        })
    }
}

/// Blames the unit with this index.
#[cold]
fn refusal(index: usize, cause: impl Display) -> Fault {
    Fault::new(format_args!("unit {index}: {cause}"))
}

/// The stack code of a body. Of the validator's rules, it checks only those that it depends on.
/// `has_frames` says whether the class will have stack map frames.
pub(crate) fn lower(
    scene: &Scene,
    method: &Method,
    body: &Body,
    has_frames: bool,
    workspace: &mut Workspace,
) -> Result<Lowered> {
    if body.dialect() != Dialect::Jvm {
        return Err(Fault::new("the body is textbook code, which has no Java types"));
    }
    let Workspace {
        survey,
        schedule,
        output,
        cells,
        listing,
        blocks,
        liveness,
        slots,
        scopes,
        jumps,
    } = workspace;
    let input = &Input { scene, method, body, has_frames, numbering: body.numbering() };
    survey.take(input)?;
    schedule.plan(input, survey);
    emit::Emitter { input, survey, schedule, cells, listing, output }.run()?;
    cells.find_namesakes(body);
    blocks.find(listing);
    liveness.find(listing, blocks, cells)?;
    if !liveness.unassigned.is_empty() {
        emit::assign_defaults(listing, cells, &liveness.unassigned);
        blocks.find(listing);
        liveness.find(listing, blocks, cells)?;
    }
    let max_locals = slots.assign(input, listing, cells, liveness)?;
    let mut variables = scopes.find(input, blocks, cells, liveness);
    if liveness.has_releases {
        slots.unpin(input, listing, cells, liveness);
        releases::insert(body, listing, blocks, cells, slots, &mut variables);
    }
    peephole::shorten(listing, blocks, cells);
    if blocks.count() > 1 {
        jumps.shorten(listing);
    }
    Ok(Lowered { listing: jumps.without_nops(listing, &mut variables), max_locals, variables })
}
