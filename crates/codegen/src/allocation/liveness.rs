//! From live variables to live ranges, in one sweep from the last statement to the first.

use flowthrough_analyses::LiveVariables;
use flowthrough_cfg::UnitGraph;
use flowthrough_core::flow::{BackwardsFlowAnalysis, FlowSet, SharedSet};
use flowthrough_core::ir::{Local, Operation};

use super::live_range::{LiveRange, Point, call_point, read_point, write_point};
use crate::error::{Fault, Result};

/// The range of each local. Only what differs between neighbouring blocks costs time.
pub(super) fn live_ranges(graph: &UnitGraph<'_>) -> Result<Vec<LiveRange>> {
    let body = graph.body();
    let liveness = LiveVariables::shared(body).solve(graph).map_err(Fault::new)?;
    let count = body.local_count();
    let mut sweep = Sweep { ranges: vec![LiveRange::default(); count], ends: vec![None; count] };
    let mut live = SharedSet::new();
    for (index, unit) in body.units().enumerate().rev().filter(|it| graph.is_reachable(it.1)) {
        if let Some((block, after)) = liveness.block_input(unit)
            && block.end == index + 1
        {
            let boundary = read_point(index + 1);
            live.for_each_difference(after, |local| match after.contains(local) {
                true => sweep.open(local, boundary),
                false => sweep.close(local, boundary),
            });
            live.clone_from(after);
        }
        if let Some(local) = body.defined_local(unit) {
            // All parameters arrive at once.
            let is_parameter = body.operation(unit) == Operation::Identity;
            sweep.open(local, write_point(index) + 1);
            sweep.close(local, if is_parameter { 0 } else { write_point(index) });
        }
        body.used_locals(unit).for_each(|local| sweep.open(local, call_point(index)));
        liveness.analysis().flow_through(&mut live, unit);
    }
    live.iter().for_each(|local| sweep.close(local, 0));
    Ok(sweep.ranges)
}

struct Sweep {
    ranges: Vec<LiveRange>,
    /// For each local that is live here, where its interval ends.
    ends: Vec<Option<Point>>,
}

impl Sweep {
    fn open(&mut self, local: Local, end: Point) {
        self.ends[local.index()].get_or_insert(end);
    }

    fn close(&mut self, local: Local, start: Point) {
        if let Some(end) = self.ends[local.index()].take() {
            self.ranges[local.index()].add(start..end);
        }
    }
}
