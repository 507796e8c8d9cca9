//! Follows each source to the sinks: exactly while the budget lasts, and then on the sketch.

use std::collections::BTreeMap;

use flowthrough_core::flow::Cancellation;
use foldhash::HashSet;

use super::audience::Audiences;
use super::graph::{At, FrameGraph};
use super::moves::{Move, Moves};
use super::paths::{Site, Waypoint, site_of};
use super::problem::{Fact, Problem};
use super::rules::{Role, Rule};
use super::sites::Source;
use super::sketch::{Node, Sketch, Slice};
use crate::ifds::{IfdsOptions, IfdsProblem, IfdsResult, Stage, Step, Via};

/// One source may use up this part of what is left of the budget.
const SHARE: u64 = 3;
/// So many steps in the search for audiences cost about as much as one of the solver.
const WORK_PER_STEP: u64 = 8;

/// A flow, before it is described.
pub(super) struct Found {
    pub(super) source: At,
    pub(super) sink: u32,
    pub(super) way: Vec<Waypoint>,
    pub(super) is_approximate: bool,
}

pub(super) struct Search<'a> {
    moves: &'a Moves<'a>,
    rules: &'a [Rule],
    audiences: Audiences,
    /// The steps that are left for exact solves.
    budget: u64,
    /// By sink.
    sink_sites: Vec<Site>,
    reported: HashSet<(Site, Site)>,
    found: Vec<Found>,
}

/// The sinks for which the same sanitizers count, and what leads to them.
struct Goal<'a> {
    sinks: Vec<u32>,
    sanitizers: Vec<bool>,
    slice: Slice<'a>,
}

/// Sinks, each with a way to it.
type Ways = Vec<(u32, Vec<Waypoint>)>;

type Solved<'a, 'g> = IfdsResult<'a, FrameGraph<'g>, Fact>;

impl<'a> Search<'a> {
    pub(super) fn run(
        moves: &'a Moves<'a>,
        sketch: &Sketch,
        rules: &'a [Rule],
        budget: u64,
    ) -> Vec<Found> {
        let (graph, sites) = (moves.graph, moves.sites);
        let sink_sites = sites.sinks.iter().map(|it| site_of(graph, it.at)).collect();
        let (audiences, reported, found) = Default::default();
        let mut search = Self { moves, rules, audiences, budget, sink_sites, reported, found };
        let mut sources = BTreeMap::<_, Vec<_>>::new();
        for source in &sites.sources {
            sources.entry((site_of(graph, source.at), source.rule)).or_default().push(source);
        }
        let mut groups = BTreeMap::<Vec<bool>, Vec<u32>>::new();
        for (number, sink) in (0..).zip(&sites.sinks).filter(|it| sketch.reaches(Node::Sink(it.0)))
        {
            let counts = rules.iter().zip(&sites.is_matched).map(|(rule, &is_matched)| {
                is_matched
                    && rule.role == Role::Sanitizer
                    && rule.applies_to(rules[sink.rule].sink_kind())
            });
            groups.entry(counts.collect()).or_default().push(number);
        }
        for (sanitizers, sinks) in groups {
            let goal = Goal { slice: sketch.slice(moves, &sinks, &sanitizers), sinks, sanitizers };
            sources.iter().for_each(|(&(site, _), sources)| search.follow(&goal, site, sources));
        }
        search.found
    }

    fn follow(&mut self, goal: &Goal, site: Site, sources: &[&Source]) {
        let (moves, source) = (self.moves, sources[0]);
        let nodes =
            sources.iter().map(|it| Node::after(it.at.method, moves.of_output(it.at, it.output)));
        if !nodes.clone().any(|it| goal.slice.has(it)) {
            return;
        }
        let mut reported = std::mem::take(&mut self.reported);
        let (rules, sink_sites) = (self.rules, &self.sink_sites);
        let mut is_new = |sink: u32| {
            rules[source.rule].applies_to(rules[moves.sites.sinks[sink as usize].rule].sink_kind())
                && reported.insert((site, sink_sites[sink as usize]))
        };
        let (exact, cost) = self.solve(goal, sources, &mut is_new);
        let is_approximate = exact.is_none();
        let ways = exact.unwrap_or_else(|| goal.slice.search(nodes, is_new));
        let flow = |(sink, way)| Found { source: source.at, sink, way, is_approximate };
        self.found.extend(ways.into_iter().map(flow));
        (self.reported, self.budget) = (reported, self.budget.saturating_sub(cost));
    }

    /// The ways to the sinks, unless finding them takes too long, and the steps that it has taken.
    fn solve(
        &self,
        goal: &Goal,
        sources: &[&Source],
        is_new: &mut impl FnMut(u32) -> bool,
    ) -> (Option<Ways>, u64) {
        let (moves, limit, work) = (self.moves, self.budget / SHARE, self.audiences.work.get());
        let overhead = u64::from(moves.graph.frames.count()) / 64;
        if limit <= overhead {
            return (None, 0);
        }
        let problem = Problem {
            moves,
            slice: &goal.slice,
            audiences: &self.audiences,
            sanitizers: &goal.sanitizers,
            sources,
            written: Default::default(),
            shown: Default::default(),
            work_limit: work.saturating_add(limit.saturating_mul(WORK_PER_STEP)),
            cancellation: Cancellation::new(),
        };
        let options =
            IfdsOptions::new().returns_past_seeds(true).cancellation(&problem.cancellation);
        let solved = problem.solve_with(moves.graph, &options.step_limit(limit).fact_limit(limit));
        let Some(solved) = solved.ok().filter(|_| !problem.cancellation.is_cancelled()) else {
            return (None, limit);
        };
        let mut ways = Vec::new();
        for &sink in &goal.sinks {
            let (at, mut hit) = (moves.sites.sinks[sink as usize].at, None);
            for &fact in solved.flow_before(at) {
                problem.moves_of(at, fact, &mut |it| {
                    hit = hit.or(matches!(it, Move::Sink(it) if it == sink).then_some(fact));
                });
            }
            if let Some(fact) = hit.filter(|_| is_new(sink)) {
                ways.push((sink, trace(&problem, &solved, at, fact)));
            }
        }
        let steps = solved.statistics().steps as u64;
        (Some(ways), overhead + steps + (self.audiences.work.get() - work) / WORK_PER_STEP)
    }
}

/// The way from the source to a fact before a unit. A witness that starts at a glimpse goes on at
/// the store that was seen, which had been found earlier.
fn trace(problem: &Problem, solved: &Solved, at: At, fact: Fact) -> Vec<Waypoint> {
    let (mut way, mut next, written) = (Vec::new(), Some((at, fact)), problem.written.borrow());
    let mut visited = HashSet::default();
    while let Some((at, fact)) = next.take().filter(|&it| visited.insert(it)) {
        let steps = solved.witness(at.method, Stage::Before(at.node), &fact).unwrap_or_default();
        way.push(Waypoint::at(at));
        way.extend(steps.windows(2).rev().filter_map(|pair| waypoint(&pair[0], &pair[1])));
        if let Some(&Fact::Glimpse(cell)) = steps.first().and_then(|it| it.fact) {
            let earliest =
                [true, false].iter().filter_map(|&it| written.get_index_of(&(cell, it))).min();
            next = earliest.and_then(|it| Some((written[it].0, written[it].1?)));
        }
    }
    way.reverse();
    way
}

/// The unit between two steps, if it moves the data.
fn waypoint(before: &Step<Fact, u32>, after: &Step<Fact, u32>) -> Option<Waypoint> {
    let is_value = matches!(after.fact, Some(Fact::Value(_)));
    let stays = match (before.fact, after.fact) {
        (Some(Fact::Cell(left, _)), Some(Fact::Cell(right, _))) => left == right,
        (left, right) => left == right,
    };
    match after.via {
        Via::Callee(call) => is_value.then_some(Waypoint::at(call.site)),
        Via::Caller(call) | Via::Summary(call) => is_value.then_some(Waypoint::back_at(call.site)),
        _ if stays => None,
        _ => Some(Waypoint::at(At { method: before.method, node: before.stage.node()? })),
    }
}
