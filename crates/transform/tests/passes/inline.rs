//! The rules of inlining that javac's output does not reach. `with_jdk` has the others.

use flowthrough_core::ir::{Class, Modifiers, Scene};
use flowthrough_transform::Pipeline;

const CLASSES: &str = "
    public class Caller extends java.lang.Object {
        static int f(int n) { byte b; b = staticinvoke <Callee: byte g(int)>(n); return b; }
    }
    public class Callee extends java.lang.Object {
        static int last;
        static byte g(int n) { byte copy; <Callee: int last> = n; copy = n; return copy; }
    }";

/// The caller after inlining, if `change` has been applied to the callee's class.
fn inlined(change: impl Fn(&Scene, &mut Class)) -> String {
    let mut scene = Scene::new();
    for mut class in flowthrough_jimple::parse(&scene, CLASSES).unwrap() {
        class.version = Some(52);
        if &scene[class.name] == "Callee" {
            change(&scene, &mut class);
        }
        scene.add_class(class).unwrap();
    }
    let caller = &scene.class(scene.class_name("Caller")).methods[0];
    let mut body = caller.body(&scene).unwrap().clone();
    "inline".parse::<Pipeline>().unwrap().validating(true).run(&scene, &mut body).unwrap();
    crate::listing(&scene, &body)
}

#[test]
fn a_result_is_still_narrowed() {
    let listing = inlined(|_, _| {});
    assert!(listing.contains("b = (byte) $t") && !listing.contains("invoke"), "{listing}");
}

#[test]
fn code_that_would_mean_something_else_stays() {
    let changes: [fn(&Scene, &mut Class); 6] = [
        |_, class| class.version = Some(53),
        |_, class| class.has_other_versions = true,
        |scene, class| class.root = Some(scene.symbol("other.jar")),
        |_, class| class.methods[0].modifiers |= Modifiers::STRICT,
        |_, class| class.methods[0].modifiers |= Modifiers::PRIVATE,
        |_, class| class.fields[0].modifiers |= Modifiers::FINAL,
    ];
    for (number, change) in changes.into_iter().enumerate() {
        assert!(inlined(change).contains("staticinvoke"), "change {number}");
    }
}
