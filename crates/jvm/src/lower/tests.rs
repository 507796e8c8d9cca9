//! What a debugger sees, checked on every path through random programs.

use std::collections::HashSet;
use std::fmt::Write;

use flowthrough_core::ir::{Constant, Scene};

use super::{Lowered, Workspace, lower};
use crate::baf::{BafUnit, Instruction};

const LOCALS: usize = 6;
const LABELS: usize = 12;

/// Pairs of locals share a name.
fn source_name(local: usize) -> String {
    format!("v{}", local / 2)
}

/// A method in which each local only ever holds its own number.
fn program(seed: u64) -> String {
    let mut state = seed;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let mut text = String::from("static void f(int n) {\n");
    (0..LOCALS).for_each(|local| writeln!(text, "int x{local} = {local}").unwrap());
    for label in 0..LABELS {
        let (local, target) = (below(LOCALS), below(LABELS));
        match below(5) {
            0 => writeln!(text, "l{label}: if n > 0 goto l{target}"),
            1 | 2 => writeln!(text, "l{label}: x{local} = {local}"),
            _ => writeln!(text, "l{label}: staticinvoke <A: void use(int)>(x{local})"),
        }
        .unwrap();
    }
    text + "return\n}"
}

/// Returns how many rows it has checked.
fn check_paths(Lowered { listing, variables, .. }: &Lowered, seed: u64) -> usize {
    let (mut pending, mut seen) = (vec![(0, [None; LOCALS + 1])], HashSet::new());
    let mut checked = 0;
    while let Some((index, mut slots)) = pending.pop() {
        if !seen.insert((index, slots)) {
            continue;
        }
        let rows = || variables.iter().filter(|row| row.covered.contains(&index));
        for row in rows() {
            let held = slots[usize::from(row.slot)].map(source_name);
            assert_eq!(held.as_deref(), Some(&*row.name), "seed {seed}, instruction {index}");
            checked += 1;
        }
        match listing.instructions[..=index] {
            [.., Instruction::Push(Constant::Int(local)), Instruction::Store(_, slot)] => {
                slots[usize::from(slot)] = Some(local as usize);
            }
            // Only `n`, which has no source name, is tested.
            [.., Instruction::Load(_, slot)] if !listing.instructions[index + 1].branches() => {
                assert!(rows().any(|row| row.slot == slot), "seed {seed}, instruction {index}");
            }
            _ => {}
        }
        let next = listing.instructions[index].falls_through().then_some(index + 1);
        let successors = listing.jump_targets(index).map(BafUnit::index).chain(next);
        pending.extend(successors.map(|it| (it, slots)));
    }
    checked
}

#[test]
fn variables_show_where_they_are_read_and_only_where_their_slot_holds_them() {
    let (scene, workspace) = (Scene::new(), &mut Workspace::default());
    let mut checked = 0;
    for seed in 0..500 {
        let class = flowthrough_jimple::parse(&scene, &program(seed)).unwrap().remove(0);
        let mut body = class.methods[0].body(&scene).unwrap().clone();
        for number in 0..LOCALS {
            let name = format!("x{number}");
            body.rename_local(body.local_named(&name).unwrap(), &name, Some(&source_name(number)));
        }
        checked +=
            check_paths(&lower(&scene, &class.methods[0], &body, true, workspace).unwrap(), seed);
    }
    assert!(checked > 20_000, "{checked}");
}
