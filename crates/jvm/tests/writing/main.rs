//! Writing class files. `on_jvm.rs` is a part of the `with_jdk` tests, and runs the same programs.

mod attributes;
#[path = "../fixtures/mod.rs"]
pub mod fixtures;
mod frames;
mod limits;
mod model;
mod parsed;
mod programs;

use flowthrough_core::ir::{Class, Scene};
use flowthrough_jvm::{ClassWriter, WriteError, WrittenClass};

use self::fixtures::{Folder, input};
use self::programs::scene_of;

/// The first class of a text, written with the others in its scene.
fn write(text: &str) -> Result<WrittenClass, WriteError> {
    let scene = scene_of(text);
    ClassWriter::new(&scene).write(first(&scene))
}

fn error(text: &str) -> String {
    write(text).unwrap_err().to_string()
}

fn first(scene: &Scene) -> &Class {
    scene.application_classes().next().unwrap()
}

/// A scene with just this class file.
fn load(bytes: &[u8]) -> Scene {
    let folder = Folder::default();
    let scene = input(folder.write("T.class", bytes)).into_scene().unwrap();
    scene.try_class(first(&scene).name).unwrap();
    scene
}

fn notices(written: &WrittenClass) -> Vec<String> {
    written.notices.iter().map(|it| format!("{:?}: {it}", it.kind)).collect()
}
