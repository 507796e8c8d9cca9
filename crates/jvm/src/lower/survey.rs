//! Step 1: which units run, how control gets to each, and how each local is used.

use flowthrough_cfg::{ThrowAnalysis, UnitThrowAnalysis};
use flowthrough_core::ir::{Binding, Immediate, Local, Operation, Stmt, Type, Value};

use super::select::is_left_out;
use super::{Input, NONE, refusal};
use crate::fault::{Fault, Result};

/// How many units the search for handlers that can run may look at.
const MAX_STEPS: usize = 64_000_000;

/// What is known of one unit.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) is_reached: bool,
    pub(super) is_handler: bool,
    /// Whether a jump leads back to it.
    pub(super) heads_loop: bool,
    pub(super) begins_trap: bool,
    pub(super) ends_trap: bool,
    /// Whether it leaves its result on the stack, for the join that comes next.
    pub(super) feeds_join: bool,
    /// The first unit that jumps forwards to it, or `NONE`.
    pub(super) first_source: u32,
    /// The local that every path assigns just before it gets here, as in `a ? b : c`. One
    /// assignment at the join stands for all of those.
    pub(super) joined: Option<Local>,
}

impl Point {
    const UNREACHED: Self = Self {
        is_reached: false,
        is_handler: false,
        heads_loop: false,
        begins_trap: false,
        ends_trap: false,
        feeds_join: false,
        first_source: NONE,
        joined: None,
    };

    /// Whether control can get here other than by falling through.
    #[inline]
    pub(super) fn is_target(&self) -> bool {
        self.is_handler | self.heads_loop | (self.first_source != NONE)
    }
}

/// What the reachable units do with one local.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) definitions: u32,
    pub(super) uses: u32,
    /// The index of the last unit that reads it.
    pub(super) last_use: u32,
    /// Whether it stands for a variable of the source, which a debugger looks for in a slot.
    pub(super) is_named: bool,
    /// The index of a unit that assigns it.
    pub(super) definition: u32,
    /// Whether it only carries a constant to its one use, which can as well push that itself.
    /// A lock does not count: the JIT compilers must see that it is the same object throughout.
    pub(super) is_constant: bool,
}

#[derive(Default)]
pub(super) struct Survey {
    /// By the index of the unit, and one for the end of the body.
    pub(super) points: Vec<Point>,
    /// By local.
    pub(super) usages: Vec<Usage>,
    pending: Vec<usize>,
    /// The source and target of each forward jump.
    jumps: Vec<(usize, usize)>,
}

impl Survey {
    pub(super) fn take(&mut self, input: &Input) -> Result<()> {
        let body = input.body;
        self.points.clear();
        self.points.resize(body.unit_count() + 1, Point::UNREACHED);
        self.usages.clear();
        self.usages.resize(body.local_count(), Usage::default());
        self.pending.clear();
        self.jumps.clear();
        self.reach(input, 0)?;
        if !body.traps().is_empty() {
            self.reach_handlers(input)?;
        }
        for (local, usage) in body.locals().zip(&mut self.usages) {
            usage.is_named = body.source_name(local).is_some();
            let unit = input.unit(usage.definition as usize);
            usage.is_constant = (usage.definitions, usage.uses, usage.is_named) == (1, 1, false)
                && body.operation(unit) == Operation::Copy
                && body.operation(input.unit(usage.last_use as usize)) != Operation::Monitor
                && matches!(body.operands(unit), [Immediate::Constant(it)] if !it.needs_linking());
            let has_no_kind =
                matches!(body.local_type(local), Type::UNKNOWN | Type::VOID | Type::WORD);
            if has_no_kind && usage.definitions + usage.uses > 0 {
                let name = body.local_name(local);
                return Err(Fault::new(format_args!("the local {name} needs a Java type")));
            }
        }
        self.find_joins(input);
        Ok(())
    }

    /// Whether a unit needs instructions.
    #[inline]
    pub(super) fn is_needed(&self, input: &Input, index: usize) -> bool {
        let defined = || input.body.defined_local(input.unit(index));
        self.points[index].is_reached
            && !defined().is_some_and(|it| self.usages[it.index()].is_constant)
    }

    /// Visits what can run after the unit with this index, if nothing is thrown.
    fn reach(&mut self, input: &Input, root: usize) -> Result<()> {
        self.pending.push(root);
        while let Some(mut index) = self.pending.pop() {
            while !self.points[index].is_reached {
                if index == input.body.unit_count() {
                    return Err(Fault::new("control runs off the end of the body"));
                }
                if !self.visit(input, index) {
                    break;
                }
                index += 1;
            }
        }
        Ok(())
    }

    /// Returns whether the unit falls through.
    #[inline]
    fn visit(&mut self, input: &Input, index: usize) -> bool {
        let (body, unit) = (input.body, input.unit(index));
        self.points[index].is_reached = true;
        for local in body.used_locals(unit) {
            let usage = &mut self.usages[local.index()];
            usage.uses += 1;
            usage.last_use = usage.last_use.max(index as u32);
        }
        if let Some(local) = body.defined_local(unit) {
            let usage = &mut self.usages[local.index()];
            (usage.definitions, usage.definition) = (usage.definitions + 1, index as u32);
        }
        for &target in body.jump_targets(unit) {
            let target = input.numbering.index_of(target);
            let point = &mut self.points[target];
            if target > index {
                point.first_source = point.first_source.min(index as u32);
                self.jumps.push((index, target));
            } else {
                point.heads_loop = true;
            }
            self.pending.push(target);
        }
        body.falls_through(unit)
    }

    /// A handler runs if a unit that it covers can throw anything at all. That includes a
    /// `return`, which throws if a monitor is still held.
    fn reach_handlers(&mut self, input: &Input) -> Result<()> {
        let body = input.body;
        let throws = UnitThrowAnalysis::new(input.scene, body);
        let can_throw = |unit| {
            throws.can_throw(unit) && !is_left_out(input, unit)
                || body.operation(unit) == Operation::Return
        };
        let (mut has_grown, mut steps) = (true, 0);
        while std::mem::take(&mut has_grown) {
            for trap in body.traps() {
                let (handler, mut covered) =
                    (body.index_of(trap.handler), body.covered_range(trap));
                self.points[covered.start].begins_trap = true;
                self.points[covered.end].ends_trap = true;
                let is_thrown_to = |index: usize| {
                    steps += 1;
                    self.points[index].is_reached && can_throw(input.unit(index))
                };
                if !self.points[handler].is_handler && covered.any(is_thrown_to) {
                    self.points[handler].is_handler = true;
                    self.reach(input, handler)?;
                    has_grown = true;
                }
                steps += 1;
                if steps > MAX_STEPS {
                    return Err(Fault::too_large());
                }
            }
        }
        Ok(())
    }

    /// Checks that the stack holds an exception at a unit exactly if the unit takes one.
    pub(super) fn check_entry(&self, input: &Input, index: usize, catches: bool) -> Result<()> {
        let point = &self.points[index];
        let is_jumped_to = point.heads_loop || point.first_source != NONE;
        match catches {
            true if index == 0 || is_jumped_to || self.is_fallen_into(input, index) => {
                Err(refusal(index, "@caughtexception can be reached without an exception"))
            }
            false if point.is_handler => {
                Err(refusal(index, "the handler does not start with @caughtexception"))
            }
            _ => Ok(()),
        }
    }

    fn is_fallen_into(&self, input: &Input, index: usize) -> bool {
        self.points[index - 1].is_reached && input.body.falls_through(input.unit(index - 1))
    }

    fn find_joins(&mut self, input: &Input) {
        for &(source, target) in &self.jumps {
            let point = &self.points[target];
            if point.first_source as usize == source && !point.heads_loop && !point.is_handler {
                let result = self.result_at_jump(input, source);
                let agrees = result.is_some()
                    && (!self.is_fallen_into(input, target)
                        || self.result(input, target - 1) == result);
                self.points[target].joined = result.filter(|_| agrees).map(|(local, _)| local);
            }
        }
        for &(source, target) in &self.jumps {
            let Point { joined, first_source, .. } = self.points[target];
            let first = || self.result(input, first_source as usize - 1);
            if joined.is_some() && self.result_at_jump(input, source) != first() {
                self.points[target].joined = None;
            }
        }
        for &(source, target) in &self.jumps {
            let Point { joined: Some(local), first_source, .. } = self.points[target] else {
                continue;
            };
            self.points[source - 1].feeds_join = true;
            if first_source as usize != source {
                self.usages[local.index()].definitions -= 1;
            } else if self.is_fallen_into(input, target) {
                self.points[target - 1].feeds_join = true;
                self.usages[local.index()].definitions -= 1;
            }
        }
    }

    fn result_at_jump(&self, input: &Input, jump: usize) -> Option<(Local, Option<u32>)> {
        let is_goto = input.body.operation(input.unit(jump)) == Operation::Goto;
        (is_goto && jump > 0 && !self.points[jump].is_target())
            .then(|| self.result(input, jump - 1))?
    }

    /// The local that a unit could leave to a join, with the line if a debugger would notice that
    /// the store has moved to another.
    fn result(&self, input: &Input, index: usize) -> Option<(Local, Option<u32>)> {
        let unit = input.unit(index);
        let local =
            input.body.defined_local(unit).filter(|it| !self.usages[it.index()].is_constant)?;
        let line = input.body.position(unit).line.filter(|_| self.usages[local.index()].is_named);
        match input.body.stmt(unit) {
            Stmt::Assign(_, Value::New(_))
            | Stmt::Identity(_, Binding::This(_) | Binding::Parameter(..)) => None,
            _ => Some((local, line)),
        }
    }
}
