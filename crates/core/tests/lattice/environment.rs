//! Environments against a `BTreeMap`, and what their operations cost.

use std::cell::Cell;
use std::collections::BTreeMap;

use flowthrough_core::flow::lattice::{Environment, Flat, Interval, Lattice, Meet};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type Intervals = Environment<usize, Interval>;
type Model = BTreeMap<usize, Interval>;

/// A change to one of three maps, which may read another.
#[derive(Clone, Debug)]
enum Change {
    Set(usize, Interval),
    KeepPositive,
    Copy,
    Join,
    Meet,
    Widen,
    Narrow,
}

fn changes() -> impl Strategy<Value = Change> {
    let edges = vec![0, 6, 30, 62, 78, 254, 4094, 70_000, usize::MAX - 3];
    let key = (proptest::sample::select(edges), 0..4usize).prop_map(|(base, step)| base + step);
    let set = (key, -2..2i64, -2..3i64)
        .prop_map(|(key, low, high)| Change::Set(key, Interval::new(low, high)));
    use Change::*;
    let others = vec![KeepPositive, Copy, Copy, Join, Join, Meet, Widen, Narrow];
    prop_oneof![4 => set, 1 => proptest::sample::select(others)]
}

fn apply(change: &Change, ours: &mut (Intervals, Model), theirs: &(Intervals, Model)) {
    let (map, model) = ours;
    let mut by_key = |on_map: fn(&mut Intervals, &Intervals), on_value: fn(&mut _, &_)| {
        on_map(map, &theirs.0);
        theirs.1.keys().for_each(|&key| _ = model.entry(key).or_insert(Interval::EMPTY));
        for (key, value) in model.iter_mut() {
            on_value(value, theirs.1.get(key).unwrap_or(&Interval::EMPTY));
        }
    };
    match *change {
        Change::Copy => by_key(Clone::clone_from, Clone::clone_from),
        Change::Join => by_key(Lattice::join, Lattice::join),
        Change::Meet => by_key(Meet::meet, Meet::meet),
        Change::Widen => {
            by_key(Lattice::join, Lattice::join);
            by_key(Lattice::widen, Lattice::widen);
        }
        Change::Narrow => {
            by_key(Meet::meet, Meet::meet);
            by_key(Lattice::narrow, Lattice::narrow);
        }
        Change::Set(key, value) => {
            map.set(key, value);
            model.insert(key, value);
            assert_eq!(map.get(key), value);
        }
        Change::KeepPositive => {
            map.retain(|_, value| value.contains(1));
            model.retain(|_, value| value.contains(1));
        }
    }
    model.retain(|_, value| !value.is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn behaves_as_a_map_without_bottoms(
        steps in proptest::collection::vec((changes(), 0..3usize, 0..3usize), 0..120)
    ) {
        let mut maps: [(Intervals, Model); 3] = Default::default();
        for (change, target, source) in steps {
            let source = maps[source].clone();
            apply(&change, &mut maps[target], &source);
            for (map, model) in &maps {
                prop_assert!(map.iter().eq(model.iter().map(|(&key, value)| (key, value))));
                prop_assert_eq!(map, &model.clone().into_iter().collect::<Intervals>());
                prop_assert_eq!(map.is_empty(), model.is_empty());
                prop_assert_eq!(*map == maps[target].0, *model == maps[target].1);
            }
        }
    }
}

#[test]
fn join_with_is_told_the_keys_that_differ() {
    let keys = [3, 64, 255, 256, 70_001];
    let map = |value| keys.map(|key| (key, Interval::constant(value))).into_iter().collect();
    let (mut ours, mut told): (Intervals, _) = (map(0), Vec::new());
    ours.join_with(&map(1), |key, _, _| told.push(key));
    assert_eq!(told, keys);
}

thread_local!(static TOUCHES: Cell<usize> = const { Cell::new(0) });

/// Numbers in their usual order, which count how often they are copied or compared.
#[derive(Debug, Eq)]
struct Counted(u32);

impl Clone for Counted {
    fn clone(&self) -> Self {
        TOUCHES.set(TOUCHES.get() + 1);
        Self(self.0)
    }
}

impl PartialEq for Counted {
    fn eq(&self, other: &Self) -> bool {
        self.clone().0 == other.0
    }
}

impl Lattice for Counted {
    fn bottom() -> Self {
        Self(0)
    }

    fn join(&mut self, other: &Self) {
        self.0 = self.0.max(other.0);
    }
}

#[test]
fn copying_joining_and_comparing_cost_what_differs() {
    let touches = |size: usize| {
        let original: Environment<_, _> = (0..size).map(|key| (key, Counted(1))).collect();
        TOUCHES.set(0);
        let (mut left, mut right) = (original.clone(), original.clone());
        left.set(500, Counted(2));
        right.set(1000, Counted(3));
        let mut joined = left.clone();
        joined.join(&right);
        right.join(&left);
        assert!(joined == right && joined != original);
        TOUCHES.get()
    };
    assert_eq!(touches(1024), touches(102_400));
}

#[test]
fn can_cross_threads() {
    let map: Intervals = [(9000, Interval::FULL)].into_iter().collect();
    assert_eq!(std::thread::spawn(move || map.get(9000)).join().unwrap(), Interval::FULL);
}

#[test]
fn a_second_trip_does_not_join_the_same_parts_at_every_block() {
    let touches = |blocks: usize| {
        let (mut old, mut new) = (Environment::new(), Environment::new());
        TOUCHES.set(0);
        for key in 0..blocks {
            old.set(key, Counted(1));
            new.set(key, Counted(2));
            new.join(&old);
        }
        assert!(new.iter().eq((0..blocks).map(|key| (key, &Counted(2)))));
        TOUCHES.get()
    };
    assert!(touches(4_096) < 5 * touches(1_024));
}

#[test]
fn a_repeated_join_sees_changes_to_either_side() {
    let both = |value| Environment::<usize, _>::from_iter([(5_000, value), (5_001, value)]);
    let (mut high, mut low) = (both(Flat::Top), both(Flat::Value(1)));
    high.join(&low);
    low.set(5_002, Flat::Value(2));
    high.join(&low);
    assert_eq!(high.get(5_002), Flat::Value(2));

    high.join(&low);
    high.remove(5_000);
    high.join(&low);
    assert_eq!(high.get(5_000), Flat::Value(1));

    high.join(&low);
    let (mut met, mut calls) = (high.clone(), 0);
    met.meet(&low);
    high.join_with(&low, |_, _, _| calls += 1);
    assert_eq!((met, calls), (low, 1));
}
