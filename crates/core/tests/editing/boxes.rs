//! Value boxes and unit boxes.

use super::fixture::*;

fn is_misfit(result: Result<(), EditError>) -> bool {
    matches!(result, Err(EditError::DoesNotFit { .. }))
}

#[test]
fn use_boxes_are_the_operands_and_then_the_expression() {
    let sum = Value::Binary(BinaryOp::Add, n().into(), int(1));
    let Fixture { body, .. } = Fixture::new(&[Stmt::Assign(x(), sum), set(2)], &[]);
    let uses = |id| body.use_boxes(unit(id)).map(|slot| body.value(slot)).collect::<Vec<_>>();
    assert_eq!(uses(1), [n().into(), int(1).into(), sum]);
    assert_eq!(uses(2), [int(2).into()]);
    assert_eq!(body.def_boxes(unit(1)).map(|it| body.value(it)).collect::<Vec<_>>(), [x().into()]);
}

#[test]
fn a_copy_takes_any_right_side_or_a_place_on_its_left() {
    let Fixture { mut body, .. } = guarded();
    let (negated, place) =
        (Value::Unary(UnaryOp::Neg, n().into()), Place::ArrayElement(e(), int(0)));
    body.set_value(body.use_boxes(unit(1)).next().unwrap(), negated).unwrap();
    body.set_value(body.def_boxes(unit(2)).next().unwrap(), place.into()).unwrap();
    assert_eq!(body.stmt(unit(1)), Stmt::Assign(x(), negated));
    assert_eq!(body.stmt(unit(2)), Stmt::Store(place, int(2)));
}

#[test]
fn a_value_that_does_not_fit_is_refused() {
    let scene = Scene::new();
    let dynamic = dynamic_constant(&scene);
    let method = scene.method_signature("C", "f", &[], Type::VOID);
    let place = Place::ArrayElement(e(), int(0));
    let call = Stmt::Invoke(Invoke::new(InvokeKind::Virtual, method, Some(e()), &[]));
    let statements = [Stmt::Assign(x(), place.into()), call, branch(at(1)), set(4)];
    let Fixture { mut body, .. } = Fixture::in_scene(scene, &statements, &[]);
    let original = body.clone();
    let used = |id, position| original.use_boxes(unit(id)).nth(position).unwrap();
    let defined = |id| original.def_boxes(unit(id)).next().unwrap();
    let sum = |right| Value::Binary(BinaryOp::Add, int(1), right);
    for (slot, value) in [
        (used(0, 0), int(1).into()),
        (used(0, 0), Binding::CaughtException.into()),
        (used(1, 0), Constant::Null.into()),
        (used(1, 1), sum(int(2))),
        (used(1, 1), dynamic.into()),
        (used(1, 2), sum(dynamic.into())),
        (used(1, 2), Binding::CaughtException.into()),
        (used(1, 2), Value::Binary(BinaryOp::Compare(Comparison::Eq), int(1), int(2))),
        (used(2, 0), Constant::Null.into()),
        (used(2, 1), sum(int(2))),
        (used(3, 2), sum(int(2))),
        (defined(1), place.into()),
        (defined(4), int(1).into()),
        (defined(4), Place::ArrayElement(e(), dynamic.into()).into()),
    ] {
        assert!(is_misfit(body.set_value(slot, value)), "{slot:?} took {value:?}");
        assert_eq!(body.stmt(slot.unit()), original.stmt(slot.unit()));
    }
    assert!(is_misfit(body.add_phi_operand(unit(4), unit(3), int(1))));
    body.set_value(used(4, 0), dynamic.into()).unwrap();
}

#[test]
fn a_box_that_is_gone_is_refused() {
    let Fixture { mut body, .. } = triangle();
    let operand = body.use_boxes(unit(1)).next().unwrap();
    let jump = body.unit_boxes(unit(1)).next().unwrap();
    body.replace(unit(1), Stmt::Nop).unwrap();
    for _ in ["replaced", "removed"] {
        assert_eq!(body.set_value(operand, int(1).into()), Err(EditError::StaleBox));
        assert_eq!(body.set_target(jump, unit(2)), Err(EditError::StaleBox));
        body.remove(body.unit_at(1)).unwrap();
    }
    assert_eq!(body.set_target(UnitBox::TrapEnd(0), unit(3)), Err(EditError::StaleBox));
}

#[test]
fn redirecting_jumps_leaves_traps_alone() {
    let mut it = guarded();
    it.body.replace(unit(1), branch(unit(2))).unwrap();
    it.body.redirect_jumps(unit(2), unit(5)).unwrap();
    assert_eq!(it.body.boxes_pointing_to(unit(2)), [UnitBox::TrapBegin(0)]);
    assert_eq!(it.body.boxes_pointing_to(unit(5)), [UnitBox::Jump(unit(1), 0)]);
}
