//! Arithmetic on distances. They are whole numbers, which do not wrap: an end of `i64` stands for
//! no bound.

use flowthrough_core::flow::lattice::Interval;
use flowthrough_core::ir::Comparison;

/// Far enough beyond `i64` that no sum comes back into it.
const INFINITY: i128 = 1 << 100;

fn ends(interval: Interval) -> Option<(i128, i128)> {
    let (low, high) = interval.bounds()?;
    let low = if low == i64::MIN { -INFINITY } else { low.into() };
    Some((low, if high == i64::MAX { INFINITY } else { high.into() }))
}

fn between(low: i128, high: i128) -> Interval {
    let clamp = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    Interval::new(clamp(low), clamp(high))
}

pub(super) fn sum(left: Interval, right: Interval) -> Interval {
    ends(left).zip(ends(right)).map_or(Interval::EMPTY, |(l, r)| between(l.0 + r.0, l.1 + r.1))
}

pub(super) fn difference(left: Interval, right: Interval) -> Interval {
    ends(left).zip(ends(right)).map_or(Interval::EMPTY, |(l, r)| between(l.0 - r.1, l.1 - r.0))
}

/// The numbers that compare in this way with some member of `other`; for `!=`, all.
pub(super) fn comparing(comparison: Comparison, other: Interval) -> Interval {
    let gap = match comparison {
        Comparison::Eq => Interval::constant(0),
        Comparison::Ne => Interval::FULL,
        Comparison::Lt => Interval::new(i64::MIN, -1),
        Comparison::Le => Interval::new(i64::MIN, 0),
        Comparison::Gt => Interval::new(1, i64::MAX),
        Comparison::Ge => Interval::new(0, i64::MAX),
    };
    sum(other, gap)
}
