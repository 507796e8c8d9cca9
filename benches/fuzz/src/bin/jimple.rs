//! Jimple text: what parses prints as text that parses to the same, and what is valid can be analysed.

#![no_main]

use flowthrough::jimple::{parse, print_class};
use flowthrough::prelude::*;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut scene = Scene::new();
    for class in parse(&scene, text).unwrap_or_default() {
        let printed = print_class(&scene, &class).unwrap();
        let again = parse(&scene, &printed).unwrap();
        assert_eq!(print_class(&scene, &again[0]).unwrap(), printed);
        _ = scene.add_class(class);
    }
    for method in scene.concrete_methods() {
        let body = method.body(&scene).unwrap();
        if body.validate(&scene).is_ok() {
            flowthrough_fuzz::exercise(&scene, body);
        }
    }
});
