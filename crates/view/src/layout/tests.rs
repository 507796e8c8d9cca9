use flowthrough_core::graph::EdgeKind;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::skyline::Skyline;
use super::{Layout, Point};
use crate::diagram::Arrow;

const KINDS: [EdgeKind; 4] =
    [EdgeKind::FallThrough, EdgeKind::Taken, EdgeKind::Case, EdgeKind::Handler];

fn overlap([low, high]: [Point; 2], [other_low, other_high]: [Point; 2]) -> bool {
    (0..2).all(|axis| low[axis] < other_high[axis] && other_low[axis] < high[axis])
}

fn check(sizes: &[Point], arrows: &[Arrow]) {
    let layout = Layout::new(sizes, arrows);
    let boxes: Vec<_> = (layout.corners.iter().zip(sizes))
        .map(|(&[x, y], [width, height])| [[x, y], [x + width, y + height]])
        .collect();
    for (index, &card) in boxes.iter().enumerate() {
        assert!((0..2).all(|axis| card[0][axis] > 0 && card[1][axis] < layout.size[axis]));
        assert!(!boxes[..index].iter().any(|&other| overlap(card, other)), "cards overlap");
    }
    for (arrow, route) in arrows.iter().zip(&layout.routes) {
        for (point, card, side) in
            [(route[0], arrow.from, 1), (route[route.len() - 1], arrow.to, 0)]
        {
            assert_eq!(point[1], boxes[card][side][1]);
            assert!((boxes[card][0][0]..boxes[card][1][0]).contains(&point[0]));
        }
        for (index, &[a, b]) in route.array_windows().enumerate() {
            assert_eq!(a[index % 2], b[index % 2], "legs go down and sideways in turn");
            let leg = [[a[0].min(b[0]), a[1].min(b[1])], [a[0].max(b[0]), a[1].max(b[1])]];
            assert!(!boxes.iter().any(|&card| overlap(leg, card)), "an arrow crosses a card");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn arrows_join_their_cards_and_nothing_overlaps_a_card(
        sizes in prop::collection::vec((20..200_i64, 20..200_i64), 1..30),
        edges in prop::collection::vec((0..30_usize, 0..30_usize, 0..KINDS.len()), 0..60),
    ) {
        let sizes: Vec<_> = sizes.into_iter().map(|(half, height)| [2 * half, height]).collect();
        let mut arrows: Vec<_> = edges.into_iter().map(|(from, to, kind)| Arrow {
            from: from % sizes.len(), to: to % sizes.len(), kind: KINDS[kind], is_branch: false,
        }).collect();
        arrows.sort_by_key(|arrow| arrow.from);
        check(&sizes, &arrows);
    }

    #[test]
    fn a_skyline_equals_an_array(
        steps in prop::collection::vec((0..21_usize, 0..21_usize, 0..100_i64), 0..30),
    ) {
        let (mut skyline, mut array) = (Skyline::new(21), [0; 21]);
        for (a, b, height) in steps {
            let slots = a.min(b)..a.max(b) + 1;
            prop_assert_eq!(Some(&skyline.height(&slots)), array[slots.clone()].iter().max());
            skyline.raise(&slots, height);
            array[slots].iter_mut().for_each(|slot| *slot = height.max(*slot));
        }
    }
}
