//! Subtyping and the hierarchy's queries. Dispatch is held against the JVM in the `jvm` crate.
#![cfg(feature = "ir")]

use flowthrough_core::ir::{
    Class, ClassKind, ClassName, Method, Modifiers, Resolution, Scene, Subtypes, Type,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Names that start with `I` are interfaces.
fn add(scene: &mut Scene, name: &str, parents: impl IntoIterator<Item: AsRef<str>>) {
    let mut class = Class::new(scene.class_name(name));
    if name.starts_with('I') {
        class.modifiers = Modifiers::INTERFACE;
    }
    for parent in parents {
        match scene.class_name(parent.as_ref()) {
            id if parent.as_ref().starts_with('I') => class.interfaces.push(id),
            id => class.superclass = Some(id),
        }
    }
    scene.add_class(class).unwrap();
}

/// Classes, each followed by its direct supertypes.
fn scene_of(classes: &str) -> Scene {
    let mut scene = Scene::new();
    for mut words in classes.split(", ").map(|it| it.split(' ')) {
        add(&mut scene, words.next().unwrap(), words);
    }
    scene
}

fn ty(scene: &Scene, text: &str) -> Type {
    match text.strip_suffix("[]") {
        Some(element) => ty(scene, element).array().unwrap(),
        None => Type::from_keyword(text).unwrap_or_else(|| scene.class_type(text)),
    }
}

fn texts(scene: &Scene, names: impl IntoIterator<Item = ClassName>) -> String {
    names.into_iter().map(|it| &scene[it]).collect::<Vec<_>>().join(" ")
}

#[test]
fn subtyping_follows_instanceof() {
    let scene = scene_of("I, IJ I, A, B A IJ, Orphan Gone I, Half A IGone");
    let yes = "B A, B I, IJ I, I java.lang.Object, int int, null_type B[], B[] I[], Orphan I, \
        int[] java.lang.Cloneable, int[][] java.io.Serializable[], Gone java.lang.Object, \
        java.lang.ArrayIndexOutOfBoundsException java.lang.RuntimeException, \
        java.lang.NoSuchFieldError java.io.Serializable";
    let no = "A B, A I, I A, byte int, int java.lang.Object, null_type int, A null_type, A[] B[], \
        byte[] int[], int[] java.lang.Object[], B[] I, Gone A[], B Gone, Half B, Gone Orphan, \
        Gone java.lang.String, java.lang.VerifyError java.lang.Exception";
    let hidden = "Orphan A, Orphan IJ, Half I, Half Gone, Gone A, Gone[] A[], unknown int";
    for (pairs, expected) in [(yes, Some(true)), (no, Some(false)), (hidden, None)] {
        for (left, right) in pairs.split(", ").map(|it| it.split_once(' ').unwrap()) {
            assert_eq!(
                scene.is_subtype(ty(&scene, left), ty(&scene, right)),
                expected,
                "{left} {right}"
            );
        }
    }
}

#[test]
fn supertypes_and_subtypes_come_in_a_fixed_order() {
    let mut scene = scene_of("I, IJ I, A I, C A, B A IJ, Orphan Gone, L A");
    let [i, a, b, library] = ["I", "A", "B", "L"].map(|it| scene.class_name(it));
    scene.class_mut(library).kind = ClassKind::Library;
    assert_eq!(texts(&scene, scene.supertypes(b)), "B IJ I java.lang.Object A");
    assert_eq!(texts(&scene, scene.superclasses(b)), "B A java.lang.Object");
    assert_eq!(texts(&scene, scene.subtypes().direct(a).to_vec()), "B C");
    assert_eq!(texts(&scene, scene.subtypes().all(i)), "I A IJ B C");
    assert_eq!(scene.subtypes().all(ClassName::OBJECT).count(), 8);
    assert_eq!(texts(&scene, Subtypes::among(&scene, scene.library_class_names()).all(i)), "I A L");
}

#[test]
fn answers_follow_edits() {
    let mut scene = scene_of("A, C B");
    let [a, b, c] = ["A", "B", "C"].map(|it| scene.class_name(it));
    let ask = |it: &Scene| (it.is_subtype(c.into(), a.into()), it.subtypes().all(a).count());
    assert_eq!(ask(&scene), (None, 1));
    add(&mut scene, "B", ["A"]);
    assert_eq!(ask(&scene), (Some(true), 3));
    scene.class_mut(b).superclass = Some(ClassName::OBJECT);
    assert_eq!(ask(&scene), (Some(false), 1));
}

#[test]
fn a_cycle_is_an_error_and_hides_the_answers() {
    for _ in 0..20 {
        let scene = scene_of("A B, B C, C A, D B, I I, E I, Fine");
        let check = |name: &str, cycle: &str| {
            let class = scene.class_name(name);
            assert_eq!(scene.is_subtype(class.into(), ty(&scene, "Fine")), None);
            assert_eq!(scene.is_subclass(class, scene.class_name("Fine")), None);
            assert_eq!(scene.is_subclass(scene.class_name("Fine"), class), Some(false));
            let method = scene.resolve_method(scene.method_signature(name, "m", &[], Type::VOID));
            assert!(matches!(method, Resolution::Hidden { .. }));
            let expected = format!("{name}: its supertypes form a cycle: {cycle}");
            assert_eq!(scene.try_class(class).unwrap_err().to_string(), expected);
        };
        std::thread::scope(|threads| {
            threads.spawn(|| check("A", "A -> B -> C -> A"));
            threads.spawn(|| check("D", "B -> C -> A -> B"));
            check("E", "I -> I");
        });
    }
}

#[test]
fn deep_and_tangled_hierarchies_need_no_recursion() {
    const DEPTH: usize = 20_000;
    let mut scene = scene_of("C0, I0, IJ0, Other");
    for level in 1..=DEPTH {
        let [class, left, right] = ["C", "I", "IJ"].map(|it| format!("{it}{}", level - 1));
        add(&mut scene, &format!("I{level}"), [&left, &right]);
        add(&mut scene, &format!("IJ{level}"), [&left, &right]);
        add(&mut scene, &format!("C{level}"), [&class, &left]);
    }
    let bottom = ty(&scene, &format!("C{DEPTH}"));
    for (top, expected) in [("C0", true), ("IJ0", true), ("Other", false)] {
        assert_eq!(scene.is_subtype(bottom, ty(&scene, top)), Some(expected));
    }
    assert!(scene.application_class_names().all(|it| scene.try_class(it).is_ok()));
}

#[test]
fn a_missing_class_is_told_from_a_missing_member() {
    let mut scene = scene_of("I, A I, B Gone I");
    let signature =
        |scene: &Scene, class, name| scene.method_signature(class, name, &[], Type::INT);
    let default = signature(&scene, "I", "m");
    scene.class_mut(default.class).methods.push(Method::new(default, Modifiers::PUBLIC));
    let resolve = |class, name| scene.resolve_method(signature(&scene, class, name));
    assert_eq!(resolve("A", "m").found().unwrap().signature, default);
    assert!(matches!(resolve("A", "other"), Resolution::NotFound));
    assert!(matches!(
        resolve("A", "hashCode"),
        Resolution::Hidden { phantom: ClassName::OBJECT, .. }
    ));
    assert!(
        matches!(resolve("B", "m"), Resolution::Hidden { phantom, .. } if &scene[phantom] == "Gone")
    );
    assert_eq!(resolve("B", "m").candidate().unwrap().signature, default);
    let field = |class| scene.resolve_field(scene.field_signature(class, "f", Type::INT));
    assert!(matches!((field("A"), field("B")), (Resolution::NotFound, Resolution::Hidden { .. })));
}

#[test]
fn only_the_native_methods_of_handles_take_any_types() {
    let flags = Modifiers::PUBLIC | Modifiers::NATIVE | Modifiers::VARARGS;
    for (name, flags, expected) in [
        ("java.lang.invoke.VarHandle", flags, true),
        ("java.lang.invoke.VarHandle", Modifiers::PUBLIC | Modifiers::VARARGS, false),
        ("Other", flags, false),
    ] {
        let mut scene = scene_of(&format!("{name}, Sub {name}"));
        let declared =
            scene.method_signature(name, "get", &[ty(&scene, "java.lang.Object[]")], Type::OBJECT);
        scene.class_mut(declared.class).methods.push(Method::new(declared, flags));
        let call = scene.method_signature(name, "get", &[Type::INT], Type::LONG);
        let target = scene.dispatch(scene.class_name("Sub"), call).found();
        assert_eq!(target.map(|it| it.signature), expected.then_some(declared));
    }
}

const NAMES: [&str; 8] = ["I0", "I1", "I2", "I3", "C4", "C5", "C6", "C7"];

/// The interfaces that `mask` picks among the earlier ones, and for a class at most one class.
fn parents(index: usize, mask: u8) -> impl Iterator<Item = usize> {
    let picked = move |it: &usize| mask >> it & 1 == 1;
    (0..index.min(4)).filter(picked).chain((4..index).rfind(picked))
}

fn reaches(masks: &[u8; 8], from: usize, to: usize) -> bool {
    from == to || parents(from, masks[from]).any(|parent| reaches(masks, parent, to))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// With all classes the answer is reachability, and with fewer it is that or hidden.
    #[test]
    fn subtyping_is_reachability(masks: [u8; 8], missing in prop_oneof![Just(0u8), any::<u8>()]) {
        let mut scene = Scene::new();
        for index in (0..8).filter(|it| missing >> it & 1 == 0) {
            add(&mut scene, NAMES[index], parents(index, masks[index]).map(|it| NAMES[it]));
        }
        for (from, to) in (0..64).map(|it| (it / 8, it % 8)) {
            let (class, ancestor) = (scene.class_name(NAMES[from]), scene.class_name(NAMES[to]));
            let is_subtype = reaches(&masks, from, to);
            for (answer, expected) in [
                (scene.is_subtype(class.into(), ancestor.into()), is_subtype),
                (scene.is_subclass(class, ancestor), is_subtype && (to >= 4 || from == to)),
            ] {
                prop_assert!(answer == Some(expected) || answer.is_none() && missing != 0);
            }
        }
    }
}
