//! What one unit does with tainted data.

use flowthrough_core::ir::{
    BinaryOp, Binding, ClassKind, Immediate, Local, Place, Stmt, UnaryOp, Value,
};

use super::code::Carrier;
use super::graph::{At, FrameGraph};
use super::heap::{Heap, Slot, Usage, base_of};
use super::sites::{Output, Sites};
use crate::model::summaries::Part;
use crate::points_to::frames::SetId;

/// Where taint goes, other than into a callee.
#[derive(Clone, Copy)]
pub(super) enum Move {
    To(Carrier),
    /// Into a slot of some object of the set, which this local points to.
    Write(SetId, Slot, Option<Local>),
    /// Into the sink of this number.
    Sink(u32),
}

/// A program with the rules applied to it.
pub(super) struct Moves<'a> {
    pub(super) graph: &'a FrameGraph<'a>,
    pub(super) sites: &'a Sites,
    pub(super) heap: Heap<'a>,
}

impl Moves<'_> {
    /// The moves of a value that is tainted before a unit. A tainted object taints all that is
    /// loaded from it.
    pub(super) fn of_value(&self, at: At, value: Carrier, visit: &mut impl FnMut(Move)) {
        let (code, define) = (self.graph.code(at.method), |it| Move::To(Carrier::Local(it)));
        let stmt = code.body.stmt(at.node);
        let local = match (value, stmt) {
            (Carrier::Local(local), _) if code.body.used_locals(at.node).any(|it| it == local) => {
                local
            }
            (_, Stmt::Identity(local, binding)) if self.binds(at, local, binding, value) => {
                return visit(define(local));
            }
            _ => return,
        };
        match stmt {
            _ if stmt.invoke().is_some() => {
                let positions = code.operands(at.node).filter(|it| it.1 == local);
                positions.for_each(|(position, _)| self.of_operand(at, position, visit));
            }
            // A table that is indexed by data encodes it only if it has numbers.
            Stmt::Assign(to, Value::Load(Place::ArrayElement(base, _)))
                if base != local && !code.body.local_type(to).is_primitive() => {}
            Stmt::Assign(
                _,
                Value::Binary(
                    BinaryOp::Cmp | BinaryOp::Cmpl | BinaryOp::Cmpg | BinaryOp::Compare(_),
                    ..,
                )
                | Value::Unary(UnaryOp::Length, _),
            ) => {}
            Stmt::Assign(
                to,
                Value::Local(_)
                | Value::Cast(..)
                | Value::Binary(..)
                | Value::Unary(..)
                | Value::Load(_),
            )
            | Stmt::Phi { local: to, .. } => visit(define(to)),
            Stmt::Store(place, Immediate::Local(stored)) if stored == local => {
                let (set, slot) = self.heap.locate(at.method, place);
                visit(Move::Write(set, slot, base_of(place)));
            }
            Stmt::Return(_) => visit(Move::To(Carrier::Result)),
            Stmt::Throw(_) if self.graph.is_summary(at.method) => visit(Move::To(Carrier::Raised)),
            Stmt::Throw(_) => visit(Move::To(Carrier::Thrown)),
            _ => {}
        }
    }

    fn binds(&self, at: At, local: Local, binding: Binding, value: Carrier) -> bool {
        let code = self.graph.code(at.method);
        let is_own = |class| self.graph.scene.class(class).kind == ClassKind::Application;
        match (code.input(binding), value) {
            (Some(position), _) => value == Carrier::Input(position),
            (None, Carrier::Raised) => !code.body.local_type(local).as_class().is_some_and(is_own),
            (None, _) => value == Carrier::Thrown,
        }
    }

    /// The moves at a unit that has access to a tainted cell.
    pub(super) fn of_access(&self, at: At, usage: Usage, visit: &mut impl FnMut(Move)) {
        match (usage, self.graph.body(at.method).defined_local(at.node)) {
            (Usage::Load, Some(local)) => visit(Move::To(Carrier::Local(local))),
            (Usage::Operand(position), _) => self.of_operand(at, position, visit),
            _ => {}
        }
    }

    fn of_operand(&self, at: At, position: u32, visit: &mut impl FnMut(Move)) {
        if let Some(roles) = self.sites.roles.get(&at) {
            let sinks =
                roles.sinks.iter().filter(|&&it| self.sites.sinks[it as usize].operand == position);
            sinks.for_each(|&sink| visit(Move::Sink(sink)));
            let transfers = roles.transfers.iter().filter(|it| it.0 == position);
            transfers.for_each(|it| visit(self.of_output(at, it.1)));
        }
        // A call that nothing is known to answer still does not lose its operands.
        if let Some(local) = self.graph.body(at.method).defined_local(at.node)
            && !self.graph.is_summary(at.method)
            && self.graph.targets(at).next().is_none()
        {
            visit(Move::To(Carrier::Local(local)));
        }
    }

    pub(super) fn of_output(&self, at: At, output: Output) -> Move {
        match output {
            Output::Defined(local) => Move::To(Carrier::Local(local)),
            Output::Filled(local) => {
                let set = self.graph.frames.set_of(at.method, local);
                Move::Write(set, Slot::Part(Part::Everything), None)
            }
        }
    }

    /// Whether the result of a call is clean, given by rule which sanitizers count.
    pub(super) fn is_cleaned(&self, at: At, counts: &[bool]) -> bool {
        self.sites.roles.get(&at).is_some_and(|it| it.sanitizers.iter().any(|&rule| counts[rule]))
    }
}
