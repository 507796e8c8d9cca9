//! Both solvers, in both directions, on random programs.

use flowthrough_interproc::ifds::{IdeProblem, IfdsOptions, IfdsProblem, Stage, Via};

use crate::inlining::{self, State};
use crate::naive::Naive;
use crate::random::Random;
use crate::supergraph::Spot;
use crate::toy::{FACTS, Problem, Rules, Toy, stages};

fn equals_inlining<const IS_FORWARD: bool>() {
    let mut facts_in_callees = 0;
    for seed in 0..250 {
        let random = &mut Random::of(seed);
        let toy = Toy::random(random, false);
        let rules = Rules::random(random, &toy, 1);
        let expected = inlining::solve(&toy, &rules, IS_FORWARD);
        let facts = IfdsProblem::solve(&Problem::<IS_FORWARD>(&rules), &toy).unwrap();
        let values = IdeProblem::solve(&Problem::<IS_FORWARD>(&rules), &toy).unwrap();
        for (index, method) in toy.methods.iter().enumerate() {
            for stage in stages(method) {
                let expected = match (expected.get(&(index, Spot::At(stage))), stage) {
                    (Some(state), _) => *state,
                    // An exit has what the callers bring even if control never comes to it.
                    (None, Stage::Exit(_)) => continue,
                    (None, _) => State::default(),
                };
                let mut found = State::default();
                for (&fact, value) in values.flow_at(index, stage) {
                    assert_eq!(values.value_at(index, stage, &fact), value);
                    found[usize::from(fact)] = Some(value.0);
                }
                assert_eq!(found, expected, "seed {seed}, method {index}, {stage:?}");
                let holding = (0..FACTS).map(|fact| facts.holds(index, stage, &fact));
                assert!(holding.eq(expected.map(|it| it.is_some())), "seed {seed}, {stage:?}");
                facts_in_callees += facts.flow_at(index, stage).len() * index.min(1);
            }
        }
    }
    assert!(facts_in_callees > 1000, "{facts_in_callees}");
}

#[test]
fn forward_problems_equal_inlining() {
    equals_inlining::<true>();
}

#[test]
fn backward_problems_equal_inlining() {
    equals_inlining::<false>();
}

fn equals_naive_and_has_witnesses<const IS_FORWARD: bool>() {
    let mut returns = 0;
    for seed in 0..80 {
        let random = &mut Random::of(seed);
        let toy = Toy::random(random, true);
        let rules = Rules::random(random, &toy, toy.methods.len());
        let naive = Naive::new(&toy, &rules, IS_FORWARD, seed % 2 == 0);
        let expected = naive.solve();
        let options = IfdsOptions::new().returns_past_seeds(seed % 2 == 0);
        let solve = || IfdsProblem::solve_with(&Problem::<IS_FORWARD>(&rules), &toy, &options);
        let (result, again) = (solve().unwrap(), solve().unwrap());
        let values =
            IdeProblem::solve_with(&Problem::<IS_FORWARD>(&rules), &toy, &options).unwrap();
        for (index, method) in toy.methods.iter().enumerate() {
            for (stage, fact) in
                stages(method).flat_map(|it| (0..FACTS).map(move |fact| (it, fact)))
            {
                let holds = expected.contains(&((index, Spot::At(stage)), Some(fact)));
                let witness = result.witness(index, stage, &fact);
                let with_values = values.facts().witness(index, stage, &fact);
                let found =
                    [result.holds(index, stage, &fact), witness.is_some(), with_values.is_some()];
                assert_eq!(found, [holds; 3], "seed {seed}, method {index}, {stage:?}, {fact}");
                assert_eq!(witness, again.witness(index, stage, &fact));
                for witness in witness.iter().chain(&with_values).filter(|_| random.one_in(4)) {
                    let last = witness.last().unwrap();
                    assert_eq!((last.method, last.stage, last.fact), (index, stage, Some(&fact)));
                    naive.check(witness);
                    returns += witness.iter().filter(|it| matches!(it.via, Via::Caller(_))).count();
                }
            }
        }
    }
    assert!(returns > 200, "{returns}");
}

#[test]
fn forward_problems_with_recursion_equal_the_definition() {
    equals_naive_and_has_witnesses::<true>();
}

#[test]
fn backward_problems_with_recursion_equal_the_definition() {
    equals_naive_and_has_witnesses::<false>();
}
