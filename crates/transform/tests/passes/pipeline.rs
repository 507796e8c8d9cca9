//! Composing passes, and finding them by name.

use flowthrough_core::ir::*;
use flowthrough_transform::{Pass, PassError, Pipeline, pass_fn, passes};

fn body(scene: &Scene) -> Body {
    flowthrough_jimple::parse_body(scene, "int f(int n) { nop; nop; nop; return n; }").unwrap()
}

fn remove_one_nop() -> impl Pass {
    pass_fn("remove-one-nop", |_, body| {
        let nop = body.units().find(|&unit| body.stmt(unit) == Stmt::Nop);
        Ok(nop.map(|nop| body.remove(nop)).transpose()?.is_some())
    })
}

#[test]
fn repetition_ends_at_a_fixed_point_or_at_its_bound() {
    let scene = Scene::new();
    for (rounds, left) in [(0, 3), (1, 2), (2, 1), (usize::MAX, 0)] {
        let mut body = body(&scene);
        let changed =
            Pipeline::new().then(remove_one_nop()).repeated(rounds).run(&scene, &mut body);
        assert_eq!(changed.unwrap(), rounds > 0);
        assert_eq!(body.units().filter(|&unit| body.stmt(unit) == Stmt::Nop).count(), left);
    }
}

#[test]
fn an_error_names_the_pass_at_fault() {
    let scene = Scene::new();
    let refuse = Pipeline::new().then(pass_fn("refuse", |_, _| Err(PassError::message("no"))));
    let error = Pipeline::ssa().then(refuse).run(&scene, &mut body(&scene)).unwrap_err();
    assert_eq!(error.to_string(), "pass `refuse`: no");

    let spoil =
        pass_fn("spoil", |_, body| Ok(body.remove(body.last_unit().unwrap()).map(|()| true)?));
    let pipeline = Pipeline::new().then(remove_one_nop()).then(spoil).then(remove_one_nop());
    assert!(pipeline.run(&scene, &mut body(&scene)).is_ok());
    let error = pipeline.validating(true).run(&scene, &mut body(&scene)).unwrap_err();
    assert_eq!(error.pass(), Some("spoil"));
    assert!(error.cause().is::<InvalidBody>());
}

#[test]
fn stock_passes_parse_from_their_own_names() {
    for name in passes::all()
        .iter()
        .map(|pass| pass.name())
        .filter(|it| !["none", "ssa", "optimize", "optimize-size"].contains(it))
    {
        assert_eq!(format!("{:?}", name.parse::<Pipeline>().unwrap()), format!("[{name:?}]"));
    }
    assert!("none".parse::<Pipeline>().unwrap().is_empty());
    let pipeline: Pipeline = "ssa, null-tests".parse().unwrap();
    assert_eq!(format!("{pipeline:?}"), r#"["into-ssa", "out-of-ssa", "null-tests"]"#);
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    let error = |names: &str| names.parse::<Pipeline>().unwrap_err().to_string();
    assert_eq!(error("ssa,optimise"), "there is no pass `optimise`; did you mean `optimize`?");
    assert_eq!(error("casts"), "there is no pass `casts`; did you mean `redundant-casts`?");
    assert_eq!(error("ssa,"), "there is no pass ``");
}

#[test]
fn lines_and_source_names_survive() {
    let scene = Scene::new();
    let text = "int f(int n) { int unused; k = 2; t = n * k; x = t; y = x + x; return y; }";
    let mut body = flowthrough_jimple::parse_body(&scene, text).unwrap();
    body.rename_local(body.local_named("x").unwrap(), "x", Some("twice"));
    for (line, unit) in (1..).zip(body.units().rev().collect::<Vec<_>>()) {
        body.set_position(unit, Position { line: Some(line), offset: None });
    }
    Pipeline::optimize().run(&scene, &mut body).unwrap();
    let lines = body.units().rev().take(4).map(|unit| body.position(unit).line.unwrap());
    assert_eq!(lines.collect::<Vec<_>>(), [1, 2, 3, 4]);
    assert_eq!(body.source_name(body.local_named("x").unwrap()), Some("twice"));
    assert_eq!(["k", "unused"].map(|name| body.local_named(name)), [None; 2]);
}

#[test]
fn an_implied_cast_stands_in_for_no_check() {
    let scene = &flowthrough_testing::generator::scene();
    let tagged = scene.class_type("Tagged");
    let signature = scene.method_signature("Main", "f", &[Type::OBJECT], Type::VOID);
    let mut builder = BodyBuilder::new(signature, Dialect::Jvm);
    let object = builder.parameter("object", 0, Type::OBJECT);
    let [trusted, first, second] =
        ["trusted", "first", "second"].map(|it| builder.local(it, tagged));
    builder.implied_cast(trusted, tagged, object.into());
    let check = builder.assign(first, Value::Cast(tagged, trusted.into()));
    let other = builder.assign(second, Value::Cast(tagged, object.into()));
    builder.push(Stmt::ReturnVoid);
    let mut body = builder.finish().unwrap();
    let pipeline: Pipeline = "redundant-casts,common-subexpressions".parse().unwrap();
    pipeline.run(scene, &mut body).unwrap();
    assert_eq!([check, other].map(|unit| body.operation(unit)), [Operation::Cast; 2]);
}

#[test]
fn an_implied_cast_stays_one_in_a_body_that_is_rebuilt() {
    let scene = &flowthrough_testing::generator::scene();
    let tagged = scene.class_type("Tagged");
    let signature = scene.method_signature("Main", "f", &[Type::OBJECT], tagged);
    let mut builder = BodyBuilder::new(signature, Dialect::Jvm);
    let object = builder.parameter("object", 0, Type::OBJECT);
    let trusted = builder.local("trusted", tagged);
    builder.implied_cast(trusted, tagged, object.into());
    builder.push(Stmt::Return(trusted.into()));
    let body = builder.finish().unwrap();
    let mut probes = flowthrough_transform::instrument::Instrumentation::new(scene, &body);
    probes.at_entry(|code| code.push(Stmt::Nop));
    let rebuilt = probes.finish().unwrap();
    assert!(rebuilt.is_implied_cast(rebuilt.unit_at(2)));
}

#[test]
fn a_null_from_bytecode_still_releases_its_object() {
    let scene = Scene::new();
    let text = "static void f() { java.lang.Object a, b; a = null; b = null; return; }";
    let mut body = flowthrough_jimple::parse_body(&scene, text).unwrap();
    let [lifted, added] = [0, 1].map(|index| body.unit_at(index));
    body.set_position(lifted, Position { line: None, offset: Some(1) });
    Pipeline::optimize().run(&scene, &mut body).unwrap();
    assert!(body.contains(lifted) && !body.contains(added));
}
