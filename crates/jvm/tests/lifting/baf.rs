//! Baf: its text, its graph and the depth of its stack.

use flowthrough_core::flow::ForwardFlowAnalysis;
use flowthrough_core::graph::DirectedGraph;
use flowthrough_core::ir::{Method, Modifiers, Scene};
use flowthrough_jvm::baf::{BafBody, Depth, Instruction, StackDepth};

use crate::assembler::Assembler;
use crate::expected::check_file;
use crate::{cases, method};

fn depths_after(scene: &Scene, body: &BafBody) -> Vec<Depth> {
    let result = StackDepth::new(scene, body).solve(body).unwrap();
    body.units().filter_map(|unit| result.flow_after(unit)).collect()
}

#[test]
fn the_greatest_depth_is_what_the_compiler_declared() {
    let scene = cases();
    assert!(scene.concrete_methods().count() > 40);
    for method in scene.concrete_methods() {
        let (body, name) = (BafBody::of(&scene, method).unwrap(), scene.display(method.signature));
        let words = depths_after(&scene, &body).into_iter().map(|depth| match depth {
            Depth::Words(words) => words,
            other => panic!("{name}: {other:?}"),
        });
        assert_eq!(words.max(), Some(body.max_stack().into()), "{name}");
    }
}

#[test]
fn paths_with_different_depths_are_inconsistent() {
    let mut class = Assembler::default();
    // iload_0, ifeq +4, iconst_1, return
    class.method("f", "(I)V", &[26, 153, 0, 4, 4, 177], &[]);
    let scene = class.into_scene();
    let body = BafBody::of(&scene, method(&scene, "T", "f")).unwrap();
    let expected = [Depth::Words(1), Depth::Words(0), Depth::Words(1), Depth::Inconsistent];
    assert_eq!(depths_after(&scene, &body), expected);
}

#[test]
fn a_ret_leads_behind_the_calls_of_its_subroutine() {
    let scene = cases();
    let body = BafBody::of(&scene, method(&scene, "Subroutines", "run")).unwrap();
    let count = |slot| {
        let ret = body.units().find(|&it| body.instruction(it) == Instruction::Ret(slot));
        body.successors(ret.unwrap()).count()
    };
    assert_eq!((count(2), count(3)), (3, 2));
}

#[test]
fn baf_prints() {
    let scene = cases();
    let methods = [("Subroutines", "run"), ("Typed", "reuse"), ("Typed", "stacked")];
    let texts = methods.map(|(class, name)| {
        let body = BafBody::of(&scene, method(&scene, class, name)).unwrap();
        format!("{}\n{}", scene.display(body.signature()), body.display(&scene))
    });
    check_file("listings.baf", &texts.join("\n"));
}

#[test]
fn a_method_without_bytecode_has_no_baf() {
    let scene = Scene::new();
    let signature = scene.method_signature("C", "f", &[], scene.class_type("C"));
    let error = BafBody::of(&scene, &Method::new(signature, Modifiers::NONE)).unwrap_err();
    assert_eq!(error.to_string(), "<C: C f()>: it has no bytecode");
}
