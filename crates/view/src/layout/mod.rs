//! Places the cards of a control-flow graph, and routes its arrows at right angles.
//!
//! 1. [`layers`]: cards go in layers, so that every arrow but those that close loops leads down.
//!    The arrows of one kind to one card are a *bundle*, and pass other layers on one *trunk*.
//! 2. [`columns`]: paths of cards and trunks become straight columns. The main path is in the
//!    middle, and the others are stacked against it, inner branches first.
//! 3. [`routes`]: arrows change column on tracks, in the channels between the layers.
//!
//! A trunk is one object however many layers it passes, so the time is O(n log n) for n cards and
//! arrows. No arrow crosses a card.

mod columns;
mod layers;
mod routes;
mod skyline;
#[cfg(test)]
mod tests;

use crate::diagram::Arrow;

/// The space around the drawing.
const MARGIN: i64 = 16;

/// Across and down, in pixels.
pub(crate) type Point = [i64; 2];

pub(crate) struct Layout {
    pub(crate) size: Point,
    /// The top left corner of each card.
    pub(crate) corners: Vec<Point>,
    /// The ends and bends of each arrow. Its legs go down or up, and sideways, in turn.
    pub(crate) routes: Vec<Vec<Point>>,
}

impl Layout {
    /// Lays out cards of these sizes, whose widths are even. The first is where control enters.
    pub(crate) fn new(sizes: &[Point], arrows: &[Arrow]) -> Self {
        let layers = layers::Layers::new(sizes.len(), arrows);
        let columns = columns::place(&layers, sizes);
        let mut layout = routes::route(&layers, &columns, sizes);
        layout.frame(sizes);
        layout
    }

    /// Moves the drawing to the margins, and measures it.
    fn frame(&mut self, sizes: &[Point]) {
        for axis in 0..2 {
            let points = self.corners.iter().chain(self.routes.iter().flatten());
            let shift = MARGIN - points.map(|point| point[axis]).min().unwrap_or(0);
            let points = self.corners.iter_mut().chain(self.routes.iter_mut().flatten());
            points.for_each(|point| point[axis] += shift);
            let cards = self.corners.iter().zip(sizes).map(|(at, size)| at[axis] + size[axis]);
            let bends = self.routes.iter().flatten().map(|point| point[axis]);
            self.size[axis] = cards.chain(bends).fold(MARGIN, i64::max) + MARGIN;
        }
    }
}
