//! Random programs with their runs, against which claims are checked.

use std::sync::LazyLock;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{FlowResult, Problem};
use flowthrough_core::ir::{Body, Scene, Unit};
use flowthrough_ssa::{Placement, into_ssa};

use crate::state::State;
use crate::{generator, interpreter};
use interpreter::Step;

const RUNS: u64 = 4;

static SCENE: LazyLock<Scene> = LazyLock::new(generator::scene);

/// Each is followed by its SSA form. `PROGRAMS=20000 cargo test` checks more of them.
static BODIES: LazyLock<Vec<Body>> = LazyLock::new(|| {
    let count = std::env::var("PROGRAMS").map_or(250, |count| count.parse().unwrap());
    let both_forms = |seed: u64| {
        let body = parse(&generator::method(seed));
        let (mut ssa, placement) =
            (body.clone(), [Placement::Pruned, Placement::Minimal][seed as usize % 2]);
        into_ssa(&SCENE, &mut ssa, placement).unwrap();
        [body, ssa]
    };
    (0..count).flat_map(both_forms).collect()
});

/// Reads a method of `Main`, which may use the generator's classes.
pub fn parse(text: &str) -> Body {
    let body =
        flowthrough_jimple::parse_body(&SCENE, text).unwrap_or_else(|it| panic!("{it}\n{text}"));
    body.validate(&SCENE).unwrap_or_else(|error| panic!("{error}\n{text}"));
    body
}

pub struct Program<'b> {
    pub scene: &'static Scene,
    pub body: &'b Body,
    /// The exceptional graph.
    pub graph: UnitGraph<'b>,
    seed: u64,
}

impl<'b> Program<'b> {
    pub fn new(body: &'b Body) -> Self {
        Self { scene: &SCENE, body, graph: UnitGraph::exceptional(&SCENE, body), seed: 0 }
    }

    /// A few runs. They are the same each time, but for what `meddle` changes before each step.
    pub fn runs_with(&self, mut meddle: impl FnMut(Unit, &mut State)) -> Vec<Vec<Step>> {
        let seeds = self.seed * RUNS..(self.seed + 1) * RUNS;
        seeds.map(|seed| interpreter::run(self.scene, self.body, seed, &mut meddle)).collect()
    }

    pub fn runs(&self) -> Vec<Vec<Step>> {
        self.runs_with(|_, _| {})
    }

    /// Gives `check` the fact and the state before and after every step of every run, and sums the
    /// numbers of claims that it has checked. A point that is reached must have a fact.
    pub fn check_facts<P: Problem<Kind, Point = Unit>, Kind>(
        &self,
        result: &FlowResult<'_, P, UnitGraph<'_>, Kind>,
        mut check: impl FnMut(&P::Fact, &State, Unit) -> usize,
    ) -> usize {
        let (mut cursor, mut claims) = (result.cursor(), 0);
        for Step { unit, before, after, .. } in self.runs().into_iter().flatten() {
            claims += check(cursor.flow_before(unit).expect("it is reached"), &before, unit);
            if let Ok(after) = after {
                claims += check(cursor.flow_after(unit).expect("it completes"), &after, unit);
            }
        }
        claims
    }
}

/// A check that fails shows the program.
impl Drop for Program<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let printer = flowthrough_jimple::Printer::new(self.scene, self.body)
                .with_targets(|unit| unit.index());
            for unit in self.body.units() {
                eprintln!("{:3}: {}", unit.index(), printer.stmt(unit));
            }
            eprintln!("{:?}\nseed {}", self.body.traps(), self.seed);
        }
    }
}

/// Gives `check` every random program. It returns how many claims it has checked, and there must be
/// at least `least` in all, so that an analysis cannot pass by claiming nothing.
pub fn for_all(least: usize, mut check: impl FnMut(&Program<'_>) -> usize) {
    let mut claims = 0;
    for (seed, body) in (0..).zip(&*BODIES) {
        let mut program = Program::new(body);
        program.seed = seed;
        claims += check(&program);
    }
    assert!(claims >= least, "only {claims} claims were checked");
}
