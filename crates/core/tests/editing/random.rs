//! Random edits keep a body valid, and do what they do to the model.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::fixture::*;
use super::model::{Model, Op};

#[derive(Clone, Debug)]
enum Edit {
    InsertBefore(usize, Op),
    InsertAfter(usize, Op),
    Replace(usize, Op),
    Remove(usize),
    SetValue(usize, i32),
    SetTarget(usize, usize, Unit),
    RedirectJumps(Unit, Unit),
    AddPhiOperand(usize, Unit, Immediate),
    AddTrap(Trap),
    RemoveLastTrap,
}

/// A loop with a switch, two joins with phis, and two handlers, one with a phi.
fn start() -> Fixture {
    let (values, cases) = ([int(-1), int(-2)], [at(4), at(6), at(4)]);
    let (around, through, throwing) = ([at(0), at(8)], [at(3), at(5)], [at(4), at(7)]);
    let statements = [
        phi(&values, &around),
        phi(&values, &around),
        Stmt::TableSwitch { key: n().into(), low: 0, targets: &cases, default: at(9) },
        set(4),
        set(5),
        phi(&values, &through),
        set(7),
        branch(at(1)),
        Stmt::ReturnVoid,
        phi(&values, &throwing),
        caught(),
        Stmt::Goto(at(9)),
        caught(),
        Stmt::ReturnVoid,
    ];
    Fixture::new(&statements, &[[4, 8, 10], [7, 15, 13]])
}

/// Makes an edit out of random numbers, unless it would be the caller's fault that the body is
/// invalid: by running off the end or into a handler, or by jumping past phis.
fn choose(model: &Model, [kind, place, shape, aim]: [usize; 4], serial: i32) -> Option<Edit> {
    let count = model.units.len();
    let is_start = |index| model.join_start(index) == index;
    let catches =
        |index| (index..count).map(|it| model.op(it)).find(|op| !op.is_phi()) == Some(&Op::Caught);
    let targets: Vec<_> = (1..count).filter(|&it| is_start(it) && !catches(it)).collect();
    let target = |offset: usize| model.id(targets[(aim + offset) % targets.len()]);
    let index = 1 + place % (count - 1);
    let (old, is_sealed) = (model.op(index), index + 1 == count || catches(index + 1));
    let op = match shape % 8 {
        0..3 => Op::Set(serial),
        3 | 4 => Op::If(target(0)),
        5 => Op::Goto(target(0)),
        6 => Op::Switch((0..=aim % 24).map(|case| target(case % 2)).collect()),
        _ => Op::Return,
    };
    let has_room = !op.falls_through() || !is_sealed;
    let is_plain = !old.is_phi() && !catches(index);
    Some(match kind % 16 {
        0 | 1 if is_plain => Edit::InsertBefore(index, op),
        2 | 3 if has_room && !(old.is_phi() && (is_sealed || model.op(index + 1).is_phi())) => {
            Edit::InsertAfter(index, op)
        }
        4 if is_plain && has_room => Edit::Replace(index, op),
        5..9 if old.is_phi() || is_plain && !is_sealed => Edit::Remove(index),
        9 if matches!(old, Op::Set(_)) => Edit::SetValue(index, serial),
        10 => Edit::SetTarget(index, shape.checked_rem(old.clone().targets().len())?, target(0)),
        11 => Edit::RedirectJumps(model.id(index), target(0)),
        12 | 13 if is_start(index) => Edit::InsertBefore(index, Op::Phi([].into())),
        14 => {
            let end = model.units.get(index + aim % 4).map(|it| it.0);
            Edit::AddTrap(Trap { begin: model.id(index), end, ..*model.traps.first()? })
        }
        15 if shape % 4 == 0 => Edit::RemoveLastTrap,
        _ => return None,
    })
}

fn edit_model(model: &mut Model, edit: &Edit) {
    match edit.clone() {
        Edit::InsertBefore(index, op) => model.insert_before(index, op),
        Edit::InsertAfter(index, op) => model.insert_after(index, op),
        Edit::Replace(index, op) => model.units[index].1 = op,
        Edit::Remove(index) => model.remove(index),
        Edit::SetValue(index, value) => model.units[index].1 = Op::Set(value),
        Edit::SetTarget(index, position, to) => model.units[index].1.targets()[position] = to,
        Edit::RedirectJumps(from, to) => model.redirect_jumps(from, to),
        Edit::AddPhiOperand(index, from, value) => match &mut model.units[index].1 {
            Op::Phi(operands) => _ = operands.insert(from, value),
            op => panic!("{op:?} is no phi"),
        },
        Edit::AddTrap(trap) => model.traps.push(trap),
        Edit::RemoveLastTrap => _ = model.traps.pop(),
    }
}

fn edit_body(body: &mut Body, edit: &Edit) -> Result<(), EditError> {
    match *edit {
        Edit::InsertBefore(at, ref op) => {
            op.with_stmt(|stmt| body.insert_before(body.unit_at(at), stmt)).map(drop)
        }
        Edit::InsertAfter(at, ref op) => {
            op.with_stmt(|stmt| body.insert_after(body.unit_at(at), stmt)).map(drop)
        }
        Edit::Replace(at, ref op) => op.with_stmt(|stmt| body.replace(body.unit_at(at), stmt)),
        Edit::Remove(at) => body.remove(body.unit_at(at)),
        Edit::SetValue(at, value) => body.set_value(operand_box(body, at), int(value).into()),
        Edit::SetTarget(at, position, to) => body.set_target(jump_box(body, at, position), to),
        Edit::RedirectJumps(from, to) => body.redirect_jumps(from, to),
        Edit::AddPhiOperand(at, from, value) => body.add_phi_operand(body.unit_at(at), from, value),
        Edit::AddTrap(trap) => body.add_trap(trap),
        Edit::RemoveLastTrap => {
            let mut later = (0..body.traps().len()).rev();
            body.retain_traps(|_| later.next() != Some(0));
            Ok(())
        }
    }
}

/// Records an edit of `body`, if a patch has that kind.
fn record(patch: &mut Patch, body: &Body, edit: &Edit) -> bool {
    match *edit {
        Edit::InsertBefore(at, ref op) => {
            op.with_stmt(|stmt| patch.insert_before(body.unit_at(at), stmt));
        }
        Edit::InsertAfter(at, ref op) => {
            op.with_stmt(|stmt| patch.insert_after(body.unit_at(at), stmt));
        }
        Edit::Replace(at, ref op) => op.with_stmt(|stmt| patch.replace(body.unit_at(at), stmt)),
        Edit::Remove(at) => patch.remove(body.unit_at(at)),
        Edit::SetValue(at, value) => patch.set_value(operand_box(body, at), int(value).into()),
        Edit::SetTarget(at, position, to) => patch.set_target(jump_box(body, at, position), to),
        Edit::RedirectJumps(from, to) => patch.redirect_jumps(from, to),
        Edit::AddPhiOperand(at, from, it) => patch.add_phi_operand(body.unit_at(at), from, it),
        Edit::AddTrap(_) | Edit::RemoveLastTrap => return false,
    }
    true
}

fn operand_box(body: &Body, index: usize) -> ValueBox {
    body.use_boxes(body.unit_at(index)).next().unwrap()
}

fn jump_box(body: &Body, index: usize, position: usize) -> UnitBox {
    body.unit_boxes(body.unit_at(index)).nth(position).unwrap()
}

/// Makes an edit directly, and on a second body through a patch that gathers several.
struct Trial {
    model: Model,
    direct: Fixture,
    patched: Body,
    patch: Patch,
}

impl Trial {
    fn new() -> Self {
        let direct = start();
        let (model, patched) = (Model::of(&direct.body), direct.body.clone());
        Self { model, patch: Patch::new(&patched), patched, direct }
    }

    /// Returns the new edges, for which phis have no value yet.
    fn edit(&mut self, edit: &Edit) -> Vec<(usize, Unit)> {
        let is_recorded = record(&mut self.patch, &self.direct.body, edit);
        edit_body(&mut self.direct.body, edit).unwrap();
        edit_model(&mut self.model, edit);
        let missing = self.model.prune();
        self.model.check(&self.direct.body);
        // A patch makes its removals last, so one has to end it.
        if !is_recorded || matches!(edit, Edit::Remove(_)) {
            self.apply_patch();
            if !is_recorded {
                edit_body(&mut self.patched, edit).unwrap();
                self.patch = Patch::new(&self.patched);
            }
            self.model.check(&self.patched);
        }
        missing
    }

    /// Removes, in one patch, the phis and assignments that the bits of `chosen` pick.
    fn remove_together(&mut self, chosen: u64) {
        let kinds: [fn(&Op) -> bool; 2] = [Op::is_phi, |op| matches!(op, Op::Set(_))];
        for is_of_kind in kinds {
            for index in (0..self.model.units.len()).rev() {
                let unit = self.model.id(index);
                if is_of_kind(self.model.op(index)) && chosen >> (unit.index() % 64) & 1 == 1 {
                    self.patch.remove(unit);
                    self.model.remove(index);
                    assert_eq!(self.model.prune(), []);
                }
            }
        }
        self.apply_patch();
        self.model.check(&self.patched);
        self.patched.validate(&self.direct.scene).unwrap();
    }

    fn apply_patch(&mut self) {
        let empty = Patch::new(&self.patched);
        std::mem::replace(&mut self.patch, empty).apply(&mut self.patched).unwrap();
        self.patch = Patch::new(&self.patched);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn edits_agree_with_the_model(
        choices in prop::collection::vec(prop::array::uniform4(0..960usize), 1..80),
        removed: u64,
    ) {
        let mut trial = Trial::new();
        for (choice, serial) in choices.into_iter().zip((100..).step_by(100)) {
            let Some(edit) = choose(&trial.model, choice, serial) else { continue };
            for ((index, edge), value) in trial.edit(&edit).into_iter().zip(serial..) {
                trial.edit(&Edit::AddPhiOperand(index, edge, int(value)));
            }
            trial.direct.body.validate(&trial.direct.scene).unwrap();
        }
        trial.apply_patch();
        trial.model.check(&trial.patched);
        trial.remove_together(removed);
    }
}
