//! What every target does with a program once it has been read.

use flowthrough::jvm::ClassPath;
use flowthrough::prelude::*;
use flowthrough::ssa::{self, Placement};

/// Takes a valid body through SSA form and back, and solves two analyses on it.
pub fn exercise(scene: &Scene, body: &Body) {
    let graph = UnitGraph::exceptional(scene, body);
    LiveVariables::new(body).solve(&graph).unwrap();
    Constants::new(body).solve(&graph).unwrap();
    let mut body = body.clone();
    ssa::into_ssa(scene, &mut body, Placement::Pruned).unwrap();
    ssa::out_of_ssa(scene, &mut body).unwrap();
    body.validate(scene).unwrap();
}

/// Opens these bytes as a file of this name, which lasts as long as the folder.
pub fn open(name: &str, bytes: &[u8]) -> (Scene, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    (ClassPath::new().without_jdk().input(path).into_partial_scene().0, folder)
}
