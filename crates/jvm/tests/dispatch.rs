//! Resolution and dispatch, against what the JVM does.

pub mod fixtures;

use fixtures::hierarchy::{answer, random_case, recorded_cases};
use fixtures::{Folder, input};
use flowthrough_core::ir::{Modifiers, Scene, Type};

#[test]
fn the_answers_are_those_of_the_jvm() {
    for case in recorded_cases() {
        let folder = Folder::default();
        case.write(&folder, "classes");
        let scene = input(folder.path("classes")).into_scene().unwrap();
        assert!(!case.questions.is_empty());
        for (question, expected) in &case.questions {
            assert_eq!(
                answer(&scene, question),
                *expected,
                "{question} in {:#?}",
                case.declarations
            );
        }
    }
}

/// With a class taken away, an answer is the same or says that it is hidden.
#[test]
fn a_missing_class_never_changes_an_answer() {
    let (mut hidden, mut certain) = (0, 0);
    for seed in 0..80 {
        let (case, folder) = (random_case(seed), Folder::default());
        case.write(&folder, "classes");
        let whole = input(folder.path("classes")).into_scene().unwrap();
        case.write(&folder, "fewer");
        let missing = case.names().nth(seed as usize % 8).unwrap();
        std::fs::remove_file(folder.path(&format!("fewer/{}.class", missing.replace('.', "/"))))
            .unwrap();
        let partial = input(folder.path("fewer")).into_scene().unwrap();
        for (question, _) in &case.questions {
            let (found, expected) = (answer(&partial, question), answer(&whole, question));
            let is_error = !expected.contains('.');
            if found == "hidden" {
                hidden += 1;
            } else if !is_error && names_public_method(&whole, question) {
                assert_eq!(
                    found, expected,
                    "{question} without {missing} in {:#?}",
                    case.declarations
                );
                certain += 1;
            }
        }
    }
    assert!(hidden > 200 && certain > 200, "{hidden} hidden, {certain} certain");
}

/// Dispatch takes a hidden method to be public, so it promises nothing about the others.
fn names_public_method(scene: &Scene, question: &str) -> bool {
    let named = scene.method_signature(question.split(' ').nth(1).unwrap(), "m", &[], Type::STRING);
    let resolved = scene.resolve_method(named).found();
    !question.starts_with("virtual")
        || resolved.is_some_and(|it| it.modifiers.contains(Modifiers::PUBLIC))
}
