//! A solution and its history as data for the page. `script/replay.js` gives the format.

use flowthrough_core::flow::{Direction, Phase, Statistics};

use crate::facts::Spelling;
use crate::flows::{FlowId, Flows};
use crate::history::History;
use crate::strings::{append_number, put, separated, width};
use crate::{Solution, escape};

/// The result of an analysis and the steps to it, which share their flows.
#[derive(Debug)]
pub(super) struct Analysis {
    history: History,
    statistics: Statistics,
    /// Before and after each node.
    result: Vec<[Option<FlowId>; 2]>,
}

impl Analysis {
    pub(super) fn new(solution: &Solution<'_>, mut history: History) -> Self {
        let mut result = Vec::with_capacity(solution.node_count);
        let (mut last, mut last_id) = (String::new(), None);
        solution.for_each(Spelling::Text, |row| {
            result.push([row.before, row.after].map(|facts| {
                let facts = facts?;
                if last_id.is_none() || last != facts.joined() {
                    facts.joined().clone_into(&mut last);
                    last_id = Some(history.flows.add(facts));
                }
                last_id
            }));
        });
        Self { history, statistics: solution.statistics, result }
    }

    /// The columns that the result takes on one side of a node, counted up to a limit.
    pub(super) fn width(&self, node: usize, side: usize, limit: usize) -> usize {
        let facts = self.result[node][side].into_iter().flat_map(|it| self.history.flows.texts(it));
        facts.take(limit).map(|fact| width(fact) + 2).sum::<usize>().min(limit)
    }

    pub(super) fn write(&self, out: &mut String) {
        let History { name, direction, flows, steps, dropped, .. } = &self.history;
        let Statistics { passes, visits, merges, changes, widenings, .. } = self.statistics;
        out.push_str("{\"name\":");
        escape::json(out, &escape::visible(name));
        put!(out, ",\"backward\":{},\"dropped\":{dropped}", *direction == Direction::Backward);
        put!(out, ",\"statistics\":{{\"passes\":{passes},\"visits\":{visits},\"merges\":{merges},");
        put!(out, "\"changes\":{changes},\"widenings\":{widenings}}},\"facts\":[");
        separated(out, ",", &flows.facts, |out, fact| escape::json(out, fact));
        out.push_str("],\"flows\":[");
        write_flows(out, flows);
        out.push_str("],\"result\":[");
        separated(out, ",", self.result.iter().flatten(), |out, &flow| write_id(out, flow));
        out.push_str("],\"steps\":[");
        separated(out, ",", steps, |out, step| {
            let is_narrowing = u8::from(step.phase == Phase::Narrowing);
            put!(out, "[{},{is_narrowing},{}", step.pass, step.nodes.start);
            for around in step.nodes.clone().map(|node| step.around(node, *direction)) {
                for side in 0..2 {
                    out.push(',');
                    write_id(out, around.map(|flows| flows[side]));
                }
            }
            out.push(']');
        });
        out.push_str("]}");
    }
}

/// Flows are numbered from 1 in the page, and 0 is none.
fn write_id(out: &mut String, flow: Option<FlowId>) {
    append_number(out, flow.map_or(0, |id| id as usize + 1));
}

/// Writes each flow as its base and the edits to it: keep so many facts, drop so many, and insert
/// so many that follow. What is left of the base after the last edit is kept.
fn write_flows(out: &mut String, flows: &Flows) {
    let mut positions = vec![0; flows.facts.len()];
    separated(out, ",", flows.lists.iter().zip(&flows.bases), |out, (list, &base)| {
        out.push('[');
        write_id(out, base);
        let base = base.map_or(&[][..], |base| &flows.lists[base as usize]);
        base.iter().enumerate().for_each(|(at, &fact)| positions[fact as usize] = at);
        let (mut rest, mut used) = (&list[..], 0);
        loop {
            let kept = rest.iter().zip(&base[used..]).take_while(|(a, b)| a == b).count();
            (rest, used) = (&rest[kept..], used + kept);
            if rest.is_empty() && used == base.len() {
                break out.push(']');
            }
            let shared = rest.iter().enumerate().find_map(|(inserted, fact)| {
                let at = positions[*fact as usize];
                (at >= used && base.get(at) == Some(fact)).then_some((inserted, at))
            });
            let (inserted, resumes) = shared.unwrap_or((rest.len(), base.len()));
            let facts = rest[..inserted].iter().map(|&fact| fact as usize);
            for number in [kept, resumes - used, inserted].into_iter().chain(facts) {
                out.push(',');
                append_number(out, number);
            }
            (rest, used) = (&rest[inserted..], resumes);
        }
    });
}
