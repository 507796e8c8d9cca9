//! Merging the two sides of copies into classes that can share a local.

use std::cmp::Reverse;

use flowthrough_cfg::{LoopForest, UnitGraph};
use flowthrough_core::graph::DirectedGraph;
use flowthrough_core::ir::{Body, Local};
use foldhash::HashSet;

use super::live_ranges::LiveRanges;
use super::partition::Partition;
use super::plan::{Plan, Source, Variable};
use crate::shimple::names::Versions;

/// All but `partition` speak of the class of which the variable is the root.
pub(super) struct Classes {
    partition: Partition,
    ranges: Vec<LiveRanges>,
    /// A local with the class's type and source name. A carrier has those of its phi.
    models: Vec<Local>,
    /// Pairs of roots that conflict. A handler's phi may bring up one pair thousands of times.
    refused: HashSet<(Variable, Variable)>,
}

impl Classes {
    pub(super) fn coalesce(graph: &UnitGraph<'_>, plan: &Plan, ranges: Vec<LiveRanges>) -> Self {
        let body = graph.body();
        let mut classes = Self {
            partition: Partition::new(plan.variable_count()),
            ranges,
            models: body.locals().chain(plan.carriers.iter().map(|it| it.local)).collect(),
            refused: HashSet::default(),
        };
        // The copies that would run most often get the first chance.
        let loops = LoopForest::new(graph);
        let mut transfers: Vec<_> = plan.transfers.iter().collect();
        transfers.sort_by_cached_key(|it| Reverse(loops.depth(graph.node_at(it.at.index()))));
        for transfer in transfers {
            if let Source::Variable(source) = transfer.source {
                classes.try_merge(body, transfer.target, source);
            }
        }
        classes
    }

    /// By variable, the local that stands for its class. A carrier by itself gets a new one.
    pub(super) fn into_locals(mut self, body: &mut Body, plan: &Plan) -> Vec<Local> {
        let mut versions = Versions::new(body);
        let mut chosen = vec![None; plan.variable_count()];
        for local in body.locals() {
            let best = chosen[self.partition.root(local.index())].get_or_insert(local);
            *best = better(body, *best, local);
        }
        let local_for = |variable| {
            let root = self.partition.root(variable);
            chosen[root].unwrap_or_else(|| versions.add(body, self.models[root]))
        };
        (0..plan.variable_count()).map(local_for).collect()
    }

    fn try_merge(&mut self, body: &Body, first: Variable, second: Variable) {
        let mut roots = [self.partition.root(first), self.partition.root(second)];
        roots.sort_by_key(|&root| self.ranges[root].len());
        let [small, large] = roots;
        let (ours, theirs) = (self.models[small], self.models[large]);
        let names = body.source_name(ours).zip(body.source_name(theirs));
        if small == large
            || body.local_type(ours) != body.local_type(theirs)
            || names.is_some_and(|(ours, theirs)| ours != theirs)
            || self.refused.contains(&(small, large))
        {
            return;
        }
        if self.ranges[large].conflicts_with(&self.ranges[small]) {
            self.refused.insert((small, large));
            return;
        }
        let ranges = std::mem::take(&mut self.ranges[small]);
        self.ranges[large].absorb(ranges);
        self.partition.join(large, small);
        self.models[large] = if body.source_name(ours).is_some() { ours } else { theirs };
    }
}

/// An input must stay one, and a source name must not be lost. Else the oldest has the plainest name.
fn better(body: &Body, first: Local, second: Local) -> Local {
    let key = |&local: &Local| (!body.is_input(local), body.source_name(local).is_none(), local);
    std::cmp::min_by_key(first, second, key)
}
