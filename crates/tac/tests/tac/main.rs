//! Tests of reading, lowering and printing.

mod course;
mod limits;
mod meaning;
mod model;
mod notation;

use flowthrough_core::ir::{Body, Scene};
use flowthrough_tac::{parse, parse_body, print_class};

/// The one valid body of a text.
fn body_of(scene: &Scene, text: &str) -> Body {
    let body = parse_body(scene, text).unwrap_or_else(|error| panic!("{error}"));
    body.validate(scene).unwrap_or_else(|error| panic!("{error}"));
    body
}

/// The text as it is printed, which is valid and reads back as itself.
fn lowered(text: &str) -> String {
    let print = |text: &str| {
        let scene = Scene::new();
        let class = parse(&scene, "Main", text).unwrap_or_else(|error| panic!("{error}"));
        for method in &class.methods {
            assert_eq!(method.body(&scene).unwrap().validate(&scene), Ok(()));
        }
        print_class(&scene, &class)
    };
    let printed = print(text);
    assert_eq!(print(&printed), printed);
    printed
}

/// The names of a body's inputs, sorted.
fn inputs(body: &Body) -> Vec<&str> {
    let inputs = body.locals().filter(|&local| body.is_input(local));
    let mut names: Vec<_> = inputs.map(|local| body.local_name(local)).collect();
    names.sort_unstable();
    names
}
