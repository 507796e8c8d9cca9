//! Each law of an analysis, as a test of up to three facts at one site.
//!
//! Ordered pairs are made rather than searched for: `a` is always at most `merge(a, b)`.

use std::fmt::{self, Debug};
use std::marker::PhantomData;

use flowthrough_core::flow::{Direction, Feasibility, Problem};
use flowthrough_core::graph::Edge;

use crate::{Law, Violation};

/// A law, with the place at which it is tested.
#[derive(Clone, Copy)]
pub(crate) enum Rule<Node> {
    Copy,
    Idempotent,
    Commutative,
    Identity,
    Associative,
    Transfer(Node),
    Edge(Edge<Node>),
    Exception(Node),
    QuietHandlers(Node),
    Widening(Node),
    Narrowing(Node),
}

impl<Node> Rule<Node> {
    /// The rules without a place. Those with one presume these, as merging defines the order.
    pub(crate) const ALGEBRA: [Self; 5] =
        [Self::Copy, Self::Idempotent, Self::Commutative, Self::Identity, Self::Associative];

    /// How many facts it looks at.
    pub(crate) fn arity(&self) -> u32 {
        match self {
            Self::Idempotent | Self::Identity | Self::QuietHandlers(_) => 1,
            Self::Associative | Self::Exception(_) => 3,
            _ => 2,
        }
    }
}

/// An analysis, with its hooks as functions of values. It never relies on `copy`.
pub(crate) struct Subject<'a, P, Kind> {
    pub(crate) problem: &'a P,
    kind: PhantomData<Kind>,
}

impl<'a, P: Problem<Kind>, Kind> Subject<'a, P, Kind> {
    pub(crate) fn new(problem: &'a P) -> Self {
        Self { problem, kind: PhantomData }
    }

    pub(crate) fn merged(&self, into: &P::Fact, other: &P::Fact) -> P::Fact {
        changed(into, |fact| self.problem.join(fact, other))
    }

    pub(crate) fn is_at_most(&self, lower: &P::Fact, upper: &P::Fact) -> bool {
        lower == upper || self.merged(upper, lower) == *upper
    }

    pub(crate) fn through(&self, fact: &P::Fact, node: P::Point) -> P::Fact {
        changed(fact, |fact| self.problem.transfer(fact, node))
    }

    pub(crate) fn along(&self, fact: &P::Fact, edge: Edge<P::Point>) -> Option<P::Fact> {
        let mut fact = fact.clone();
        (self.problem.transfer_edge(&mut fact, edge) == Feasibility::Feasible).then_some(fact)
    }

    pub(crate) fn throwing(&self, fact: &P::Fact, other: &P::Fact, node: P::Point) -> P::Fact {
        changed(fact, |fact| self.problem.transfer_throwing(fact, other, node))
    }

    pub(crate) fn test(&self, rule: Rule<P::Point>, facts: [&P::Fact; 3]) -> Result<(), Violation> {
        let [a, b, c] = facts;
        match rule {
            Rule::Copy => {
                let copy = changed(b, |target| self.problem.assign(target, a));
                Law::Copy.require(copy == *a, &[("source", a), ("target", b), ("result", &copy)])
            }
            Rule::Idempotent => {
                let merged = self.merged(a, a);
                Law::Idempotent.require(merged == *a, &[("a", a), ("merge(a, a)", &merged)])
            }
            Rule::Commutative => self.commutative(a, b),
            Rule::Identity => self.identity(a),
            Rule::Associative => self.associative(a, b, c),
            Rule::Transfer(node) => {
                self.monotone(Law::MonotoneTransfer, a, b, |it| Some(self.through(it, node)))
            }
            Rule::Edge(edge) => self.monotone(Law::MonotoneEdge, a, b, |it| self.along(it, edge)),
            Rule::Exception(node) => self.exception(a, b, c, node),
            Rule::QuietHandlers(node) => self.quiet_handlers(a, node),
            Rule::Widening(node) => self.widening(a, &self.merged(a, b), node),
            Rule::Narrowing(node) => self.narrowing(a, &self.merged(a, b), node),
        }
    }

    fn commutative(&self, a: &P::Fact, b: &P::Fact) -> Result<(), Violation> {
        let (one, other) = (self.merged(a, b), self.merged(b, a));
        Law::Commutative.require(
            one == other,
            &[("a", a), ("b", b), ("merge(a, b)", &one), ("merge(b, a)", &other)],
        )
    }

    fn identity(&self, a: &P::Fact) -> Result<(), Violation> {
        let initial = self.problem.identity();
        let merged = self.merged(a, &initial);
        Law::Identity.require(
            merged == *a,
            &[("a", a), ("initial", &initial), ("merge(a, initial)", &merged)],
        )
    }

    fn associative(&self, a: &P::Fact, b: &P::Fact, c: &P::Fact) -> Result<(), Violation> {
        let (left, right) =
            (self.merged(&self.merged(a, b), c), self.merged(a, &self.merged(b, c)));
        Law::Associative.require(
            left == right,
            &[
                ("a", a),
                ("b", b),
                ("c", c),
                ("merge(merge(a, b), c)", &left),
                ("merge(a, merge(b, c))", &right),
            ],
        )
    }

    /// Compares what a hook makes of `a` and of `b` with what it makes of their merge.
    fn monotone(
        &self,
        law: Law,
        a: &P::Fact,
        b: &P::Fact,
        hook: impl Fn(&P::Fact) -> Option<P::Fact>,
    ) -> Result<(), Violation> {
        let larger = self.merged(a, b);
        let from_larger = hook(&larger);
        [a, b].into_iter().try_for_each(|smaller| {
            let Some(from_smaller) = hook(smaller) else { return Ok(()) };
            law.require(
                from_larger.as_ref().is_some_and(|it| self.is_at_most(&from_smaller, it)),
                &[
                    ("smaller input", smaller),
                    ("larger input", &larger),
                    ("from the smaller", &from_smaller),
                    ("from the larger", &Or(from_larger.as_ref(), "infeasible")),
                ],
            )
        })
    }

    fn exception(
        &self,
        a: &P::Fact,
        b: &P::Fact,
        fixed: &P::Fact,
        node: P::Point,
    ) -> Result<(), Violation> {
        let test = |hook: &dyn Fn(&P::Fact) -> P::Fact| {
            self.monotone(Law::MonotoneException, a, b, |it| Some(hook(it)))
        };
        if P::DIRECTION == Direction::Forward {
            return test(&|before| self.throwing(before, &self.through(before, node), node));
        }
        let with_fixed = |label| {
            move |mut violation: Violation| {
                violation.facts.push((label, format!("{fixed:?}")));
                violation
            }
        };
        test(&|flow| self.throwing(flow, fixed, node)).map_err(with_fixed("`handlers` in both"))?;
        test(&|handlers| self.throwing(fixed, handlers, node)).map_err(with_fixed("`flow` in both"))
    }

    fn quiet_handlers(&self, a: &P::Fact, node: P::Point) -> Result<(), Violation> {
        let plain = self.through(a, node);
        let throwing = self.throwing(a, &self.problem.identity(), node);
        Law::QuietHandlers.require(
            plain == throwing,
            &[("input", a), ("flow_through", &plain), ("flow_from_handlers", &throwing)],
        )
    }

    fn widening(
        &self,
        previous: &P::Fact,
        next: &P::Fact,
        node: P::Point,
    ) -> Result<(), Violation> {
        let widened = changed(next, |next| self.problem.extrapolate(next, previous, node));
        Law::WideningIsUpperBound.require(
            self.is_at_most(next, &widened),
            &[("previous", previous), ("next", next), ("widened", &widened)],
        )
    }

    fn narrowing(
        &self,
        next: &P::Fact,
        previous: &P::Fact,
        node: P::Point,
    ) -> Result<(), Violation> {
        let narrowed = changed(next, |next| self.problem.interpolate(next, previous, node));
        Law::NarrowingIsBetween.require(
            self.is_at_most(next, &narrowed) && self.is_at_most(&narrowed, previous),
            &[("previous", previous), ("next", next), ("narrowed", &narrowed)],
        )
    }
}

/// A changed copy.
pub(crate) fn changed<T: Clone>(original: &T, change: impl FnOnce(&mut T)) -> T {
    let mut copy = original.clone();
    change(&mut copy);
    copy
}

/// Shows a fact or, if there is none, a word.
pub(crate) struct Or<'a, Fact>(pub(crate) Option<&'a Fact>, pub(crate) &'static str);

impl<Fact: Debug> Debug for Or<'_, Fact> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(fact) => fact.fmt(f),
            None => f.write_str(self.1),
        }
    }
}
