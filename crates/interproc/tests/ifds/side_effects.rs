//! Side effects, against a search of the program's text.

use std::collections::{BTreeSet, HashSet};

use flowthrough_core::ir::{Scene, Type};
use flowthrough_interproc::{CallGraph, CallSite, HeapLocation, Program, SideEffects};

use crate::jimple::{calls_from, method_named, scene_of};
use crate::random::Random;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Action {
    Read(usize),
    Write(usize),
    Call(usize),
    CallNative,
}

/// More than a set keeps inline.
const FIELDS: usize = 200;
const METHODS: usize = 40;

fn text_of(methods: &[Vec<Action>]) -> String {
    let fields: String = (0..FIELDS).map(|field| format!("static int f{field};")).collect();
    let statement = |action: &Action| match action {
        Action::Read(field) => format!("x = <A: int f{field}>;"),
        Action::Write(field) => format!("<A: int f{field}> = 1;"),
        Action::Call(method) => format!("staticinvoke <A: void m{method}()>();"),
        Action::CallNative => "staticinvoke <A: void outside()>();".to_owned(),
    };
    let method = |(number, actions): (usize, &Vec<Action>)| {
        let code: String = actions.iter().map(statement).collect();
        format!("static void m{number}() {{ int x; {code} return; }}")
    };
    let methods: String = methods.iter().enumerate().map(method).collect();
    let calls: String = (0..METHODS).map(|method| statement(&Action::Call(method))).collect();
    format!(
        "class A extends java.lang.Object {{ {fields} {methods} static native void outside();
         static void main() {{ {calls} return; }} }}"
    )
}

/// All that an action leads to.
fn closure(methods: &[Vec<Action>], action: Action) -> BTreeSet<Action> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![action]);
    while let Some(action) = pending.pop() {
        if let (true, Action::Call(method)) = (found.insert(action), action) {
            pending.extend(&methods[method]);
        }
    }
    found
}

fn sites(calls: &CallGraph<'_>, method: &str) -> Vec<CallSite> {
    let method = method_named(calls, method);
    calls.body(method).unwrap().units().map(|unit| CallSite { method, unit }).collect()
}

#[test]
fn effects_are_those_of_all_that_a_unit_reaches() {
    for seed in 0..10 {
        let random = &mut Random::of(seed);
        let mut action = |_| match random.below(100) {
            0 => Action::CallNative,
            1..12 => Action::Call(random.below(METHODS)),
            12..60 => Action::Read(random.below(FIELDS)),
            _ => Action::Write(random.below(FIELDS)),
        };
        let methods: Vec<Vec<_>> =
            (0..METHODS).map(|_| (0..10).map(&mut action).collect()).collect();
        let scene = scene_of(&text_of(&methods));
        let field =
            |it| HeapLocation::Static(scene.field_signature("A", &format!("f{it}"), Type::INT));
        let calls = calls_from(&scene, "main");
        let side_effects = SideEffects::new(&calls);
        for (method, actions) in methods.iter().enumerate() {
            for (site, &action) in sites(&calls, &format!("m{method}")).into_iter().zip(actions) {
                let (effects, expected) = (side_effects.of_unit(site), closure(&methods, action));
                let fields = |kind: fn(usize) -> Action| -> HashSet<_> {
                    (0..FIELDS).filter(|&it| expected.contains(&kind(it))).map(field).collect()
                };
                assert_eq!(HashSet::from_iter(effects.reads()), fields(Action::Read));
                assert_eq!(HashSet::from_iter(effects.writes()), fields(Action::Write));
                assert_eq!(effects.runs_unknown_code(), expected.contains(&Action::CallNative));
            }
        }
    }
}

const OBJECTS: &str = "
class Base extends java.lang.Object { int size; }
class A extends Base {
    static void clear(A) { A a; a := @parameter0: A; a.<A: int size> = 0; return; }
    static void fill(java.lang.Object[]) { java.lang.Object[] a; a := @parameter0: java.lang.Object[]; a[0] = null; return; }
    static void main() {
        A first, second; A[] all; int[] numbers; int n;
        first = new A;
        second = new A;
        all = newarray (A)[1];
        numbers = newarray (int)[1];
        staticinvoke <A: void clear(A)>(first);
        staticinvoke <A: void fill(java.lang.Object[])>(all);
        staticinvoke <Missing: void f()>();
        n = first.<Base: int size>;
        n = second.<Base: int size>;
        second = first;
        first = all[0];
        n = numbers[0];
        return;
    }
}";

/// For each of the three calls, the units after them that it may affect.
fn affected(calls: &CallGraph<'_>, side_effects: &SideEffects<'_>) -> Vec<Vec<usize>> {
    let effects: Vec<_> =
        sites(calls, "main").into_iter().map(|it| side_effects.of_unit(it)).collect();
    let by = |call: usize| {
        (7..effects.len()).filter(|&it| effects[call].may_affect(&effects[it])).collect()
    };
    (4..7).map(by).collect()
}

fn objects() -> Scene {
    scene_of(&OBJECTS.replace("second = first;", "nop;"))
}

#[test]
fn inherited_fields_and_covariant_arrays_are_one_location() {
    let scene = objects();
    let calls = calls_from(&scene, "main");
    let expected = [vec![7, 8], vec![10], vec![7, 8, 10, 11]];
    assert_eq!(affected(&calls, &SideEffects::new(&calls)), expected);
}

#[test]
fn points_to_tells_objects_apart_unless_they_may_be_one() {
    for (scene, expected) in [(objects(), &[7][..]), (scene_of(OBJECTS), &[7, 8])] {
        let main = scene.method_signature("A", "main", &[], Type::VOID);
        let points_to = Program::from_methods(&scene, [main]).points_to().unwrap();
        let side_effects = SideEffects::with_points_to(&points_to);
        assert_eq!(affected(points_to.call_graph(), &side_effects)[0], expected);
    }
}
