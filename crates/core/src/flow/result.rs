//! The fixed point of an analysis, and the functions that find it.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

use super::solver::{self, Inputs};
use super::transfer::Transfer;
use super::{Cursor, Direction, FlowTable, Observer, Options, Problem, SolveError, Statistics};
use crate::graph::{DirectedGraph, Edge, EdgeKind, Skeleton};

/// Solves any analysis, telling an observer each step. The traits' own `solve` and `solve_with`
/// are short for this.
#[inline]
pub fn solve<'g, P, G, Kind>(
    analysis: P,
    graph: &'g G,
    options: &Options,
    observer: &mut impl Observer<P::Point, P::Fact>,
) -> Result<FlowResult<'g, P, G, Kind>, SolveError>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    let skeleton = graph.skeleton();
    let (inputs, statistics) = solver::run(&analysis, graph, &skeleton, options, observer)?;
    Ok(FlowResult { analysis, graph, skeleton, inputs, statistics, kind: PhantomData })
}

/// As [`solve`], but it only borrows the analysis, and keeps nothing but the statistics.
pub fn observe<P, G, Kind>(
    analysis: &P,
    graph: &G,
    options: &Options,
    observer: &mut impl Observer<P::Point, P::Fact>,
) -> Result<Statistics, SolveError>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    Ok(solver::run(analysis, graph, &graph.skeleton(), options, observer)?.1)
}

/// The facts that an analysis found at every node of a graph.
///
/// *Before* and *after* always mean program order, and *after* means after the node has completed
/// without an exception. A point that control cannot reach has no fact: queries give `None`.
///
/// One fact is stored for each straight-line block, and the others are computed when asked for.
/// To read many, use a [`cursor`](Self::cursor).
pub struct FlowResult<'g, P: Problem<Kind>, G, Kind> {
    analysis: P,
    graph: &'g G,
    skeleton: Cow<'g, Skeleton>,
    inputs: Inputs<P::Fact>,
    statistics: Statistics,
    kind: PhantomData<Kind>,
}

impl<'g, P, G, Kind> FlowResult<'g, P, G, Kind>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    /// The fact before a node.
    #[doc(alias = "getFlowBefore")]
    pub fn flow_before(&self, node: P::Point) -> Option<P::Fact> {
        self.cursor().into_flow(node, false)
    }

    /// The fact after a node.
    #[doc(alias = "getFlowAfter")]
    pub fn flow_after(&self, node: P::Point) -> Option<P::Fact> {
        self.cursor().into_flow(node, true)
    }

    /// The fact that an edge of [`DirectedGraph::edges`] delivers, or `None` if it is infeasible.
    #[doc(alias = "getFallFlowAfter", alias = "getBranchFlowAfter")]
    pub fn flow_along(&self, edge: Edge<P::Point>) -> Option<P::Fact> {
        let mut fact = match (P::DIRECTION, edge.kind) {
            (Direction::Forward, EdgeKind::Handler) => self.thrown(&mut self.cursor(), edge.from),
            (Direction::Forward, _) => self.flow_after(edge.from),
            (Direction::Backward, _) => {
                self.flow_before(edge.to).filter(|_| self.is_reachable(edge.from))
            }
        }?;
        let edge = edge.map(|node| self.graph.index_of(node));
        self.transfer().edge(&mut fact, edge).then_some(fact)
    }

    /// The numbers of the nodes of the block that holds `node`, and the fact that is stored for it:
    /// the one that flows in, in the direction of the analysis. It takes constant time.
    #[inline]
    pub fn block_input(&self, node: P::Point) -> Option<(std::ops::Range<usize>, &P::Fact)> {
        let segment = self.skeleton.segment_of(self.graph.index_of(node));
        Some((self.skeleton.nodes(segment), self.inputs.fact(segment)?))
    }

    /// Whether control can reach a node, along edges that the analysis found feasible. It takes
    /// constant time, except that a branched analysis replays the block up to the node.
    pub fn is_reachable(&self, node: P::Point) -> bool {
        self.block_input(node).is_some_and(|(nodes, _)| {
            !P::IS_BRANCHED
                || self.graph.index_of(node) == nodes.start
                || self.flow_before(node).is_some()
        })
    }

    /// The merge of the facts after all tails, or `None` if none is reached.
    pub fn flow_at_exit(&self) -> Option<P::Fact> {
        let tails = self.graph.nodes().enumerate().filter(|&(it, _)| self.skeleton.is_tail(it));
        self.merge_all(tails.filter_map(|(_, node)| self.flow_after(node)))
    }

    /// The merge of the facts that go with exceptions out of the graph, or `None` if none does.
    pub fn flow_at_exceptional_exit(&self) -> Option<P::Fact> {
        self.merge_all(self.escaping_flows().map(|(_, fact)| fact))
    }

    /// Each reachable node whose exception may leave the graph, with the fact that goes with it.
    pub fn escaping_flows(&self) -> impl Iterator<Item = (P::Point, P::Fact)> {
        let mut cursor = self.cursor();
        let escaping = self.graph.nodes().enumerate().filter(|&(it, _)| self.skeleton.escapes(it));
        escaping.filter_map(move |(_, node)| {
            let fact = match P::DIRECTION {
                Direction::Forward => self.thrown(&mut cursor, node),
                Direction::Backward => cursor.flow_before(node).map(|_| self.analysis.boundary()),
            };
            Some((node, fact?))
        })
    }

    fn thrown(&self, cursor: &mut Cursor<'_, P, G, Kind>, node: P::Point) -> Option<P::Fact> {
        let mut fact = self.analysis.duplicate(cursor.flow_before(node)?);
        self.analysis.transfer_throwing(&mut fact, cursor.flow_after(node)?, node);
        Some(fact)
    }

    fn merge_all(&self, facts: impl Iterator<Item = P::Fact>) -> Option<P::Fact> {
        facts.reduce(|mut merged, fact| {
            self.analysis.join(&mut merged, &fact);
            merged
        })
    }

    /// A cursor, with which reading every node takes linear time in either order.
    #[inline]
    pub fn cursor(&self) -> Cursor<'_, P, G, Kind> {
        Cursor::new(self.transfer(), &self.inputs)
    }

    #[inline]
    fn transfer(&self) -> Transfer<'_, P, G, Kind> {
        Transfer::new(&self.analysis, self.graph, &self.skeleton)
    }

    /// A copy of every fact, which borrows nothing and so outlives edits to the program.
    pub fn to_table(&self) -> FlowTable<P::Point, P::Fact>
    where
        P::Point: Hash + Eq,
    {
        let mut cursor = self.cursor();
        FlowTable::new(self.graph.nodes().filter_map(|node| {
            let before = self.analysis.duplicate(cursor.flow_before(node)?);
            Some((node, [before, self.analysis.duplicate(cursor.flow_after(node)?)]))
        }))
    }

    /// The analysis that was solved.
    #[inline]
    pub fn analysis(&self) -> &P {
        &self.analysis
    }

    /// Gives the analysis back.
    pub fn into_analysis(self) -> P {
        self.analysis
    }

    /// The graph that it was solved on.
    #[inline]
    pub fn graph(&self) -> &'g G {
        self.graph
    }

    /// The skeleton of that graph, which knows each node's predecessors.
    #[inline]
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// What the solve cost.
    #[inline]
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// How often the solver visited a node's block.
    pub fn visits(&self, node: P::Point) -> u32 {
        self.inputs.visits(self.skeleton.segment_of(self.graph.index_of(node)))
    }

    /// The first nodes of the `count` most visited blocks, with their visits, most visited first.
    pub fn hottest_nodes(&self, count: usize) -> Vec<(P::Point, u32)> {
        let mut segments: Vec<_> = self.skeleton.segments().collect();
        segments.sort_by_key(|&segment| Reverse(self.inputs.visits(segment)));
        let first_node = |segment| self.graph.node_at(self.skeleton.nodes(segment).start);
        segments
            .into_iter()
            .take(count)
            .map(|it| (first_node(it), self.inputs.visits(it)))
            .collect()
    }
}

impl<P: Problem<Kind>, G, Kind> fmt::Debug for FlowResult<'_, P, G, Kind> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FlowResult").field("statistics", &self.statistics).finish_non_exhaustive()
    }
}
