//! Runs each block symbolically, as units and as trees, and compares what can be observed.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use flowthrough_core::ir::*;
use flowthrough_transform::grimp::{Grimp, Operand, Tree};

/// Stands for a value by the way in which it was computed.
type Term = u64;

fn term(parts: impl Hash) -> Term {
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}

#[derive(Debug, PartialEq)]
enum Event {
    /// A unit that has an effect, reads the heap or may throw ran on these operands.
    Ran(Unit, Vec<Term>),
    Resolved(Constant),
    /// A local that another block can read was assigned.
    Assigned(Local, Term),
}

struct Machine<'a> {
    body: &'a Body,
    exposed: &'a HashSet<Local>,
    values: BTreeMap<Local, Term>,
    events: Vec<Event>,
}

impl Machine<'_> {
    fn read(&mut self, operand: Immediate) -> Term {
        match operand {
            Immediate::Local(local) => self.values.get(&local).copied().unwrap_or(term(local)),
            Immediate::Constant(constant) => {
                use Constant::*;
                if !matches!(constant, Int(_) | Long(_) | Float(_) | Double(_) | Null | String(_)) {
                    self.events.push(Event::Resolved(constant));
                }
                term(constant)
            }
        }
    }

    fn is_silent(&self, unit: Unit) -> bool {
        let Stmt::Assign(local, value) = self.body.stmt(unit) else { return false };
        match value {
            Value::Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor) => {
                matches!(self.body.local_type(local), Type::FLOAT | Type::DOUBLE)
                    || matches!(divisor, Immediate::Constant(it)
                        if it != Constant::Int(0) && it != Constant::Long(0))
            }
            Value::Cast(ty, _) => !ty.is_reference(),
            Value::Local(_) | Value::Constant(_) | Value::Binary(..) => true,
            Value::Unary(UnaryOp::Neg, _) => true,
            _ => false,
        }
    }

    fn apply(&mut self, unit: Unit, operands: Vec<Term>) -> Term {
        let value = term((unit, &operands));
        if !self.is_silent(unit) {
            self.events.push(Event::Ran(unit, operands));
        }
        value
    }

    /// No handler can read an object before its constructor has run, so it does not matter exactly
    /// when a `new` is assigned.
    fn assign(&mut self, unit: Unit, value: Term) {
        let Some(local) = self.body.defined_local(unit) else { return };
        self.values.insert(local, value);
        let allocates = matches!(self.body.stmt(unit), Stmt::Assign(_, Value::New(_)));
        if self.exposed.contains(&local) && !allocates {
            self.events.push(Event::Assigned(local, value));
        }
    }

    fn run_unit(&mut self, unit: Unit) {
        let operands = self.body.operands(unit).iter().map(|&it| self.read(it)).collect();
        let value = self.apply(unit, operands);
        self.assign(unit, value);
    }

    fn evaluate(&mut self, tree: Tree<'_>, depth: u8) -> Term {
        assert!(depth <= Grimp::MAX_DEPTH);
        let object = tree.allocation().map(|unit| self.apply(unit, Vec::new()));
        let evaluated = tree.operands().map(|operand| match operand {
            Operand::Leaf(leaf) => self.read(leaf),
            Operand::Tree(tree) => self.evaluate(tree, depth + 1),
        });
        let operands = object.into_iter().chain(evaluated).collect();
        let value = self.apply(tree.unit(), operands);
        object.unwrap_or(value)
    }

    fn run_tree(&mut self, tree: Tree<'_>) {
        let value = self.evaluate(tree, 1);
        self.assign(tree.allocation().unwrap_or(tree.unit()), value);
    }

    fn outcome(mut self) -> (Vec<Event>, BTreeMap<Local, Term>) {
        self.values.retain(|local, _| self.exposed.contains(local));
        (self.events, self.values)
    }
}

/// The locals that some block reads before it assigns them.
fn exposed(body: &Body, blocks: &[&[Unit]]) -> HashSet<Local> {
    let mut exposed = HashSet::new();
    for block in blocks {
        let mut assigned = HashSet::new();
        for &unit in *block {
            let is_outside = |local: &Local| body.is_phi(unit) || !assigned.contains(local);
            exposed.extend(body.used_locals(unit).filter(is_outside));
            assigned.extend(body.defined_local(unit));
        }
    }
    exposed
}

/// Checks that the trees do what the body does, and returns how many there are.
pub fn check(scene: &Scene, body: &Body) -> usize {
    let grimp = Grimp::new(body);
    let units: Vec<_> = body.units().collect();
    let is_entered = |unit| {
        body.boxes_pointing_to(unit).iter().any(|it| !matches!(it, UnitBox::PhiPredecessor(..)))
    };
    let blocks: Vec<_> = units
        .chunk_by(|&unit, &next| {
            body.falls_through(unit) && !body.branches(unit) && !is_entered(next)
        })
        .collect();
    let exposed = &exposed(body, &blocks);
    for block in blocks {
        let machine = || Machine { body, exposed, values: BTreeMap::new(), events: Vec::new() };
        let (mut flat, mut nested) = (machine(), machine());
        for &unit in block {
            flat.run_unit(unit);
            grimp.statement(unit).into_iter().for_each(|tree| nested.run_tree(tree));
        }
        let text = || flowthrough_jimple::print_body(scene, body);
        assert_eq!(flat.outcome(), nested.outcome(), "{}", text());
    }
    grimp.statements().count()
}
