//! Phis under editing.

use super::fixture::*;

/// Unit 3 is the phi of a handler for units 1 and 2.
fn handler_with_phi() -> Fixture {
    let (values, predecessors) = ([int(10), int(20)], [at(1), at(2)]);
    let statements = [set(1), Stmt::ReturnVoid, phi(&values, &predecessors), caught()];
    Fixture::new(&[&statements[..], &[Stmt::ReturnVoid]].concat(), &[[1, 3, 3]])
}

#[test]
fn operands_follow_their_edges() {
    let mut it = triangle();
    it.body.insert_after(unit(3), set(6)).unwrap();
    assert_eq!(it.phi_operands(4), [(1, int(10)), (6, int(30))]);
    it.body.remove(unit(6)).unwrap();
    it.body.remove(unit(3)).unwrap();
    assert_eq!(it.phi_operands(4), [(1, int(10)), (2, int(30))]);
    it.body.set_target(UnitBox::Jump(unit(1), 0), unit(2)).unwrap();
    assert_eq!(it.phi_operands(4), [(2, int(30))]);
    it.expect(&[0, 1, 2, 4, 5]);
}

#[test]
fn a_nop_keeps_two_edges_apart() {
    let mut it = triangle();
    it.body.remove(unit(2)).unwrap();
    it.body.remove(unit(3)).unwrap();
    it.expect(&[0, 1, 3, 4, 5]);
    assert_eq!(it.body.stmt(unit(3)), Stmt::Nop);
}

#[test]
fn a_nop_keeps_phis_apart_from_the_next_join() {
    let mut it = triangle();
    let between = it.body.insert_after(unit(4), set(6)).unwrap();
    it.body.replace(unit(2), branch(unit(5))).unwrap();
    it.body.remove(between).unwrap();
    it.expect(&[0, 1, 2, 3, 4, 6, 5]);
}

#[test]
fn only_phis_stand_before_a_phi() {
    let mut it = triangle();
    assert_eq!(it.body.insert_before(unit(4), Stmt::Nop), Err(EditError::SplitsPhis(unit(4))));
    let first =
        it.body.insert_before(unit(4), phi(&[int(1), int(3)], &[unit(1), unit(3)])).unwrap();
    assert_eq!(it.body.insert_after(first, Stmt::Nop), Err(EditError::SplitsPhis(unit(4))));
    assert_eq!(it.body.replace(first, Stmt::Nop), Err(EditError::SplitsPhis(unit(4))));
    it.expect(&[0, 1, 2, 3, 6, 4, 5]);
}

#[test]
fn only_phis_stand_before_a_caught_exception() {
    let mut it = handler_with_phi();
    assert_eq!(it.body.insert_after(unit(3), Stmt::Nop), Err(EditError::BreaksHandler(unit(4))));
    assert_eq!(it.body.replace(unit(3), set(3)), Err(EditError::BreaksHandler(unit(4))));
    it.body.remove(unit(3)).unwrap();
    it.expect(&[0, 1, 2, 4, 5]);
}

#[test]
fn a_handler_loses_its_operands_with_its_last_trap() {
    let mut removed = handler_with_phi();
    removed.body.retain_traps(|_| false);
    removed.expect(&[0, 1, 2, 3, 4, 5]);
    assert_eq!(removed.phi_operands(3), []);

    let mut moved = handler_with_phi();
    let other = moved.body.push(caught()).unwrap();
    moved.body.push(Stmt::ReturnVoid).unwrap();
    moved.body.set_target(UnitBox::TrapHandler(0), other).unwrap();
    moved.expect(&[0, 1, 2, 3, 4, 5, 6, 7]);
}

#[test]
fn setting_an_operand_keeps_its_position() {
    let mut it = triangle();
    it.body.add_phi_operand(unit(4), unit(1), int(11)).unwrap();
    assert_eq!(it.body.operands(unit(4)), [int(11), int(30)]);
}
