//! The steps of a solve, for any analysis, behind one type.

use std::fmt::Display;
use std::ops::Range;

use flowthrough_core::flow::{Direction, Observer, Phase, Problem, Trace, Visit};
use flowthrough_core::graph::DirectedGraph;

use crate::facts::{Facts, Spelling};
use crate::flows::{FlowId, Flows};
use crate::solution::Memo;
use crate::{Listing, escape, table};

/// Every visit that the solver made, with the facts that it found. It prints as the textbook's
/// table of IN and OUT by block and pass.
///
/// It comes from a [`Trace`], or from [`Solution::history`](crate::Solution::history).
#[derive(Clone, Debug)]
#[must_use]
pub struct History {
    pub(crate) name: String,
    pub(crate) direction: Direction,
    pub(crate) flows: Flows,
    pub(crate) steps: Vec<Step>,
    /// The visits after `steps` that were past the limit.
    pub(crate) dropped: u64,
    pub(crate) universe: Option<Vec<String>>,
    node_count: usize,
}

/// A visit to a run of nodes.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) pass: u64,
    pub(crate) phase: Phase,
    pub(crate) nodes: Range<usize>,
    /// What flowed into and out of each node, in the direction of the analysis. It ends early at
    /// an infeasible edge.
    pub(crate) flows: Vec<FlowId>,
}

impl History {
    /// Reads the trace of an analysis on a graph, whether or not the solve converged. `describe`
    /// lists the facts of a flow.
    pub fn new<P, G, Kind>(
        name: &str,
        _analysis: &P,
        graph: &G,
        trace: &Trace<P::Point, P::Fact>,
        describe: impl Fn(&P::Fact, &mut Facts),
    ) -> Self
    where
        P: Problem<Kind>,
        G: DirectedGraph<Node = P::Point>,
    {
        let mut history = Self::empty(name, P::DIRECTION, graph.node_count());
        let mut recorder = Recorder::new(&mut history, graph, describe, usize::MAX);
        for step in &trace.steps {
            recorder.visit(step.visit);
            for flows in &step.nodes {
                recorder.input(flows.node, &flows.input);
                recorder.output(flows.node, &flows.output);
            }
        }
        history
    }

    pub(crate) fn empty(name: &str, direction: Direction, node_count: usize) -> Self {
        let (flows, steps, dropped, universe) = Default::default();
        Self { name: name.to_owned(), direction, flows, steps, dropped, universe, node_count }
    }

    /// Has the table show bit vectors, in groups of four. `universe` is the text of each fact,
    /// from the leftmost bit. A flow with any other fact is still shown as a set.
    pub fn bits(self, universe: impl IntoIterator<Item: Display>) -> Self {
        let texts = universe.into_iter().map(|it| escape::visible(&it.to_string()).into_owned());
        Self { universe: Some(texts.collect()), ..self }
    }

    /// Appends the blocks of the listing, and the table.
    ///
    /// # Panics
    /// If the listing is of a graph with another number of nodes.
    pub fn write_table(&self, out: &mut String, listing: &Listing<'_>) {
        listing.check_size(self.node_count);
        table::write(out, listing, self);
    }

    /// As [`write_table`](Self::write_table), into a new string.
    pub fn table(&self, listing: &Listing<'_>) -> String {
        let mut out = String::new();
        self.write_table(&mut out, listing);
        out
    }
}

impl Step {
    /// The flows before and after a node, if the visit reached it.
    pub(crate) fn around(&self, node: usize, direction: Direction) -> Option<[FlowId; 2]> {
        let pair = |nth: usize| self.flows.as_chunks::<2>().0.get(nth).copied();
        match direction {
            Direction::Forward => pair(node - self.nodes.start),
            Direction::Backward => pair(self.nodes.end - 1 - node).map(|[a, b]| [b, a]),
        }
    }
}

/// Fills a history, without keeping a copy of each flow as a [`Trace`] does.
pub(crate) struct Recorder<'a, G, Flow, Describe> {
    history: &'a mut History,
    graph: &'a G,
    describe: Describe,
    last: Memo<Flow>,
    last_id: FlowId,
    /// How many more nodes may be visited before the history is cut.
    allowance: usize,
}

impl<'a, G, Flow: Clone + Eq, Describe: Fn(&Flow, &mut Facts)> Recorder<'a, G, Flow, Describe> {
    pub(crate) fn new(history: &'a mut History, graph: &'a G, how: Describe, limit: usize) -> Self {
        let last = Memo::new(Spelling::Text);
        Self { history, graph, describe: how, last, last_id: 0, allowance: limit }
    }

    fn record(&mut self, flow: &Flow) {
        let History { flows, steps, dropped: 0, .. } = self.history else { return };
        if !self.last.holds(flow) {
            self.last_id = flows.add(self.last.read(flow, &self.describe));
        }
        if let Some(step) = steps.last_mut() {
            step.flows.push(self.last_id);
        }
    }
}

impl<G, Flow, Describe> Observer<G::Node, Flow> for Recorder<'_, G, Flow, Describe>
where
    G: DirectedGraph,
    Flow: Clone + Eq,
    Describe: Fn(&Flow, &mut Facts),
{
    fn visit(&mut self, Visit { pass, phase, first, last }: Visit<G::Node>) {
        let nodes = self.graph.index_of(first)..self.graph.index_of(last) + 1;
        if self.history.dropped > 0 || nodes.len() > self.allowance {
            self.history.dropped += 1;
            return;
        }
        self.allowance -= nodes.len();
        let flows = Vec::with_capacity(2 * nodes.len());
        self.history.steps.push(Step { pass, phase, nodes, flows });
    }

    fn input(&mut self, _: G::Node, flow: &Flow) {
        self.record(flow);
    }

    fn output(&mut self, _: G::Node, flow: &Flow) {
        self.record(flow);
    }
}
