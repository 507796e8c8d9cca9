//! Decides what is folded, in one pass over the units.
//!
//! A tree is *pure* if it only computes with locals and cannot throw, and otherwise *ordered*. A
//! pure tree can move to any later place in its region at which its locals are unchanged. Ordered
//! trees wait on a stack, and a unit takes them from the top, for its operands from right to left;
//! so they are evaluated in the order in which they stood.

use flowthrough_core::ir::{
    BinaryOp, Body, Constant, Immediate, InvokeKind, Local, Stmt, Symbol, Type, UnaryOp, Unit,
    UnitBox, Value,
};

use super::{Grimp, Node};

pub(super) fn fold(body: &Body) -> Grimp<'_> {
    let mut folder = Folder {
        grimp: Grimp {
            body,
            definitions: vec![None; body.local_count()],
            nodes: vec![Node::default(); body.unit_id_bound()],
        },
        usage: usage(body),
        places: places(body),
        candidates: vec![None; body.local_count()],
        last_mentions: vec![None; body.local_count()],
        ordered: Vec::new(),
        barrier: 0,
    };
    body.units().enumerate().for_each(|(index, unit)| folder.visit(index, unit));
    folder.grimp
}

/// How the whole body uses a local.
#[derive(Clone, Copy, Default)]
struct Usage {
    writes: u32,
    reads: u32,
    /// The index of the first unit that reads it.
    first_read: Option<usize>,
}

fn usage(body: &Body) -> Vec<Usage> {
    let mut usage = vec![Usage::default(); body.local_count()];
    for (index, unit) in body.units().enumerate() {
        for local in body.used_locals(unit) {
            usage[local.index()].reads += 1;
            usage[local.index()].first_read.get_or_insert(index);
        }
        if let Some(local) = body.defined_local(unit) {
            usage[local.index()].writes += 1;
        }
    }
    usage
}

/// Where a unit stands.
#[derive(Clone, Copy)]
struct Place {
    /// The index of the first unit of its region: a run without a jump in or out, or a trap's edge.
    region: usize,
    /// Whether a phi names the unit, so that it must stay a statement.
    is_named: bool,
}

/// By index.
fn places(body: &Body) -> Vec<Place> {
    let mut places = vec![Place { region: 0, is_named: false }; body.unit_count()];
    for slot in body.all_unit_boxes() {
        let index = body.index_of(body.target(slot));
        match slot {
            UnitBox::PhiPredecessor(..) => places[index].is_named = true,
            _ => places[index].region = index,
        }
    }
    let mut region = 0;
    for (index, unit) in body.units().enumerate() {
        region = region.max(places[index].region);
        places[index].region = region;
        if body.branches(unit) || !body.falls_through(unit) {
            region = index + 1;
        }
    }
    places
}

/// A tree that computes a temporary.
#[derive(Clone, Copy)]
struct Candidate {
    unit: Unit,
    index: usize,
    shape: Shape,
}

#[derive(Clone, Copy)]
struct Shape {
    depth: u8,
    is_pure: bool,
}

struct Folder<'a> {
    grimp: Grimp<'a>,
    usage: Vec<Usage>,
    places: Vec<Place>,
    /// By local.
    candidates: Vec<Option<Candidate>>,
    /// By local: the latest unit that reads or writes it.
    last_mentions: Vec<Option<Unit>>,
    /// The roots of this region that an ordered tree cannot pass.
    ordered: Vec<Unit>,
    /// Pure trees before this index can no longer move.
    barrier: usize,
}

impl Folder<'_> {
    fn visit(&mut self, index: usize, unit: Unit) {
        let body = self.grimp.body;
        if self.places[index].region == index {
            self.ordered.clear();
            self.barrier = index;
        }
        let shape = self.fold_operands(unit);
        let constructed = self.fold_allocation(unit);
        for local in body.used_locals(unit).chain(body.defined_local(unit)) {
            self.last_mentions[local.index()] = Some(unit);
        }
        let mut can_be_passed = false;
        if let Some(local) = body.defined_local(unit).or(constructed) {
            let Usage { writes, reads, first_read } = self.usage[local.index()];
            let is_fresh = writes == 1 && first_read.is_none_or(|read| read > index);
            if !is_fresh && constructed.is_none() {
                self.barrier = index + 1;
            }
            let is_value = constructed.is_some() || matches!(body.stmt(unit), Stmt::Assign(..));
            let is_temporary = (writes, reads) == (1, 1 + u32::from(constructed.is_some()))
                && body.source_name(local).is_none()
                && !body.is_input(local);
            if is_value && is_temporary && !self.places[index].is_named {
                self.candidates[local.index()] = Some(Candidate { unit, index, shape });
                let is_near = |read: usize| self.places[read].region <= index;
                can_be_passed = shape.is_pure && is_fresh && first_read.is_some_and(is_near);
            }
        }
        if !can_be_passed {
            self.ordered.push(unit);
        }
    }

    fn fold_operands(&mut self, unit: Unit) -> Shape {
        let body = self.grimp.body;
        let operands = if body.is_phi(unit) { &[] } else { body.operands(unit) };
        // A constant that can fail is resolved when the unit runs, after every ordered tree.
        let first_fallible = operands.iter().position(|&it| can_fail(it));
        let mut shape =
            Shape { depth: 1, is_pure: first_fallible.is_none() && is_pure(body, unit) };
        for (position, operand) in operands.iter().enumerate().rev() {
            let Some(local) = operand.as_local() else { continue };
            let Some(child) = self.candidates[local.index()] else { continue };
            let is_on_top = self.ordered.last() == Some(&child.unit);
            let can_move = if child.shape.is_pure {
                child.index >= self.barrier
            } else {
                is_on_top && first_fallible.is_none_or(|first| position < first)
            };
            if !can_move || child.shape.depth == Grimp::MAX_DEPTH || self.constructs(unit, position)
            {
                continue;
            }
            self.ordered.pop_if(|_| is_on_top);
            self.grimp.definitions[local.index()] = Some(child.unit);
            self.grimp.nodes[child.unit.index()].is_folded = true;
            shape.depth = shape.depth.max(child.shape.depth + 1);
            shape.is_pure &= child.shape.is_pure;
        }
        shape
    }

    /// Whether the unit calls a constructor on its operand at this position.
    fn constructs(&self, unit: Unit, position: usize) -> bool {
        position == 0
            && matches!(self.grimp.body.stmt(unit), Stmt::Invoke(call)
                if call.kind == InvokeKind::Special && call.method.name == Symbol::INIT)
    }

    /// Joins a constructor call with its `new`, if only the arguments are computed in between, and
    /// returns the local that holds the object.
    fn fold_allocation(&mut self, unit: Unit) -> Option<Local> {
        let body = self.grimp.body;
        let call = body.stmt(unit).invoke().filter(|_| self.constructs(unit, 0))?;
        let (object, allocation) = (call.receiver?, *self.ordered.last()?);
        let belongs = body.stmt(allocation) == Stmt::Assign(object, Value::New(call.method.class))
            && self.last_mentions[object.index()] == Some(allocation)
            && !call.arguments.contains(&object.into())
            && !self.places[body.index_of(allocation)].is_named;
        belongs.then(|| {
            self.ordered.pop();
            self.grimp.nodes[allocation.index()].is_folded = true;
            self.grimp.nodes[unit.index()].allocation = Some(allocation);
            object
        })
    }
}

/// Whether using an operand resolves a symbol.
fn can_fail(operand: Immediate) -> bool {
    matches!(operand, Immediate::Constant(constant) if constant.needs_linking())
}

/// Whether a unit only computes a value from its operands, and cannot throw.
fn is_pure(body: &Body, unit: Unit) -> bool {
    let Stmt::Assign(_, value) = body.stmt(unit) else { return false };
    match value {
        Value::Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor) => match divisor {
            Immediate::Local(local) => matches!(body.local_type(local), Type::FLOAT | Type::DOUBLE),
            Immediate::Constant(it) => !matches!(it, Constant::Int(0) | Constant::Long(0)),
        },
        Value::Local(_) | Value::Constant(_) | Value::Binary(..) => true,
        Value::Unary(operator, _) => operator != UnaryOp::Length,
        Value::Cast(ty, _) => ty.is_primitive(),
        _ => false,
    }
}
