//! Stack map frames, and code that the verifier would refuse.

use flowthrough_jvm::{ClassWriter, NoticeKind};

use crate::parsed::Parsed;
use crate::programs::{AS_BASE, AS_MIDDLE, LIBRARY, join, joins, scene_of};
use crate::{error, first, load, write};

/// The last type in the last frame of a method, which in these programs is that of `x`.
fn joined(file: &Parsed, method: &str) -> String {
    let frames = file.frames(method);
    let mut words = frames.last().unwrap().split(' ');
    words.rfind(|it| !["", "|", "top"].contains(it)).unwrap().into()
}

#[test]
fn a_join_has_the_type_that_its_uses_need_whichever_classes_are_missing() {
    for library in ["", LIBRARY] {
        let file = Parsed::new(&write(&(joins(false) + library)).unwrap().bytes);
        let found = ["one", "any", "elements", "length", "lower"].map(|it| joined(&file, it));
        assert_eq!(found, ["Base", "java/lang/Object", "[LBase;", "[Ljava/lang/Object;", "Middle"]);
    }
}

#[test]
fn needs_that_a_missing_class_hides_the_order_of_are_not_guessed_at() {
    assert_eq!(
        joined(&Parsed::new(&write(&(joins(true) + LIBRARY)).unwrap().bytes), "both"),
        "Middle"
    );
    let expected = "<T: void both(boolean)>: a stack map frame needs the class ";
    let found = error(&joins(true));
    assert!(
        ["A", "B"].map(|it| format!("{expected}{it}, which is missing")).contains(&found),
        "{found}"
    );
    // `Middle` is missing, but it is known to be the superclass of both.
    let known = joins(true) + "class A extends Middle {} class B extends Middle {}";
    assert_eq!(joined(&Parsed::new(&write(&known).unwrap().bytes), "both"), "Middle");
}

#[test]
fn the_frames_of_the_input_stand_in_for_missing_classes() {
    let method = |uses: &[&str]| join("f", ["A", "B", "Middle"], &uses.concat());
    let rewritten = |before: &[&str]| {
        let scene =
            load(&write(&format!("class T {{ {} }} {LIBRARY}", method(before))).unwrap().bytes);
        let text = format!("class T {{ {} }}", method(&[AS_MIDDLE, AS_BASE]));
        let mut class = first(&scene).clone();
        class.methods = flowthrough_jimple::parse(&scene, &text).unwrap().remove(0).methods;
        ClassWriter::new(&scene).write(&class).unwrap()
    };
    let proved = rewritten(&[AS_BASE, AS_MIDDLE]);
    assert_eq!(
        (joined(&Parsed::new(&proved.bytes), "f"), proved.notices),
        ("Middle".into(), vec![])
    );

    let unproved = rewritten(&[AS_BASE]);
    assert_eq!(joined(&Parsed::new(&unproved.bytes), "f"), "Base");
    let [notice] = &unproved.notices[..] else { panic!("{:?}", unproved.notices) };
    assert!(
        notice.kind == NoticeKind::MissingClass
            && notice.keeps_original_code()
            && !notice.is_failure()
    );
}

#[test]
fn frames_are_short_and_leave_out_dead_slots() {
    let file = Parsed::new(&write(&joins(false)).unwrap().bytes);
    assert!(!file.frames("dead").concat().contains("Object"), "{:?}", file.frames("dead"));
    assert_eq!(file.frames("caught"), ["stack java/lang/Throwable"]);
    assert_eq!(
        file.code("caught").traps.iter().map(|it| it[3] == 0).collect::<Vec<_>>(),
        [false, false, true]
    );
    assert_eq!(file.code("caught").max_stack, 1);
    let constructor = file.frames("<init>");
    assert!(constructor[0] == "same" && constructor[1].contains("new@"), "{constructor:?}");
}

#[test]
fn an_array_is_cloned_as_an_array() {
    let file = Parsed::new(&write(&joins(false)).unwrap().bytes);
    let code = file.code("copy").bytes;
    let follow =
        |bytes: &[u8]| &file.constants[usize::from(u16::from_be_bytes([bytes[0], bytes[1]]))];
    let call = code.iter().rposition(|&opcode| opcode == 182).unwrap();
    assert_eq!(follow(follow(follow(&code[call + 1..]))), b"[Ljava/lang/Object;");
}

#[test]
fn an_old_class_has_no_frames_and_so_needs_no_class() {
    let scene = scene_of(&joins(true));
    let file =
        Parsed::new(&ClassWriter::new(&scene).with_version(49).write(first(&scene)).unwrap().bytes);
    assert_eq!((file.version, file.frames("both")), (49, vec![]));
}

#[test]
fn code_that_would_not_verify_is_refused() {
    let cases = [
        ("static A f() { A a; a = new A; return a; }", "constructor has not been called"),
        ("void <init>() { r := @this; return; }", "returns without calling another"),
        (
            "static void f() { A a; a = new A; specialinvoke a.<Base: void <init>()>(); return; }",
            "<Base: void <init>()> is called on an object that it cannot construct",
        ),
        ("static void f(Base b) { virtualinvoke b.<A: void f()>(); return; }", "Base"),
    ];
    for (method, cause) in cases {
        let found = error(&format!("class T {{ {method} }} {LIBRARY}"));
        assert!(found.starts_with("<T: ") && found.contains(cause), "{found}");
    }
}

#[test]
fn an_edit_that_breaks_the_types_is_caught() {
    use flowthrough_core::ir::{Immediate, Stmt};
    let text = "class T { static java.lang.String f(int[] a, java.lang.String s) { return s; } }";
    let scene = load(&write(text).unwrap().bytes);
    let written = ClassWriter::new(&scene).write_with(first(&scene), |_, body| {
        let (last, array) = (body.units().next_back().unwrap(), body.parameter_local(0).unwrap());
        body.replace(last, Stmt::Return(Immediate::Local(array))).unwrap();
        Ok(())
    });
    let notice = written.unwrap().notices.remove(0);
    assert!(
        notice.is_failure()
            && notice.cause.starts_with("a value of type int[] is used as a java.lang.String"),
        "{notice}"
    );
}

#[test]
fn a_need_travels_back_through_thousands_of_joins() {
    let step = |n| format!("if c == 0 goto l{n}; x = <Values: B b>; l{n}:\n");
    let uses = (0..5000).map(step).collect::<String>() + AS_BASE;
    let text = format!("class T {{ {} }}", join("f", ["A", "B", "Middle"], &uses));
    let frames = Parsed::new(&write(&text).unwrap().bytes).frames("f");
    assert_eq!(frames[0], "append Base");
    assert!(frames.len() == 5001 && frames[1..].iter().all(|it| it == "same"));
}
