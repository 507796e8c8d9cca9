//! The way of each arrow, and with it the height of each layer.

use std::ops::Range;

use flowthrough_core::graph::EdgeKind;
use indexmap::IndexMap;

use super::columns::Positions;
use super::layers::Layers;
use super::skyline::Skyline;
use super::{Layout, Point};

const PORT_SPACING: i64 = 18;
const TRACK_SPACING: i64 = 9;
/// The space above the first track of a channel, and below its last, where the arrowheads are.
const ABOVE_TRACKS: i64 = 12;
const BELOW_TRACKS: i64 = 18;

/// A sideways leg of an arrow. Channel `n` is above layer `n`.
struct Leg {
    arrow: usize,
    channel: usize,
    owner: Owner,
    from: i64,
    to: i64,
    shape: Shape,
}

/// The legs with one owner in one channel share a track.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Bundle(usize),
    Switch(usize),
}

/// The order of tracks from the top, which avoids the crossings that can be avoided.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    TurnsUp,
    Outward,
    Inward,
    TurnsDown,
}

pub(super) fn route(layers: &Layers<'_>, positions: &Positions, sizes: &[Point]) -> Layout {
    let [exits, entries] = ports(layers, positions, sizes);
    let legs = legs(layers, positions, &exits, &entries);
    let (tracks, track_counts) = tracks(&legs, layers.count + 1);
    let mut heights = vec![0; layers.count + 1];
    for (&layer, size) in layers.layer.iter().zip(sizes) {
        heights[layer] = size[1].max(heights[layer]);
    }
    let (mut first_tracks, mut tops, mut down) = (Vec::new(), Vec::new(), 0);
    for (count, height) in track_counts.into_iter().zip(heights) {
        first_tracks.push(down + ABOVE_TRACKS);
        down += ABOVE_TRACKS + (count - 1).max(0) * TRACK_SPACING + BELOW_TRACKS;
        tops.push(down);
        down += height;
    }
    let top = |card: usize| tops[layers.layer[card]];
    let starts = layers.arrows.iter().zip(exits);
    let mut routes: Vec<_> =
        starts.map(|(it, exit)| vec![[exit, top(it.from) + sizes[it.from][1]]]).collect();
    for (leg, track) in legs.iter().zip(tracks) {
        let down = first_tracks[leg.channel] + track * TRACK_SPACING;
        routes[leg.arrow].extend([[leg.from, down], [leg.to, down]]);
    }
    for ((route, arrow), entry) in routes.iter_mut().zip(layers.arrows).zip(entries) {
        route.push([entry, top(arrow.to)]);
    }
    let corner = |card: usize| [positions.cards[card] - sizes[card][0] / 2, top(card)];
    Layout { size: [0; 2], corners: (0..sizes.len()).map(corner).collect(), routes }
}

/// The trunk that an arrow takes, if it passes any layer.
fn trunk(layers: &Layers<'_>, positions: &Positions, index: usize) -> Option<i64> {
    let arrow = &layers.arrows[index];
    let is_direct = layers.layer[arrow.from] + 1 == layers.layer[arrow.to];
    positions.trunks[layers.bundle_of[index]].filter(|_| !is_direct)
}

/// The cases of a switch leave it together.
fn first_owner(layers: &Layers<'_>, index: usize) -> Owner {
    match &layers.arrows[index] {
        arrow if arrow.kind == EdgeKind::Case => Owner::Switch(arrow.from),
        _ => Owner::Bundle(layers.bundle_of[index]),
    }
}

/// Where each arrow leaves the bottom of its source, and where it enters the top of its target.
fn ports(layers: &Layers<'_>, positions: &Positions, sizes: &[Point]) -> [Vec<i64>; 2] {
    [true, false].map(|is_exit| {
        // For each port of each card, how far to the side its nearest arrow is bound.
        let mut offsets = IndexMap::<(usize, Owner), i64>::new();
        let mut port_of = Vec::new();
        for (index, arrow) in layers.arrows.iter().enumerate() {
            let (card, other, owner) = match is_exit {
                true => (arrow.from, arrow.to, first_owner(layers, index)),
                false => (arrow.to, arrow.from, Owner::Bundle(layers.bundle_of[index])),
            };
            let bound = trunk(layers, positions, index).unwrap_or(positions.cards[other]);
            let offset = bound - positions.cards[card];
            let entry = offsets.entry((card, owner));
            port_of.push(entry.index());
            let nearest = entry.or_insert(offset);
            *nearest = std::cmp::min_by_key(*nearest, offset, |it| it.abs());
        }
        let mut ports: Vec<_> =
            offsets.iter().enumerate().map(|(port, (key, &it))| (key.0, it, port)).collect();
        ports.sort_unstable();
        let mut places = vec![0; ports.len()];
        for ports in ports.chunk_by(|a, b| a.0 == b.0) {
            let card = ports[0].0;
            let offsets = spread(ports.iter().map(|it| it.1), sizes[card][0] / 2, is_exit);
            for (&(.., port), offset) in ports.iter().zip(offsets) {
                places[port] = positions.cards[card] + offset;
            }
        }
        port_of.into_iter().map(|port| places[port]).collect()
    })
}

/// Spreads ports from the middle of a card, given the ascending offsets that they are bound for.
/// Exits and entries are staggered, so that those of two cards in a column do not meet.
fn spread(
    bound: impl ExactSizeIterator<Item = i64> + Clone,
    half_width: i64,
    is_exit: bool,
) -> impl Iterator<Item = i64> {
    let count = bound.len() as i64;
    let has_middle = count == 1 || bound.clone().any(|offset| offset == 0);
    let left = if count == 1 { 0 } else { bound.filter(|&offset| offset < 0).count() as i64 };
    let spacing = PORT_SPACING.min(half_width / (left.max(count - left) + 1));
    let stagger = if is_exit { 0 } else { spacing / 3 };
    (-left..count - left).map(move |rank| {
        let rank = rank + i64::from(rank >= 0 && !has_middle);
        rank * spacing - rank.signum() * stagger
    })
}

fn legs(layers: &Layers<'_>, positions: &Positions, exits: &[i64], entries: &[i64]) -> Vec<Leg> {
    let mut legs = Vec::new();
    for (index, arrow) in layers.arrows.iter().enumerate() {
        let bundle = layers.bundle_of[index];
        let mut add = |channel, owner, [from, to]: [i64; 2], turn| {
            let shape = if to.abs() > from.abs() { Shape::Outward } else { Shape::Inward };
            let shape = if layers.bundles[bundle].is_upward { turn } else { shape };
            legs.extend((from != to).then_some(Leg {
                arrow: index,
                channel,
                owner,
                from,
                to,
                shape,
            }));
        };
        let (exit, entry) = (exits[index], entries[index]);
        let middle = trunk(layers, positions, index).unwrap_or(entry);
        add(
            layers.layer[arrow.from] + 1,
            first_owner(layers, index),
            [exit, middle],
            Shape::TurnsUp,
        );
        add(layers.layer[arrow.to], Owner::Bundle(bundle), [middle, entry], Shape::TurnsDown);
    }
    legs
}

/// The track of each leg, and the number of tracks in each channel.
fn tracks(legs: &[Leg], channels: usize) -> (Vec<i64>, Vec<i64>) {
    let mut shared = IndexMap::<(usize, Owner), (&Leg, Range<i64>)>::new();
    let mut group_of = Vec::new();
    for leg in legs {
        let entry = shared.entry((leg.channel, leg.owner));
        group_of.push(entry.index());
        let (_, span) = entry.or_insert((leg, leg.from..leg.from));
        let [left, right] = [leg.from.min(leg.to), leg.from.max(leg.to) + TRACK_SPACING];
        *span = span.start.min(left)..span.end.max(right);
    }
    let mut order: Vec<_> = (0..shared.len()).collect();
    order.sort_by_key(|&group| {
        let &Leg { channel, from, to, shape, .. } = shared[group].0;
        let within_shape = match shape {
            Shape::TurnsUp => (to - from).abs(),
            Shape::TurnsDown => -(to - from).abs(),
            Shape::Outward | Shape::Inward => from * (from - to).signum(),
        };
        (channel, shape, within_shape)
    });
    let (mut tracks, mut counts) = (vec![0; shared.len()], vec![0; channels]);
    for groups in order.chunk_by(|&a, &b| shared[a].0.channel == shared[b].0.channel) {
        let mut ends: Vec<_> =
            groups.iter().flat_map(|&it| [shared[it].1.start, shared[it].1.end]).collect();
        ends.sort_unstable();
        let mut taken = Skyline::new(ends.len());
        for &group in groups {
            let (leg, span) = &shared[group];
            let slot = |end| ends.partition_point(|&it| it < end);
            let slots = slot(span.start)..slot(span.end);
            tracks[group] = taken.height(&slots);
            taken.raise(&slots, tracks[group] + 1);
            counts[leg.channel] = counts[leg.channel].max(tracks[group] + 1);
        }
    }
    (group_of.into_iter().map(|group| tracks[group]).collect(), counts)
}
