//! Where each card and trunk stands from left to right.

use std::cmp::Reverse;
use std::ops::Range;

use flowthrough_core::graph::EdgeKind;

use super::Point;
use super::layers::Layers;
use super::skyline::Skyline;

/// The space that a card, and a line, keeps free on each side.
const CARD_CLEARANCE: i64 = 14;
const LINE_CLEARANCE: i64 = 7;
/// A longer trunk at the end of a column would hold its cards away from their neighbours.
const TRAILING_LAYERS: usize = 3;

/// The middle of each card, and of each bundle's trunk if it has one.
pub(super) struct Positions {
    pub(super) cards: Vec<i64>,
    pub(super) trunks: Vec<Option<i64>>,
}

/// Cards and trunks that stand one beneath the other.
struct Column {
    layers: Range<usize>,
    cards: Vec<usize>,
    /// For a trunk on its own, its bundle.
    bundle: Option<usize>,
    /// The columns that branch off this one.
    children: Vec<usize>,
}

struct Columns<'a> {
    layers: &'a Layers<'a>,
    /// The first is the main one.
    all: Vec<Column>,
    of_card: Vec<Option<usize>>,
    of_trunk: Vec<Option<usize>>,
}

pub(super) fn place(layers: &Layers<'_>, sizes: &[Point]) -> Positions {
    let (of_card, of_trunk) = (vec![None; sizes.len()], vec![None; layers.bundles.len()]);
    let mut columns = Columns { layers, all: Vec::new(), of_card, of_trunk };
    columns.gather();
    let middles = columns.stack(sizes);
    let middle = |column: &Option<usize>| column.map(|column| middles[column]);
    Positions {
        cards: columns.of_card.iter().filter_map(middle).collect(),
        trunks: columns.of_trunk.iter().map(middle).collect(),
    }
}

impl Columns<'_> {
    /// Puts every card and trunk in a column, and makes the columns a tree.
    fn gather(&mut self) {
        let layers = self.layers;
        let mut parents = vec![None; self.of_card.len()];
        for arrow in layers.arrows {
            if layers.layer[arrow.from] + 1 == layers.layer[arrow.to] {
                parents[arrow.to].get_or_insert(arrow.from);
            }
        }
        let mut cards: Vec<_> = (0..self.of_card.len()).collect();
        cards.sort_by_key(|&card| (card != 0, layers.layer[card]));
        for card in cards {
            if self.of_card[card].is_none() {
                let column = self.follow(card);
                self.adopt(column, parents[card]);
            }
        }
        for (index, bundle) in layers.bundles.iter().enumerate() {
            if self.of_trunk[index].is_none() && !bundle.span.is_empty() {
                self.of_trunk[index] = Some(self.all.len());
                let (layers, (cards, children)) = (bundle.span.clone(), Default::default());
                let column = Column { layers, cards, bundle: Some(index), children };
                self.adopt(column, Some(bundle.source));
            }
        }
    }

    fn adopt(&mut self, column: Column, parent_card: Option<usize>) {
        let index = self.all.len();
        let parent = parent_card.and_then(|card| self.of_card[card]).filter(|&it| it < index);
        self.all.push(column);
        if index > 0 {
            self.all[parent.unwrap_or(0)].children.push(index);
        }
    }

    /// The column that starts at a card and takes the longest way down that is still free.
    fn follow(&mut self, mut card: usize) -> Column {
        let (layers, index) = (self.layers, self.all.len());
        let (mut span, mut cards) = (layers.layer[card]..0, Vec::new());
        loop {
            self.of_card[card] = Some(index);
            cards.push(card);
            span.end = layers.layer[card] + 1;
            let Some(arrow) = self.way_down(card) else { break };
            let (bundle, next) = (layers.bundle_of[arrow], layers.arrows[arrow].to);
            if layers.layer[next] > span.end {
                self.of_trunk[bundle] = Some(index);
                span.end = layers.layer[next];
            }
            if self.of_card[next].is_some() {
                break;
            }
            card = next;
        }
        Column { layers: span, cards, bundle: None, children: Vec::new() }
    }

    fn way_down(&self, card: usize) -> Option<usize> {
        let layers = self.layers;
        let ways = layers.leaving(card).filter_map(|index| {
            let (arrow, bundle) = (&layers.arrows[index], &layers.bundles[layers.bundle_of[index]]);
            let is_free = self.of_card[arrow.to].is_none();
            let is_usable = match layers.layer[arrow.to] == layers.layer[card] + 1 {
                true => is_free,
                false => bundle.source == card && (is_free || bundle.span.len() <= TRAILING_LAYERS),
            };
            let is_normal = arrow.kind != EdgeKind::Handler;
            let merit = (is_normal, is_free, layers.depth[arrow.to], Reverse(index));
            (is_usable && !bundle.is_upward).then_some((merit, index))
        });
        ways.max().map(|(_, arrow)| arrow)
    }

    /// The middle of each column. One that branches off lower goes further in, so that nested
    /// branches do not cross.
    fn stack(&self, sizes: &[Point]) -> Vec<i64> {
        let mut sides = [(); 2].map(|()| Skyline::new(2 * self.layers.count + 1));
        let mut middles = vec![0; self.all.len()];
        let mut pending = Vec::from_iter(self.all.first().map(|_| (0, 0)));
        while let Some((index, parent)) = pending.pop() {
            let column = &self.all[index];
            let outline = || self.outline(column, sizes);
            let mut distance = 0;
            let mut chosen = 0..2;
            if index > 0 {
                let needed = |side: &Skyline| {
                    outline().map(|(slots, reach)| side.height(&slots) + reach).fold(0, i64::max)
                };
                let distances = [needed(&sides[0]), needed(&sides[1])];
                let is_right = self.goes_right(column, middles[parent], &middles, distances);
                let side = usize::from(is_right);
                distance = distances[side].max(middles[parent].abs() + 2 * LINE_CLEARANCE);
                middles[index] = if is_right { distance } else { -distance };
                chosen = side..side + 1;
            }
            for side in &mut sides[chosen] {
                outline().for_each(|(slots, reach)| side.raise(&slots, distance + reach));
            }
            let mut children = column.children.clone();
            children.sort_by_key(|&child| {
                let layers = &self.all[child].layers;
                (layers.start, Reverse(layers.end), Reverse(child))
            });
            pending.extend(children.into_iter().map(|child| (child, index)));
        }
        middles
    }

    /// A column stays on the side of its parent, and a trunk on that of its target. Where both are
    /// in the middle it takes the nearer side; at a tie, loops go left and branches right.
    fn goes_right(&self, column: &Column, parent: i64, middles: &[i64], room: [i64; 2]) -> bool {
        let bundle = column.bundle.map(|bundle| &self.layers.bundles[bundle]);
        let target = bundle.and_then(|it| self.of_card[it.target]).map_or(0, |it| middles[it]);
        match (parent, target, room) {
            (0, 0, [left, right]) if left == right => !bundle.is_some_and(|it| it.is_upward),
            (0, 0, [left, right]) => right < left,
            (0, side, _) | (side, ..) => side > 0,
        }
    }

    /// The slots that a column takes, each with its reach from the middle. Layer `n` is slot
    /// `2n + 1`, between those of its two channels.
    fn outline(&self, it: &Column, sizes: &[Point]) -> impl Iterator<Item = (Range<usize>, i64)> {
        let cards = it.cards.iter().map(|&card| {
            let slot = 2 * self.layers.layer[card] + 1;
            (slot..slot + 1, sizes[card][0] / 2 + CARD_CLEARANCE)
        });
        cards.chain([(2 * it.layers.start..2 * it.layers.end + 1, LINE_CLEARANCE)])
    }
}
