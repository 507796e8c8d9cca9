//! Jars with their manifests, jmods and JDK images, read and saved again.

#![no_main]

use flowthrough::jvm::Package;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (scene, folder) = flowthrough_fuzz::open("input", bytes);
    scene.application_classes().for_each(drop);
    _ = Package::new(&scene, folder.path().join("out.jar")).and_then(Package::save);
});
