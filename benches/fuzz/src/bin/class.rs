//! Class files, their metadata, Baf and the lifter.

#![no_main]

use flowthrough::jimple::print_body;
use flowthrough::jvm::baf::BafBody;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (scene, _folder) = flowthrough_fuzz::open("Input.class", bytes);
    for class in scene.application_classes() {
        _ = class.metadata(&scene);
        for method in class.methods.iter().filter(|method| method.has_body()) {
            _ = BafBody::of(&scene, method).map(|baf| baf.display(&scene).to_string());
            let Ok(body) = method.body(&scene) else { continue };
            print_body(&scene, body);
            if body.validate(&scene).is_ok() {
                flowthrough_fuzz::exercise(&scene, body);
            }
        }
    }
});
