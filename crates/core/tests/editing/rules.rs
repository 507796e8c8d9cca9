//! Each structural rule of the validator, broken.

use flowthrough_core::DenseId;

use super::fixture::*;

#[track_caller]
fn reports(scene: &Scene, body: &Body, location: Location, message: &str) {
    let error = body.validate(scene).unwrap_err();
    let is_it = |it: &Violation| it.location == location && it.message.contains(message);
    assert!(error.violations.iter().any(is_it), "{error}");
}

#[track_caller]
fn check(statements: &[Stmt<'_, Label>], traps: &[[usize; 3]], location: Location, message: &str) {
    let it = Fixture::new(&[statements, &[Stmt::ReturnVoid]].concat(), traps);
    reports(&it.scene, &it.body, location, message);
}

/// Checks the only statement of a body. It can use the scene's ids.
#[track_caller]
fn check_one<'a>(stmt: impl FnOnce(&Scene) -> Stmt<'a, Label>, message: &str) {
    let scene = Scene::new();
    let statements = [stmt(&scene), Stmt::ReturnVoid];
    let it = Fixture::in_scene(scene, &statements, &[]);
    reports(&it.scene, &it.body, Location::Unit(1), message);
}

fn builder(scene: &Scene, dialect: Dialect) -> BodyBuilder {
    BodyBuilder::new(scene.method_signature("C", "m", &[], Type::INT), dialect)
}

#[test]
fn locals() {
    check_one(|_| Stmt::Ret(Local::from_index(9)), "is not a local of this body");
    check_one(|_| Stmt::Throw(e().into()), "e is read but never assigned");
    for (name, ty, message) in [
        ("x", Type::INT, "is declared twice"),
        ("y", Type::VOID, "has a type that locals of this dialect cannot have"),
        ("y", Type::WORD, "has a type that locals of this dialect cannot have"),
    ] {
        let mut it = guarded();
        let local = it.body.add_local(name, ty);
        reports(&it.scene, &it.body, Location::Local(local), message);
    }
    let mut it = guarded();
    it.body.set_input(x(), true);
    reports(&it.scene, &it.body, Location::Local(x()), "is an input");
}

#[test]
fn statements() {
    let assign = |value| Stmt::Assign(x(), value);
    let (key, default, targets) = (int(0), at(2), &[at(2); 2]);
    check_one(|scene| Stmt::Throw(dynamic_constant(scene).into()), "a dynamic constant must be");
    check_one(|_| assign(Value::Unary(UnaryOp::Not, key)), "only the textbook dialect");
    check_one(|_| assign(Value::NewMultiArray(Type::INT, &[])), "newmultiarray needs");
    check_one(|_| Stmt::Return(key), "a void method returns a value");
    check_one(|_| Stmt::TableSwitch { key, low: i32::MAX, targets, default }, "largest int");
    check_one(
        |_| Stmt::LookupSwitch { key, values: &[1], targets, default },
        "one target for each",
    );
    check_one(|_| Stmt::LookupSwitch { key, values: &[1, 1], targets, default }, "two cases");
    check_one(|_| phi(&[], targets), "one value for each predecessor");
}

#[test]
fn calls() {
    let call = |scene: &Scene, kind, receiver, parameters: &[Type]| {
        Invoke::new(kind, scene.method_signature("C", "f", parameters, Type::VOID), receiver, &[])
    };
    let (fixed, dispatched) = (InvokeKind::Static, InvokeKind::Virtual);
    check_one(|it| Stmt::Invoke(call(it, fixed, None, &[Type::INT])), "but is given 0");
    check_one(|it| Stmt::Invoke(call(it, dispatched, None, &[])), "needs a receiver");
    check_one(|it| Stmt::Invoke(call(it, fixed, Some(n()), &[])), "has no receiver");
    check_one(|it| Stmt::Assign(x(), call(it, fixed, None, &[]).into()), "of a void method");
}

#[test]
fn the_end_of_a_body() {
    let scene = Scene::new();
    let mut body = builder(&scene, Dialect::Jvm).finish().unwrap();
    reports(&scene, &body, Location::Body, "has no statements");
    let only = body.push(Stmt::Nop).unwrap();
    reports(&scene, &body, Location::Unit(0), "runs off the end");
    body.replace(only, Stmt::ReturnVoid).unwrap();
    reports(&scene, &body, Location::Unit(0), "must return a value");
}

#[test]
fn the_textbook_dialect() {
    let scene = Scene::new();
    let mut body = builder(&scene, Dialect::Textbook).finish().unwrap();
    body.validate(&scene).unwrap();
    let begin = body.push(Stmt::Breakpoint).unwrap();
    body.add_trap(Trap { exception: ClassName::ERROR, begin, end: None, handler: begin }).unwrap();
    let local = body.add_local("i", Type::INT);
    reports(&scene, &body, Location::Unit(0), "has no such statement");
    reports(&scene, &body, Location::Trap(0), "has no traps");
    reports(&scene, &body, Location::Local(local), "locals of this dialect cannot have");
}

#[test]
fn traps_and_bindings() {
    let handler = [set(1), Stmt::ReturnVoid, caught()];
    check(&handler, &[[2, 1, 3]], Location::Trap(0), "ends before it begins");
    check(&handler, &[[1, 2, 4]], Location::Trap(0), "does not start with @caughtexception");
    let unthrown = "can be reached without an exception";
    check(&[set(1), caught()], &[[1, 2, 2]], Location::Unit(2), unthrown);
    check(&[Stmt::Goto(at(2)), caught()], &[[1, 2, 2]], Location::Unit(2), unthrown);
    let parameter = |index, ty| Stmt::Identity(x(), Binding::Parameter(index, ty));
    check(&[Stmt::Nop, parameter(0, Type::INT)], &[], Location::Unit(2), "must be bound first");
    check(&[branch(at(0))], &[], Location::Unit(0), "where no jump leads");
    check_one(|_| parameter(1, Type::INT), "no parameter of this number and type");
    check_one(|_| parameter(0, Type::LONG), "no parameter of this number and type");
}

#[test]
fn phis() {
    let (values, start) = ([int(1), int(2)], [at(0)]);
    check_one(|_| phi(&[], &[]), "has no value for unit 0");
    check(&[phi(&values, &[at(0), at(0)])], &[], Location::Unit(1), "names a predecessor twice");
    check(&[phi(&values, &[at(0), at(2)])], &[], Location::Unit(1), "unit 2 does not lead");
    check(&[phi(&values[..1], &start), branch(at(2))], &[], Location::Unit(2), "past the phis");
    let mut it = guarded();
    it.body.push_front(phi(&[], &[])).unwrap();
    reports(&it.scene, &it.body, Location::Unit(0), "a phi at the entry");
}

#[test]
fn the_builder_refuses_a_label_without_a_statement() {
    let mut builder = builder(&Scene::new(), Dialect::Jvm);
    let end = builder.label();
    builder.push(Stmt::Goto(end));
    builder.bind(end);
    assert_eq!(builder.finish().unwrap_err(), UnboundLabel(end));
}
