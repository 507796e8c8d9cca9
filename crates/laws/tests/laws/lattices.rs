//! One suite on every stock lattice, and on lattices that are broken.

use flowthrough_core::flow::lattice::{Dual, Interval, Lattice, Meet, Top, Width::Bits64};
use flowthrough_core::flow::{BitSet, SharedSet, SparseSet};
use flowthrough_laws::values::{dual, environment, flat, interval, lifted, set, topped_set};
use flowthrough_laws::{Checker, Law, check_lattice, check_meet, check_top, check_widening};
use proptest::prelude::*;

/// Ids on both sides of each change of representation.
fn ids() -> impl Strategy<Value = usize> {
    proptest::sample::select(vec![0, 1, 7, 8, 63, 64, 65, 191, 192, 255, 256, 5000])
}

macro_rules! suite {
    ($($name:ident: $values:expr => $($check:ident),*;)*) => {$(
        #[test]
        fn $name() {
            check_lattice($values).unwrap();
            $($check($values).unwrap();)*
        }
    )*};
}

suite! {
    booleans: any::<bool>() => check_meet, check_top;
    flats: flat(0..3) => check_meet, check_top;
    bit_sets: set::<BitSet<_>>(ids()) => check_meet;
    sparse_sets: set::<SparseSet<_>>(ids()) => check_meet;
    shared_sets: set::<SharedSet<_>>(ids()) => check_meet;
    topped_sets: topped_set::<BitSet<_>>(ids()) => check_meet, check_top;
    dual_sets: dual(topped_set::<SparseSet<_>>(ids())) => check_meet, check_top;
    intervals: interval() => check_meet, check_top;
    lifted_intervals: lifted(interval()) => check_meet, check_top;
    pairs: (flat(0..3), interval()) => check_meet, check_top;
    quadruples: (any::<bool>(), dual(flat(0..2)), interval(), flat(0..2)) => check_meet, check_top;
    constants: environment(ids(), flat(0..3)) => check_meet;
    ranges: lifted(environment(ids(), interval())) => check_meet;
    nested: environment(ids(), environment(ids(), set::<BitSet<_>>(0..3usize))) => check_meet;
}

fn spread(interval: &mut Interval) {
    *interval = interval.add(Interval::new(-1, 1), Bits64);
}

#[test]
fn widening_ends_through_every_combinator() {
    check_widening(interval(), spread).unwrap();
    check_widening((lifted(environment(ids(), interval())), interval()), |(map, interval)| {
        map.value_mut().into_iter().for_each(|map| map.update_all(|_, value| spread(value)));
        spread(interval);
    })
    .unwrap();
}

#[test]
fn a_dual_has_no_widening() {
    let shrink = |Dual(it): &mut Dual<Interval>| *it = it.add(Interval::constant(1), Bits64);
    assert_eq!(
        check_widening(Just(Dual(Interval::new(0, 1 << 40))), shrink).unwrap_err().law,
        Law::WideningEnds
    );
}

/// Sets of bits whose order, meet and top take them for numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Bits(u8);

impl Lattice for Bits {
    fn bottom() -> Self {
        Self(0)
    }

    fn join(&mut self, other: &Self) {
        self.0 |= other.0;
    }

    fn is_at_most(&self, other: &Self) -> bool {
        self.0 <= other.0
    }
}

impl Meet for Bits {
    fn meet(&mut self, _: &Self) {
        self.0 = 0;
    }
}

impl Top for Bits {
    fn top() -> Self {
        Self(127)
    }
}

#[test]
fn a_wrong_order_meet_or_top_is_caught() {
    let bits = || any::<u8>().prop_map(Bits);
    assert_eq!(check_lattice(bits()).unwrap_err().law, Law::Order);
    assert_eq!(check_meet(bits()).unwrap_err().law, Law::Meet);
    assert_eq!(check_top(bits()).unwrap_err().facts[0].1, "Bits(128)");
}

#[test]
fn the_seed_alone_chooses_the_cases() {
    let found =
        |seed| Checker::new().seed(seed).check_top((128..=255u8).prop_map(Bits).no_shrink());
    assert_eq!(found(1), found(1));
    assert_ne!(found(1), found(2));
}
