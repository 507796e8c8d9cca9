//! Finding each segment's immediate dominator.

use flowthrough_core::DenseId;
use flowthrough_core::graph::{Segment, Skeleton};

const NONE: u32 = u32::MAX;

/// Reports each reachable segment that has an immediate dominator, and that dominator.
#[inline]
pub(super) fn find(skeleton: &Skeleton, report: impl FnMut(Segment, Segment)) {
    match skeleton.reverse_postorder().len() {
        0 | 1 => {}
        2..=64 => by_bit_sets(skeleton, report),
        _ => LengauerTarjan::search(skeleton).finish(skeleton, report),
    }
}

/// Solves `dom(s) = {s} ∪ ⋂ dom(predecessor)` with one word for each set, whose bits are ranks in
/// reverse postorder. Nearly all methods are small enough, and it is several times as fast there.
fn by_bit_sets(skeleton: &Skeleton, mut report: impl FnMut(Segment, Segment)) {
    let order = skeleton.reverse_postorder();
    let mut sets = [u64::MAX; 64];
    loop {
        let mut has_changed = false;
        for (rank, &segment) in order.iter().enumerate() {
            let sources = skeleton.incoming(segment).filter_map(|link| skeleton.rank(link.from));
            let all = if skeleton.is_entry(segment) { 0 } else { u64::MAX };
            let set = sources.fold(all, |set, source| set & sets[source]) | 1 << rank;
            has_changed |= std::mem::replace(&mut sets[rank], set) != set;
        }
        if !has_changed || !skeleton.has_cycle() {
            break;
        }
    }
    for (rank, &segment) in order.iter().enumerate() {
        if let Some(nearest) = (sets[rank] & !(1 << rank)).checked_ilog2() {
            report(segment, order[nearest as usize]);
        }
    }
}

/// Lengauer and Tarjan, "A fast algorithm for finding dominators in a flowgraph" (1979), with path
/// compression alone: O(links × log segments). Vertices are numbered in depth-first preorder, and
/// vertex 0 is the virtual root.
struct LengauerTarjan {
    /// By segment.
    numbers: Vec<u32>,
    vertices: Vec<Vertex>,
    path: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Vertex {
    segment: Segment,
    parent: u32,
    semidominator: u32,
    dominator: u32,
    /// An ancestor in the forest of finished vertices.
    ancestor: u32,
    /// The vertex with the least semidominator on the way to `ancestor`.
    least: u32,
    /// The first vertex of which this is the semidominator; `dominator` chains the others.
    bucket: u32,
}

impl Vertex {
    fn new(segment: Segment, number: u32, parent: u32) -> Self {
        let (semidominator, least, ancestor) = (number, number, parent);
        Self { segment, parent, semidominator, dominator: 0, ancestor, least, bucket: NONE }
    }
}

impl LengauerTarjan {
    fn search(skeleton: &Skeleton) -> Self {
        let mut numbers = vec![NONE; skeleton.segment_count()];
        let mut vertices = Vec::with_capacity(skeleton.reverse_postorder().len() + 1);
        vertices.push(Vertex::new(Segment::from_index(0), 0, 0));
        let mut pending: Vec<_> = skeleton.heads().map(|it| (skeleton.segment_of(it), 0)).collect();
        while let Some((segment, parent)) = pending.pop() {
            if numbers[segment.index()] == NONE {
                let number = vertices.len() as u32;
                numbers[segment.index()] = number;
                vertices.push(Vertex::new(segment, number, parent));
                pending.extend(skeleton.outgoing(segment).iter().map(|link| (link.to, number)));
            }
        }
        Self { numbers, vertices, path: Vec::new() }
    }

    fn finish(mut self, skeleton: &Skeleton, mut report: impl FnMut(Segment, Segment)) {
        for number in (1..self.vertices.len()).rev() {
            self.empty_bucket(number);
            let Vertex { segment, parent, .. } = self.vertices[number];
            let mut best = if skeleton.is_entry(segment) { 0 } else { parent };
            for link in skeleton.incoming(segment) {
                let source = self.numbers[link.from.index()];
                if source != NONE {
                    let least = self.least_above(source, number as u32);
                    best = best.min(self.semidominator(least));
                }
            }
            let rest = std::mem::replace(&mut self.vertices[best as usize].bucket, number as u32);
            (self.vertices[number].semidominator, self.vertices[number].dominator) = (best, rest);
        }
        self.empty_bucket(0);
        for number in 1..self.vertices.len() {
            let Vertex { segment, semidominator, mut dominator, .. } = self.vertices[number];
            if dominator != semidominator {
                dominator = self.vertices[dominator as usize].dominator;
                self.vertices[number].dominator = dominator;
            }
            if dominator != 0 {
                report(segment, self.vertices[dominator as usize].segment);
            }
        }
    }

    /// Gives each vertex whose semidominator is `number` its dominator, or a vertex that shares it.
    fn empty_bucket(&mut self, number: usize) {
        let mut next = self.vertices[number].bucket;
        while next != NONE {
            let least = self.least_above(next, number as u32);
            let dominator =
                if self.semidominator(least) < number as u32 { least } else { number as u32 };
            next = std::mem::replace(&mut self.vertices[next as usize].dominator, dominator);
        }
    }

    fn semidominator(&self, number: u32) -> u32 {
        self.vertices[number as usize].semidominator
    }

    /// Of `start` and its ancestors after `current`, the one with the least semidominator.
    fn least_above(&mut self, start: u32, current: u32) -> u32 {
        let mut top = start;
        while self.vertices[top as usize].ancestor > current {
            self.path.push(top);
            top = self.vertices[top as usize].ancestor;
        }
        while let Some(below) = self.path.pop() {
            let Vertex { ancestor, least, .. } = self.vertices[top as usize];
            if self.semidominator(least) < self.semidominator(self.vertices[below as usize].least) {
                self.vertices[below as usize].least = least;
            }
            self.vertices[below as usize].ancestor = ancestor;
            top = below;
        }
        self.vertices[start as usize].least
    }
}
