//! Inserting, replacing and removing.

use super::fixture::*;

#[test]
fn jumps_reach_a_unit_inserted_before_and_pass_one_inserted_after() {
    let mut it = Fixture::new(&[branch(at(3)), set(2), Stmt::ReturnVoid], &[]);
    let before = it.body.insert_before(unit(3), set(4)).unwrap();
    it.body.insert_after(unit(2), set(5)).unwrap();
    it.expect(&[0, 1, 2, 5, 4, 3]);
    assert_eq!(it.body.jump_targets(unit(1)), [before]);
}

#[test]
fn a_new_branch_to_its_own_point_is_no_loop() {
    let mut it = guarded();
    let new = it.body.insert_before(unit(1), branch(unit(1))).unwrap();
    assert_eq!(it.body.jump_targets(new), [unit(1)]);
}

#[test]
fn a_new_unit_has_the_traps_and_position_of_its_point() {
    let mut it = guarded();
    let position = Position { line: Some(7), offset: Some(3) };
    it.body.set_position(unit(2), position);
    let before = it.body.insert_before(unit(2), set(6)).unwrap();
    let after = it.body.insert_after(unit(2), set(7)).unwrap();
    it.body.insert_after(unit(1), set(8)).unwrap();
    it.body.insert_before(unit(3), set(9)).unwrap();
    it.expect(&[0, 1, 8, 6, 2, 7, 9, 3, 4, 5]);
    assert_eq!(it.body.covered_range(&it.body.traps()[0]), 3..6);
    assert_eq!([before, after].map(|unit| it.body.position(unit)), [position; 2]);
}

#[test]
fn a_pushed_unit_is_outside_traps_that_ran_to_the_end() {
    let mut it = guarded();
    for _ in 0..2 {
        let (exception, count) = (ClassName::ERROR, it.body.unit_count());
        it.body.add_trap(Trap { exception, begin: unit(5), end: None, handler: unit(4) }).unwrap();
        it.body.push(Stmt::ReturnVoid).unwrap();
        assert_eq!(it.body.covered_range(it.body.traps().last().unwrap()), 5..count);
    }
}

#[test]
fn a_trap_of_only_the_last_unit_is_left_empty() {
    let statements = [Stmt::ReturnVoid, caught(), Stmt::ReturnVoid, Stmt::ReturnVoid];
    let mut it = Fixture::new(&statements, &[[4, 5, 2]]);
    it.body.remove(unit(4)).unwrap();
    it.expect(&[0, 1, 2, 3]);
    assert!(it.body.covered_range(&it.body.traps()[0]).is_empty());
}

#[test]
fn a_handler_keeps_its_start() {
    let mut it = guarded();
    let refused = Err(EditError::BreaksHandler(unit(4)));
    assert_eq!(it.body.insert_before(unit(4), Stmt::Nop).map(drop), refused);
    assert_eq!(it.body.replace(unit(4), Stmt::Nop), refused);
    assert_eq!(it.body.remove(unit(4)), refused);
    it.body.retain_traps(|_| false);
    it.body.remove(unit(4)).unwrap();
    it.expect(&[0, 1, 2, 3, 5]);
}

#[test]
fn the_last_unit_stays_while_control_comes_to_it() {
    let mut jumped = Fixture::new(&[branch(at(2)), Stmt::ReturnVoid], &[]);
    assert_eq!(jumped.body.remove(unit(2)), Err(EditError::DanglingJump(unit(2))));
    let mut handler = Fixture::new(&[Stmt::ReturnVoid, Stmt::ReturnVoid], &[[1, 2, 2]]);
    assert_eq!(handler.body.remove(unit(2)), Err(EditError::DanglingJump(unit(2))));
    let mut spin = Fixture::new(&[Stmt::ReturnVoid, Stmt::Goto(at(2))], &[]);
    spin.body.remove(unit(2)).unwrap();
    spin.expect(&[0, 1]);
}

#[test]
fn what_is_not_in_the_body_is_refused() {
    let mut it = guarded();
    let foreign = it.body.clone().add_local("y", Type::INT);
    it.body.remove(unit(1)).unwrap();
    let gone = Err(EditError::UnknownUnit(unit(1)));
    assert_eq!(it.body.remove(unit(1)), gone);
    assert_eq!(it.body.insert_after(unit(1), Stmt::Nop).map(drop), gone);
    assert_eq!(it.body.replace(unit(2), branch(unit(1))), gone);
    assert_eq!(it.body.redirect_jumps(unit(2), unit(1)), gone);
    assert_eq!(it.body.set_target(UnitBox::TrapBegin(0), unit(1)), gone);
    assert_eq!(it.body.push(Stmt::Ret(foreign)), Err(EditError::UnknownLocal(foreign)));
    it.body.insert_after(unit(2), Stmt::Nop).unwrap();
    it.expect(&[0, 2, 6, 3, 4, 5]);
}
