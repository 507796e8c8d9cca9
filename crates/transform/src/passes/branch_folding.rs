//! Branch folding and jump threading.
//!
//! ```text
//! if 1 < 2 goto L                      ⇒  goto L; and so for a switch, and for x == x
//! goto L; L:                           ⇒  L:; and so for a branch that leads one way only
//! goto L … L: goto M                   ⇒  goto M …
//! x = 1; goto L … L: if x == 1 goto M  ⇒  x = 1; goto M …
//! if c goto L; goto M; L:              ⇒  if !c goto M; L:
//! ```

use flowthrough_analyses::{evaluate, evaluate_condition};
use flowthrough_core::flow::{BitSet, FlowSet};
use flowthrough_core::ir::{Body, Comparison, Constant, Immediate, Local, Operation, Stmt, Unit};

use super::context::Context;
use super::edits::Edits;
use super::scalar::scalar_pass;

scalar_pass! {
    /// Removes the branches whose outcome is plain to see, and makes jumps to jumps lead straight
    /// to where they end. In a body with phis it makes no new edge, and so only folds.
    #[doc(
        alias = "ConditionalBranchFolder",
        alias = "UnconditionalBranchFolder",
        alias = "JumpThreading"
    )]
    BranchFolding, "branch-folding"
}

pub(super) fn plan(context: &Context<'_>, edits: &mut Edits) {
    let (body, ends) = (context.body, Ends::new(context));
    let mut absorbed = None;
    for unit in context.units_of(&[Operation::If, Operation::Goto, Operation::Switch]) {
        if absorbed == Some(unit) {
            edits.remove(body, unit);
        } else if let Some(target) = outcome(body, unit, |_| None) {
            edits.decide(body, unit, target.map(|it| ends.of(it)));
        } else if let Some(target) = sole_way(context, &ends, unit) {
            if body.stmt(unit) != Stmt::Goto(target) || body.next(unit) == Some(target) {
                edits.decide(body, unit, Some(target));
            }
        } else if let Some(inverse) = inverse(context, &ends, unit) {
            edits.patch.replace(unit, inverse);
            absorbed = body.next(unit);
        } else {
            let jumps = body.unit_boxes(unit).zip(body.jump_targets(unit));
            for (slot, &target) in jumps.filter(|&(_, &target)| ends.of(target) != target) {
                edits.patch.set_target(slot, ends.of(target));
            }
        }
    }
}

/// The target to which an `if` or a switch surely jumps, or `Some(None)` if it surely does not.
pub(super) fn outcome(
    body: &Body,
    branch: Unit,
    known: impl Fn(Local) -> Option<Constant>,
) -> Option<Option<Unit>> {
    let number = |key: Immediate| match evaluate(key.into(), &known)? {
        Constant::Int(it) => Some(i64::from(it)),
        Constant::Long(it) => Some(it),
        _ => None,
    };
    match body.stmt(branch) {
        // An `if` never compares floats, so a local equals itself.
        Stmt::If(test, target) if test.left == test.right && test.left.as_local().is_some() => {
            let holds = matches!(test.comparison, Comparison::Eq | Comparison::Le | Comparison::Ge);
            Some(holds.then_some(target))
        }
        Stmt::If(test, target) => Some(evaluate_condition(test, &known)?.then_some(target)),
        Stmt::TableSwitch { key, low, targets, default } => {
            let case = usize::try_from(i128::from(number(key)?) - i128::from(low)).ok();
            Some(Some(case.and_then(|case| targets.get(case).copied()).unwrap_or(default)))
        }
        Stmt::LookupSwitch { key, values, targets, default } => {
            let key = number(key)?;
            let case = values.iter().position(|&case| i64::from(case) == key);
            Some(Some(case.map_or(default, |case| targets[case])))
        }
        _ => None,
    }
}

/// Where a branch leads, if all its ways end in one place.
fn sole_way(context: &Context<'_>, ends: &Ends, branch: Unit) -> Option<Unit> {
    let body = context.body;
    let (&first, others) = body.jump_targets(branch).split_first()?;
    let (end, next) = (ends.of(first), body.next(branch));
    match body.operation(branch) {
        Operation::Goto if next == Some(first) => next,
        Operation::Goto => Some(past_known_test(context, ends, branch, end).unwrap_or(end)),
        // Loading a class constant may fail.
        Operation::If => next.filter(|&it| ends.of(it) == end && !context.can_throw(branch)),
        _ => others.iter().all(|&it| ends.of(it) == end).then_some(end),
    }
}

/// Where a `goto` comes out of the test that it leads to, if it follows a constant that decides it.
fn past_known_test(context: &Context<'_>, ends: &Ends, goto: Unit, test: Unit) -> Option<Unit> {
    let body = context.body;
    // To pass the head of a loop by would give the loop a second entry.
    if context.is_target(goto) || context.backward_targets().contains(test) || !ends.threads {
        return None;
    }
    let Stmt::Assign(flag, value) = body.stmt(body.previous(goto)?) else { return None };
    let constant = evaluate(value, |_| None)?;
    let target = outcome(body, test, |local| (local == flag).then_some(constant))?;
    Some(ends.of(target.or(body.next(test))?))
}

/// The `if` that stands for this one and the `goto` that it jumps over.
fn inverse(context: &Context<'_>, ends: &Ends, branch: Unit) -> Option<Stmt<'static>> {
    let (body, goto) = (context.body, context.body.next(branch)?);
    let Stmt::If(test, target) = body.stmt(branch) else { return None };
    let is_skipped = body.operation(goto) == Operation::Goto && body.next(goto) == Some(target);
    (is_skipped && !context.is_target(goto) && ends.of(goto) != goto)
        .then(|| Stmt::If(test.negated(), ends.of(goto)))
}

/// Where each chain of `goto`s ends.
struct Ends {
    threads: bool,
    /// By unit id. There is none for a unit that is no `goto`, or never gets past one.
    ends: Vec<Option<Unit>>,
}

impl Ends {
    fn new(context: &Context<'_>) -> Self {
        let (body, threads) = (context.body, !context.has(Operation::Phi));
        if !threads || !context.has(Operation::Goto) {
            return Self { threads, ends: Vec::new() };
        }
        let mut ends = vec![None; body.unit_id_bound()];
        let (mut seen, mut chain) = (BitSet::new(), Vec::new());
        for mut unit in context.units_of(&[Operation::Goto]) {
            while let Stmt::Goto(target) = body.stmt(unit)
                && !seen.contains(unit)
            {
                seen.insert(unit);
                chain.push(std::mem::replace(&mut unit, target));
            }
            let end = if seen.contains(unit) { ends[unit.index()] } else { Some(unit) };
            chain.drain(..).for_each(|goto| ends[goto.index()] = end);
        }
        Self { threads, ends }
    }

    fn of(&self, unit: Unit) -> Unit {
        self.ends.get(unit.index()).copied().flatten().unwrap_or(unit)
    }
}
