//! Loop-invariant code motion, on the [`LoopForest`].
//!
//! ```text
//! L: … x = a op b … goto L  ⇒  t = a op b; L: … x = t … goto L
//! ```
//!
//! The loop must assign neither operand, unless by a unit that moves too. If nothing else assigns
//! `x`, then `t` is `x`. The expression may now be computed where it was not, so it must be unable to
//! throw, unless it is the first thing that the loop does.

mod preheader;

use flowthrough_cfg::{Dominators, Loop, LoopForest, UnitGraph};
use flowthrough_core::flow::{BitSet, FlowSet};
use flowthrough_core::ir::{Local, Operation, Stmt, Unit};

use self::preheader::Preheader;
use super::code_size;
use super::context::Context;
use super::edits::Edits;
use super::scalar::scalar_pass;

/// The most loops that a unit leaves in one run, which bounds its cost in a deep nest.
const REACH: usize = 16;

const MOVABLE: [Operation; 4] =
    [Operation::Binary, Operation::Unary, Operation::Cast, Operation::InstanceOf];

scalar_pass! {
    /// Moves the arithmetic that gives one value throughout a loop to before the loop. Reads of the
    /// heap stay, and so does all in a loop with several entries.
    #[doc(alias = "LICM", alias = "LoopInvariantCodeMotion")]
    LoopInvariants, "loop-invariants"
}

pub(super) fn plan(context: &Context<'_>, edits: &mut Edits) {
    let body = context.body;
    let is_wanted = |unit| body.defined_local(unit).is_some_and(|it| is_worth_moving(context, it));
    if context.backward_targets().is_empty() || !context.units_of(&MOVABLE).any(is_wanted) {
        return;
    }
    let forest = LoopForest::new(context.graph());
    let mut motion = Motion::new(context, &forest);
    let order = context.reverse_postorder();
    let movable = order.into_iter().filter(|&unit| MOVABLE.contains(&body.operation(unit)));
    let mut moves: Vec<_> = movable.filter_map(|unit| motion.consider(unit)).collect();
    if context.is_frugal {
        keep_free_moves(context, &mut moves);
    }
    for &Move { unit, local, from } in &moves {
        let Stmt::Assign(_, value) = body.stmt(unit) else { continue };
        let holder = if context.is_assigned_once(local) {
            edits.remove(body, unit);
            local
        } else {
            let temporary = edits.temporary(body, body.local_type(local));
            edits.patch.replace(unit, Stmt::Assign(local, temporary.into()));
            temporary
        };
        if let Some(preheader) = &mut motion.preheaders[from] {
            preheader.push(Stmt::Assign(holder, value), &mut edits.patch);
        }
    }
}

/// Where bytes count, a value that passes over the stack is not worth a slot.
fn is_worth_moving(context: &Context<'_>, local: Local) -> bool {
    !context.is_frugal || context.is_assigned_once(local) && code_size::has_slot(context, local)
}

/// Keeps the moves that are worth making, and those of their operands.
fn keep_free_moves(context: &Context<'_>, moves: &mut Vec<Move>) {
    let mut needed = BitSet::new();
    moves.reverse();
    moves.retain(|it| {
        let is_kept = needed.contains(it.local) && context.is_assigned_once(it.local)
            || is_worth_moving(context, it.local);
        needed.extend(context.body.used_locals(it.unit).filter(|_| is_kept));
        is_kept
    });
    moves.reverse();
}

/// The unit that assigns `local` leaves the loop with the index `from`.
struct Move {
    unit: Unit,
    local: Local,
    from: usize,
}

type UnitLoop<'f> = Loop<'f, UnitGraph<'f>>;

struct Motion<'f, 'b> {
    context: &'f Context<'b>,
    forest: &'f LoopForest<'f, UnitGraph<'f>>,
    /// By loop.
    preheaders: Vec<Option<Preheader>>,
    /// Each definition within a loop, with the index of its innermost one, in order.
    definitions: Vec<(Local, usize, Unit)>,
    /// By local, the outermost loop that its only definition leaves.
    left: Vec<Option<UnitLoop<'f>>>,
}

impl<'f, 'b> Motion<'f, 'b> {
    fn new(context: &'f Context<'b>, forest: &'f LoopForest<'f, UnitGraph<'f>>) -> Self {
        let (body, dominators) = (context.body, Dominators::new(context.graph()));
        let preheaders = forest.loops().map(|it| Preheader::of(context, &dominators, forest, it));
        let in_loop =
            |unit| Some((body.defined_local(unit)?, forest.innermost(unit)?.index(), unit));
        let mut definitions: Vec<_> = body.units().filter_map(in_loop).collect();
        definitions.sort_unstable();
        let left = vec![None; body.local_count()];
        Self { context, forest, preheaders: preheaders.collect(), definitions, left }
    }

    /// Finds the outermost loop that a unit can leave.
    fn consider(&mut self, unit: Unit) -> Option<Move> {
        let (context, body) = (self.context, self.context.body);
        let (local, innermost) = (body.defined_local(unit)?, self.forest.innermost(unit)?);
        let reach = match context.can_throw(unit) {
            false => REACH,
            // In a new unit it would become a check.
            true if body.is_implied_cast(unit) => return None,
            true if innermost.header() == unit && body.traps().is_empty() => 1,
            true => return None,
        };
        let around = std::iter::successors(Some(innermost), |it| it.parent()).take(reach);
        let invariant = around
            .take_while(|&it| body.used_locals(unit).all(|operand| self.is_invariant(operand, it)));
        let accepts = |preheader: &Preheader| reach > 1 || preheader.has_position_of_header();
        let from = invariant
            .filter(|it| self.preheaders[it.index()].as_ref().is_some_and(accepts))
            .last()?;
        if context.is_assigned_once(local) {
            self.left[local.index()] = Some(from);
        }
        Some(Move { unit, local, from: from.index() })
    }

    fn is_invariant(&self, local: Local, within: UnitLoop<'f>) -> bool {
        if self.left[local.index()].is_some_and(|left| left.contains(within.header())) {
            return true;
        }
        // The loops inside a loop follow it, so if it holds any definition it holds this one.
        let first = self.definitions.partition_point(|it| (it.0, it.1) < (local, within.index()));
        !self.definitions.get(first).is_some_and(|it| it.0 == local && within.contains(it.2))
    }
}
