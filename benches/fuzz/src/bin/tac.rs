//! Three-address code: what parses prints as text that parses, and can be analysed.

#![no_main]

use flowthrough::prelude::*;
use flowthrough::tac::{parse, print_class};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let scene = Scene::new();
    let Ok(class) = parse(&scene, "Input", text) else { return };
    parse(&scene, "Again", &print_class(&scene, &class)).unwrap();
    for method in &class.methods {
        let body = method.body(&scene).unwrap();
        if body.validate(&scene).is_ok() {
            flowthrough_fuzz::exercise(&scene, body);
        }
    }
});
