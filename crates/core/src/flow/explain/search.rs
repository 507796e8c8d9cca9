//! A breadth-first search against the flow, through the points at which the fact is as it is at
//! the one in question.

use std::collections::VecDeque;

use indexmap::IndexMap;

use super::steps::{Point, Step, Steps};
use super::{Cause, Reason};
use crate::flow::Direction;
use crate::graph::Edge;

/// How the search came to a point.
#[derive(Clone, Copy)]
struct Trail<'s> {
    /// The step that leads from it towards the question, and the point that this leads to.
    onward: Option<(&'s Step, Point)>,
    edges: usize,
}

pub(super) struct Search<'s> {
    holds: bool,
    is_marked: bool,
    trails: Vec<Option<Trail<'s>>>,
    /// Each cause, with the shortest trail from it.
    causes: IndexMap<Cause<usize>, Trail<'s>>,
    /// The merges at which some of the flows are marked and some are not.
    mixed: Vec<Cause<usize>>,
    /// Whether all that was seen is what generating and killing would do.
    is_gen_kill: bool,
}

impl<'s> Search<'s> {
    pub(super) fn run(steps: &'s Steps, start: Point, holds: bool, is_marked: bool) -> Self {
        let mut search = Self {
            holds,
            is_marked,
            trails: vec![None; steps.point_count()],
            causes: IndexMap::new(),
            mixed: Vec::new(),
            is_gen_kill: true,
        };
        let mut pending = VecDeque::from([(start, Trail { onward: None, edges: 0 })]);
        while let Some((point, trail)) = pending.pop_front() {
            if search.trails[point.0].is_none() {
                search.trails[point.0] = Some(trail);
                search.visit(steps, point, trail, &mut pending);
            }
        }
        search
    }

    fn visit(
        &mut self,
        steps: &'s Steps,
        point: Point,
        trail: Trail<'s>,
        pending: &mut VecDeque<(Point, Trail<'s>)>,
    ) {
        let is_marked = self.is_marked;
        if steps.to(point).any(|step| step.leaves_marked) != is_marked {
            self.is_gen_kill = false;
            return self.blame(point.merge(), trail);
        }
        if steps.to(point).any(|step| step.leaves_marked != is_marked) {
            self.mixed.push(point.merge());
        }
        for step in steps.to(point).filter(|step| step.leaves_marked == is_marked) {
            let edges = trail.edges + usize::from(matches!(step.cause, Cause::Edge(_)));
            let trail = Trail { onward: Some((step, point)), edges };
            match step.from {
                // A may-fact that is missing from the start has not been killed.
                None if !is_marked && !self.holds => {}
                Some(from) if !self.examine(step) => pending.push_back((from, trail)),
                _ => self.blame(step.cause, trail),
            }
        }
    }

    /// Returns whether the step is a cause, rather than something that the fact passes through.
    fn examine(&mut self, step: &Step) -> bool {
        let passes_mark = step.enters_marked && step.keeps_mark;
        let is_gen_kill = (step.marks || passes_mark) == step.leaves_marked;
        self.is_gen_kill &= is_gen_kill;
        // A must-fact is generated also where it held already; a may-fact is killed only where it
        // arrives.
        let unmarks = step.enters_marked || self.holds && !step.keeps_mark;
        !is_gen_kill || if self.is_marked { step.marks } else { unmarks }
    }

    fn blame(&mut self, cause: Cause<usize>, trail: Trail<'s>) {
        self.causes.entry(cause).or_insert(trail);
    }

    pub(super) fn reason(mut self, direction: Direction) -> Reason<usize> {
        self.causes.sort_by(|_, one, _, other| one.edges.cmp(&other.edges));
        let mut causes: Vec<_> = self.causes.keys().copied().collect();
        match self.causes.first() {
            Some(_) if !self.is_gen_kill => Reason::Approximate(causes),
            Some((_, &trail)) if self.is_marked => {
                let mut path = self.edges_along(trail);
                if direction == Direction::Backward {
                    path.reverse();
                }
                Reason::OnePath { origin: causes.remove(0), path, other_origins: causes }
            }
            // The mark keeps itself alive round a loop, so a merge there must have made it.
            None if self.is_marked => Reason::Approximate(self.mixed),
            None if !self.holds => Reason::NeverGenerated,
            _ => Reason::AllPaths(causes),
        }
    }

    fn edges_along(&self, trail: Trail<'s>) -> Vec<Edge<usize>> {
        let steps = std::iter::successors(trail.onward, |(_, to)| self.trails[to.0]?.onward);
        let edge = |step: &Step| if let Cause::Edge(edge) = step.cause { Some(edge) } else { None };
        steps.filter_map(|(step, _)| edge(step)).collect()
    }
}
