//! The layer of each card, and the bundles of arrows.

use std::ops::Range;

use flowthrough_core::graph::EdgeKind;
use indexmap::IndexMap;

use crate::diagram::Arrow;

pub(super) struct Layers<'a> {
    /// In the order of their sources.
    pub(super) arrows: &'a [Arrow],
    pub(super) count: usize,
    /// By card.
    pub(super) layer: Vec<usize>,
    /// By card, the length of the longest path down from it that takes no exception.
    pub(super) depth: Vec<usize>,
    pub(super) bundles: Vec<Bundle>,
    /// By arrow.
    pub(super) bundle_of: Vec<usize>,
    /// By card, its first arrow; then the number of arrows.
    starts: Vec<usize>,
}

/// The arrows of one kind that lead down, or up, to one card.
pub(super) struct Bundle {
    pub(super) target: usize,
    /// The source that is furthest from the target.
    pub(super) source: usize,
    pub(super) is_upward: bool,
    /// The layers that its trunk passes. It has no trunk if there are none.
    pub(super) span: Range<usize>,
}

impl<'a> Layers<'a> {
    pub(super) fn new(cards: usize, arrows: &'a [Arrow]) -> Self {
        let starts = (0..=cards).map(|card| arrows.partition_point(|it| it.from < card)).collect();
        let (layer, depth) = (vec![0; cards], vec![0; cards]);
        let (bundles, bundle_of) = Default::default();
        let mut layers = Self { arrows, count: 0, layer, depth, bundles, bundle_of, starts };
        layers.assign();
        layers.bundle();
        layers
    }

    /// The arrows that leave a card.
    pub(super) fn leaving(&self, card: usize) -> Range<usize> {
        self.starts[card]..self.starts[card + 1]
    }

    fn assign(&mut self) {
        let postorder = self.postorder();
        let mut finished = vec![0; postorder.len()];
        postorder.iter().enumerate().for_each(|(time, &card)| finished[card] = time);
        let (arrows, starts, finished) = (self.arrows, &self.starts, &finished);
        let downward = |card: usize| {
            let leaving = &arrows[starts[card]..starts[card + 1]];
            leaving.iter().filter(move |arrow| finished[arrow.to] < finished[card])
        };
        for &card in postorder.iter().rev() {
            for arrow in downward(card) {
                self.layer[arrow.to] = self.layer[arrow.to].max(self.layer[card] + 1);
            }
        }
        for &card in &postorder {
            let normal = downward(card).filter(|arrow| arrow.kind != EdgeKind::Handler);
            self.depth[card] = normal.map(|arrow| self.depth[arrow.to] + 1).fold(0, usize::max);
        }
        self.count = self.layer.iter().max().map_or(0, |last| last + 1);
    }

    fn postorder(&self) -> Vec<usize> {
        let mut is_seen = vec![false; self.layer.len()];
        let (mut order, mut stack) = (Vec::new(), Vec::new());
        for root in 0..is_seen.len() {
            let mut next = Some(root);
            loop {
                if let Some(card) = next.filter(|&card| !is_seen[card]) {
                    is_seen[card] = true;
                    stack.push((card, self.leaving(card)));
                }
                let Some((card, arrows)) = stack.last_mut() else { break };
                next = arrows.next().map(|arrow| self.arrows[arrow].to);
                if next.is_none() {
                    order.push(*card);
                    stack.pop();
                }
            }
        }
        order
    }

    fn bundle(&mut self) {
        let (mut furthest, layer) = (IndexMap::new(), &self.layer);
        for arrow in self.arrows {
            let entry =
                furthest.entry((arrow.to, arrow.kind, layer[arrow.to] <= layer[arrow.from]));
            self.bundle_of.push(entry.index());
            let source = entry.or_insert(arrow.from);
            let distance = |card: usize| layer[card].abs_diff(layer[arrow.to]);
            if distance(arrow.from) > distance(*source) {
                *source = arrow.from;
            }
        }
        self.bundles.extend(furthest.into_iter().map(|((target, _, is_upward), source)| {
            let (below_source, at_target) = (layer[source] + 1, layer[target]);
            let span = if is_upward { at_target..below_source } else { below_source..at_target };
            Bundle { target, source, is_upward, span }
        }));
    }
}
