//! Checking a lattice, apart from any analysis.

use std::marker::PhantomData;

use flowthrough_core::flow::ForwardFlowAnalysis;
use flowthrough_core::flow::lattice::{Lattice, Meet, Top};
use proptest::strategy::Strategy;

use crate::checker::search;
use crate::rules::{Rule, Subject, changed};
use crate::{Checker, Law, Violation};

/// A chain that is still growing after this many widenings is taken not to end.
const WIDENING_STEPS: usize = 1000;

/// Checks `clone_from`, `bottom`, `join`, the order, and the bounds of `widen` and `narrow`.
/// Messages call `join` by the name of its hook, `merge`.
///
/// ```
/// use flowthrough_laws::{check_lattice, values};
///
/// check_lattice((values::flat(0..3), values::interval()))?;
/// # Ok::<(), flowthrough_laws::Violation>(())
/// ```
pub fn check_lattice<L: Lattice>(values: impl Strategy<Value = L>) -> Result<(), Violation> {
    Checker::new().check_lattice(values)
}

/// Checks that `meet` gives the greatest lower bound in the order of `join`.
pub fn check_meet<L: Meet>(values: impl Strategy<Value = L>) -> Result<(), Violation> {
    Checker::new().check_meet(values)
}

/// Checks that `top` is the greatest value.
pub fn check_top<L: Top>(values: impl Strategy<Value = L>) -> Result<(), Violation> {
    Checker::new().check_top(values)
}

/// Checks that `widen` stabilises, within 1,000 steps, a loop whose body is `step`.
///
/// Random values cannot show that: a chain of them soon stops growing by itself.
pub fn check_widening<L: Lattice>(
    starts: impl Strategy<Value = L>,
    step: impl Fn(&mut L),
) -> Result<(), Violation> {
    Checker::new().check_widening(starts, step)
}

impl Checker {
    /// [`check_lattice`] with these settings.
    pub fn check_lattice<L: Lattice>(
        &self,
        values: impl Strategy<Value = L>,
    ) -> Result<(), Violation> {
        let subject = Subject::new(&Joins(PhantomData));
        let test = |rule| self.for_triples(&values, |facts| subject.test(rule, facts));
        Rule::ALGEBRA.into_iter().try_for_each(test)?;
        self.for_triples(&values, |[a, b, _]| {
            let joined = subject.merged(a, b);
            [(a, b), (a, &joined), (&joined, a), (&L::bottom(), a)].into_iter().try_for_each(
                |(a, b)| {
                    let answers = (a.is_at_most(b), a.is_bottom());
                    Law::Order.require(
                        answers == (subject.is_at_most(a, b), *a == L::bottom()),
                        &[
                            ("a", a),
                            ("b", b),
                            ("a.is_at_most(b)", &answers.0),
                            ("a.is_bottom()", &answers.1),
                        ],
                    )
                },
            )
        })?;
        [Rule::Widening(()), Rule::Narrowing(())].into_iter().try_for_each(test)
    }

    /// [`check_meet`] with these settings.
    pub fn check_meet<L: Meet>(&self, values: impl Strategy<Value = L>) -> Result<(), Violation> {
        let test = |a: &L, b: &L, below: &L| {
            let met = changed(a, |it| it.meet(b));
            Law::Meet.require(
                met.is_at_most(a) && met.is_at_most(b) && below.is_at_most(&met),
                &[("a", a), ("b", b), ("meet(a, b)", &met), ("a lower bound", below)],
            )
        };
        self.for_triples(&values, |[a, b, c]| {
            test(a, b, &L::bottom())?;
            test(&changed(a, |it| it.join(c)), &changed(b, |it| it.join(c)), c)
        })
    }

    /// [`check_top`] with these settings.
    pub fn check_top<L: Top>(&self, values: impl Strategy<Value = L>) -> Result<(), Violation> {
        let top = L::top();
        self.for_triples(&values, |[a, ..]| {
            let holds = a.is_at_most(&top) && top.is_top() && a.is_top() == (*a == top);
            Law::Top.require(holds, &[("a", a), ("top", &top), ("a.is_top()", &a.is_top())])
        })
    }

    /// [`check_widening`] with these settings.
    pub fn check_widening<L: Lattice>(
        &self,
        starts: impl Strategy<Value = L>,
        step: impl Fn(&mut L),
    ) -> Result<(), Violation> {
        let grow = |previous: &L| {
            let mut next = changed(previous, &step);
            next.join(previous);
            (next != *previous).then(|| changed(&next, |next| next.widen(previous)))
        };
        self.for_triples(&starts, |[start, ..]| {
            let late = std::iter::successors(Some(start.clone()), grow).nth(WIDENING_STEPS);
            late.map_or(Ok(()), |late| {
                Law::WideningEnds.require(false, &[("start", start), ("after 1,000 steps", &late)])
            })
        })
    }

    fn for_triples<S: Strategy>(
        &self,
        values: &S,
        test: impl Fn([&S::Value; 3]) -> Result<(), Violation>,
    ) -> Result<(), Violation> {
        search(&mut self.runner(), values, self.cases, test)
    }
}

/// A lattice as an analysis that does nothing, so that both share their rules.
struct Joins<L>(PhantomData<L>);

impl<L: Lattice> ForwardFlowAnalysis for Joins<L> {
    type Node = ();
    type Flow = L;

    fn new_initial_flow(&self) -> L {
        L::bottom()
    }

    fn entry_initial_flow(&self) -> L {
        L::bottom()
    }

    fn merge(&self, into: &mut L, other: &L) {
        into.join(other);
    }

    fn flow_through(&self, _: &mut L, (): ()) {}

    fn widen(&self, next: &mut L, previous: &L, (): ()) {
        next.widen(previous);
    }

    fn narrow(&self, next: &mut L, previous: &L, (): ()) {
        next.narrow(previous);
    }
}
