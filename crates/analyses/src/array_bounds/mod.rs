//! Array bounds: forward and branched, over the facts of [`Intervals`] and, for an integer `x` and
//! an array `a`, an interval of the distance `d(x, a) = x − length(a)`. A merge takes the hulls.
//!
//! ```text
//! after(x = lengthof a) = after(a = new[x]) = before[d(x, a) ↦ 0]
//! after(x = y + z)      = before[d(x, a) ↦ d(y, a) + z], if the sum cannot overflow
//! after(a = b)          = before[d(x, a) ↦ d(x, b)]
//! after(… a[x] …)       = before, with d(x, a) < 0
//! along(x < y)          = after, with d(x, a) < d(y, a)
//! ```
//!
//! `a[x]` is within bounds if `x ≥ 0` and `d(x, a) < 0`. The length of `null` counts as 0. The phis
//! of a join take effect on the edge that leads to them.

mod distance;
mod pairs;

use flowthrough_core::flow::lattice::{Dual, Environment, Interval, Lattice, Meet, Width};
use flowthrough_core::flow::{ExceptionPolicy, Feasibility, ForwardBranchedFlowAnalysis};
use flowthrough_core::graph::Edge;
use flowthrough_core::ir::{
    BinaryOp, Body, Comparison, Condition, Immediate, Local, Place, Scene, Stmt, UnaryOp, Unit,
    Value,
};
use smallvec::SmallVec;

use self::distance::{comparing, difference, sum};
use self::pairs::Pairs;
use crate::clone_by_field::clone_by_field;
use crate::phis::phi_values;
use crate::{Intervals, Ranges, edge_condition};

const NEGATIVE: Interval = Interval::new(i64::MIN, -1);
const NOT_NEGATIVE: Interval = Interval::new(0, i64::MAX);

/// Pairs by their numbers, with their new distances.
type Changes = SmallVec<[(usize, Interval); 8]>;

/// Which array indexes are within bounds, and which never are.
///
/// It relates locals: an array that is read twice from a field may be two arrays.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::{flow::*, ir::*}};
/// # let scene = Scene::new();
/// let body = flowthrough_jimple::parse_body(&scene, "
///     static void clear(int[]) {
///         int[] a; int i, n;
///         a := @parameter0: int[];
///         i = 0;
///       test:
///         n = lengthof a;
///         if i >= n goto done;
///         a[i] = 0;
///         i = i + 1;
///         goto test;
///       done:
///         a[i] = 0;
///         return;
///     }")?;
/// let graph = UnitGraph::exceptional(&scene, &body);
/// let bounds = ArrayBounds::new(&scene, &body).solve(&graph)?;
/// let check = |unit| bounds.analysis().check(&bounds.flow_before(unit)?, unit);
/// assert_eq!(check(body.unit_at(4)), Some(BoundsCheck::Passes));
/// assert_eq!(check(body.unit_at(7)), Some(BoundsCheck::Fails));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "ArrayBoundsChecker")]
#[derive(Clone, Debug)]
pub struct ArrayBounds<'b> {
    body: &'b Body,
    pub(crate) intervals: Intervals<'b>,
    pairs: Pairs,
}

/// What becomes of the check of an index, if the array is not `null`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoundsCheck {
    /// The index is always within bounds.
    Passes,
    /// It never is.
    Fails,
    /// Neither is proved.
    Unknown,
}

/// What is known of integers, and of how far they are from the lengths of arrays, at a point.
#[derive(Debug, PartialEq, Eq)]
pub struct KnownBounds {
    ranges: Ranges,
    /// By the number of the pair. It is empty if `ranges` is not reached.
    distances: Environment<usize, Dual<Interval>>,
}

clone_by_field!(KnownBounds { ranges, distances });

impl KnownBounds {
    /// The intervals of locals and lengths.
    #[inline]
    pub fn ranges(&self) -> &Ranges {
        &self.ranges
    }

    #[inline]
    fn apply(&mut self, changes: Changes) {
        for (pair, distance) in changes {
            self.ranges.require(distance);
            self.distances.set(pair, Dual(distance));
        }
        if !self.ranges.is_reached() {
            self.distances.clear();
        }
    }
}

impl<'b> ArrayBounds<'b> {
    /// The analysis for a body.
    pub fn new(scene: &'b Scene, body: &'b Body) -> Self {
        Self { body, intervals: Intervals::new(scene, body), pairs: Pairs::new(body) }
    }

    /// Judges the index of a unit by the fact `before` it. `None` if the unit has no index.
    pub fn check(&self, before: &KnownBounds, unit: Unit) -> Option<BoundsCheck> {
        let Place::ArrayElement(array, index) = self.body.stmt(unit).place()? else { return None };
        let sides = [
            (self.intervals.value(&before.ranges, index), NOT_NEGATIVE),
            (self.distance(before, index, array), NEGATIVE),
        ];
        Some(if sides.iter().any(|(it, good)| it.intersection(*good).is_empty()) {
            BoundsCheck::Fails
        } else if sides.iter().all(|(it, good)| it.is_at_most(good)) {
            BoundsCheck::Passes
        } else {
            BoundsCheck::Unknown
        })
    }

    /// Each integer `x` and array `a` that a fact relates, with an interval of `x − length(a)`.
    pub fn distances(&self, known: &KnownBounds) -> impl Iterator<Item = (Local, Local, Interval)> {
        known.distances.iter().map(|(pair, distance)| {
            let (integer, array) = self.pairs.get(pair);
            (integer, array, distance.0)
        })
    }

    fn distance(&self, known: &KnownBounds, integer: Immediate, array: Local) -> Interval {
        let (intervals, ranges) = (&self.intervals, &known.ranges);
        let implied = difference(intervals.value(ranges, integer), intervals.length(ranges, array));
        let pair = integer.as_local().and_then(|it| self.pairs.number(it, array));
        pair.map_or(implied, |pair| known.distances.get(pair).0.intersection(implied))
    }

    /// The distance from the length of `array` of a value that `unit` computes.
    fn evaluate(
        &self,
        known: &KnownBounds,
        value: Value<'_>,
        array: Local,
        unit: Unit,
    ) -> Interval {
        let distance = |operand| self.distance(known, operand, array);
        let range = |operand| self.intervals.value(&known.ranges, operand);
        let bounded_by = |comparison, limit| match range(limit).is_at_most(&NOT_NEGATIVE) {
            true => comparing(comparison, distance(limit)),
            false => Interval::FULL,
        };
        match value {
            Value::Unary(UnaryOp::Length, Immediate::Local(measured))
                if self.intervals.origins.copies(measured, unit).any(|it| it == array) =>
            {
                Interval::constant(0)
            }
            Value::Binary(op, left, right) => match op {
                BinaryOp::Add if self.fits(sum(range(left), range(right)), left) => {
                    sum(distance(left), range(right))
                        .intersection(sum(distance(right), range(left)))
                }
                BinaryOp::Sub if self.fits(difference(range(left), range(right)), left) => {
                    difference(distance(left), range(right))
                }
                BinaryOp::And => {
                    bounded_by(Comparison::Le, left).intersection(bounded_by(Comparison::Le, right))
                }
                BinaryOp::Rem => bounded_by(Comparison::Lt, right),
                BinaryOp::Div | BinaryOp::Shr | BinaryOp::Ushr => bounded_by(Comparison::Le, left),
                _ => Interval::FULL,
            },
            _ => value.as_immediate().map_or(Interval::FULL, distance),
        }
    }

    /// Whether a whole number surely fits the type of an operand.
    fn fits(&self, number: Interval, operand: Immediate) -> bool {
        let finite = Interval::new(i64::MIN + 1, i64::MAX - 1);
        let width = self.intervals.width(operand);
        width.is_some_and(|it| number.is_at_most(&it.range().intersection(finite)))
    }

    /// The distances that change when `unit` assigns a value to a local.
    fn assignment(
        &self,
        known: &KnownBounds,
        local: Local,
        value: Value<'_>,
        unit: Unit,
    ) -> Changes {
        let as_integer = self.pairs.arrays_of(local).iter();
        let as_integer =
            as_integer.map(|&(it, pair)| (pair, self.evaluate(known, value, it, unit)));
        let as_array = self.pairs.integers_of(local).iter().map(|&(integer, pair)| {
            let distance = match (value, value.copied()) {
                (Value::NewArray(_, length) | Value::NewMultiArray(_, &[length, ..]), _) => {
                    self.gap(integer, length, unit)
                }
                (_, Some(Immediate::Local(source))) => self.distance(known, integer.into(), source),
                _ => Interval::FULL,
            };
            (pair, distance)
        });
        as_integer.chain(as_array).collect()
    }

    /// `integer − length` before `unit`, where the one is a copy of the other.
    fn gap(&self, integer: Local, length: Immediate, unit: Unit) -> Interval {
        let is_equal = |it| self.intervals.origins.copies(it, unit).any(|copy| copy == integer);
        if length.as_local().is_some_and(is_equal) { Interval::constant(0) } else { Interval::FULL }
    }

    fn assume(&self, known: &mut KnownBounds, condition: Condition, unit: Unit) {
        let Condition { comparison, left, right } = condition;
        for (operand, comparison, other) in
            [(left, comparison, right), (right, comparison.swapped(), left)]
        {
            let Some(local) = operand.as_local() else { continue };
            for &(array, pair) in self.pairs.arrays_of(local) {
                let [ours, theirs] = [operand, other].map(|it| self.distance(known, it, array));
                let distance = match comparison {
                    Comparison::Ne if self.fits(theirs, operand) => {
                        ours.refine(comparison, theirs, Width::Bits64)
                    }
                    _ => ours.intersection(comparing(comparison, theirs)),
                };
                let values = sum(distance, self.intervals.length(&known.ranges, array));
                self.intervals.restrict(&mut known.ranges, operand, values, unit);
                known.apply(Changes::from_slice(&[(pair, distance)]));
            }
        }
    }

    /// A pair of two locals that phis assign at once takes its distance from both their values.
    fn phi_changes(&self, known: &KnownBounds, edge: Edge<Unit>) -> Changes {
        let mut phis = phi_values(self.body, edge, |value| value);
        phis.sort_unstable();
        let incoming = |local: Local| match phis.binary_search_by_key(&local, |it| it.0) {
            Ok(position) => phis[position].1,
            Err(_) => Some(local.into()),
        };
        let partners = |&(it, _): &(Local, _)| {
            self.pairs.arrays_of(it).iter().chain(self.pairs.integers_of(it))
        };
        let changes = phis.iter().flat_map(partners).map(|&(_, pair)| {
            let (integer, array) = self.pairs.get(pair);
            let values = incoming(integer).zip(incoming(array).and_then(Immediate::as_local));
            (pair, values.map_or(Interval::FULL, |(x, a)| self.distance(known, x, a)))
        });
        changes.collect()
    }
}

impl ForwardBranchedFlowAnalysis for ArrayBounds<'_> {
    type Node = Unit;
    type Flow = KnownBounds;

    #[inline]
    fn new_initial_flow(&self) -> KnownBounds {
        KnownBounds { ranges: self.intervals.new_initial_flow(), distances: Environment::new() }
    }

    #[inline]
    fn entry_initial_flow(&self) -> KnownBounds {
        KnownBounds { ranges: self.intervals.entry_initial_flow(), distances: Environment::new() }
    }

    fn merge(&self, into: &mut KnownBounds, other: &KnownBounds) {
        if !into.ranges.is_reached() {
            into.clone_from(other);
        } else if other.ranges.is_reached() {
            self.intervals.merge(&mut into.ranges, &other.ranges);
            into.distances.meet(&other.distances);
        }
    }

    fn flow_through(&self, known: &mut KnownBounds, unit: Unit) {
        if self.pairs.is_empty() {
            return self.intervals.flow_through(&mut known.ranges, unit);
        }
        let stmt = self.body.stmt(unit);
        if let Some(Place::ArrayElement(array, Immediate::Local(index))) = stmt.place()
            && let Some(pair) = self.pairs.number(index, array)
        {
            let distance = self.distance(known, index.into(), array).intersection(NEGATIVE);
            known.apply(Changes::from_slice(&[(pair, distance)]));
        }
        let changes = match stmt {
            Stmt::Assign(local, value) => self.assignment(known, local, value, unit),
            Stmt::Identity(local, binding) => self.assignment(known, local, binding.into(), unit),
            _ => Changes::new(),
        };
        self.intervals.flow_through(&mut known.ranges, unit);
        known.apply(changes);
    }

    fn flow_through_edge(&self, known: &mut KnownBounds, edge: Edge<Unit>) -> Feasibility {
        if self.body.branches(edge.from)
            && let Some(condition) = edge_condition(self.body, edge)
        {
            self.assume(known, condition, edge.from);
        }
        let changes =
            if self.body.is_phi(edge.to) { self.phi_changes(known, edge) } else { Changes::new() };
        let _ = self.intervals.flow_through_edge(&mut known.ranges, edge);
        known.apply(changes);
        if known.ranges.is_reached() { Feasibility::Feasible } else { Feasibility::Infeasible }
    }

    fn widen(&self, next: &mut KnownBounds, previous: &KnownBounds, unit: Unit) {
        if previous.ranges.is_reached() {
            self.intervals.widen(&mut next.ranges, &previous.ranges, unit);
            let thresholds = [-1, 0].into_iter().collect();
            next.distances.meet_with(&previous.distances, |_, next, previous| {
                next.widen_with_thresholds(previous, &thresholds, Width::Bits64);
            });
        }
    }

    /// Keeps `next`, and lets it share storage with `previous` so that the two compare quickly.
    fn narrow(&self, next: &mut KnownBounds, previous: &KnownBounds, unit: Unit) {
        self.intervals.narrow(&mut next.ranges, &previous.ranges, unit);
        if next.ranges.is_reached() {
            next.distances.join(&previous.distances);
        }
    }

    #[inline]
    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}
