//! Where each variable that takes part in a copy holds which value.
//!
//! Only variables that copies connect, a *web*, are ever compared. So ranges are found only in the
//! web's landmarks, and not in all the segments through which a value passes untouched.

use std::collections::BTreeMap;
use std::ops::Range;

use flowthrough_cfg::{SegmentDominators, UnitGraph};
use flowthrough_core::DenseId;
use flowthrough_core::graph::{DirectedGraph, EdgeKind, Skeleton};
use flowthrough_core::ir::Local;

use super::landmarks::Landmarks;
use super::partition::Partition;
use super::plan::{Instant, Phase, Plan, Source, Variable};
use crate::SsaDefUse;

/// Disjoint ranges of instants: by its start, the end of each and what is held there. In SSA form a
/// local stands for one value.
#[derive(Default)]
pub(super) struct LiveRanges(BTreeMap<Instant, (Instant, Source)>);

impl LiveRanges {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether the two ever hold different values. It takes time by the size of `other`.
    pub(super) fn conflicts_with(&self, other: &Self) -> bool {
        other.0.iter().any(|(&start, &(end, held))| {
            let mut overlapping = self.0.range(..end).rev().take_while(|(_, ours)| ours.0 > start);
            overlapping.any(|(_, ours)| ours.1 != held)
        })
    }

    /// Adds ranges that do not conflict.
    pub(super) fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|(start, (end, held))| self.add(start..end, held));
    }

    fn add(&mut self, Range { mut start, mut end }: Range<Instant>, held: Source) {
        while let Some((&from, &(to, _))) =
            self.0.range(..end).next_back().filter(|it| it.1.0 > start)
        {
            self.0.remove(&from);
            (start, end) = (start.min(from), end.max(to));
        }
        self.0.insert(start, (end, held));
    }
}

/// By variable. It takes time by the landmarks in which each is live, and the edges to those.
pub(super) fn find(graph: &UnitGraph<'_>, plan: &Plan) -> Vec<LiveRanges> {
    let mut ranges: Vec<_> = (0..plan.variable_count()).map(|_| LiveRanges::default()).collect();
    let mut webs = Partition::new(plan.variable_count());
    let mut writes = Vec::new();
    for (variable, carrier) in (plan.local_count..).zip(&plan.carriers) {
        ranges[variable].add(carrier.join..carrier.result, Source::Variable(carrier.local.index()));
        webs.join(carrier.local.index(), variable);
        writes.push((variable, carrier.join));
    }
    for transfer in &plan.transfers {
        let Some(until) = transfer.until else { continue };
        if let Source::Variable(local) = transfer.source {
            webs.join(transfer.target, local);
        }
        ranges[transfer.target].add(transfer.at..until, transfer.source);
        writes.push((transfer.target, transfer.at));
    }
    let lives = find_lives(graph, plan);
    writes.extend(lives.iter().map(|(&local, life)| (local, life.birth())));
    writes.iter_mut().for_each(|(variable, _)| *variable = webs.root(*variable));
    writes.sort_unstable();
    let mut members: BTreeMap<Variable, Vec<_>> = BTreeMap::new();
    for (local, life) in lives {
        members.entry(webs.root(local)).or_default().push((local, life));
    }

    let skeleton = graph.skeleton();
    let tree = SegmentDominators::new(&skeleton);
    let (landmarks, live_in) =
        (Landmarks::new(&skeleton, &tree), vec![None; skeleton.segment_count()]);
    let mut walk = Walk { graph, skeleton: &skeleton, landmarks, live_in };
    // Each web has a local, and both are in the order of their roots.
    for (writes, locals) in
        writes.chunk_by(|left, right| left.0 == right.0).zip(members.into_values())
    {
        walk.landmarks.set(writes.iter().map(|&(_, instant)| instant));
        for (local, life) in locals {
            for range in walk.trace(Local::from_index(local), life) {
                ranges[local].add(range, Source::Variable(local));
            }
        }
    }
    ranges
}

/// When a local is written, unless it is an input, and when reachable code reads it.
#[derive(Default)]
struct Life {
    written: Option<Instant>,
    reads: Vec<Instant>,
}

impl Life {
    fn birth(&self) -> Instant {
        self.written.unwrap_or(Instant::new(0, Phase::Start))
    }
}

/// For each local that is copied to or from a carrier.
fn find_lives(graph: &UnitGraph<'_>, plan: &Plan) -> BTreeMap<Variable, Life> {
    let mut lives: BTreeMap<Variable, Life> = BTreeMap::new();
    for carrier in &plan.carriers {
        lives.entry(carrier.local.index()).or_default().written = Some(carrier.result);
    }
    for transfer in plan.transfers.iter().filter(|transfer| transfer.until.is_some()) {
        if let Source::Variable(local) = transfer.source {
            lives.entry(local).or_default().reads.push(transfer.at);
        }
    }
    let (body, chains) = (graph.body(), SsaDefUse::new(graph));
    let execution = |unit| Instant::new(body.index_of(unit), Phase::Execution);
    for (&variable, Life { written, reads }) in &mut lives {
        let local = Local::from_index(variable);
        let users = chains.uses(local).iter().map(|it| it.node);
        reads.extend(users.filter(|&it| !body.is_phi(it) && graph.is_reachable(it)).map(execution));
        *written = written.or(chains.definition(local).map(execution));
    }
    lives
}

struct Walk<'a> {
    graph: &'a UnitGraph<'a>,
    skeleton: &'a Skeleton,
    landmarks: Landmarks<'a>,
    /// By segment, the last local that was found to be live at its start.
    live_in: Vec<Option<Local>>,
}

impl Walk<'_> {
    /// The ranges on the paths from where a local is written, or the entry, to where it is read.
    fn trace(&mut self, local: Local, life: Life) -> Vec<Range<Instant>> {
        let (skeleton, birth) = (self.skeleton, life.birth());
        let Life { written, mut reads } = life;
        // Even a value that is never read overwrites what was there.
        let mut ranges = Vec::from([birth..birth.next()]);
        while let Some(mut read) = reads.pop() {
            // The end of a segment is the start of the next, but belongs to the former.
            let reader = skeleton.segment_of(read.previous().index());
            let segment = self.landmarks.nearest(reader).expect("a write dominates each read");
            if segment != reader {
                read = Instant::new(skeleton.nodes(segment).end, Phase::Start);
            }
            let start = Instant::new(skeleton.nodes(segment).start, Phase::Start);
            if let Some(written) = written.filter(|written| (start..read).contains(written)) {
                ranges.push(written..read);
                continue;
            }
            ranges.push(start..read);
            if self.live_in[segment.index()].replace(local) == Some(local) {
                continue;
            }
            for link in skeleton.incoming(segment).filter(|link| skeleton.is_reachable(link.from)) {
                let from = skeleton.edge(link).from;
                reads.push(match link.kind {
                    EdgeKind::Handler => {
                        Instant::of_throw(self.graph.body(), self.graph.node_at(from))
                    }
                    _ => Instant::new(from + 1, Phase::Start),
                });
            }
        }
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, range| {
            let touches = next.start <= range.end;
            range.end = if touches { range.end.max(next.end) } else { range.end };
            touches
        });
        ranges
    }
}
