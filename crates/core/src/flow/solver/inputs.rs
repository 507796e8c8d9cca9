//! The facts that the solver stores.

use crate::DenseId;
use crate::flow::transfer::Transfer;
use crate::flow::{Direction, Problem};
use crate::graph::{DirectedGraph, EdgeKind, Segment, Skeleton};

/// The fact that flows into each segment. Going backwards, a segment has a second input: the fact
/// from the handlers of its last node.
#[derive(Clone, Debug)]
pub(in crate::flow) struct Inputs<Fact> {
    normal: Vec<Input<Fact>>,
    /// Empty unless the analysis is backward and the graph has handlers.
    from_handlers: Vec<Input<Fact>>,
}

#[derive(Clone, Debug)]
pub(super) struct Input<Fact> {
    /// `None` until a fact arrives.
    pub(super) fact: Option<Fact>,
    /// How often a retreating link has changed it.
    pub(super) growths: u32,
    visits: u32,
}

/// Where a fact that is sent along a link arrives.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    pub(super) segment: Segment,
    pub(super) is_from_handler: bool,
    pub(super) is_retreating: bool,
}

impl Arrival {
    /// Whether nothing else arrives there, so that the new fact can replace the old.
    #[inline]
    pub(super) fn is_sole(self, skeleton: &Skeleton, direction: Direction) -> bool {
        let Self { segment, is_from_handler, is_retreating } = self;
        !is_retreating
            && !is_from_handler
            && match direction {
                Direction::Forward => {
                    skeleton.incoming(segment).len() == 1 && !skeleton.is_entry(segment)
                }
                Direction::Backward => {
                    skeleton.outgoing(segment).get(1).is_none_or(|it| it.kind == EdgeKind::Handler)
                        && !skeleton.is_exit(segment)
                }
            }
    }
}

impl<Fact> Inputs<Fact> {
    /// The inputs before anything has flowed. Going forwards only the entries have a fact, as the
    /// rest may turn out infeasible; going backwards every reachable segment has.
    #[inline]
    pub(super) fn seeded<P, G, Kind>(transfer: &Transfer<'_, P, G, Kind>) -> Self
    where
        P: Problem<Kind, Fact = Fact>,
        G: DirectedGraph<Node = P::Point>,
    {
        let Transfer { problem, skeleton, escaping, .. } = transfer;
        let input = |fact| Input { fact, growths: 0, visits: 0 };
        let normal = skeleton.segments().map(|segment| match P::DIRECTION {
            Direction::Forward => skeleton.is_entry(segment).then(|| problem.boundary()),
            Direction::Backward if !skeleton.is_reachable(segment) => None,
            Direction::Backward if skeleton.is_exit(segment) => Some(problem.boundary()),
            Direction::Backward => Some(problem.identity()),
        });
        let mut inputs = Self { normal: normal.map(input).collect(), from_handlers: Vec::new() };
        if P::DIRECTION == Direction::Backward && skeleton.has_handlers() {
            let escapes =
                |it| skeleton.throws_to_handler(it) && skeleton.escapes(skeleton.nodes(it).end - 1);
            let seed =
                |it| escaping.as_ref().filter(|_| escapes(it)).map(|it| problem.duplicate(it));
            inputs.from_handlers.extend(skeleton.segments().map(seed).map(input));
        }
        inputs
    }

    #[inline]
    pub(in crate::flow) fn fact(&self, segment: Segment) -> Option<&Fact> {
        self.normal[segment.index()].fact.as_ref()
    }

    #[inline]
    pub(in crate::flow) fn handlers_fact(&self, segment: Segment) -> Option<&Fact> {
        self.from_handlers.get(segment.index())?.fact.as_ref()
    }

    #[inline]
    pub(in crate::flow) fn visits(&self, segment: Segment) -> u32 {
        self.normal[segment.index()].visits
    }

    /// Counts a visit to a segment and gives its two inputs, if a fact has reached it.
    #[inline]
    pub(super) fn take_up(&mut self, segment: Segment) -> Option<(&Fact, Option<&Fact>)> {
        let Input { fact, visits, .. } = &mut self.normal[segment.index()];
        let fact = fact.as_ref()?;
        *visits = visits.saturating_add(1);
        Some((fact, self.from_handlers.get(segment.index()).and_then(|it| it.fact.as_ref())))
    }

    #[inline]
    pub(super) fn get_mut(&mut self, arrival: Arrival) -> &mut Input<Fact> {
        match arrival.is_from_handler {
            true => &mut self.from_handlers[arrival.segment.index()],
            false => &mut self.normal[arrival.segment.index()],
        }
    }

    /// The one or two inputs of a segment.
    pub(super) fn of(&mut self, segment: Segment) -> impl Iterator<Item = &mut Input<Fact>> {
        let from_handlers = self.from_handlers.get_mut(segment.index());
        std::iter::once(&mut self.normal[segment.index()]).chain(from_handlers)
    }
}
