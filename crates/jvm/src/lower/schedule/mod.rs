//! Step 2: decides which values stay on the stack.
//!
//! One walk keeps a list of *offers*: results that would lie on the stack, in that order, if they
//! were left there. A statement takes the offers that suit its operands, and its other operands
//! are pushed early, before the computation of the operand that lies above them starts. An offer
//! that is never taken costs nothing, as its value is simply stored.
//!
//! A value with further uses is offered again, as a copy beneath the statement's operands. Taking
//! that adds a `dup` where the value was last on top.
//!
//! Places in the code are *times*: `2i` is the join before the unit with index `i`, and `2i + 1`
//! the unit itself.

mod matching;

use flowthrough_core::ir::{BinaryOp, Constant, Immediate, Local, Operation, Stmt, Unit, Value};

use super::regions::{Region, Regions};
use super::select::stacked_operands;
use super::survey::{Point, Survey};
use super::{Input, NONE};

/// More offers than a call has operands. It bounds the depth of the stack, and every search.
const MAX_OFFERS: usize = 300;
/// A value with more uses, unless it is an array that is being filled, is better off in a slot.
const MAX_USES: u32 = 3;

/// What happens to the top of the stack after a join or a unit.
#[derive(Clone, Copy, Default)]
pub(super) struct Site {
    /// The local that the value on top belongs to, unless a later site sees to that.
    pub(super) defined: Option<Local>,
    /// Whether that value stays on the stack.
    pub(super) is_kept: bool,
    /// How many copies of the top are made after that.
    pub(super) copies: u8,
    /// The size of each copy.
    pub(super) words: u8,
    /// How many words the first copy is put beneath.
    pub(super) beneath: u8,
}

/// How a unit gets its operands.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// The first of the operands of later units that are pushed before this one, or `NONE`.
    pub(super) early: u32,
    /// How many of its first operands are on the stack already.
    pub(super) ready: u32,
    pub(super) shuffle: Shuffle,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shuffle {
    None,
    /// The last but one of the ready operands is missing, and goes beneath the last.
    Swap,
    /// The next operand is the last ready one again.
    Repeat,
}

/// An operand that is pushed early.
#[derive(Clone, Copy)]
pub(super) struct Early {
    pub(super) operand: Immediate,
    pub(super) next: u32,
}

/// What the walk has seen of one local.
#[derive(Clone, Copy, Default)]
struct History {
    /// The times of its latest definition and use.
    defined: u32,
    read: u32,
    /// Where its offer stands, if the offer there is still its own.
    offer: u32,
    /// How many of its uses do not take it from the stack, so far.
    loads: u32,
}

#[derive(Clone, Copy)]
struct Offer {
    local: Local,
    /// When its computation starts, or `NONE` if nothing can be put beneath it. A copy shares its
    /// start with the offers above it that come of the same statement.
    start: u32,
    /// The site that would make it.
    site: u32,
    /// The site that would make a copy of it.
    next_site: u32,
    /// For a copy, the words that its `dup` has to reach beneath.
    beneath: usize,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Result,
    Copy,
    /// A load just before the unit at its start.
    Load,
    /// An object that only its constructor can take. The call then counts as the definition, so
    /// no slot holds an object that is not initialised.
    Allocated,
}

/// An offer that the current statement takes.
#[derive(Clone, Copy)]
struct Choice {
    operand: usize,
    offer: Offer,
    position: usize,
}

#[derive(Default)]
pub(super) struct Schedule {
    /// By time.
    pub(super) sites: Vec<Site>,
    /// By the index of the unit.
    pub(super) steps: Vec<Step>,
    pub(super) early: Vec<Early>,
    histories: Vec<History>,
    offers: Vec<Offer>,
    choices: Vec<Choice>,
    regions: Regions,
    /// No offer starts before this time. The stack is empty at handlers, and in loops, where the
    /// JVM could not otherwise switch to compiled code.
    barrier: u32,
    /// The time of the latest unit at which a trap begins.
    trap_begin: u32,
    /// The start of the value that the last unit has left for a join. The `goto` that carries it
    /// there is part of its computation.
    fed_start: Option<u32>,
}

impl Schedule {
    pub(super) fn plan(&mut self, input: &Input, survey: &Survey) {
        let count = input.body.unit_count();
        self.sites.clear();
        self.sites.resize(2 * count, Site::default());
        self.steps.clear();
        self.steps.resize(count, Step { early: NONE, ready: 0, shuffle: Shuffle::None });
        self.histories.clear();
        let history = |loads| History { offer: NONE, loads, ..History::default() };
        self.histories.extend(survey.usages.iter().map(|usage| history(usage.uses)));
        self.early.clear();
        self.offers.clear();
        self.regions.clear();
        (self.barrier, self.trap_begin, self.fed_start) = (0, 0, None);
        for (index, point) in (0..).zip(&survey.points[..count]) {
            if point.begins_trap {
                self.trap_begin = 2 * index + 1;
            }
            if point.is_target() {
                self.arrive(survey, point, index);
            }
            if survey.is_needed(input, index as usize) {
                self.statement(input, survey, index);
            }
        }
    }

    /// Whether a value of the local has to go to a slot.
    #[inline]
    pub(super) fn is_stored(&self, survey: &Survey, local: Local) -> bool {
        let usage = &survey.usages[local.index()];
        usage.is_named | (usage.definitions > 1) | (self.histories[local.index()].loads > 0)
    }

    fn arrive(&mut self, survey: &Survey, point: &Point, index: u32) {
        self.fed_start = None;
        if point.is_handler || point.heads_loop {
            self.withdraw_all(2 * index + 1);
        }
        if point.first_source == NONE {
            return;
        }
        let region = self.regions.land(point.first_source, index);
        while self.offers.last().is_some_and(|it| it.site > 2 * region.source + 1) {
            self.offers.pop();
        }
        if let Some(local) = point.joined {
            let is_closed = region.end == index && region.start >= self.barrier;
            let form = is_temporary(survey, local, MAX_USES).then_some(Form::Result);
            self.define(local, 2 * index, if is_closed { region.start } else { NONE }, form);
        }
    }

    fn withdraw_all(&mut self, time: u32) {
        self.offers.clear();
        self.barrier = time;
    }

    #[inline]
    fn statement(&mut self, input: &Input, survey: &Survey, index: u32) {
        let (body, unit, time) = (input.body, input.unit(index as usize), 2 * index + 1);
        let operands = stacked_operands(input, unit);
        while self.offers.last().is_some_and(|it| survey.usages[it.local.index()].last_use < index)
        {
            self.offers.pop();
        }
        self.choices.clear();
        if !self.offers.is_empty() && !releases_lock(input, unit) {
            self.choose(input, survey, operands, index);
        }
        let first = self.choices.first().map(|choice| choice.offer);
        let fed_start = self.fed_start.take();
        let start = first.map_or(fed_start.unwrap_or(time), |offer| offer.start);
        if first.is_some() {
            self.take(input, survey, operands, index);
        }
        for local in operands.iter().filter_map(|it| it.as_local()) {
            self.histories[local.index()].read = time;
        }
        match (body.defined_local(unit), first) {
            (_, Some(offer @ Offer { form: Form::Allocated, .. })) => {
                self.construct(survey, offer, time)
            }
            (Some(local), _) if survey.points[index as usize].feeds_join => {
                self.histories[local.index()].offer = NONE;
                self.fed_start = Some(start);
                return;
            }
            (Some(local), _) => self.assign(input, survey, (unit, local), time, start),
            _ if body.branches(unit) => return self.branch(input, unit, index, start),
            _ => {}
        }
        // Copies are made as late as they can be, or filling an array would pile them all up.
        if let Some(&Offer { form: Form::Copy, site, .. }) = self.offers.last()
            && self.is_above_floor(site)
            && let Some(offer) = self.offers.last_mut()
        {
            offer.next_site = time;
        }
    }

    #[inline]
    fn assign(
        &mut self,
        input: &Input,
        survey: &Survey,
        (unit, local): (Unit, Local),
        time: u32,
        start: u32,
    ) {
        let result = |max_uses| is_temporary(survey, local, max_uses).then_some(Form::Result);
        let (start, form) = match input.body.operation(unit) {
            Operation::Allocate => match input.body.stmt(unit) {
                Stmt::Assign(_, Value::New(_)) => (start, Some(Form::Allocated)),
                _ => (start, result(u32::MAX)),
            },
            Operation::Identity if survey.points[time as usize / 2].is_handler => {
                (NONE, result(MAX_USES))
            }
            Operation::Identity => (NONE, None),
            Operation::Binary if start == time && result(MAX_USES).is_none() => {
                self.offer_old_value(input, survey, unit, time);
                (start, None)
            }
            _ => (start, result(MAX_USES)),
        };
        self.define(local, time, start, form);
    }

    /// In `j = i + 1; cells[i] = 0`, loading `i` first lets `j` take its slot, with an `iinc`.
    fn offer_old_value(&mut self, input: &Input, survey: &Survey, unit: Unit, time: u32) {
        let line = |unit| input.body.position(unit).line;
        if let Stmt::Assign(_, Value::Binary(op, Immediate::Local(local), amount)) =
            input.body.stmt(unit)
            && matches!(
                (op, amount),
                (BinaryOp::Add | BinaryOp::Sub, Immediate::Constant(Constant::Int(_)))
            )
            && let last_use = survey.usages[local.index()].last_use
            && last_use > time / 2
            && line(input.unit(last_use as usize)) == line(unit)
            && self.offers.len() < MAX_OFFERS
        {
            self.offer(Offer {
                local,
                start: time,
                site: time,
                next_site: time,
                beneath: 0,
                form: Form::Load,
            });
        }
    }

    /// Leaves an object to be stored, or offered, after the call of its constructor.
    fn construct(&mut self, survey: &Survey, Offer { local, start, site, .. }: Offer, time: u32) {
        let is_used = self.is_stored(survey, local);
        self.sites[site as usize] = Site { copies: is_used.into(), words: 1, ..Site::default() };
        if is_used {
            let form = is_temporary(survey, local, MAX_USES + 1).then_some(Form::Result);
            self.define(local, time, start, form);
        }
    }

    #[inline]
    fn define(&mut self, local: Local, time: u32, start: u32, form: Option<Form>) {
        self.sites[time as usize].defined = Some(local);
        let history = &mut self.histories[local.index()];
        (history.defined, history.offer) = (time, NONE);
        if let Some(form) = form {
            if self.offers.len() >= MAX_OFFERS {
                self.offers.clear();
            }
            self.offer(Offer { local, start, site: time, next_site: time, beneath: 0, form });
        }
    }

    #[inline]
    fn offer(&mut self, offer: Offer) {
        self.histories[offer.local.index()].offer = self.offers.len() as u32;
        self.offers.push(offer);
    }

    fn branch(&mut self, input: &Input, unit: Unit, index: u32, start: u32) {
        let mut end = index;
        for &target in input.body.jump_targets(unit) {
            let target = input.numbering.index_of(target) as u32;
            if target <= index {
                self.withdraw_all(2 * index + 2);
            }
            end = end.max(target);
        }
        if end > index {
            self.regions.open(Region { source: index, end, start });
        }
    }

    #[inline]
    fn is_above_floor(&self, site: u32) -> bool {
        self.regions.floor().is_none_or(|source| site > 2 * source + 1)
    }
}

/// A lock is released from its slot, which is the shape that the JIT compilers know.
#[inline]
fn releases_lock(input: &Input, unit: Unit) -> bool {
    input.body.operation(unit) == Operation::Monitor
        && matches!(input.body.stmt(unit), Stmt::ExitMonitor(_))
}

/// Whether a local might do without a slot.
#[inline]
fn is_temporary(survey: &Survey, local: Local, max_uses: u32) -> bool {
    let usage = &survey.usages[local.index()];
    !usage.is_named && usage.definitions == 1 && (1..=max_uses).contains(&usage.uses)
}
