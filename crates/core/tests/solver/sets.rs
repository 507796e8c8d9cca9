//! The flow sets, against `BTreeSet`.

use std::collections::BTreeSet;

use flowthrough_core::flow::{BitSet, FlowSet, SharedSet, SparseSet, ToppedSet, Universe};
use flowthrough_laws::graphs::seeded;
use proptest::prelude::*;

type Model = BTreeSet<usize>;

fn model() -> impl Strategy<Value = Model> {
    use proptest::collection::btree_set;
    prop_oneof![
        btree_set(0..8usize, 0..8),
        btree_set(180..200usize, 0..20),
        btree_set(0..900usize, 0..60),
        btree_set(3000..20_000usize, 0..300)
    ]
}

fn check_operations<S: FlowSet<Item = usize>>(a: &Model, b: &Model) {
    let make = |model: &Model| model.iter().copied().collect::<S>();
    let check = |change: &dyn Fn(&mut S, &S), expected: Model| {
        let mut set = make(a);
        change(&mut set, &make(b));
        assert!(set.iter().eq(expected.iter().copied()));
        assert_eq!((set.len(), set.is_empty()), (expected.len(), expected.is_empty()));
        assert_eq!(set, make(&expected));
        assert!(a.union(b).all(|item| set.contains(*item) == expected.contains(item)));
    };
    check(&S::union_with, a | b);
    check(&S::intersect_with, a & b);
    check(&S::subtract, a - b);
    check(&S::clone_from, b.clone());
    check(&|set, _| set.clear(), Model::new());
    check(&|set, other| other.iter().for_each(|item| set.insert(item)), a | b);
    check(&|set, other| other.iter().for_each(|item| set.remove(item)), a - b);
    assert_eq!((make(a) == make(b), make(a).is_subset(&make(b))), (a == b, a.is_subset(b)));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn finite_sets_equal_the_model(a in model(), b in model()) {
        check_operations::<BitSet<usize>>(&a, &b);
        check_operations::<SharedSet<usize>>(&a, &b);
        check_operations::<SparseSet<usize>>(&a, &b);
    }

    #[test]
    fn differences_equal_the_model(a in model(), b in model()) {
        let [left, right] = [&a, &b].map(|it| it.iter().copied().collect::<SharedSet<_>>());
        let mut union = left.clone();
        union.union_with(&right);
        for (other, expected) in [(&right, &a ^ &b), (&union, &b - &a)] {
            let mut found = Vec::new();
            left.for_each_difference(other, |item| found.push(item));
            prop_assert_eq!(found, Vec::from_iter(expected));
        }
    }

    #[test]
    fn ranges_equal_the_model(a in model(), start in 0..500usize, length in 0..400usize) {
        let (range, set) = (start..start + length, a.iter().copied().collect::<BitSet<_>>());
        let members: Model = range.clone().collect();
        prop_assert!(set.iter_range(range.clone()).eq(&a & &members));
        let (mut larger, mut smaller) = (set.clone(), set);
        larger.insert_range(range.clone());
        smaller.remove_range(range);
        prop_assert!(larger.iter().eq(&a | &members));
        prop_assert!(smaller.iter().eq(&a - &members));
    }

    #[test]
    fn topped_sets_obey_boolean_algebra(a in model(), b in model(), complements in any::<[bool; 2]>()) {
        let make = |model: &Model, is_complement| {
            let listed: SparseSet<_> = model.iter().copied().collect();
            let mut all_but = ToppedSet::everything();
            all_but.subtract(&listed);
            if is_complement { all_but } else { listed.into() }
        };
        let (left, right) = (make(&a, complements[0]), make(&b, complements[1]));
        let (mut union, mut intersection) = (left.clone(), left.clone());
        union.union_with(&right);
        intersection.intersect_with(&right);
        for item in a.union(&b).copied().chain([1000]) {
            let [in_a, in_b] = [a.contains(&item) != complements[0], b.contains(&item) != complements[1]];
            prop_assert_eq!((union.contains(item), intersection.contains(item)), (in_a || in_b, in_a && in_b));
        }
    }
}

#[test]
fn a_universe_numbers_facts_in_order_of_arrival() {
    let mut universe = Universe::from_iter(["a + b", "a * b"]);
    assert_eq!([universe.add("a * b"), universe.add("-a")], [1, 2]);
    assert_eq!(universe.number_of(&"b"), None);
    assert!(universe.decode(&BitSet::from_iter([2, 0])).eq(&["a + b", "-a"]));
}
