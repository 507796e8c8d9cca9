//! Edits that are recorded first.

use super::fixture::*;

#[test]
fn new_ids_serve_at_once_and_removals_come_last() {
    let mut it = guarded();
    let mut patch = Patch::new(&it.body);
    assert!(patch.is_empty());
    patch.remove(unit(2));
    patch.remove(unit(2));
    let y = patch.add_local("y", Type::INT);
    let first = patch.insert_after(unit(2), Stmt::Assign(y, n().into()));
    patch.insert_after(first, branch(first));
    patch.apply(&mut it.body).unwrap();
    it.expect(&[0, 1, 6, 7, 3, 4, 5]);
    assert_eq!((it.body.local_name(y), it.body.traps()[0].begin), ("y", first));
}

#[test]
fn a_dead_loop_at_the_end_goes_whole() {
    let mut it = Fixture::new(&[Stmt::ReturnVoid, Stmt::Goto(at(3)), Stmt::Goto(at(2))], &[]);
    let mut patch = Patch::new(&it.body);
    patch.remove(unit(2));
    patch.remove(unit(3));
    patch.apply(&mut it.body).unwrap();
    it.expect(&[0, 1]);
}

#[test]
fn the_boxes_of_a_phi_stay_good_while_it_loses_an_edge() {
    let mut it = triangle();
    let mut patch = Patch::new(&it.body);
    let jump = patch.insert_after(unit(2), branch(unit(4)));
    patch.add_phi_operand(unit(4), jump, int(60));
    patch.replace(unit(1), Stmt::Nop);
    patch.set_value(it.body.use_boxes(unit(4)).nth(1).unwrap(), int(31).into());
    patch.apply(&mut it.body).unwrap();
    it.expect(&[0, 1, 2, 6, 3, 4, 5]);
    assert_eq!(it.phi_operands(4), [(3, int(31)), (6, int(60))]);
}

#[test]
fn any_edit_makes_a_patch_stale() {
    let edits: [fn(&mut Body); 8] = [
        |body| body.remove(unit(1)).unwrap(),
        |body| body.replace(unit(1), Stmt::Nop).unwrap(),
        |body| _ = body.push(Stmt::ReturnVoid),
        |body| _ = body.add_local("y", Type::INT),
        |body| body.set_value(body.def_boxes(unit(4)).next().unwrap(), x().into()).unwrap(),
        |body| body.set_target(UnitBox::TrapBegin(0), unit(1)).unwrap(),
        |body| body.retain_traps(|_| false),
        |body| body.map_locals(|_| n()),
    ];
    for edit in edits {
        let Fixture { mut body, .. } = guarded();
        let mut patch = Patch::new(&body);
        patch.remove(unit(2));
        edit(&mut body);
        assert_eq!(patch.apply(&mut body), Err(EditError::StalePatch));
        assert!(body.contains(unit(2)));
    }
}

#[test]
fn a_refused_edit_leaves_the_body_as_it_was() {
    let mut it = triangle();
    let mut patch = Patch::new(&it.body);
    let before = format!("{:?}", it.body);
    patch.add_local("y", Type::INT);
    patch.insert_after(unit(0), Stmt::Nop);
    patch.replace(unit(1), Stmt::Nop);
    patch.insert_before(unit(4), Stmt::Nop);
    patch.remove(unit(2));
    assert_eq!(patch.apply(&mut it.body), Err(EditError::SplitsPhis(unit(4))));
    assert_eq!(format!("{:?}", it.body), before);
    it.expect(&[0, 1, 2, 3, 4, 5]);
}
