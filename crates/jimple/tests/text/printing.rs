//! The choices that the printers give.

use std::sync::Arc;

use flowthrough_core::ir::*;
use flowthrough_jimple::{ClassPrinter, Printer, parse, parse_body, print_class, print_method};

use super::reprint;

#[test]
fn labels_are_numbered_in_order_and_equally_long() {
    let scene = Scene::new();
    let jumps: String = (0..10).map(|n| format!("l{n}: goto l{};", 9 - n)).collect();
    let mut body = parse_body(&scene, &format!("void m() {{ nop; {jumps} }}")).unwrap();
    let new = body.insert_before(body.unit_at(1), Stmt::Nop).unwrap();
    let printer = Printer::new(&scene, &body);
    assert_eq!(printer.label(new).unwrap().to_string(), "label01");
    assert!(printer.label(body.unit_at(0)).is_none());
    assert_eq!(format!("{:14}|", printer.stmt(body.unit_at(2))), "goto label10  |");
}

#[test]
fn a_caller_names_targets_and_predecessors() {
    let scene = Scene::new();
    let text = "void m() { (0) switch(1) { default: goto l; } l: x = Phi(2 #0); }";
    let body = parse_body(&scene, text).unwrap();
    let printer = Printer::new(&scene, &body).with_targets(|unit| format!("B{}", unit.index()));
    let lines: Vec<_> = body.units().map(|unit| printer.stmt(unit).to_string()).collect();
    assert_eq!(lines, ["tableswitch(1) { default: goto B1; }", "x = Phi(2 #B0)"]);
}

#[test]
fn alone_only_a_boolean_is_compared_with_false() {
    let scene = Scene::new();
    let text = "void m(int i, boolean z) { l: if i == false goto l; if z == 0 goto l; }";
    let body = parse_body(&scene, text).unwrap();
    let lines = [2, 3].map(|at| Printer::new(&scene, &body).stmt(body.unit_at(at)).to_string());
    assert_eq!(lines, ["if i == 0 goto label1", "if z == false goto label1"]);
}

struct Broken;

impl BodySource for Broken {
    fn build_body(&self, scene: &Scene, method: &Method, _: u32) -> Result<Body, BodyError> {
        Err(BodyError::new(scene, method.signature, None, "two\nlines"))
    }
}

#[test]
fn a_class_goes_on_past_a_body_that_fails() {
    let scene = Scene::new();
    let text = "class A { void a(); void b() { return; } void c() { return; } }";
    let mut class = parse(&scene, text).unwrap().remove(0);
    class.methods[0].set_body_source(Arc::new(Broken), 0);
    let mut out = String::new();
    let errors = ClassPrinter::new(&scene, &class)
        .with_methods(|method| &scene[method.signature.name] != "b")
        .write_with(&mut out, |out, body| {
            let mut body = body.into_owned();
            body.push_front(Stmt::Nop).unwrap();
            Printer::new(&scene, &body).write_body(out);
            Ok(())
        });
    assert!(out.contains("// The body cannot be built: two lines\n    void a();"));
    assert_eq!(reprint(&out), reprint("class A { void a(); void c() { nop; return; } }"));
    assert_eq!(errors, [print_class(&scene, &class).unwrap_err()]);
    assert_eq!(errors, [print_method(&scene, &class.methods[0]).unwrap_err()]);
}

#[test]
fn dynamic_constants_that_share_arguments_do_not_explode() {
    let scene = Scene::new();
    let text = "void m() { x = dynamicconstant \"c\" <int> <C: int f()>(); }";
    let body = parse_body(&scene, text).unwrap();
    let [Immediate::Constant(Constant::Dynamic(mut id))] = *body.operands(body.unit_at(0)) else {
        panic!("no dynamic constant");
    };
    for _ in 0..10_000 {
        let method = scene[scene[id].bootstrap].method;
        let call = BootstrapCall { method, arguments: [Constant::Dynamic(id); 2].into() };
        let bootstrap = scene.bootstrap(call);
        id = scene.dynamic_constant(DynamicConstantData { bootstrap, ..scene[id] });
    }
    let text = Printer::new(&scene, &body).value(Constant::Dynamic(id)).to_string();
    assert!(text.contains("(...)") && text.len() < 1 << 20);
}
