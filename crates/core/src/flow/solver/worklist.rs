//! Which segment to visit next, under each strategy.

use std::collections::VecDeque;

use crate::DenseId;
use crate::flow::{Direction, Options, Strategy};
use crate::graph::{Schedule, Segment, Skeleton};

/// The segments that wait for a visit, as positions in a schedule.
pub(super) struct Worklist<'a> {
    schedule: Schedule<'a>,
    /// Whether positions count the schedule's slots from the end.
    is_reversed: bool,
    discipline: Discipline,
    /// The position after the one that was popped last.
    next: usize,
    passes: u64,
}

enum Discipline {
    /// Every position once, which is all that a priority comes to in a graph without cycles.
    Once,
    /// Every position in turn.
    Sweep {
        needs_another_pass: bool,
    },
    /// The lowest pending position.
    Priority(Pending),
    Queue {
        pending: Pending,
        queue: VecDeque<u32>,
        is_stack: bool,
    },
}

impl<'a> Worklist<'a> {
    /// Starts with the segments that have a fact before anything has flowed. `listed` is what
    /// [`ListedOrder::for_options`] gives.
    #[inline(always)]
    pub(super) fn new(
        skeleton: &'a Skeleton,
        options: &Options,
        listed: Option<&'a ListedOrder>,
        direction: Direction,
    ) -> Self {
        let is_backward = direction == Direction::Backward;
        let is_reversed = is_backward && options.order.is_none();
        let start =
            |schedule, discipline| Self { schedule, is_reversed, discipline, next: 0, passes: 1 };
        let schedule = match listed {
            Some(ListedOrder { slots, first }) => Schedule { slots, first, again: first },
            None if skeleton.has_cycle() => skeleton.weak_schedule(),
            None => {
                let slots = skeleton.reverse_postorder();
                return start(Schedule { slots, first: &[], again: &[] }, Discipline::Once);
            }
        };
        let pending = Pending::new(schedule.slots.len());
        let discipline = match options.strategy {
            Strategy::RoundRobin => Discipline::Sweep { needs_another_pass: false },
            Strategy::Fifo | Strategy::Lifo => {
                let is_stack = options.strategy == Strategy::Lifo;
                Discipline::Queue { pending, queue: VecDeque::new(), is_stack }
            }
            Strategy::ReversePostorder | Strategy::WeakTopological => Discipline::Priority(pending),
        };
        let mut worklist = start(schedule, discipline);
        worklist.seed(skeleton, is_backward);
        worklist
    }

    #[inline(always)]
    fn seed(&mut self, skeleton: &Skeleton, is_backward: bool) {
        if is_backward {
            let Schedule { slots, .. } = self.schedule;
            (0..slots.len()).for_each(|position| self.push(slots[self.mirror(position)], false));
        } else {
            skeleton.heads().for_each(|head| self.push(skeleton.segment_of(head), false));
        }
        if let Discipline::Queue { queue, is_stack: true, .. } = &mut self.discipline {
            queue.make_contiguous().reverse();
        }
    }

    /// Converts between slots and positions.
    #[inline]
    fn mirror(&self, index: usize) -> usize {
        if self.is_reversed { self.schedule.slots.len() - 1 - index } else { index }
    }

    #[inline]
    pub(super) fn passes(&self) -> u64 {
        self.passes
    }

    #[inline]
    pub(super) fn ask_for_another_pass(&mut self) {
        if let Discipline::Sweep { needs_another_pass } = &mut self.discipline {
            *needs_another_pass = true;
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, segment: Segment, is_retreating: bool) {
        if !matches!(self.discipline, Discipline::Once) {
            self.mark_pending(segment, is_retreating);
        }
    }

    #[inline(always)]
    fn mark_pending(&mut self, segment: Segment, is_retreating: bool) {
        // A loop's header has a slot at each end of the loop. It takes the one that comes up next,
        // so from the end it is also visited first, and the first trip round carries its facts.
        let Schedule { first, again, .. } = self.schedule;
        let position = |slots: &[u32]| self.mirror(slots[segment.index()] as usize);
        let (first, again) = (position(first), position(again));
        let takes_closing_slot = if self.is_reversed { again >= self.next } else { is_retreating };
        let position = if takes_closing_slot { again } else { first };
        match &mut self.discipline {
            Discipline::Sweep { needs_another_pass } => *needs_another_pass |= position < self.next,
            Discipline::Once => {}
            Discipline::Priority(pending) => drop(pending.insert(position)),
            Discipline::Queue { pending, queue, .. } => {
                if pending.insert(position) {
                    queue.push_back(position as u32);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<Segment> {
        if !matches!(self.discipline, Discipline::Once) {
            return self.take_pending();
        }
        let position = self.next;
        self.next += 1;
        (position < self.schedule.slots.len()).then(|| self.schedule.slots[self.mirror(position)])
    }

    #[inline(always)]
    fn take_pending(&mut self) -> Option<Segment> {
        let position = match &mut self.discipline {
            Discipline::Once => return None,
            Discipline::Sweep { .. } if self.next < self.schedule.slots.len() => self.next,
            Discipline::Sweep { needs_another_pass } => {
                std::mem::take(needs_another_pass).then_some(0)?
            }
            Discipline::Priority(pending) => pending.pop_lowest()?,
            Discipline::Queue { pending, queue, is_stack } => {
                let position =
                    if *is_stack { queue.pop_back() } else { queue.pop_front() }? as usize;
                pending.remove(position);
                position
            }
        };
        let segment = self.schedule.slots[self.mirror(position)];
        // Going forwards, a header's closing slot stands for going back to its first.
        let position =
            if self.is_reversed { position } else { self.schedule.first[segment.index()] as usize };
        self.passes += u64::from(position < self.next);
        self.next = position + 1;
        Some(segment)
    }
}

/// A set of positions that finds its lowest member quickly. Its first `groups` words have one bit
/// for each of the others, which says whether that word has any member.
struct Pending {
    words: Vec<u64>,
    groups: usize,
    /// No group before this one has a member.
    lowest_group: usize,
}

impl Pending {
    #[inline]
    fn new(positions: usize) -> Self {
        let groups = positions.div_ceil(64 * 64);
        Self { words: vec![0; groups + positions.div_ceil(64)], groups, lowest_group: 0 }
    }

    /// Returns whether the position is new.
    #[inline]
    fn insert(&mut self, position: usize) -> bool {
        let (word, bit) = (position / 64, 1 << (position % 64));
        self.words[word / 64] |= 1 << (word % 64);
        self.lowest_group = self.lowest_group.min(word / 64);
        let word = &mut self.words[self.groups + word];
        std::mem::replace(word, *word | bit) & bit == 0
    }

    #[inline]
    fn remove(&mut self, position: usize) {
        let word = position / 64;
        let members = &mut self.words[self.groups + word];
        *members &= !(1 << (position % 64));
        let is_emptied = *members == 0;
        self.words[word / 64] &= !(u64::from(is_emptied) << (word % 64));
    }

    #[inline(always)]
    fn pop_lowest(&mut self) -> Option<usize> {
        let group = (self.lowest_group..self.groups).find(|&group| self.words[group] != 0)?;
        self.lowest_group = group;
        let word = 64 * group + self.words[group].trailing_zeros() as usize;
        let position = 64 * word + self.words[self.groups + word].trailing_zeros() as usize;
        self.remove(position);
        Some(position)
    }
}

/// The reachable segments in a user's order, or else in reverse postorder.
pub(super) struct ListedOrder {
    slots: Vec<Segment>,
    first: Vec<u32>,
}

impl ListedOrder {
    /// The order, unless the options can do with one that the skeleton keeps.
    #[inline]
    pub(super) fn for_options(skeleton: &Skeleton, options: &Options) -> Option<Self> {
        match (&options.order, options.strategy) {
            (None, Strategy::WeakTopological) => None,
            (None, Strategy::ReversePostorder) if !skeleton.has_cycle() => None,
            (nodes, _) => Some(Self::new(skeleton, nodes.as_deref().unwrap_or_default())),
        }
    }

    fn new(skeleton: &Skeleton, nodes: &[usize]) -> Self {
        let mut order = Self { slots: Vec::new(), first: vec![u32::MAX; skeleton.segment_count()] };
        let known = nodes.iter().filter(|&&node| node < skeleton.node_count());
        let listed = known.map(|&node| skeleton.segment_of(node));
        for segment in listed.chain(skeleton.reverse_postorder().iter().copied()) {
            if skeleton.is_reachable(segment) && order.first[segment.index()] == u32::MAX {
                order.first[segment.index()] = order.slots.len() as u32;
                order.slots.push(segment);
            }
        }
        order
    }
}
