//! A body as a plain vector, which is searched and rewritten whole for every edit.

use std::collections::{BTreeMap, BTreeSet};

use super::fixture::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Parameter,
    Caught,
    Set(i32),
    Nop,
    Return,
    Goto(Unit),
    If(Unit),
    /// The default comes last.
    Switch(Vec<Unit>),
    Phi(BTreeMap<Unit, Immediate>),
}

impl Op {
    pub fn of(stmt: Stmt<'_>) -> Self {
        match stmt {
            Stmt::Identity(_, Binding::CaughtException) => Self::Caught,
            Stmt::Identity(..) => Self::Parameter,
            Stmt::Assign(_, Value::Constant(Constant::Int(value))) => Self::Set(value),
            Stmt::Nop => Self::Nop,
            Stmt::ReturnVoid => Self::Return,
            Stmt::Goto(target) => Self::Goto(target),
            Stmt::If(_, target) => Self::If(target),
            Stmt::TableSwitch { targets, default, .. } => {
                Self::Switch([targets, &[default]].concat())
            }
            Stmt::Phi { values, predecessors, .. } => {
                Self::Phi(predecessors.iter().copied().zip(values.iter().copied()).collect())
            }
            _ => panic!("the model has no {stmt:?}"),
        }
    }

    pub fn with_stmt<T>(&self, take: impl FnOnce(Stmt<'_>) -> T) -> T {
        match self {
            Self::Parameter => take(Stmt::Identity(n(), Binding::Parameter(0, Type::INT))),
            Self::Caught => take(caught()),
            Self::Set(value) => take(set(*value)),
            Self::Nop => take(Stmt::Nop),
            Self::Return => take(Stmt::ReturnVoid),
            Self::Goto(target) => take(Stmt::Goto(*target)),
            Self::If(target) => take(branch(*target)),
            Self::Switch(all) => {
                let (&default, targets) = all.split_last().unwrap();
                take(Stmt::TableSwitch { key: n().into(), low: 0, targets, default })
            }
            Self::Phi(operands) => {
                let (predecessors, values): (Vec<_>, Vec<_>) = operands.clone().into_iter().unzip();
                take(phi(&values, &predecessors))
            }
        }
    }

    pub fn targets(&mut self) -> &mut [Unit] {
        match self {
            Self::Goto(target) | Self::If(target) => std::slice::from_mut(target),
            Self::Switch(targets) => targets,
            _ => &mut [],
        }
    }

    pub fn falls_through(&self) -> bool {
        !matches!(self, Self::Return | Self::Goto(_) | Self::Switch(_))
    }

    pub fn is_phi(&self) -> bool {
        matches!(self, Self::Phi(_))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub units: Vec<(Unit, Op)>,
    pub traps: Vec<Trap>,
    pub next_id: usize,
}

impl Model {
    pub fn of(body: &Body) -> Self {
        let units = body.units().map(|unit| (unit, Op::of(body.stmt(unit)))).collect();
        Self { units, traps: body.traps().to_vec(), next_id: body.unit_id_bound() }
    }

    pub fn id(&self, index: usize) -> Unit {
        self.units[index].0
    }

    pub fn op(&self, index: usize) -> &Op {
        &self.units[index].1
    }

    /// The index of the first of the phis that stand directly before this index.
    pub fn join_start(&self, index: usize) -> usize {
        index - (0..index).rev().take_while(|&earlier| self.op(earlier).is_phi()).count()
    }

    fn jumps_to(&self, index: usize) -> impl Iterator<Item = Unit> {
        let jumps = move |(_, op): &&(Unit, Op)| op.clone().targets().contains(&self.id(index));
        self.units.iter().filter(jumps).map(|&(unit, _)| unit)
    }

    pub fn is_jumped_to(&self, index: usize) -> bool {
        self.jumps_to(index).next().is_some()
    }

    pub fn predecessors(&self, index: usize) -> BTreeSet<Unit> {
        let previous = index.checked_sub(1).filter(|&it| self.op(it).falls_through());
        self.jumps_to(index).chain(previous.map(|it| self.id(it))).collect()
    }

    pub fn is_handler(&self, index: usize) -> bool {
        self.traps.iter().any(|trap| trap.handler == self.id(index))
    }

    pub fn redirect_jumps(&mut self, from: Unit, to: Unit) {
        let targets = self.units.iter_mut().flat_map(|(_, op)| op.targets());
        targets.filter(|target| **target == from).for_each(|target| *target = to);
    }

    fn redirect_all(&mut self, from: Unit, to: Unit) {
        self.redirect_jumps(from, to);
        for Trap { begin, end, handler, .. } in &mut self.traps {
            let slots = [begin, handler].into_iter().chain(end);
            slots.filter(|slot| **slot == from).for_each(|slot| *slot = to);
        }
    }

    fn insert(&mut self, index: usize, op: Op) {
        self.units.insert(index, (unit(self.next_id), op));
        self.next_id += 1;
    }

    pub fn insert_before(&mut self, index: usize, op: Op) {
        self.redirect_all(self.id(index), unit(self.next_id));
        self.insert(index, op);
    }

    pub fn insert_after(&mut self, index: usize, op: Op) {
        if !self.op(index).is_phi() {
            self.share_operands(index + 1, self.id(index), unit(self.next_id));
        }
        self.insert(index + 1, op);
    }

    /// The unit is not the last.
    pub fn remove(&mut self, index: usize) {
        let (removed, next) = (self.id(index), index + 1);
        if !std::mem::replace(&mut self.units[index].1, Op::Nop).is_phi() {
            let (before, after) = (self.predecessors(index), self.predecessors(next));
            let is_needed = if self.op(index - 1).is_phi() {
                self.op(next).is_phi() || self.is_jumped_to(next)
            } else {
                self.op(next).is_phi() && !before.is_disjoint(&after)
            };
            if is_needed {
                return;
            }
            before.into_iter().for_each(|heir| self.share_operands(next, removed, heir));
        }
        self.redirect_all(removed, self.id(next));
        self.units.remove(index);
    }

    fn share_operands(&mut self, start: usize, from: Unit, to: Unit) {
        for (_, op) in &mut self.units[start..] {
            let Op::Phi(operands) = op else { break };
            operands.extend(operands.get(&from).map(|&value| (to, value)));
        }
    }

    /// Drops the phi operands that have no edge, and returns the edges that have no operand.
    pub fn prune(&mut self) -> Vec<(usize, Unit)> {
        let (old, mut missing) = (self.clone(), Vec::new());
        for (index, (_, op)) in self.units.iter_mut().enumerate() {
            let Op::Phi(operands) = op else { continue };
            let start = old.join_start(index);
            let edges = old.predecessors(start);
            let exists = |unit| old.units.iter().any(|&(it, _)| it == unit);
            operands.retain(|&it, _| edges.contains(&it) || old.is_handler(start) && exists(it));
            let new = edges.into_iter().filter(|edge| !operands.contains_key(edge));
            missing.extend(new.map(|edge| (index, edge)));
        }
        missing
    }

    /// Compares a body with the model, and its indices with what a search finds.
    pub fn check(&self, body: &Body) {
        assert_eq!(&Self::of(body), self);
        let mut expected: BTreeMap<Unit, Vec<UnitBox>> = BTreeMap::new();
        let mut expect = |target, slot| expected.entry(target).or_default().push(slot);
        for (index, (unit, mut op)) in self.units.iter().cloned().enumerate() {
            assert_eq!((body.index_of(unit), body.unit_at(index)), (index, unit));
            assert_eq!(body.next(unit), self.units.get(index + 1).map(|it| it.0));
            assert_eq!(body.previous(unit), index.checked_sub(1).map(|it| self.id(it)));
            op.targets().iter().zip(0..).for_each(|(&to, at)| expect(to, UnitBox::Jump(unit, at)));
            if let Stmt::Phi { predecessors, .. } = body.stmt(unit) {
                let operands = predecessors.iter().zip(0..);
                operands.for_each(|(&from, at)| expect(from, UnitBox::PhiPredecessor(unit, at)));
            }
        }
        for (trap, at) in self.traps.iter().zip(0..) {
            expect(trap.begin, UnitBox::TrapBegin(at));
            trap.end.into_iter().for_each(|end| expect(end, UnitBox::TrapEnd(at)));
            expect(trap.handler, UnitBox::TrapHandler(at));
        }
        for unit in (0..self.next_id).map(unit) {
            let mut expected = expected.remove(&unit).unwrap_or_default();
            let mut actual = body.boxes_pointing_to(unit).to_vec();
            expected.sort_unstable();
            actual.sort_unstable();
            assert_eq!(actual, expected, "the boxes that name {unit:?}");
            assert_eq!(body.contains(unit), self.units.iter().any(|it| it.0 == unit));
        }
    }
}
