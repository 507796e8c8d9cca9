//! A rewritten program does what the original does, as far as the world can see.
//! `PROGRAMS=20000 cargo test` checks more of them.

use std::rc::Rc;

use flowthrough_core::ir::*;
use flowthrough_testing::interpreter::{Step, run_for};
use flowthrough_testing::state::{Datum, Heap};
use flowthrough_testing::{generator, textbook};
use flowthrough_transform::Pipeline;

use crate::listing;

const STEPS: usize = 120;
const RUNS: u64 = 3;

/// What another thread, a callee, a caller or a handler could see of a step.
#[derive(Debug, PartialEq)]
enum Event {
    Effect(Operation, Vec<Datum>, Rc<Heap>),
    Throws(ClassName),
    Returns(Option<Datum>),
}

fn events(body: &Body, steps: &[Step]) -> Vec<Event> {
    use Operation::{Allocate, Invoke, Monitor, Return};
    let mut events = Vec::new();
    for Step { unit, before, after, next } in steps {
        let operands = || body.operands(*unit).iter().map(|&it| before.get(it)).collect::<Vec<_>>();
        let (operation, is_store) =
            (body.operation(*unit), matches!(body.stmt(*unit), Stmt::Store(..)));
        match after {
            Err(class) => events.push(Event::Throws(*class)),
            Ok(after) if is_store || matches!(operation, Allocate | Invoke | Monitor) => {
                events.push(Event::Effect(operation, operands(), after.heap.clone()));
            }
            Ok(_) => {}
        }
        if next.is_none() && after.is_ok() {
            events.push(Event::Returns(operands().pop().filter(|_| operation == Return)));
        }
    }
    events
}

/// No pass makes a run twice as long, so the rewritten program gets at least as far.
fn behave_alike(scene: &Scene, original: &Body, rewritten: &Body, seed: u64) -> bool {
    let observe = |body, steps| events(body, &run_for(scene, body, seed, steps, |_, _| {}));
    observe(rewritten, 2 * STEPS).starts_with(&observe(original, STEPS))
}

/// The passes must change at least `percent` of the programs, so that doing nothing does not pass.
fn check(passes: &str, percent: u64) {
    let count: u64 = std::env::var("PROGRAMS").map_or(80, |count| count.parse().unwrap());
    let scene = &generator::scene();
    let plain = passes.parse::<Pipeline>().unwrap().validating(true);
    let in_ssa = format!("into-ssa,{passes}").parse::<Pipeline>().unwrap().validating(true);
    let mut changed = 0;
    for seed in 0..count {
        let jvm = flowthrough_jimple::parse_body(scene, &generator::method(seed)).unwrap();
        let words = flowthrough_tac::parse_body(scene, &textbook::function(seed)).unwrap();
        for original in [&jvm, &words] {
            let compare = |body: &mut Body, pipeline: &Pipeline| {
                let (before, outcome) = (body.clone(), pipeline.run(scene, body));
                let alike = |run| behave_alike(scene, original, body, seed * RUNS + run);
                assert!(
                    outcome.is_ok() && (0..RUNS).all(alike),
                    "seed {seed}, {pipeline:?}: {outcome:?}\n{}\n{}",
                    listing(scene, &before),
                    listing(scene, body)
                );
                outcome.unwrap()
            };
            changed += u64::from(compare(&mut original.clone(), &plain));
            let body = &mut original.clone();
            compare(body, &in_ssa);
            compare(body, &"out-of-ssa".parse::<Pipeline>().unwrap().validating(true));
        }
    }
    assert!(100 * changed >= percent * 2 * count, "only {changed} programs were changed");
}

macro_rules! differential {
    ($($test:ident: $passes:literal, $percent:literal;)*) => {$(
        #[test]
        fn $test() {
            check($passes, $percent);
        }
    )*};
}

differential! {
    constant_propagation: "constant-propagation", 50;
    branch_folding: "branch-folding", 20;
    null_tests: "null-tests", 1;
    unreachable_code: "unreachable-code", 2;
    redundant_casts: "redundant-casts", 1;
    common_subexpressions: "common-subexpressions", 10;
    loop_invariants: "loop-invariants", 20;
    copy_propagation: "copy-propagation", 40;
    dead_assignments: "dead-assignments,unused-locals", 50;
    optimize: "optimize", 80;
    all_in_turn: "copy-propagation,common-subexpressions,loop-invariants,copy-propagation,\
        constant-propagation,null-tests,branch-folding,dead-assignments,loop-invariants,\
        common-subexpressions,branch-folding,unreachable-code,unused-locals", 80;
}

#[test]
fn a_wrong_rewrite_is_noticed() {
    let scene = &generator::scene();
    let parse =
        |code| flowthrough_tac::parse_body(scene, &format!("fn f(p) {{ {code} }}")).unwrap();
    let original = parse("x = 1 / p; print(p); return 1;");
    for wrong in ["print(p); return 1;", "print(p); x = 1 / p; return 1;", "x = 1 / p; L: goto L;"]
    {
        assert!(
            !(0..20).all(|seed| behave_alike(scene, &original, &parse(wrong), seed)),
            "{wrong}"
        );
    }
}
