//! Intervals against machine arithmetic, on every small interval around the points where it is odd.

use flowthrough_core::flow::SparseSet;
use flowthrough_core::flow::lattice::Width::{Bits32, Bits64};
use flowthrough_core::flow::lattice::{Comparison, Interval, Lattice, Width};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

struct Operation {
    name: &'static str,
    on_intervals: fn(Interval, Interval, Width) -> Interval,
    on_32: fn(i32, i32) -> Option<i32>,
    on_64: fn(i64, i64) -> Option<i64>,
}

macro_rules! operation {
    ($name:ident, |$left:ident, $right:ident| $result:expr) => {
        Operation {
            name: stringify!($name),
            on_intervals: Interval::$name,
            on_32: |$left, $right| $result,
            on_64: |$left, $right| $result,
        }
    };
}

const OPERATIONS: [Operation; 11] = [
    operation!(add, |x, y| Some(x.wrapping_add(y))),
    operation!(sub, |x, y| Some(x.wrapping_sub(y))),
    operation!(mul, |x, y| Some(x.wrapping_mul(y))),
    operation!(div, |x, y| (y != 0).then(|| x.wrapping_div(y))),
    operation!(rem, |x, y| (y != 0).then(|| x.wrapping_rem(y))),
    operation!(shl, |x, y| Some(x.wrapping_shl(y as u32))),
    operation!(shr, |x, y| Some(x.wrapping_shr(y as u32))),
    operation!(ushr, |x, y| Some(x.cast_unsigned().wrapping_shr(y as u32).cast_signed())),
    operation!(and, |x, y| Some(x & y)),
    operation!(or, |x, y| Some(x | y)),
    operation!(xor, |x, y| Some(x ^ y)),
];

impl Operation {
    fn concrete(&self, left: i64, right: i64, width: Width) -> Option<i64> {
        match width {
            Bits32 => (self.on_32)(left as i32, right as i32).map(i64::from),
            Bits64 => (self.on_64)(left, right),
        }
    }

    /// Checks that it holds every result, and no more than it must where that is promised.
    fn check(&self, left: Interval, right: Interval, width: Width) {
        let pairs = members(left).flat_map(|x| members(right).map(move |y| (x, y)));
        let best = hull(pairs.filter_map(|(x, y)| self.concrete(x, y, width)));
        let (name, found) = (self.name, (self.on_intervals)(left, right, width));
        let is_exact = !["mul", "div", "rem", "shl"].contains(&name)
            || left.as_constant().and(right.as_constant()).is_some();
        let is_right = if is_exact { best == found } else { best.is_at_most(&found) };
        assert!(is_right, "{left} {name} {right} at {width:?} is {best}, not {found}");
        assert!(found.is_at_most(&width.range()), "{left} {name} {right} is {found}");
    }
}

fn members(interval: Interval) -> impl Iterator<Item = i64> + Clone {
    interval.bounds().into_iter().flat_map(|(low, high)| low..=high)
}

fn hull(values: impl Iterator<Item = i64>) -> Interval {
    values.map(Interval::constant).fold(Interval::EMPTY, Interval::hull)
}

fn intervals_within(low: i64, high: i64) -> impl Iterator<Item = Interval> {
    (low..=high).flat_map(move |start| (start..=high).map(move |end| Interval::new(start, end)))
}

/// The intervals near zero, the width, the square root of overflow, half of it, and both ends.
fn small_intervals(width: Width) -> Vec<Interval> {
    let ((min, max), bits) = (width.range().bounds().unwrap(), i64::from(width.bits()));
    let near = |center: i64| (center - 1, center + 1);
    [(-4, 4), near(bits), near(max.isqrt()), near(max / 2), (min, min + 2), (max - 2, max)]
        .into_iter()
        .flat_map(|(low, high)| intervals_within(low, high))
        .chain([Interval::EMPTY])
        .collect()
}

fn for_small_pairs(check: impl Fn(Interval, Interval, Width)) {
    for width in [Bits32, Bits64] {
        let intervals = small_intervals(width);
        for &left in &intervals {
            intervals.iter().for_each(|&right| check(left, right, width));
        }
    }
}

#[test]
fn operations_hold_every_concrete_result() {
    for operation in &OPERATIONS {
        for_small_pairs(|left, right, width| operation.check(left, right, width));
    }
}

#[test]
fn bitwise_operations_are_tightest_on_all_intervals_of_four_bits() {
    for operation in &OPERATIONS[8..] {
        for left in intervals_within(0, 15) {
            intervals_within(0, 15).for_each(|right| operation.check(left, right, Bits32));
        }
    }
}

#[test]
fn negation_and_casts_are_tightest() {
    for interval in small_intervals(Bits64).into_iter().chain(intervals_within(120, 135)) {
        let image = |apply: fn(i64) -> i64| hull(members(interval).map(apply));
        assert_eq!(interval.neg(Bits64), image(i64::wrapping_neg));
        assert_eq!(interval.wrap_into(Bits32.range()), image(|x| (x as i32).into()));
        assert_eq!(interval.wrap_into(Interval::new(-128, 127)), image(|x| (x as i8).into()));
        assert_eq!(interval.wrap_into(Interval::new(0, 65535)), image(|x| (x as u16).into()));
    }
}

#[test]
fn refinement_keeps_just_the_members_that_can_pass() {
    let check = |comparison: Comparison, holds: fn(&i64, &i64) -> bool| {
        for_small_pairs(|left, right, width| {
            let passing = |passes: &dyn Fn(i64, i64) -> bool| {
                hull(members(left).filter(|&x| members(right).any(|y| passes(x, y))))
            };
            let refined = |comparison| left.refine(comparison, right, width);
            assert_eq!(refined(comparison), passing(&|x, y| holds(&x, &y)));
            assert_eq!(refined(comparison.negated()), passing(&|x, y| !holds(&x, &y)));
            assert_eq!(refined(comparison.swapped()), passing(&|x, y| holds(&y, &x)));
        });
    };
    check(Comparison::Eq, i64::eq);
    check(Comparison::Ne, i64::ne);
    check(Comparison::Lt, i64::lt);
    check(Comparison::Le, i64::le);
    check(Comparison::Gt, i64::gt);
    check(Comparison::Ge, i64::ge);
}

#[test]
fn unknown_operands_still_give_bounds() {
    let (unknown, constant) = (Interval::FULL, Interval::constant);
    assert_eq!(unknown.and(constant(255), Bits32), Interval::new(0, 255));
    assert_eq!(unknown.rem(constant(10), Bits32), Interval::new(-9, 9));
    assert_eq!(unknown.ushr(constant(28), Bits32), Interval::new(0, 15));
    assert_eq!(unknown.div(constant(1 << 30), Bits32), Interval::new(-2, 1));
    assert_eq!(Interval::new(-2, 3).mul(Interval::new(4, 5), Bits32), Interval::new(-10, 15));
    assert_eq!(Interval::new(1, 3).shl(Interval::new(1, 2), Bits64), Interval::new(2, 12));
}

#[test]
fn widening_stops_at_thresholds_and_narrowing_moves_only_infinite_bounds() {
    let widened = |mut next: Interval| {
        let thresholds = SparseSet::from_iter([-10, 5, 100, 1 << 40]);
        next.widen_with_thresholds(&Interval::new(0, 1), &thresholds, Bits32);
        next
    };
    assert_eq!(widened(Interval::new(0, 5)), Interval::new(0, 5));
    assert_eq!(widened(Interval::new(-1, 6)), Interval::new(-10, 100));
    assert_eq!(widened(Interval::new(-11, 101)), Bits32.range());

    let mut previous = Interval::new(0, 2);
    previous.widen(&Interval::new(0, 1));
    assert_eq!(previous.to_string(), "[0, +∞]");
    let mut next = Interval::new(3, 100);
    next.narrow(&previous);
    assert_eq!(next, Interval::new(0, 100));
}

/// A member, an interval that holds it, and one that holds that.
fn nested(width: Width) -> impl Strategy<Value = (i64, Interval, Interval)> {
    let bound = (any::<i64>(), 64 - width.bits()..64).prop_map(|(bits, shift)| bits >> shift);
    proptest::array::uniform5(bound).prop_map(|mut it| {
        it.sort_unstable();
        (it[2], Interval::new(it[1], it[3]), Interval::new(it[0], it[4]))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn operations_on_large_intervals_are_sound_and_monotone(
        (width, (x, left, wider_left), (y, right, wider_right)) in prop_oneof![Just(Bits32), Just(Bits64)]
            .prop_flat_map(|width| (Just(width), nested(width), nested(width)))
    ) {
        let operands =
            [(Interval::constant(x), Interval::constant(y)), (left, right), (wider_left, right), (wider_left, wider_right)];
        for operation in &OPERATIONS {
            let mut smaller = hull(operation.concrete(x, y, width).into_iter());
            for (left, right) in operands {
                let result = (operation.on_intervals)(left, right, width);
                prop_assert!(smaller.is_at_most(&result), "{left} {} {right}", operation.name);
                smaller = result;
            }
        }
    }
}

#[test]
fn a_relation_has_its_name_in_full_too() {
    use Comparison as C;
    let in_full = [C::Equal, C::NotEqual, C::Less, C::LessOrEqual, C::Greater, C::GreaterOrEqual];
    assert_eq!(in_full.map(C::symbol), ["==", "!=", "<", "<=", ">", ">="]);
}
