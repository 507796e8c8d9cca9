//! Intervals: forward and branched, over maps from each integer local to an interval of its values,
//! and from each array to one of its length. A merge takes the hulls.
//!
//! ```text
//! after(x = e)    = before[x ↦ e evaluated on intervals, wrapping as the machine does]
//! after(… a[i] …) = before, with 0 ≤ i < length(a); a divisor is not 0, nor a new length negative
//! along(x < y)    = after, with x and y cut to the values for which that can hold
//! before(u)       = the merge of along(edge), for each edge to u; nothing is known at the entry
//! ```
//!
//! Where an interval becomes empty, control does not arrive. At the head of a loop a bound that
//! keeps moving is widened to the next constant that its local is compared with, and the solver
//! then narrows. The phis of a join take effect on the edge that leads to them.

mod evaluation;
mod ranges;
mod refinement;
mod thresholds;

use std::sync::OnceLock;

use flowthrough_core::flow::lattice::{Interval, Width};
use flowthrough_core::flow::{ExceptionPolicy, Feasibility, ForwardBranchedFlowAnalysis};
use flowthrough_core::graph::Edge;
use flowthrough_core::ir::{Body, Constant, Dialect, Immediate, Local, Scene, Stmt, Type, Unit};

pub use self::ranges::Ranges;
use self::thresholds::Thresholds;
use crate::origins::Origins;
use crate::phis::phi_values;

/// The least and greatest value of each integer local, and of the length of each array.
///
/// A type narrower than `int` bounds a value only where the JVM narrows it: in a cast, a field, an
/// array element or a method's result. A `byte` parameter or local can hold any `int`. Locals of
/// the type `unknown` are not tracked.
///
/// ```
/// # use {flowthrough_analyses::*, flowthrough_cfg::*, flowthrough_core::{flow::*, ir::*}};
/// # use flowthrough_core::flow::lattice::Interval;
/// # let scene = Scene::new();
/// let body = flowthrough_tac::parse_body(&scene, "i = 0; while (i < 100) { i = i + 1 } return i")?;
/// let graph = UnitGraph::exceptional(&scene, &body);
/// let ranges = Intervals::new(&scene, &body).solve(&graph)?.flow_at_exit().unwrap();
/// assert_eq!(ranges.get(body.local_named("i").unwrap()), Interval::new(100, 100));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "RangeAnalysis")]
#[derive(Clone, Debug)]
pub struct Intervals<'b> {
    scene: &'b Scene,
    body: &'b Body,
    pub(crate) origins: Origins<'b>,
    /// Only loops need them.
    thresholds: OnceLock<Thresholds>,
}

impl<'b> Intervals<'b> {
    /// The analysis for a body.
    #[inline]
    pub fn new(scene: &'b Scene, body: &'b Body) -> Self {
        Self { scene, body, origins: Origins::new(body), thresholds: OnceLock::new() }
    }

    /// The size of an operand, if it is an integer.
    #[inline]
    pub(crate) fn width(&self, operand: impl Into<Immediate>) -> Option<Width> {
        match operand.into() {
            Immediate::Constant(Constant::Int(_)) => Some(Width::Bits32),
            Immediate::Constant(Constant::Long(_)) => Some(Width::Bits64),
            Immediate::Constant(_) => None,
            Immediate::Local(local) => match self.body.local_type(local) {
                Type::LONG | Type::WORD => Some(Width::Bits64),
                ty => ty.is_int_like().then_some(Width::Bits32),
            },
        }
    }

    /// The values of an operand, within its width.
    #[inline]
    pub(crate) fn value(&self, ranges: &Ranges, operand: impl Into<Immediate>) -> Interval {
        let operand = operand.into();
        self.width(operand)
            .map_or(Interval::FULL, |it| ranges.get(operand).intersection(it.range()))
    }

    /// The lengths of an array, among those that arrays can have.
    #[inline]
    pub(crate) fn length(&self, ranges: &Ranges, array: impl Into<Immediate>) -> Interval {
        let known = array.into().as_local().map_or(Interval::FULL, |it| ranges.length(it));
        known.intersection(self.any_length())
    }

    #[inline]
    fn any_length(&self) -> Interval {
        let is_jvm = self.body.dialect() == Dialect::Jvm;
        Interval::new(0, if is_jvm { i32::MAX.into() } else { i64::MAX })
    }

    #[inline]
    fn assign(&self, ranges: &mut Ranges, local: Local, value: Interval, length: Interval) {
        if let Some(width) = self.width(local) {
            ranges.set_value(local, value, width.range());
        }
        if !self.body.local_type(local).is_primitive() {
            ranges.set_length(local, length, self.any_length());
        }
    }
}

impl ForwardBranchedFlowAnalysis for Intervals<'_> {
    type Node = Unit;
    type Flow = Ranges;

    #[inline]
    fn new_initial_flow(&self) -> Ranges {
        Ranges::empty(false)
    }

    #[inline]
    fn entry_initial_flow(&self) -> Ranges {
        Ranges::empty(true)
    }

    #[inline]
    fn merge(&self, into: &mut Ranges, other: &Ranges) {
        into.merge(other);
    }

    fn flow_through(&self, ranges: &mut Ranges, unit: Unit) {
        let stmt = self.body.stmt(unit);
        self.assume_completion(ranges, stmt, unit);
        match stmt {
            Stmt::Assign(local, value) => {
                let (value, length) = self.evaluate(ranges, value);
                self.assign(ranges, local, value, length);
            }
            Stmt::Identity(local, _) => self.assign(ranges, local, Interval::FULL, Interval::FULL),
            _ => {}
        }
    }

    #[inline]
    fn flow_through_edge(&self, ranges: &mut Ranges, edge: Edge<Unit>) -> Feasibility {
        if self.body.branches(edge.from) {
            self.assume_edge(ranges, edge);
        }
        if self.body.is_phi(edge.to) {
            for (local, read) in phi_values(self.body, edge, |it| self.evaluate(ranges, it.into()))
            {
                let (value, length) = read.unwrap_or((Interval::FULL, Interval::FULL));
                self.assign(ranges, local, value, length);
            }
        }
        if ranges.is_reached() { Feasibility::Feasible } else { Feasibility::Infeasible }
    }

    fn widen(&self, next: &mut Ranges, previous: &Ranges, _: Unit) {
        let thresholds = self.thresholds.get_or_init(|| Thresholds::new(self.body, &self.origins));
        next.widen(previous, |local, next, previous| {
            let width = self.width(local).unwrap_or(Width::Bits32);
            next.widen_with_thresholds(previous, &thresholds.of(local, width), width);
        });
    }

    /// Keeps `next`, and lets it share storage with `previous` so that the two compare quickly.
    fn narrow(&self, next: &mut Ranges, previous: &Ranges, _: Unit) {
        next.share_with(previous);
    }

    #[inline]
    fn exception_policy(&self) -> ExceptionPolicy {
        ExceptionPolicy::BeforeOnly
    }
}
