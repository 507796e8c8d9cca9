//! Many edits of one body. Any of these would take minutes if an edit cost the size of the body.

use super::fixture::*;

const COUNT: usize = 100_000;

#[test]
fn inserting_and_removing_everywhere() {
    let mut it = Fixture::new(&[vec![set(0); COUNT], vec![Stmt::ReturnVoid]].concat(), &[]);
    for id in 1..=COUNT {
        it.body.insert_before(unit(id), branch(unit(id + 1))).unwrap();
        it.body.insert_after(unit(id), set(1)).unwrap();
        it.body.remove(unit(id)).unwrap();
    }
    it.expect(
        &[0].into_iter().chain(COUNT + 2..3 * COUNT + 2).chain([COUNT + 1]).collect::<Vec<_>>(),
    );
}

#[test]
fn many_jumps_to_one_unit() {
    let end = COUNT + 1;
    let statements = [vec![branch(at(end)); COUNT], vec![set(0), Stmt::ReturnVoid]];
    let mut it = Fixture::new(&statements.concat(), &[]);
    for id in 1..=COUNT {
        it.body.set_target(UnitBox::Jump(unit(id), 0), unit(end + 1)).unwrap();
        it.body.replace(unit(end), set(1)).unwrap();
    }
    (1..=COUNT).for_each(|id| it.body.remove(unit(id)).unwrap());
    it.expect(&[0, end, end + 1]);
    assert_eq!(it.body.boxes_pointing_to(unit(end + 1)), []);
}

#[test]
fn a_patch_removes_a_run_of_jump_targets() {
    let jumps = (1..=COUNT).map(|id| branch(at(COUNT + id)));
    let statements: Vec<_> = jumps.chain(vec![set(0); COUNT]).chain([Stmt::ReturnVoid]).collect();
    let mut it = Fixture::new(&statements, &[]);
    let mut patch = Patch::new(&it.body);
    (1..=COUNT).for_each(|id| patch.remove(unit(COUNT + id)));
    patch.apply(&mut it.body).unwrap();
    assert_eq!(it.body.boxes_pointing_to(unit(2 * COUNT + 1)).len(), COUNT);
}

#[test]
fn a_phi_loses_its_operands_one_by_one() {
    let (values, predecessors) = (vec![int(1); COUNT], (1..=COUNT).map(at).collect::<Vec<_>>());
    let join = vec![phi(&values, &predecessors), Stmt::ReturnVoid];
    let mut it = Fixture::new(&[vec![branch(at(COUNT + 1)); COUNT], join].concat(), &[]);
    (1..=COUNT).for_each(|id| it.body.replace(unit(id), Stmt::Nop).unwrap());
    assert_eq!(it.phi_operands(COUNT + 1), [(COUNT, int(1))]);
}

#[test]
fn pushing_units_and_traps_in_turn() {
    let mut it = guarded();
    for _ in 0..COUNT {
        let begin = it.body.push(Stmt::ReturnVoid).unwrap();
        let trap = Trap { exception: ClassName::ERROR, begin, end: None, handler: unit(4) };
        it.body.add_trap(trap).unwrap();
    }
    assert!(it.body.traps().iter().all(|trap| it.body.covered_range(trap).len() == 1));
}
