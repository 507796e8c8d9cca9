//! The stack code that particular bodies are lowered to, and those that are refused.

use std::fmt::Write;

use flowthrough_core::ir::{Body, Operation, Scene};
use flowthrough_jvm::ClassWriter;
use flowthrough_jvm::baf::{BafBody, Instruction};

use crate::assembler::{Assembler, scene_of, with};
use crate::expected::check_file;
use crate::round_trips::rewritten;
use crate::{case_path, cases, method};

/// The scene of the one class in some Jimple, once it is written.
fn written(text: &str) -> Result<Scene, String> {
    let scene = Scene::new();
    let class = flowthrough_jimple::parse(&scene, text).unwrap().remove(0);
    scene_of(&ClassWriter::new(&scene).write(&class).map_err(|it| it.to_string())?.bytes)
}

fn listings(scene: &Scene) -> String {
    let listing = |method| {
        let body = BafBody::of(scene, method).unwrap();
        format!("{}\n{}\n", &scene[body.signature().name], body.display(scene))
    };
    scene.concrete_methods().map(listing).collect()
}

fn instructions(scene: &Scene, class: &str, name: &str) -> Vec<Instruction> {
    let body = BafBody::of(scene, method(scene, class, name)).unwrap();
    body.units().map(|unit| body.instruction(unit)).collect()
}

#[test]
fn each_rule_gives_the_expected_code() {
    let text = std::fs::read_to_string(case_path("Lowering.jimple")).unwrap();
    check_file("Lowering.baf", &listings(&written(&text).unwrap()));
}

#[test]
fn compiled_methods_keep_their_lines_and_names_and_do_not_grow() {
    let describe = |scene: &Scene, name: &str| {
        let method = method(scene, "Typed", name);
        let (baf, body) = (BafBody::of(scene, method).unwrap(), method.body(scene).unwrap());
        let mut lines: Vec<_> = baf.units().map(|unit| baf.position(unit).line).collect();
        let mut names: Vec<_> =
            body.locals().filter_map(|it| body.source_name(it)).map(String::from).collect();
        lines.sort();
        lines.dedup();
        names.sort();
        names.dedup();
        (lines, names, baf.position(baf.units().last().unwrap()).offset)
    };
    let (before, after) = (&cases(), &rewritten(&cases(), "Typed", |_| {}));
    let mut growth = 0;
    for name in ["constants", "widths", "joins", "reuse", "reopen", "linked", "stacked"] {
        let (old, new) = (describe(before, name), describe(after, name));
        assert_eq!((old.0, old.1), (new.0, new.1), "{name}");
        growth += i64::from(new.2.unwrap()) - i64::from(old.2.unwrap());
    }
    assert!(growth <= 0, "{growth} bytes");
}

#[test]
fn a_cast_that_the_lifter_adds_is_not_written() {
    // Either an `A` or a `B`, of which nothing is known, is passed for a `C`.
    let mut class = Assembler::default();
    let take = with(184, class.method_reference("Library", "take", "(LC;)V"));
    let choice = [vec![26], with(153, 7), vec![43], with(167, 4), vec![44]].concat();
    class.method("f", "(ILA;LB;)V", &[choice, take, vec![177]].concat(), &[]);
    let scene = &class.into_scene();
    let casts =
        |body: &Body| body.units().filter(|&it| body.operation(it) == Operation::Cast).count();
    assert_eq!(casts(method(scene, "T", "f").body(scene).unwrap()), 1);
    let code = instructions(&rewritten(scene, "T", |_| {}), "T", "f");
    assert!(!code.iter().any(|it| matches!(it, Instruction::CheckCast(_))), "{code:?}");
}

#[test]
fn a_slot_that_is_emptied_before_a_call_still_is() {
    let mut class = Assembler::default();
    let take = with(184, class.method_reference("Library", "take", "(LA;)V"));
    class.method("f", "(LA;)V", &[vec![42, 1, 75], take, vec![177]].concat(), &[]);
    let scene = &class.into_scene();
    let written = &rewritten(scene, "T", |_| {});
    assert_eq!(instructions(written, "T", "f")[..3], instructions(scene, "T", "f")[..3]);
}

#[test]
fn a_value_from_the_stack_is_not_kept_in_a_slot_through_a_call() {
    // As Clojure dispatches: the argument is released, and the stack alone holds what it leads to.
    let mut class = Assembler::default();
    let next = with(184, class.method_reference("Library", "next", "(LA;)LA;"));
    let take = with(184, class.method_reference("Library", "take", "(LA;)V"));
    let code = [vec![42, 1, 75], next, vec![89], with(198, 7), take, vec![177, 177]];
    class.method("f", "(LA;)V", &code.concat(), &[]);
    let code = instructions(&rewritten(&class.into_scene(), "T", |_| {}), "T", "f");
    let take = code.iter().rposition(|it| matches!(it, Instruction::Invoke { .. })).unwrap();
    let is_emptied = matches!(code[..take],
        [.., Instruction::Load(_, loaded), Instruction::Push(_), Instruction::Store(_, emptied)]
            if loaded == emptied);
    assert!(is_emptied, "{code:?}");
}

#[test]
fn what_cannot_be_written_is_refused_with_its_place() {
    let untyped = written("static int f(int a) { b = a; return b; }").err().unwrap();
    assert!(untyped.contains("int f(int)") && untyped.contains("b needs a Java type"), "{untyped}");

    let scene = &cases();
    let class = scene.class(scene.class_name("Typed"));
    let in_ssa = ClassWriter::new(scene).write_with(class, |_, body| {
        flowthrough_ssa::into_ssa(scene, body, Default::default()).unwrap();
        Ok(())
    });
    let notice = in_ssa.unwrap().notices[0].to_string();
    assert!(notice.contains("widths") && notice.contains("unit 10: a phi cannot"), "{notice}");
}

#[test]
fn many_locals_share_few_slots() {
    let mut text = String::from("static int f(int a) {\nint x0 = a\n");
    for next in 1..100_000 {
        writeln!(text, "int x{next} = x{}", next - 1).unwrap();
    }
    let scene = written(&(text + "return x99999\n}")).unwrap();
    assert_eq!(instructions(&scene, "Main", "f").len(), 2);

    let mut text = String::from("static void f() {\n");
    for next in 0..5000 {
        writeln!(text, "int x{next} = <A: int source>\nl{next}: if x{next} < 0 goto l{next}")
            .unwrap();
    }
    let scene = written(&(text + "return\n}")).unwrap();
    assert_eq!(BafBody::of(&scene, method(&scene, "Main", "f")).unwrap().max_locals(), 1);
}

#[test]
fn more_live_locals_than_slots_are_refused() {
    let mut text = String::from("static void f() {\n");
    (0..40_000).for_each(|it| writeln!(text, "long x{it} = <A: long source>").unwrap());
    text.push_str("again: if 1 > 2 goto again\n");
    (0..40_000).for_each(|it| writeln!(text, "<A: long sink> = x{it}").unwrap());
    let error = written(&(text + "return\n}")).err().unwrap();
    assert!(error.contains("void f()") && error.contains("too large"), "{error}");
}
