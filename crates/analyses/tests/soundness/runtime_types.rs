//! Run-time types.

use flowthrough_analyses::*;
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::*;
use flowthrough_core::ir::*;

use crate::program::for_all;

#[test]
fn objects_have_the_claimed_types() {
    for_all(100_000, |program| {
        let scene = program.scene;
        let result = RuntimeTypes::new(scene, program.body).solve(&program.graph).unwrap();
        let interfaces = ["Tagged", "java.io.Serializable"].map(|it| scene.class_type(it));
        program.check_facts(&result, |known, state, unit| {
            let check = |&(local, claim): &(Local, RuntimeType)| {
                let actual = state.type_of(state.get(local));
                let proved = interfaces
                    .into_iter()
                    .filter(|&it| result.analysis().proves_cast(known, local, it));
                for ty in proved.chain([claim.bound()]) {
                    assert_eq!(scene.is_subtype(actual, ty), Some(true), "{local:?} at {unit:?}");
                }
                assert!(actual == Type::NULL || claim.exact().is_none_or(|it| it == actual));
            };
            known.iter().inspect(check).count()
        })
    });
}

const CLASSES: &str = "
    interface I extends java.lang.Object { public abstract void m(); }
    class A extends java.lang.Object implements I { public native void m(); }
    class B extends A { public final native void m(); }
    class C extends A {}
    final class D extends C {}
    class Orphan extends Missing {}";

/// The class whose method a last call on `x` runs, and the casts of `x` that are proved.
fn claims(parameter: &str, code: &str) -> String {
    let mut scene = Scene::new();
    for class in flowthrough_jimple::parse(&scene, CLASSES).unwrap() {
        scene.add_class(class).unwrap();
    }
    let text = format!(
        "static void f({parameter}, int) {{
            {parameter} p; java.lang.Object x; int n;
            p := @parameter0: {parameter}; n := @parameter1: int; x = p;
            {code} E: interfaceinvoke x.<I: void m()>(); Out: return;
        }}"
    );
    let body = flowthrough_jimple::parse_body(&scene, &text).unwrap();
    let graph = UnitGraph::exceptional(&scene, &body);
    let result = RuntimeTypes::new(&scene, &body).solve(&graph).unwrap();
    let (call, x) = (body.unit_at(body.unit_count() - 2), body.local_named("x").unwrap());
    let Some(known) = result.flow_before(call) else { return "unreached".into() };
    let target = result.analysis().target(&known, body.stmt(call).invoke().unwrap());
    let proved = ["I", "A", "B", "C", "Missing"].into_iter();
    let proved = proved.filter(|it| result.analysis().proves_cast(&known, x, scene.class_type(it)));
    let target = target.map_or("?", |it| &scene[it.signature.class]);
    format!("{target}: {}", proved.collect::<Vec<_>>().join(" "))
}

#[test]
fn trusts_only_what_the_jvm_enforces() {
    for (parameter, code, expected) in [
        ("I", "", "?: "),
        ("I[]", "x = p[0];", "?: "),
        ("Missing", "", "?: "),
        ("I", "x = (I) x;", "?: I"),
        ("I", "x = (Missing) x;", "?: Missing"),
        ("A", "", "?: I A"),
        ("B", "", "B: I A B"),
        ("C", "", "?: I A C"),
        ("D", "", "A: I A C"),
        ("B[]", "x = p[0];", "B: I A B"),
        ("I", "x = new C;", "A: I A C"),
        ("I", "x = new C; if n == 0 goto E; x = null;", "A: I A C"),
        ("I", "x = new C; if n == 0 goto E; x = new B;", "?: I A"),
        ("I", "n = x instanceof B; if n == 0 goto Out;", "B: I A B"),
        ("I", "n = x instanceof B; if n != 0 goto Out;", "?: "),
        ("C", "n = x instanceof B; if n == 0 goto Out;", "unreached"),
        ("Orphan", "n = x instanceof C; if n == 0 goto Out;", "?: I A C"),
    ] {
        assert_eq!(claims(parameter, code), expected, "{parameter}: {code}");
    }
}
