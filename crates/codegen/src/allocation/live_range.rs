//! Sets of points in a function.
//!
//! A statement has three points: it reads its operands, then any call happens, and then it writes
//! its result. So the result may take the register of an operand that dies, even across a call.

use std::collections::BTreeMap;
use std::ops::Range;

pub(super) type Point = u32;

pub(super) fn read_point(index: usize) -> Point {
    3 * index as Point
}

pub(super) fn call_point(index: usize) -> Point {
    read_point(index) + 1
}

pub(super) fn write_point(index: usize) -> Point {
    read_point(index) + 2
}

/// Where a local is live, or a register is taken: the ends of disjoint intervals, by their starts.
#[derive(Clone, Default)]
pub(super) struct LiveRange(BTreeMap<Point, Point>);

impl LiveRange {
    /// Adds an interval that overlaps no other.
    pub(super) fn add(&mut self, interval: Range<Point>) {
        if !interval.is_empty() {
            self.0.insert(interval.start, interval.end);
        }
    }

    /// Adds a range that this does not overlap.
    pub(super) fn absorb(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    pub(super) fn interval_count(&self) -> usize {
        self.0.len()
    }

    /// From the first point to the last.
    pub(super) fn hull(&self) -> Option<Range<Point>> {
        Some(*self.0.first_key_value()?.0..*self.0.last_key_value()?.1)
    }

    /// It takes a search in the larger range for each interval of the smaller.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let (small, large) =
            if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        let is_met =
            |(start, &end)| large.0.range(..end).next_back().is_some_and(|it| it.1 > start);
        small.0.iter().any(is_met)
    }
}
