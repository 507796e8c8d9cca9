//! Damaged class files give errors, or bodies that print.

use std::fs;

use flowthrough_core::flow::ForwardFlowAnalysis;
use flowthrough_jvm::baf::{BafBody, StackDepth};

use crate::assembler::scene_of;
use crate::{Random, case_path};

/// Whether every method could be read.
fn exercise(bytes: &[u8]) -> bool {
    let Ok(scene) = scene_of(bytes) else { return false };
    let mut is_whole = true;
    for method in scene.concrete_methods() {
        if let Ok(baf) = BafBody::of(&scene, method) {
            assert!(!baf.display(&scene).to_string().is_empty());
            StackDepth::new(&scene, &baf).solve(&baf).unwrap();
        }
        match method.body(&scene) {
            Ok(body) => assert!(!flowthrough_jimple::print_body(&scene, body).is_empty()),
            Err(_) => is_whole = false,
        }
    }
    is_whole
}

#[test]
fn changed_bytes_never_panic() {
    let classes = "DynamicConstants HandlerByJump Irreducible OverlappingTraps StackAcrossBackEdge \
        Subroutines Typed UninitialisedInLocal";
    let mut outcomes = [0, 0];
    for class in classes.split(' ') {
        let original = fs::read(case_path(&format!("{class}.class"))).unwrap();
        for seed in 0..150 {
            let (mut bytes, mut random) = (original.clone(), Random::new(seed));
            for _ in 0..=random.below(2) {
                // Code lies in the second half.
                let position =
                    bytes.len() - 1 - random.below(bytes.len() / (1 + seed as usize % 2));
                let choices = [random.below(256) as u8, bytes[position] ^ 1, 0, 0xff];
                bytes[position] = choices[random.below(choices.len())];
            }
            outcomes[usize::from(exercise(&bytes))] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 150), "{outcomes:?}");
}

#[test]
fn a_truncated_file_is_refused_with_the_place() {
    let bytes = fs::read(case_path("Subroutines.class")).unwrap();
    for length in (10..bytes.len()).step_by(3) {
        let error = scene_of(&bytes[..length]).unwrap_err();
        assert!(error.contains("T.class: the data ends too early (at byte "), "{error}");
    }
}
