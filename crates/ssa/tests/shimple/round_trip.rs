//! Random programs behave the same before, in, after passes in, and out of SSA form.

use flowthrough_cfg::UnitGraph;
use flowthrough_core::ir::*;
use flowthrough_jimple::{parse_body, print_body};
use flowthrough_laws::graphs::seeded;
use flowthrough_ssa::{Placement, SsaDefUse, into_ssa, out_of_ssa, verify};
use proptest::prelude::*;

use crate::interpreter::{INPUTS, Run};
use crate::programs::any_program;

/// Replaces the locals that reachable copies define with their sources, and removes those copies.
/// Each bit of `chosen` picks some.
pub fn propagate(scene: &Scene, body: &mut Body, chosen: u64) {
    let graph = UnitGraph::exceptional(scene, body);
    let is_chosen =
        |&unit: &Unit| graph.is_reachable(unit) && chosen >> (unit.index() % 64) & 1 == 1;
    for unit in body.units().filter(is_chosen).collect::<Vec<_>>() {
        let Stmt::Assign(local, value) = body.stmt(unit) else { continue };
        let Some(source) = value.as_immediate() else { continue };
        let chains = SsaDefUse::new(&UnitGraph::brief(body));
        assert_eq!(chains.definition(local), Some(unit));
        for user in chains.uses(local) {
            let slot = body.operand_boxes(user.node).nth(user.operand as usize).unwrap();
            assert_eq!(body.value(slot), local.into());
            body.set_value(slot, source.into()).unwrap();
        }
        body.remove(unit).unwrap();
    }
}

fn assert_same(scene: &Scene, original: &Body, changed: &Body) {
    for inputs in &INPUTS {
        let expected = Run::new(original, inputs, Some(0)).behaviour;
        let actual = Run::new(changed, inputs, None).behaviour;
        assert_eq!(
            actual,
            expected,
            "{}{}",
            print_body(scene, original),
            print_body(scene, changed)
        );
    }
}

fn leave(scene: &Scene, original: &Body, mut body: Body) -> Body {
    verify(scene, &body).unwrap_or_else(|it| panic!("{it}\n{}", print_body(scene, &body)));
    assert_same(scene, original, &body);
    out_of_ssa(scene, &mut body).unwrap();
    body.validate(scene).unwrap();
    assert!(!body.units().any(|unit| body.is_phi(unit)));
    assert_same(scene, original, &body);
    body
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn behaviour_is_kept(program in any_program(), chosen in any::<u64>()) {
        let scene = Scene::new();
        let original = program.build(&scene);
        original.validate(&scene).unwrap();
        for placement in [Placement::Minimal, Placement::Pruned] {
            let mut body = original.clone();
            into_ssa(&scene, &mut body, placement).unwrap();
            for chosen in [0, chosen, u64::MAX] {
                propagate(&scene, &mut body, chosen);
                leave(&scene, &original, body.clone());
            }
        }
    }

    #[test]
    fn without_passes_or_traps_no_local_is_copied(program in any_program()) {
        let scene = Scene::new();
        let mut original = program.build(&scene);
        original.retain_traps(|_| false);
        let mut body = original.clone();
        into_ssa(&scene, &mut body, Placement::Minimal).unwrap();
        let body = leave(&scene, &original, body);
        let mut added = body.units().filter(|&unit| !original.contains(unit));
        prop_assert!(added.all(|unit| body.used_locals(unit).count() == 0), "{}", print_body(&scene, &body));
    }

    #[test]
    fn shimple_parses_back(program in any_program()) {
        let scene = Scene::new();
        let original = program.build(&scene);
        let mut body = original.clone();
        into_ssa(&scene, &mut body, Placement::Minimal).unwrap();
        let text = print_body(&scene, &body);
        let mut parsed = parse_body(&scene, &format!("class Random {{ {text} }}")).unwrap();
        into_ssa(&scene, &mut parsed, Placement::Pruned).unwrap();
        prop_assert_eq!(print_body(&scene, &parsed), text);
        leave(&scene, &original, parsed);
    }
}
