//! A result of any analysis, behind one type.

use std::fmt;
use std::ops::ControlFlow;

use flowthrough_core::flow::{
    Direction, FlowResult, Options, Problem, SolveError, Statistics, observe,
};
use flowthrough_core::graph::DirectedGraph;

use crate::facts::{Facts, Spelling};
use crate::history::{History, Recorder};

/// The result of an analysis, with its name and the way that its flows read.
///
/// It borrows the result and computes nothing until it is shown. Its type names neither the
/// analysis nor the graph.
pub struct Solution<'r> {
    pub(crate) name: &'r str,
    pub(crate) direction: Direction,
    pub(crate) statistics: Statistics,
    pub(crate) node_count: usize,
    source: Box<dyn Source + 'r>,
}

/// The facts before and after a node. A point that control does not reach has none.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub(crate) node: usize,
    pub(crate) before: Option<&'a Facts>,
    pub(crate) after: Option<&'a Facts>,
}

impl<'r> Solution<'r> {
    /// `describe` lists the facts of a flow. The same flow must give the same list.
    pub fn new<P, G, Kind>(
        name: &'r str,
        result: &'r FlowResult<'_, P, G, Kind>,
        describe: impl Fn(&P::Fact, &mut Facts) + 'r,
    ) -> Self
    where
        P: Problem<Kind>,
        G: DirectedGraph<Node = P::Point>,
    {
        Self {
            name,
            direction: P::DIRECTION,
            statistics: result.statistics(),
            node_count: result.graph().node_count(),
            source: Box::new(Described { result, describe }),
        }
    }

    /// Shows flows as [`Facts::push_debug`] does.
    pub fn debug<P, G, Kind>(name: &'r str, result: &'r FlowResult<'_, P, G, Kind>) -> Self
    where
        P: Problem<Kind>,
        G: DirectedGraph<Node = P::Point>,
    {
        Self::new(name, result, |flow, facts| facts.push_debug(flow))
    }

    /// Solves the analysis again, with these options, and keeps each step.
    pub fn history(&self, options: &Options) -> Result<History, SolveError> {
        self.history_up_to(usize::MAX, options)
    }

    pub(crate) fn history_up_to(
        &self,
        visits: usize,
        options: &Options,
    ) -> Result<History, SolveError> {
        let mut history = History::empty(self.name, self.direction, self.node_count);
        self.source.record(&mut history, visits, options)?;
        Ok(history)
    }

    /// Visits every node in order.
    pub(crate) fn for_each(&self, spelling: Spelling, mut visit: impl FnMut(Row<'_>)) {
        let _ = self.try_for_each(spelling, |row| {
            visit(row);
            ControlFlow::Continue(())
        });
    }

    /// Visits the nodes in order, until told to stop.
    pub(crate) fn try_for_each(
        &self,
        spelling: Spelling,
        mut visit: impl FnMut(Row<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.source.rows(spelling, &mut visit)
    }
}

impl fmt::Debug for Solution<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution")
            .field("name", &self.name)
            .field("statistics", &self.statistics)
            .finish_non_exhaustive()
    }
}

type VisitRow<'a> = dyn FnMut(Row<'_>) -> ControlFlow<()> + 'a;

trait Source {
    fn rows(&self, spelling: Spelling, visit: &mut VisitRow<'_>) -> ControlFlow<()>;

    fn record(
        &self,
        into: &mut History,
        visits: usize,
        options: &Options,
    ) -> Result<(), SolveError>;
}

struct Described<'r, 'g, P: Problem<Kind>, G, Kind, Describe> {
    result: &'r FlowResult<'g, P, G, Kind>,
    describe: Describe,
}

/// The flow that was described last, with its facts. Most flows equal the one before them.
pub(crate) struct Memo<Flow> {
    flow: Option<Flow>,
    facts: Facts,
}

impl<Flow: Clone + Eq> Memo<Flow> {
    pub(crate) fn new(spelling: Spelling) -> Self {
        Self { flow: None, facts: Facts::new(spelling) }
    }

    pub(crate) fn holds(&self, flow: &Flow) -> bool {
        self.flow.as_ref() == Some(flow)
    }

    pub(crate) fn read(&mut self, flow: &Flow, describe: impl Fn(&Flow, &mut Facts)) -> &Facts {
        if !self.holds(flow) {
            match &mut self.flow {
                Some(kept) => kept.clone_from(flow),
                empty => *empty = Some(flow.clone()),
            }
            self.facts.clear();
            describe(flow, &mut self.facts);
        }
        &self.facts
    }
}

impl<P, G, Kind, Describe> Source for Described<'_, '_, P, G, Kind, Describe>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
    Describe: Fn(&P::Fact, &mut Facts),
{
    fn rows(&self, spelling: Spelling, visit: &mut VisitRow<'_>) -> ControlFlow<()> {
        let mut cursor = self.result.cursor();
        let (mut current, mut next) = (&mut Memo::new(spelling), &mut Memo::new(spelling));
        for (node, point) in self.result.graph().nodes().enumerate() {
            let is_reached =
                cursor.flow_before(point).map(|flow| current.read(flow, &self.describe)).is_some();
            let before = is_reached.then_some(&current.facts);
            match cursor.flow_after(point) {
                None => visit(Row { node, before, after: None })?,
                Some(flow) if current.holds(flow) => {
                    visit(Row { node, before, after: Some(&current.facts) })?;
                }
                Some(flow) => {
                    visit(Row { node, before, after: Some(next.read(flow, &self.describe)) })?;
                    std::mem::swap(&mut current, &mut next);
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn record(
        &self,
        into: &mut History,
        visits: usize,
        options: &Options,
    ) -> Result<(), SolveError> {
        let graph = self.result.graph();
        let mut recorder = Recorder::new(into, graph, &self.describe, visits);
        observe(self.result.analysis(), graph, options, &mut recorder).map(drop)
    }
}
