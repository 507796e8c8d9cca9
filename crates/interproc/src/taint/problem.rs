//! The IFDS problem for one source.
//!
//! A fact is a tainted value or a tainted cell. Aliases need no facts of their own, as any load
//! whose base may point to a cell's object sees it.

use std::cell::{Cell as Counter, RefCell};
use std::rc::Rc;

use flowthrough_core::flow::Cancellation;
use flowthrough_core::ir::{Immediate, Local, Operation, Place, Stmt, Unit};
use indexmap::IndexMap;

use super::audience::{Audience, Audiences};
use super::code::Carrier;
use super::graph::{At, FrameGraph};
use super::heap::{Cell, Slot, Stage, Usage, base_of};
use super::moves::{Move, Moves};
use super::sites::Source;
use super::sketch::{Node, Slice};
use crate::ifds::{Call, Exit, Facts, IfdsProblem, InterproceduralGraph, Seeds};
use crate::points_to::frames::Frame;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    Value(Carrier),
    /// An anchor is certain to point to the very object that is tainted, so that a store through
    /// it cleans the cell.
    Cell(Cell, Option<Carrier>),
    /// The cell may be tainted at this one unit, by code that runs at another time.
    Glimpse(Cell),
}

/// A store of tainted data: the unit, and the fact before it, which a source has none of.
pub(super) type Cause = (At, Option<Fact>);

pub(super) struct Problem<'a, 'g> {
    pub(super) moves: &'a Moves<'g>,
    pub(super) slice: &'a Slice<'a>,
    pub(super) audiences: &'a Audiences,
    /// By rule, whether it is a sanitizer for the sinks of the slice.
    pub(super) sanitizers: &'a [bool],
    /// One source in each of its frames.
    pub(super) sources: &'a [&'a Source],
    /// The cells that have been written, each with whether that can happen at any time.
    pub(super) written: RefCell<IndexMap<(Cell, bool), Cause, foldhash::fast::RandomState>>,
    /// How many of those the readers at other times have been shown.
    pub(super) shown: Counter<usize>,
    /// The solve is cancelled once the work on audiences is more than this.
    pub(super) work_limit: u64,
    pub(super) cancellation: Cancellation,
}

impl<'g> Problem<'_, 'g> {
    fn graph(&self) -> &'g FrameGraph<'g> {
        self.moves.graph
    }

    fn audience(&self, cell: Cell) -> Rc<Audience> {
        let audience = self.audiences.of(self.moves, cell);
        self.charge(0);
        audience
    }

    /// Counts work that the solver's steps do not show.
    fn charge(&self, work: usize) {
        self.audiences.work.set(self.audiences.work.get() + work as u64);
        if self.audiences.work.get() > self.work_limit {
            self.cancellation.cancel();
        }
    }

    /// The facts that a move makes, as far as they can lead to a sink.
    fn make(&self, cause: Cause, step: Move, out: &mut impl FnMut(Fact)) {
        let (at, code) = (cause.0, self.graph().code(cause.0.method));
        match step {
            Move::To(carrier) if self.slice.has(Node::Value(at.method, carrier)) => {
                let is_defined = matches!(carrier, Carrier::Local(_)) && cause.1.is_some();
                if !is_defined || !self.moves.is_cleaned(at, self.sanitizers) {
                    out(Fact::Value(carrier));
                }
            }
            Move::Write(set, slot, base) => {
                let anchor =
                    base.filter(|_| !matches!(slot, Slot::Part(_))).map(|it| code.anchor(it));
                for cell in self.moves.heap.cells(set, slot) {
                    self.charge(1);
                    if self.slice.has(Node::Heap(Stage::Cell(cell))) {
                        let timing = self.graph().timing(at.method);
                        let is_untimed = self.is_untimed(at, cell)
                            || timing.is_early && self.moves.heap.escapes(cell);
                        self.written.borrow_mut().entry((cell, is_untimed)).or_insert(cause);
                        out(Fact::Cell(cell, anchor));
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether an access to a cell has no fixed order with the others.
    pub(super) fn is_untimed(&self, at: At, cell: Cell) -> bool {
        let timing = self.graph().timing(at.method);
        timing.is_deferred || timing.is_served && self.moves.heap.escapes(cell)
    }

    /// The moves of a fact that holds before a unit.
    pub(super) fn moves_of(&self, at: At, fact: Fact, visit: &mut impl FnMut(Move)) {
        match fact {
            Fact::Value(carrier) => self.moves.of_value(at, carrier, visit),
            Fact::Cell(cell, _) | Fact::Glimpse(cell) => {
                let operation = self.graph().body(at.method).operation(at.node);
                if matches!(operation, Operation::Access | Operation::Invoke) {
                    self.audience(cell).at(at).for_each(|it| self.moves.of_access(at, it, visit));
                }
            }
        }
    }

    /// What is left of a fact after a unit.
    fn survivor(&self, at: At, fact: Fact) -> Option<Fact> {
        let code = self.graph().code(at.method);
        let defined = code.body.defined_local(at.node).map(Carrier::Local);
        let (cell, anchor) = match fact {
            Fact::Value(carrier) => {
                let stays = match carrier {
                    Carrier::Local(_) => defined != Some(carrier),
                    Carrier::Input(_) => code.body.operation(at.node) == Operation::Identity,
                    _ => false,
                };
                return (stays || code.body.is_phi(at.node)).then_some(fact);
            }
            Fact::Glimpse(_) => return None,
            Fact::Cell(cell, anchor) => (cell, anchor),
        };
        match code.body.stmt(at.node) {
            Stmt::Store(place, _) if self.overwrites(at.method, place, cell, anchor) => None,
            _ if self.moves.heap.is_emptied(at, cell) => None,
            Stmt::Return(Immediate::Local(it))
                if Some(code.anchor(it)) == anchor
                    && !matches!(anchor, Some(Carrier::Input(_))) =>
            {
                Some(Fact::Cell(cell, Some(Carrier::Result)))
            }
            _ => Some(Fact::Cell(cell, anchor.filter(|_| anchor != defined))),
        }
    }

    fn overwrites(&self, frame: Frame, place: Place, cell: Cell, anchor: Option<Carrier>) -> bool {
        let (graph, heap) = (self.graph(), &self.moves.heap);
        let is_certain = |base| {
            Some(graph.code(frame).anchor(base)) == anchor || heap.is_only(frame, base, cell)
        };
        !matches!(cell.slot, Slot::Part(_))
            && !graph.is_summary(frame)
            && base_of(place).map_or(cell.object.is_none(), is_certain)
            && heap.locate(frame, place).1 == cell.slot
    }

    fn generate(&self, at: At, fact: Fact, out: &mut Facts<Fact>) {
        self.moves_of(at, fact, &mut |step| {
            if !matches!(step, Move::To(Carrier::Thrown | Carrier::Raised)) {
                self.make((at, Some(fact)), step, &mut |it| out.push(it));
            }
        });
    }

    /// Whether a sanitizer returns the object of a cell, which it was not given.
    fn is_cleaned(&self, at: At, result: Option<Local>, cell: Cell) -> bool {
        let has = |local| {
            let objects = self.graph().frames.objects(at.method, local);
            cell.object.is_some_and(|it| objects.binary_search(&it).is_ok())
        };
        self.moves.is_cleaned(at, self.sanitizers)
            && result.is_some_and(has)
            && !self.graph().code(at.method).operands(at.node).any(|it| has(it.1))
    }
}

impl IfdsProblem for Problem<'_, '_> {
    type Method = Frame;
    type Node = Unit;
    type Fact = Fact;

    fn seeds(&self, seeds: &mut Seeds<Fact, (), Frame, Unit>) {
        for &&Source { at, output, .. } in self.sources {
            self.make((at, None), self.moves.of_output(at, output), &mut |it| seeds.after(at, it));
        }
    }

    fn later_seeds(&self, seeds: &mut Seeds<Fact, (), Frame, Unit>) {
        let written = self.written.borrow();
        for &(cell, is_untimed) in written.keys().skip(self.shown.replace(written.len())) {
            let audience = self.audience(cell);
            if self.cancellation.is_cancelled() {
                return;
            }
            self.charge(audience.accesses.len());
            for &(at, usage) in &audience.accesses {
                if usage != Usage::Store && (is_untimed || self.is_untimed(at, cell)) {
                    seeds.before(at, Fact::Glimpse(cell));
                }
            }
        }
    }

    fn normal_flow(&self, at: At, fact: Option<&Fact>, out: &mut Facts<Fact>) {
        let Some(&fact) = fact else { return };
        self.generate(at, fact, out);
        match self.survivor(at, fact) {
            Some(same) if same == fact => out.keep(),
            other => out.extend(other),
        }
    }

    fn call_to_return_flow(&self, at: At, fact: Option<&Fact>, out: &mut Facts<Fact>) {
        if let Some(&fact @ Fact::Cell(cell, _)) = fact {
            let (audience, mut targets) =
                (self.audience(cell), self.graph().targets(at).peekable());
            // Summaries clean nothing, and would lose the anchor.
            if targets.peek().is_some()
                && targets.all(|it| audience.frames.contains(&it) && !self.graph().is_summary(it))
            {
                return self.generate(at, fact, out);
            }
        }
        self.normal_flow(at, fact, out);
    }

    fn call_flow(&self, call: Call<Frame, Unit>, fact: Option<&Fact>, out: &mut Facts<Fact>) {
        let code = self.graph().code(call.site.method);
        let passes = !self.graph().runs_before(call);
        let mut operands = code.operands(call.site.node).filter(|_| passes);
        match fact {
            Some(&Fact::Value(Carrier::Local(local))) => {
                let inputs = operands.filter(|it| it.1 == local).map(|it| Carrier::Input(it.0));
                out.extend(
                    inputs
                        .filter(|&it| self.slice.has(Node::Value(call.callee, it)))
                        .map(Fact::Value),
                );
            }
            Some(&Fact::Cell(cell, anchor))
                if self.audience(cell).frames.contains(&call.callee) =>
            {
                let passed = operands.find(|it| Some(code.anchor(it.1)) == anchor);
                out.push(Fact::Cell(cell, passed.map(|it| Carrier::Input(it.0))));
            }
            _ => {}
        }
    }

    fn return_flow(
        &self,
        call: Call<Frame, Unit>,
        exit: Exit,
        fact: Option<&Fact>,
        out: &mut Facts<Fact>,
    ) {
        let (at, code) = (call.site, self.graph().code(call.site.method));
        self.charge(1);
        let returns = exit == Exit::Return && !self.graph().runs_before(call);
        let result = code.body.defined_local(at.node).filter(|_| returns);
        let to = match fact.copied() {
            Some(Fact::Value(Carrier::Result)) => result.map(Carrier::Local),
            Some(Fact::Value(it @ (Carrier::Thrown | Carrier::Raised))) if exit == Exit::Throw => {
                Some(it)
            }
            Some(Fact::Cell(cell, anchor)) if !self.is_cleaned(at, result, cell) => {
                let anchor = match anchor {
                    Some(Carrier::Result) => result.map(Carrier::Local),
                    Some(Carrier::Input(position)) if !self.graph().runs_before(call) => {
                        let passed = code.operand(at.node, position).map(|it| code.anchor(it));
                        passed.filter(|&it| Some(it) != result.map(Carrier::Local))
                    }
                    _ => None,
                };
                return out.push(Fact::Cell(cell, anchor));
            }
            _ => None,
        };
        to.into_iter()
            .for_each(|to| self.make((at, fact.copied()), Move::To(to), &mut |it| out.push(it)));
    }

    fn exception_flow(&self, at: At, fact: Option<&Fact>, out: &mut Facts<Fact>) {
        match fact {
            Some(&fact @ Fact::Value(Carrier::Local(_))) => {
                out.keep();
                if self.graph().body(at.method).operation(at.node) == Operation::Throw {
                    self.moves_of(at, fact, &mut |step| {
                        self.make((at, Some(fact)), step, &mut |it| out.push(it))
                    });
                }
            }
            Some(Fact::Cell(..)) => out.keep(),
            _ => {}
        }
    }
}
