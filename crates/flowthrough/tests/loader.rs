//! Loading text inputs, and running the catalog on them.

use std::fs;

use flowthrough::catalog::{self, AnalysisError};
use flowthrough::prelude::{Options, Scene, UnitGraph};
use flowthrough::{InputError, Loader, load, tac};
use tempfile::TempDir;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn class_names(scene: &Scene) -> Vec<&str> {
    scene.application_class_names().map(|name| &scene[name]).collect()
}

#[test]
fn a_folder_gives_each_of_its_text_files_once() {
    let files =
        [("b/x.3AC", "x = 1"), ("a.jimple", "class p.A {}"), ("notes.txt", "?"), ("x.3ac", "")];
    let folder = folder(&files);
    let inputs = [folder.path().to_owned(), folder.path().join("b/../a.jimple")];
    let scene = Loader::new().inputs(inputs).into_scene().unwrap();
    assert_eq!(class_names(&scene), ["p.A", "x", "x-2"]);
}

#[test]
fn a_partial_scene_has_all_that_can_be_read() {
    let folder =
        folder(&[("a.jimple", "class A {}"), ("b.3ac", "x ="), ("c.shimple", "class A {}")]);
    let loaded = Loader::new().inputs([folder.path()]).into_partial_scene();
    assert_eq!(class_names(&loaded.scene), ["A"]);
    let [InputError::Parse(syntax), InputError::Load(duplicate)] = &loaded.errors[..] else {
        panic!("{:?}", loaded.errors);
    };
    assert!(syntax.file().unwrap().ends_with("b.3ac"));
    assert!(duplicate.file.ends_with("c.shimple") && duplicate.cause.ends_with("a.jimple"));
    assert_eq!(load(folder.path()).unwrap_err(), loaded.errors[0]);
}

#[test]
fn an_analysis_of_ssa_form_refuses_another_body() {
    let scene = Scene::new();
    let body = tac::parse_body(&scene, "x = 1; x = 2").unwrap();
    for analysis in catalog::all() {
        let solved = analysis.solve(&scene, &UnitGraph::brief(&body), &Options::new(), |_| ());
        assert_eq!(matches!(solved, Err(AnalysisError::NotInSsaForm(_))), analysis.needs_ssa());
    }
}
