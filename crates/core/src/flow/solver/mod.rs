//! The one solver behind every analysis.
//!
//! It stores the fact that flows into each segment. A visit carries that fact through the segment
//! and pushes it along each link, where it is merged into the fact that is stored there; a segment
//! whose fact changes is visited again. So a join with many predecessors costs one merge for each
//! change, and not one for each predecessor.

mod inputs;
mod narrowing;
mod visit;
mod worklist;

pub(super) use inputs::Inputs;

use self::inputs::{Arrival, Input};
use self::visit::Visitor;
use self::worklist::{ListedOrder, Worklist};
use super::transfer::Transfer;
use super::{
    Divergence, Observer, Options, Phase, Problem, SolveError, Statistics, Strategy, error,
};
use crate::DenseId;
use crate::graph::{DirectedGraph, Segment, Skeleton};

/// Finds the fact that flows into each segment.
pub(super) fn run<P, G, Kind>(
    problem: &P,
    graph: &G,
    skeleton: &Skeleton,
    options: &Options,
    observer: &mut impl Observer<P::Point, P::Fact>,
) -> Result<(Inputs<P::Fact>, Statistics), SolveError>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    let transfer = Transfer::new(problem, graph, skeleton);
    let mut visitor = Visitor::new(&transfer, observer);
    let mut solver = Solver {
        transfer: &transfer,
        options,
        budget: options.budget_for(skeleton.node_count()),
        inputs: Inputs::seeded(&transfer),
        statistics: Statistics::default(),
        last_growth: None,
    };
    solver.ascend(&mut visitor)?;
    if solver.statistics.widenings > 0 && options.narrowing_passes > 0 {
        solver.narrow(&mut visitor)?;
    }
    Ok((solver.inputs, solver.statistics))
}

struct Solver<'a, P: Problem<Kind>, G, Kind> {
    transfer: &'a Transfer<'a, P, G, Kind>,
    options: &'a Options,
    /// The most visits. It is cut short when one loop goes on for too long.
    budget: u64,
    inputs: Inputs<P::Fact>,
    statistics: Statistics,
    /// The last change that came round a loop, with the fact before it.
    last_growth: Option<(Arrival, P::Fact)>,
}

impl<'a, P, G, Kind> Solver<'a, P, G, Kind>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    const IS_FORWARD: bool = Transfer::<P, G, Kind>::IS_FORWARD;

    fn ascend<O>(&mut self, visitor: &mut Visitor<'a, P, G, Kind, O>) -> Result<(), SolveError>
    where
        O: Observer<P::Point, P::Fact>,
    {
        let (skeleton, options) = (self.transfer.skeleton, self.options);
        let listed = ListedOrder::for_options(skeleton, options);
        let mut worklist = Worklist::new(skeleton, options, listed.as_ref(), P::DIRECTION);
        // The textbook's iteration ends when a pass changes no output, so it alone keeps them.
        let mut outputs = Vec::new();
        if options.strategy == Strategy::RoundRobin {
            outputs.resize_with(skeleton.segment_count(), || self.transfer.problem.identity());
        }
        while let Some(segment) = worklist.pop() {
            if self.statistics.visits + skeleton.nodes(segment).len() as u64 > self.budget {
                return Err(self.divergence(segment));
            }
            self.statistics.passes = worklist.passes();
            if !self.carry_through(visitor, segment, Phase::Ascending)? {
                continue;
            }
            if let Some(output) = outputs.get_mut(segment.index())
                && output != visitor.output()
            {
                self.transfer.problem.assign(output, visitor.output());
                worklist.ask_for_another_pass();
            }
            visitor.send(segment, |arrival, fact| {
                if self.receive(arrival, fact) {
                    worklist.push(arrival.segment, arrival.is_retreating);
                }
            });
        }
        Ok(())
    }

    /// Carries a segment's fact through it, if it has one. Returns whether a fact comes out.
    #[inline(always)]
    fn carry_through<O: Observer<P::Point, P::Fact>>(
        &mut self,
        visitor: &mut Visitor<'a, P, G, Kind, O>,
        segment: Segment,
        phase: Phase,
    ) -> Result<bool, SolveError> {
        if self.options.is_cancelled() {
            return Err(SolveError::Cancelled);
        }
        let skeleton = self.transfer.skeleton;
        let Some((input, handlers)) = self.inputs.take_up(segment) else { return Ok(false) };
        self.statistics.visits += skeleton.nodes(segment).len() as u64;
        let leads_nowhere = match Self::IS_FORWARD {
            true => skeleton.outgoing(segment).is_empty(),
            false => skeleton.incoming(segment).len() == 0,
        };
        if leads_nowhere && !O::IS_WATCHING && self.options.strategy != Strategy::RoundRobin {
            return Ok(false);
        }
        visitor.announce(segment, self.statistics.passes, phase);
        Ok(visitor.carry(segment, input, handlers))
    }

    /// Merges a fact into an input, using it up. Returns whether the input changed.
    #[inline(always)]
    fn receive(&mut self, arrival: Arrival, fact: &mut P::Fact) -> bool {
        let problem = self.transfer.problem;
        let Input { fact: stored, growths, .. } = self.inputs.get_mut(arrival);
        let Some(stored) = stored else {
            *stored = Some(std::mem::replace(fact, problem.identity()));
            self.statistics.changes += 1;
            return true;
        };
        if fact == stored {
            return false;
        }
        if !arrival.is_sole(self.transfer.skeleton, P::DIRECTION) {
            self.statistics.merges += 1;
            problem.join(fact, stored);
            if fact == stored {
                return false;
            }
        }
        self.statistics.changes += 1;
        std::mem::swap(stored, fact);
        if arrival.is_retreating {
            *growths = growths.saturating_add(1);
            self.grow(arrival, fact);
        }
        true
    }

    /// Widens an input that a loop has just made grow from `previous`, and remembers the change.
    fn grow(&mut self, arrival: Arrival, previous: &mut P::Fact) {
        let problem = self.transfer.problem;
        let node = self.transfer.graph.node_at(self.input_node(arrival.segment));
        let (last, kept) = self.last_growth.get_or_insert_with(|| (arrival, problem.identity()));
        let Input { fact, growths, .. } = self.inputs.get_mut(arrival);
        if self.options.gives_up_after(*growths, self.transfer.skeleton.node_count()) {
            self.budget = self.statistics.visits;
        }
        if let Some(grown) = fact
            && self.options.widens_after(*growths)
        {
            problem.assign(kept, grown);
            problem.extrapolate(grown, previous, node);
            self.statistics.widenings += u64::from(grown != kept);
        }
        *last = arrival;
        std::mem::swap(kept, previous);
    }

    /// The node at which a segment's input stands.
    fn input_node(&self, segment: Segment) -> usize {
        let nodes = self.transfer.skeleton.nodes(segment);
        if Self::IS_FORWARD { nodes.start } else { nodes.end - 1 }
    }

    #[cold]
    fn divergence(&mut self, next: Segment) -> SolveError {
        let node = self.input_node(self.last_growth.as_ref().map_or(next, |(it, _)| it.segment));
        let change = self.last_growth.as_ref().and_then(|(arrival, previous)| {
            Some(error::contrast(previous, self.inputs.get_mut(*arrival).fact.as_ref()?))
        });
        let description = self.transfer.graph.describe(self.transfer.graph.node_at(node));
        let budget = self.budget;
        SolveError::NotConverged(Box::new(Divergence { budget, node, description, change }))
    }
}
