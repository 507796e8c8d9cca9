//! Where each variable that takes part in a copy holds which value.

use std::collections::BTreeMap;
use std::ops::Range;

use flowthrough_cfg::UnitGraph;
use flowthrough_core::DenseId;
use flowthrough_core::graph::{DirectedGraph, EdgeKind, Skeleton};
use flowthrough_core::ir::Local;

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

/// By variable. It takes time in proportion to the segments in which they are live.
pub(super) fn find(graph: &UnitGraph<'_>, plan: &Plan) -> Vec<LiveRanges> {
    let mut ranges: Vec<_> = (0..plan.variable_count()).map(|_| LiveRanges::default()).collect();
    // For each local that takes part, the instants at which copies read it, and when it is written.
    let mut locals: BTreeMap<Variable, (Vec<Instant>, Option<Instant>)> = BTreeMap::new();
    for (carrier, ranges) in plan.carriers.iter().zip(&mut ranges[plan.local_count..]) {
        ranges.add(carrier.join..carrier.result, Source::Variable(carrier.local.index()));
        locals.entry(carrier.local.index()).or_default().1 = Some(carrier.result);
    }
    for transfer in &plan.transfers {
        let Some(until) = transfer.until else { continue };
        if let Source::Variable(local) = transfer.source {
            locals.entry(local).or_default().0.push(transfer.at);
        }
        ranges[transfer.target].add(transfer.at..until, transfer.source);
    }
    let (body, chains, skeleton) = (graph.body(), SsaDefUse::new(graph), graph.skeleton());
    let execution = |unit| Instant::new(body.index_of(unit), Phase::Execution);
    let mut walk =
        Walk { graph, skeleton: &skeleton, live_in: vec![None; skeleton.segment_count()] };
    for (variable, (mut reads, written)) in locals {
        let local = Local::from_index(variable);
        let users = chains.uses(local).iter().map(|it| it.node);
        reads.extend(users.filter(|&it| !body.is_phi(it) && graph.is_reachable(it)).map(execution));
        let written = written.or(chains.definition(local).map(execution));
        for range in walk.back_from(reads, local, written) {
            ranges[variable].add(range, Source::Variable(variable));
        }
    }
    ranges
}

struct Walk<'a> {
    graph: &'a UnitGraph<'a>,
    skeleton: &'a Skeleton,
    /// By segment, the last local that was found to be live at its start.
    live_in: Vec<Option<Local>>,
}

impl Walk<'_> {
    /// The ranges on the paths from where a local is written, or the entry, to where it is read.
    fn back_from(
        &mut self,
        mut reads: Vec<Instant>,
        local: Local,
        written: Option<Instant>,
    ) -> Vec<Range<Instant>> {
        let skeleton = self.skeleton;
        // Even a value that is never read overwrites what was there.
        let birth = written.unwrap_or(Instant::new(0, Phase::Start));
        let mut ranges = Vec::from([birth..birth.next()]);
        while let Some(read) = reads.pop() {
            // The end of a segment is the start of the next, but belongs to the former.
            let segment = skeleton.segment_of(read.previous().index());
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
