//! The limits of the format: jumps, code, the pool, strings and versions.

use flowthrough_core::ir::{Body, BodyError, Constant, Immediate, Scene, Stmt, Type};
use flowthrough_jvm::baf::{BafBody, Instruction};
use flowthrough_jvm::{ClassWriter, WrittenClass};

use crate::parsed::Parsed;
use crate::programs::{long_loop, scene_of};
use crate::{error, first, load, notices, write};

const TWO_METHODS: &str = "class T { static void f() { return; } static void g() { return; } }";

/// Adds a call that takes a constant, at the start.
fn consume(scene: &Scene, body: &mut Body, constant: Constant) {
    let field = scene.field_signature("Sink", "value", constant.ty(scene));
    let place = flowthrough_core::ir::Place::StaticField(field);
    body.push_front(Stmt::Store(place, Immediate::Constant(constant))).unwrap();
}

/// Rewrites [`TWO_METHODS`] of some version, with constants for `f` and one for `g`.
fn rewrite(version: u16, constants: impl Fn(&Scene) -> Vec<Constant>) -> (Parsed, WrittenClass) {
    let text = scene_of(TWO_METHODS);
    let scene =
        load(&ClassWriter::new(&text).with_version(version).write(first(&text)).unwrap().bytes);
    let mut lists = [constants(&scene), vec![Constant::Int(1 << 20)]].into_iter();
    let written = ClassWriter::new(&scene).write_with(first(&scene), |_, body| {
        lists.next().unwrap().into_iter().for_each(|it| consume(&scene, body, it));
        Ok(())
    });
    let written = written.unwrap();
    (Parsed::new(&written.bytes), written)
}

#[test]
fn jumps_are_widened_only_when_they_must_be() {
    let mut widths = Vec::new();
    for steps in (3273..3279).chain([6500]) {
        let bytes = write(&format!("class T {{ {} }}", long_loop(steps))).unwrap().bytes;
        let scene = load(&bytes);
        let (baf, code) = (
            BafBody::of(&scene, &first(&scene).methods[0]).unwrap(),
            Parsed::new(&bytes).code("f"),
        );
        let offset = |unit| baf.position(unit).offset.unwrap() as usize;
        let is_far = |&unit: &_| code.bytes[offset(unit)] == 200;
        for jump in baf.units().filter(is_far) {
            let target = baf.instruction(jump).target().unwrap();
            assert!(offset(jump).abs_diff(offset(target)) > 32_760);
            assert!(
                offset(target) == 0 || matches!(baf.instruction(target), Instruction::Load(..))
            );
        }
        widths.push(baf.units().filter(is_far).count());
    }
    assert!(widths.is_sorted() && widths[0] == 0 && widths[6] == 2, "{widths:?}");
}

#[test]
fn a_method_that_is_too_large_keeps_its_code_or_is_an_error() {
    let (file, written) = rewrite(52, |_| vec![Constant::Int(1000); 11_000]);
    let expected = "TooLarge: <T: void f()>: its code would take 66001 bytes, over the limit of 65535; its original code is kept";
    assert_eq!(notices(&written), [expected]);
    assert_eq!((file.code("f").bytes.len(), file.code("g").bytes.len()), (1, 6));
    assert!(!written.notices[0].is_failure());
    assert!(
        error(&format!("class T {{ {} }}", long_loop(6600))).contains("over the limit of 65535")
    );
}

#[test]
fn a_string_may_have_65535_bytes() {
    let with = |text: String| rewrite(52, |scene| vec![Constant::String(scene.string(&text))]);
    assert!(with("x".repeat(65_535)).1.notices.is_empty());
    // A NUL takes two bytes.
    let (file, written) = with("\0".repeat(32_768));
    assert!(notices(&written)[0].starts_with("TooLarge: <T: void f()>: 65536 bytes in one string"));
    assert!(written.bytes.len() < 300 && file.code("g").bytes.len() == 6);
}

#[test]
fn a_method_that_overflows_the_pool_leaves_it_to_the_others() {
    let methods: String = (0..5).map(|n| format!("static void f{n}() {{ return; }}")).collect();
    let scene = load(&write(&format!("class T {{ {methods} }}")).unwrap().bytes);
    let (mut counts, mut numbers) = ([10_000, 10_000, 10_000, 10_000, 100].into_iter(), 2..);
    let written = ClassWriter::new(&scene).write_with(first(&scene), |_, body| {
        let longs = numbers.by_ref().take(counts.next().unwrap());
        longs.for_each(|number| consume(&scene, body, Constant::Long(number)));
        Ok(())
    });
    let written = written.unwrap();
    let expected = "TooLarge: <T: void f3()>: the constant pool is full; its original code is kept";
    assert_eq!(notices(&written), [expected]);
    assert_eq!(Parsed::new(&written.bytes).code("f4").bytes.len(), 601);
}

#[test]
fn a_failed_edit_keeps_the_code_and_is_a_failure() {
    let scene = load(&write(TWO_METHODS).unwrap().bytes);
    let refuse = |method: &flowthrough_core::ir::Method, _: &mut Body| {
        Err(BodyError::new(&scene, method.signature, None, "no"))
    };
    let written = ClassWriter::new(&scene).write_with(first(&scene), refuse).unwrap();
    assert_eq!(notices(&written)[1], "Failed: <T: void g()>: no; its original code is kept");
    assert!(written.notices.iter().all(|it| it.is_failure() && it.keeps_original_code()));

    let mut moved = first(&scene).clone();
    moved.superclass = Some(scene.class_name("Other"));
    let error = ClassWriter::new(&scene).write_with(&moved, refuse).unwrap_err();
    assert!(error.cause.ends_with("cannot be kept, as the class has another name or superclass"));
}

#[test]
fn a_version_is_raised_as_far_as_the_code_needs() {
    let (file, written) = rewrite(48, |_| vec![Constant::Class(Type::STRING)]);
    let expected =
        "VersionRaised: T: a class literal needs class file version 49, so it is raised from 48";
    assert_eq!((file.version, notices(&written)), (49, vec![expected.into()]));
    let method_type =
        |scene: &Scene| vec![Constant::MethodType(scene.method_type(&[], Type::VOID))];
    assert_eq!([45, 51, 61].map(|version| rewrite(version, method_type).0.version), [51, 51, 61]);
}

#[test]
fn a_new_class_gets_the_lowest_version_that_allows_it() {
    let version = |text: &str| Parsed::new(&write(text).unwrap().bytes).version;
    let caller = "class T { static void f() { staticinvoke <I: void g()>(); return; } }";
    let interface = "interface I { public static void g() { return; } }";
    assert_eq!([caller, interface, &[caller, interface].concat()].map(version), [50, 52, 52]);

    let scene = scene_of(interface);
    let error = |major| {
        ClassWriter::new(&scene).with_version(major).write(first(&scene)).unwrap_err().to_string()
    };
    assert_eq!(
        error(51),
        "I: a static or default method of an interface needs class file version 52, not 51"
    );
    assert_eq!(error(17), "I: 17 is no class file version; Java 17 has 61");
}
