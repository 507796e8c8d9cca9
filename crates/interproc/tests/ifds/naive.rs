//! Realisable paths by their definition, and a check that a witness is one.

use std::collections::{HashMap, HashSet};

use flowthrough_interproc::ifds::{InterproceduralGraph, Stage, Step, Via};

use crate::supergraph::{Arc, Crossing, Location, Spot, arcs_of, live_seeds};
use crate::toy::{Rules, Toy};

/// A location, with a fact or zero.
type Exploded = (Location, Option<u8>);

pub struct Naive<'r> {
    rules: &'r Rules,
    is_forward: bool,
    returns_past_seeds: bool,
    /// By source, in the direction of the flow.
    arcs: HashMap<Location, Vec<Arc>>,
    seeds: HashSet<Exploded>,
}

impl<'r> Naive<'r> {
    pub fn new(toy: &Toy, rules: &'r Rules, is_forward: bool, returns_past_seeds: bool) -> Self {
        let mut arcs: HashMap<_, Vec<_>> = HashMap::new();
        for arc in (0..toy.method_count()).flat_map(|method| arcs_of(toy, rules, method)) {
            let arc = if is_forward { arc } else { arc.reversed() };
            arcs.entry(arc.from).or_default().push(arc);
        }
        let seeds = live_seeds(toy, rules).into_iter().map(|(at, fact)| (at, Some(fact))).collect();
        let mut naive = Self { rules, is_forward, returns_past_seeds, arcs, seeds };
        for &method in rules.methods.iter().filter(|&&method| toy.is_entered(method)) {
            let starts = naive.starts(((method, Spot::At(Stage::Entry)), None));
            naive.seeds.extend(starts);
        }
        naive
    }

    /// Where a method starts for what enters it. Going backwards, zero holds all through it.
    fn starts(&self, entering: Exploded) -> Vec<Exploded> {
        if self.is_forward || entering.1.is_some() {
            return vec![entering];
        }
        let locations = self.arcs.keys().filter(|location| location.0 == entering.0.0);
        locations.map(|&location| (location, None)).collect()
    }

    fn steps(&self, (from, fact): Exploded) -> Vec<(Crossing, Exploded)> {
        let arcs = self.arcs.get(&from).into_iter().flatten();
        let steps = |arc: &Arc| {
            let Arc { crossing, to, .. } = *arc;
            arc.flow(self.rules, fact).into_iter().map(move |(fact, _)| (crossing, (to, fact)))
        };
        arcs.flat_map(steps).collect()
    }

    /// Repeats searches within methods until none finds anything new.
    pub fn solve(&self) -> HashSet<Exploded> {
        // By what enters a method, or `None` for the seeds, all that it leads to at the same depth.
        let mut reached: HashMap<Option<Exploded>, HashSet<Exploded>> = HashMap::new();
        reached.insert(None, HashSet::new());
        loop {
            let mut next = reached.clone();
            for &start in reached.keys() {
                let found = self.search(start, &mut next);
                next.insert(start, found);
            }
            if next == reached {
                return reached.into_values().flatten().collect();
            }
            reached = next;
        }
    }

    fn search(
        &self,
        start: Option<Exploded>,
        reached: &mut HashMap<Option<Exploded>, HashSet<Exploded>>,
    ) -> HashSet<Exploded> {
        let mut pending = start.map_or(Vec::from_iter(self.seeds.clone()), |it| self.starts(it));
        let mut found = HashSet::new();
        while let Some(here) = pending.pop() {
            if !found.insert(here) {
                continue;
            }
            for (crossing, next) in self.steps(here) {
                match crossing {
                    Crossing::Within => pending.push(next),
                    Crossing::Up(_) if start.is_some() || !self.returns_past_seeds => {}
                    Crossing::Up(_) => pending.extend(next.1.map(|_| next)),
                    Crossing::Down(call) => {
                        let inside = reached.entry(Some(next)).or_default().iter();
                        let ends = inside
                            .filter(|it| matches!(it.0.1, Spot::At(Stage::Entry | Stage::Exit(_))));
                        let returns = ends.flat_map(|&end| self.steps(end));
                        pending
                            .extend(returns.filter(|it| it.0 == Crossing::Up(call)).map(|it| it.1));
                    }
                }
            }
        }
        found
    }

    /// Panics unless the witness is a realisable path from a seed.
    pub fn check(&self, witness: &[Step<'_, u8, usize, usize>]) {
        let exploded =
            |step: &Step<'_, u8, _, _>| ((step.method, Spot::At(step.stage)), step.fact.copied());
        let is_free = |step: &Step<'_, _, _, _>| !self.is_forward && step.fact.is_none();
        let first = &witness[0];
        let is_seeded = is_free(first) && self.rules.methods.contains(&first.method);
        assert!(first.via == Via::Seed && (is_seeded || self.seeds.contains(&exploded(first))));
        let mut calls = Vec::new();
        for (previous, step) in witness.iter().zip(&witness[1..]) {
            let crossing = match step.via {
                Via::Flow => Crossing::Within,
                Via::Callee(call) => {
                    calls.push(call);
                    Crossing::Down(call)
                }
                Via::Caller(call) => {
                    assert!(calls.pop().map_or(self.returns_past_seeds, |open| open == call));
                    Crossing::Up(call)
                }
                Via::Seed | Via::Summary(_) => panic!("{step:?} is out of place"),
            };
            let leads = self.leads(exploded(previous), exploded(step), crossing);
            assert!(leads || (is_free(previous) && is_free(step)), "{previous:?} to {step:?}");
        }
    }

    /// Whether arcs lead from one to the other by way of no stage, with just that crossing.
    fn leads(&self, from: Exploded, to: Exploded, wanted: Crossing) -> bool {
        self.steps(from).into_iter().any(|(crossing, next)| {
            let is_hidden = !matches!(next.0.1, Spot::At(_));
            let goes_on = |rest| is_hidden && self.leads(next, to, rest);
            match crossing {
                _ if crossing == wanted => next == to || goes_on(Crossing::Within),
                Crossing::Within => goes_on(wanted),
                _ => false,
            }
        })
    }
}
