//! Everywhere that taint could go if the order of statements did not matter, and a return could
//! go to any caller of its frame.
//!
//! That takes linear time. It tells the exact analysis what cannot reach a sink, and stands in for
//! it where that would take too long.

use flowthrough_core::ir::Unit;
use indexmap::IndexSet;

use super::TaintError;
use super::code::Carrier;
use super::graph::At;
use super::heap::Stage;
use super::moves::{Move, Moves};
use super::paths::Waypoint;
use crate::points_to::frames::Frame;

const MAX_EDGES: usize = 100_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Value(Frame, Carrier),
    Heap(Stage),
    Sink(u32),
}

pub(super) struct Sketch {
    nodes: IndexSet<Node, foldhash::fast::RandomState>,
    /// By node, where its edges start; one more ends them.
    starts: Vec<u32>,
    targets: Vec<u32>,
    /// By edge, the unit that it goes through, as an index of `waypoints`, or `NONE`.
    labels: Vec<u32>,
    waypoints: Vec<Waypoint>,
    /// Each edge that gives the result of a sanitizer, sorted.
    sanitized: Vec<u32>,
}

const NONE: u32 = u32::MAX;

/// The part of a sketch that leads to some sinks, past no sanitizer for them.
pub(super) struct Slice<'a> {
    sketch: &'a Sketch,
    is_relevant: Vec<bool>,
    /// Sorted.
    blocked: Vec<u32>,
    /// By node, whether one of those edges leads to it.
    is_guarded: Vec<bool>,
    /// How many of the sinks the sketch has.
    sink_count: usize,
}

impl Node {
    pub(super) fn after(frame: Frame, step: Move) -> Self {
        match step {
            Move::To(carrier) => Self::Value(frame, carrier),
            Move::Write(set, slot, _) => Self::Heap(Stage::Written(set, slot)),
            Move::Sink(sink) => Self::Sink(sink),
        }
    }
}

impl Sketch {
    pub(super) fn new(moves: &Moves) -> Result<Self, TaintError> {
        let sources = moves.sites.sources.iter();
        let nodes = sources.map(|it| Node::after(it.at.method, moves.of_output(it.at, it.output)));
        let (starts, targets, labels, waypoints, sanitized) = Default::default();
        let mut sketch =
            Self { nodes: nodes.collect(), starts, targets, labels, waypoints, sanitized };
        while let Some(&node) = sketch.nodes.get_index(sketch.starts.len()) {
            sketch.starts.push(sketch.targets.len() as u32);
            match node {
                Node::Value(frame, carrier) => sketch.follow_value(moves, frame, carrier),
                Node::Heap(stage) => {
                    moves.heap.next(stage, |next| sketch.add(Node::Heap(next), None));
                    for (at, usage) in moves.heap.accesses(stage) {
                        moves.of_access(at, usage, &mut |it| {
                            sketch.add_move(moves, Waypoint::at(at), it)
                        });
                    }
                }
                Node::Sink(_) => {}
            }
            if sketch.targets.len() > MAX_EDGES {
                return Err(TaintError::TooLarge { limit: MAX_EDGES });
            }
        }
        sketch.starts.push(sketch.targets.len() as u32);
        Ok(sketch)
    }

    fn follow_value(&mut self, moves: &Moves, frame: Frame, carrier: Carrier) {
        let (graph, code) = (moves.graph, moves.graph.code(frame));
        let cross = |sketch: &mut Self, node: Unit| {
            let at = At { method: frame, node };
            moves.of_value(at, carrier, &mut |it| sketch.add_move(moves, Waypoint::at(at), it));
            at
        };
        if let Carrier::Local(local) = carrier {
            for unit in code.uses(local) {
                let at = cross(self, unit);
                for (position, _) in code.operands(unit).filter(|it| it.1 == local) {
                    for callee in graph.targets(at) {
                        self.add(
                            Node::Value(callee, Carrier::Input(position)),
                            Some(Waypoint::at(at)),
                        );
                    }
                }
            }
            return;
        }
        code.bindings.iter().for_each(|&unit| _ = cross(self, unit));
        for call in graph.incoming(frame).iter().filter(|_| !matches!(carrier, Carrier::Input(_))) {
            let result = graph.body(call.caller).defined_local(call.unit);
            let to = match carrier {
                Carrier::Result => {
                    result.filter(|_| call.kind.passes_arguments()).map(Carrier::Local)
                }
                exception => Some(exception),
            };
            to.into_iter()
                .for_each(|to| self.add_move(moves, Waypoint::back_at(call.site()), Move::To(to)));
        }
    }

    fn add_move(&mut self, moves: &Moves, waypoint: Waypoint, step: Move) {
        if matches!(step, Move::To(Carrier::Local(_)))
            && moves.sites.roles.get(&waypoint.at).is_some_and(|it| !it.sanitizers.is_empty())
        {
            self.sanitized.push(self.targets.len() as u32);
        }
        self.add(Node::after(waypoint.at.method, step), Some(waypoint));
    }

    fn add(&mut self, to: Node, waypoint: Option<Waypoint>) {
        self.targets.push(self.nodes.insert_full(to).0 as u32);
        if waypoint.is_some() && self.waypoints.last() != waypoint.as_ref() {
            self.waypoints.extend(waypoint);
        }
        self.labels.push(waypoint.map_or(NONE, |_| self.waypoints.len() as u32 - 1));
    }

    fn edges(&self, node: usize) -> std::ops::Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    pub(super) fn reaches(&self, node: Node) -> bool {
        self.nodes.contains(&node)
    }

    /// What leads to the chosen sinks. By rule, `counts` says which sanitizers do.
    pub(super) fn slice(&self, moves: &Moves, sinks: &[u32], counts: &[bool]) -> Slice<'_> {
        let mut blocked = self.sanitized.clone();
        blocked.retain(|&it| {
            moves.is_cleaned(self.waypoints[self.labels[it as usize] as usize].at, counts)
        });
        let count = self.nodes.len();
        let mut ends = vec![0_u32; count + 1];
        self.targets.iter().for_each(|&to| ends[to as usize + 1] += 1);
        (0..count).for_each(|node| ends[node + 1] += ends[node]);
        let (starts, mut origins) = (ends.clone(), vec![0; self.targets.len()]);
        let mut skipped = blocked.iter().peekable();
        for (node, edge) in (0..count).flat_map(|node| self.edges(node).map(move |it| (node, it))) {
            if skipped.next_if_eq(&&(edge as u32)).is_none() {
                let end = &mut ends[self.targets[edge] as usize];
                origins[*end as usize] = node as u32;
                *end += 1;
            }
        }
        let mut is_relevant = vec![false; count];
        let mut pending: Vec<_> =
            sinks.iter().filter_map(|&it| self.nodes.get_index_of(&Node::Sink(it))).collect();
        let (sink_count, mut is_guarded) = (pending.len(), vec![false; count]);
        blocked.iter().for_each(|&it| is_guarded[self.targets[it as usize] as usize] = true);
        pending.iter().for_each(|&it| is_relevant[it] = true);
        while let Some(node) = pending.pop() {
            let origins =
                origins[starts[node] as usize..ends[node] as usize].iter().map(|&it| it as usize);
            pending.extend(origins.filter(|&it| !std::mem::replace(&mut is_relevant[it], true)));
        }
        Slice { sketch: self, is_relevant, blocked, is_guarded, sink_count }
    }
}

impl Slice<'_> {
    pub(super) fn has(&self, node: Node) -> bool {
        self.sketch.nodes.get_index_of(&node).is_some_and(|it| self.is_relevant[it])
    }

    /// The sinks that these nodes lead to and that `is_wanted` takes, each with a shortest way.
    pub(super) fn search(
        &self,
        from: impl Iterator<Item = Node>,
        mut is_wanted: impl FnMut(u32) -> bool,
    ) -> Vec<(u32, Vec<Waypoint>)> {
        let sketch = self.sketch;
        let mut is_open = self.is_relevant.clone();
        // Each node, with the position here of the one before it, and the edge between.
        let firsts = from.filter_map(|it| sketch.nodes.get_index_of(&it));
        let mut queue: Vec<_> = firsts
            .filter(|&it| std::mem::take(&mut is_open[it]))
            .map(|it| (it as u32, NONE, NONE))
            .collect();
        let (mut found, mut position, mut unseen) = (Vec::new(), 0, self.sink_count);
        while let Some(&(node, ..)) = queue.get(position).filter(|_| unseen > 0) {
            let edges = sketch.edges(node as usize);
            if edges.is_empty()
                && let Node::Sink(sink) = sketch.nodes[node as usize]
            {
                unseen -= 1;
                found.extend(is_wanted(sink).then(|| (sink, self.way(&queue, position))));
            }
            for edge in edges {
                let (to, edge) = (sketch.targets[edge] as usize, edge as u32);
                if is_open[to]
                    && (!self.is_guarded[to] || self.blocked.binary_search(&edge).is_err())
                {
                    is_open[to] = false;
                    queue.push((to as u32, position as u32, edge));
                }
            }
            position += 1;
        }
        found
    }

    /// The way by which a search has come to a position of its queue.
    fn way(&self, queue: &[(u32, u32, u32)], position: usize) -> Vec<Waypoint> {
        let sketch = self.sketch;
        let entries = std::iter::successors(queue.get(position), |it| queue.get(it.1 as usize));
        let labels = entries.filter_map(|it| sketch.labels.get(it.2 as usize));
        let mut way: Vec<_> =
            labels.filter_map(|&it| sketch.waypoints.get(it as usize).copied()).collect();
        way.reverse();
        way
    }
}
