//! The nesting of loops, and the weak topological order that it gives.
//!
//! A loop is a strongly connected component, its header is the segment that a depth-first search
//! reaches first, and its inner loops are the components that remain without the header. That is
//! the decomposition of Bourdoncle, "Efficient chaotic iteration strategies with widenings" (1993).
//! It is found here in near-linear time, irreducible loops included, with the union-find method of
//! Ramalingam, "Identifying loops in almost linear time" (1999).

use super::order::Event;
use super::{Schedule, Segment, Skeleton};
use crate::DenseId;

const NONE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(super) struct Nesting {
    /// By segment, the header of the innermost loop around it that it does not head itself.
    enclosing: Vec<u32>,
    order: Vec<Segment>,
    /// `order`, with each header once more after the last segment of its loop.
    slots: Vec<Segment>,
    first: Vec<u32>,
    again: Vec<u32>,
}

/// Loops.
impl Skeleton {
    /// Whether a segment is the header of a loop: the target of a retreating link.
    #[inline]
    pub fn is_loop_header(&self, segment: Segment) -> bool {
        self.incoming(segment).any(|link| link.is_retreating)
    }

    /// The header of the innermost loop that holds a segment and is not headed by it. An
    /// irreducible loop has one header too: the first of its entries in reverse postorder.
    pub fn enclosing_loop(&self, segment: Segment) -> Option<Segment> {
        let header = self.has_cycle.then(|| self.nesting().enclosing[segment.index()])?;
        (header != NONE).then_some(Segment(header))
    }

    /// The reachable segments in an order like [`reverse_postorder`](Self::reverse_postorder), in
    /// which the segments of each loop also stand together, its header first.
    pub fn weak_topological_order(&self) -> &[Segment] {
        if self.has_cycle { &self.nesting().order } else { &self.order }
    }

    /// Always taking the lowest pending slot of this schedule finishes a pass over a loop before
    /// going round again, and stabilises the loop before going on: Bourdoncle's recursive strategy.
    #[inline]
    pub(crate) fn weak_schedule(&self) -> Schedule<'_> {
        let Nesting { slots, first, again, .. } = self.nesting();
        Schedule { slots, first, again }
    }

    fn nesting(&self) -> &Nesting {
        self.nesting.get_or_init(|| Box::new(self.lay_out(LoopFinder::run(self))))
    }

    /// Sibling loops and segments keep the reverse postorder of their headers.
    fn lay_out(&self, enclosing: Vec<u32>) -> Nesting {
        let count = self.segment_count();
        // First the number of slots that each segment takes, with its loop.
        let mut again = vec![1; count];
        let mut total = 0;
        for &segment in self.order.iter().rev() {
            again[segment.index()] += u32::from(self.is_loop_header(segment));
            let size = again[segment.index()];
            *again.get_mut(enclosing[segment.index()] as usize).unwrap_or(&mut total) += size;
        }
        // Then, for a header, the next free slot in its loop; in the end that is the closing one.
        let mut first = vec![NONE; count];
        let mut slots = vec![Segment(0); total as usize];
        let mut next_outermost = 0;
        for &segment in self.order.iter() {
            let size = again[segment.index()];
            let around = enclosing[segment.index()] as usize;
            let next = again.get_mut(around).unwrap_or(&mut next_outermost);
            let slot = std::mem::replace(next, *next + size);
            (first[segment.index()], again[segment.index()]) = (slot, slot + u32::from(size > 1));
            (slots[slot as usize], slots[(slot + size - 1) as usize]) = (segment, segment);
        }
        let is_first = |&(slot, it): &(usize, &Segment)| first[it.index()] as usize == slot;
        let mut order = Vec::with_capacity(self.order.len());
        order.extend(slots.iter().enumerate().filter(is_first).map(|(_, &segment)| segment));
        Nesting { enclosing, order, slots, first, again }
    }
}

struct LoopFinder<'a> {
    skeleton: &'a Skeleton,
    states: Vec<State>,
    /// Chains links into the lists that start in `states`.
    next_link: Vec<u32>,
    enclosing: Vec<u32>,
    pending: Vec<u32>,
}

#[derive(Clone, Copy)]
struct State {
    preorder: u32,
    /// Leads towards the header of the outermost loop found so far around this segment.
    representative: u32,
    /// The links whose ends have this segment as their nearest common ancestor. No loop inside
    /// this one can hold both ends, so they wait until the search leaves it.
    waiting: u32,
    /// The links, no longer waiting, that lead into this segment or its loop.
    entering: u32,
}

impl<'a> LoopFinder<'a> {
    fn run(skeleton: &'a Skeleton) -> Vec<u32> {
        let state = |it: Segment| State {
            preorder: 0,
            representative: it.0,
            waiting: NONE,
            entering: NONE,
        };
        let mut finder = Self {
            skeleton,
            states: skeleton.segments().map(state).collect(),
            next_link: vec![NONE; skeleton.links.len()],
            enclosing: vec![NONE; skeleton.segment_count()],
            pending: Vec::new(),
        };
        let mut entered = 0;
        skeleton.depth_first(|event| match event {
            Event::Enter(segment) => {
                finder.states[segment.index()].preorder = entered;
                entered += 1;
            }
            Event::Link(link, path) => finder.defer(link, path),
            Event::Leave(segment) => finder.collect_loop(segment),
        });
        finder.enclosing
    }

    fn defer(&mut self, index: usize, path: &[(Segment, u32)]) {
        let link = &self.skeleton.links[index];
        let preorder = |segment: Segment| self.states[segment.index()].preorder;
        let ancestors = match preorder(link.from) < preorder(link.to) {
            true => path.len(),
            false => path.partition_point(|&(it, _)| preorder(it) <= preorder(link.to)),
        };
        if let Some(&(ancestor, _)) = path[..ancestors].last().filter(|_| !link.is_retreating) {
            let list = &mut self.states[ancestor.index()].waiting;
            self.next_link[index] = std::mem::replace(list, index as u32);
        }
    }

    /// Walks backwards from the retreating links to `header`, over the loops already found.
    fn collect_loop(&mut self, header: Segment) {
        let links = &self.skeleton.links;
        let mut link = self.states[header.index()].waiting;
        while link != NONE {
            let target = self.find(links[link as usize].to.0);
            let rest = std::mem::replace(&mut self.states[target as usize].entering, link);
            link = std::mem::replace(&mut self.next_link[link as usize], rest);
        }
        let latches = self.skeleton.incoming(header).filter(|link| link.is_retreating);
        self.pending.extend(latches.map(|link| link.from.0));
        while let Some(segment) = self.pending.pop() {
            let member = self.find(segment) as usize;
            if member == header.index() {
                continue;
            }
            (self.enclosing[member], self.states[member].representative) = (header.0, header.0);
            let mut link = self.states[member].entering;
            while link != NONE {
                self.pending.push(links[link as usize].from.0);
                link = self.next_link[link as usize];
            }
        }
    }

    fn find(&mut self, mut segment: u32) -> u32 {
        loop {
            let parent = self.states[segment as usize].representative;
            if parent == segment {
                return segment;
            }
            let grandparent = self.states[parent as usize].representative;
            self.states[segment as usize].representative = grandparent;
            segment = grandparent;
        }
    }
}
