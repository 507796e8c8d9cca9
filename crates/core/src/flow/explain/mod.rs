//! Why a fact holds at a point, or why it does not.
//!
//! A fact is a predicate on flows. Call a flow *marked* if the predicate says of it the opposite
//! of what it says of `new_initial_flow`: a may-fact that holds, or a must-fact that is lost. One
//! marked path marks a merge, so a marked point is explained by a path, and any other point by
//! what happens on all paths.

mod search;
mod steps;

use self::search::Search;
use self::steps::Point;
use super::{Direction, FlowResult, Problem};
use crate::graph::{DirectedGraph, Edge, EdgeKind};

/// Whether a fact holds at a point, and why. See [`FlowResult::explain_before`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation<Node> {
    /// Whether it holds. Nothing holds at an unreachable point.
    pub holds: bool,
    /// Why.
    pub reason: Reason<Node>,
}

/// Why a fact holds or does not. Causes are listed nearest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason<Node> {
    /// Control does not reach the point.
    Unreachable,
    /// A may-fact holds, or a must-fact does not, because of what happens on one path.
    OnePath {
        /// Where the may-fact is generated, or the must-fact is killed or missing from the start.
        origin: Cause<Node>,
        /// A shortest path on which nothing undoes that, in the order of execution: from the
        /// origin to the point or, for a backward analysis, from the point to the origin. It is
        /// empty if both are at one node. An origin that is an edge is part of it.
        path: Vec<Edge<Node>>,
        /// The origins of the other such paths, if any.
        other_origins: Vec<Cause<Node>>,
    },
    /// A must-fact holds because every path has one of these generate it, and nothing kills it
    /// between there and the point. Or a may-fact does not, because wherever it is on its way to
    /// the point, one of these kills it.
    AllPaths(Vec<Cause<Node>>),
    /// A may-fact does not hold, as nothing generates it on any path that flows to the point.
    NeverGenerated,
    /// The fact is not simply generated and killed: it depends on other facts, as `x = y` makes
    /// the value of `x` do. These are only the nearest places at which it comes to be as it is.
    Approximate(Vec<Cause<Node>>),
}

/// A place at which a fact starts or stops holding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause<Node> {
    /// `entry_initial_flow`, which comes in at this head or, going backwards, at this exit.
    Boundary(Node),
    /// What this node does.
    Node(Node),
    /// What the edge hook does on this edge.
    Edge(Edge<Node>),
    /// The merge of the flows into this node. Only in [`Reason::Approximate`].
    Merge(Node),
}

impl<P, G, Kind> FlowResult<'_, P, G, Kind>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    /// Why a fact holds before a node, or why it does not. `holds` says whether a flow has the
    /// fact; ask about one fact, not a combination. It takes time linear in the graph.
    ///
    /// ```
    /// # use flowthrough_core::{flow::*, graph::AdjacencyGraph};
    /// # struct Dominators;
    /// # impl GenKill for Dominators {
    /// #     type Node = usize;
    /// #     type Fact = usize;
    /// #     type Direction = Forward;
    /// #     type Paths = Must;
    /// #     fn effects(&self, node: usize, facts: &mut impl Effects<usize>) { facts.generate(node) }
    /// # }
    /// let diamond = AdjacencyGraph::from_edges(4, [(0, 1), (0, 2), (1, 3), (2, 3)]);
    /// let result = Dominators.into_analysis().solve(&diamond)?;
    /// let why = result.explain_before(3, |dominators| dominators.contains(1));
    /// assert_eq!(why.describe(&diamond), "\
    /// does not hold, because of the boundary at node 0, along this path:
    ///   node 0
    ///   node 2
    ///   node 3");
    /// # Ok::<(), SolveError>(())
    /// ```
    pub fn explain_before(
        &self,
        node: P::Point,
        holds: impl Fn(&P::Fact) -> bool,
    ) -> Explanation<P::Point> {
        self.explain(node, self.flow_before(node), Direction::Forward, &holds)
    }

    /// As [`explain_before`](Self::explain_before), after the node.
    pub fn explain_after(
        &self,
        node: P::Point,
        holds: impl Fn(&P::Fact) -> bool,
    ) -> Explanation<P::Point> {
        self.explain(node, self.flow_after(node), Direction::Backward, &holds)
    }

    /// `flow` is the node's input if the analysis runs in the direction `input_if`.
    fn explain(
        &self,
        node: P::Point,
        flow: Option<P::Fact>,
        input_if: Direction,
        predicate: &dyn Fn(&P::Fact) -> bool,
    ) -> Explanation<P::Point> {
        let Some(flow) = flow else {
            return Explanation { holds: false, reason: Reason::Unreachable };
        };
        let (holds, initially) = (predicate(&flow), predicate(&self.analysis().identity()));
        let steps = steps::observe(self, &|flow| predicate(flow) != initially);
        let index = self.graph().index_of(node);
        let point =
            if P::DIRECTION == input_if { Point::input(index) } else { Point::output(index) };
        let reason = Search::run(&steps, point, holds, holds != initially).reason(P::DIRECTION);
        Explanation { holds, reason: reason.map(|index| self.graph().node_at(index)) }
    }
}

impl<Node> Reason<Node> {
    /// The same reason, with its nodes converted.
    pub fn map<Other>(self, convert: impl Fn(Node) -> Other) -> Reason<Other> {
        let all =
            |causes: Vec<Cause<Node>>| causes.into_iter().map(|it| it.map(&convert)).collect();
        match self {
            Self::Unreachable => Reason::Unreachable,
            Self::OnePath { origin, path, other_origins } => Reason::OnePath {
                origin: origin.map(&convert),
                path: path.into_iter().map(|edge| edge.map(&convert)).collect(),
                other_origins: all(other_origins),
            },
            Self::AllPaths(causes) => Reason::AllPaths(all(causes)),
            Self::NeverGenerated => Reason::NeverGenerated,
            Self::Approximate(causes) => Reason::Approximate(all(causes)),
        }
    }
}

impl<Node> Cause<Node> {
    fn map<Other>(self, convert: impl Fn(Node) -> Other) -> Cause<Other> {
        match self {
            Self::Boundary(node) => Cause::Boundary(convert(node)),
            Self::Node(node) => Cause::Node(convert(node)),
            Self::Edge(edge) => Cause::Edge(edge.map(convert)),
            Self::Merge(node) => Cause::Merge(convert(node)),
        }
    }

    fn describe(self, graph: &impl DirectedGraph<Node = Node>) -> String {
        match self.map(|node| graph.describe(node)) {
            Cause::Boundary(node) => format!("the boundary at {node}"),
            Cause::Node(node) => node,
            Cause::Edge(Edge { from, to, .. }) => format!("the edge from {from} to {to}"),
            Cause::Merge(node) => format!("the merge at {node}"),
        }
    }
}

impl<Node: Copy> Explanation<Node> {
    /// A few lines of text, which read on from the name of the fact, in the graph's words.
    pub fn describe(&self, graph: &impl DirectedGraph<Node = Node>) -> String {
        let list = |causes: &[Cause<Node>]| -> String {
            causes.iter().map(|cause| format!("\n  {}", cause.describe(graph))).collect()
        };
        let verdict = if self.holds { "holds" } else { "does not hold" };
        match &self.reason {
            Reason::Unreachable => format!("{verdict}: control does not reach this point"),
            Reason::NeverGenerated => format!("{verdict}: nothing generates it on any path"),
            Reason::AllPaths(causes) if self.holds => {
                format!("{verdict}: on every path one of these generates it:{}", list(causes))
            }
            Reason::AllPaths(causes) => {
                format!("{verdict}: on the way one of these kills it:{}", list(causes))
            }
            Reason::Approximate(causes) => format!(
                "{verdict}. It depends on other facts; it comes to be so nearest at:{}",
                list(causes)
            ),
            Reason::OnePath { origin, path, other_origins } => {
                let mut text = format!("{verdict}, because of {}", origin.describe(graph));
                if let Some(first) = path.first() {
                    text += &format!(", along this path:\n  {}", graph.describe(first.from));
                }
                for edge in path {
                    let note = if edge.kind == EdgeKind::Handler { " (by exception)" } else { "" };
                    text += &format!("\n  {}{note}", graph.describe(edge.to));
                }
                if !other_origins.is_empty() {
                    text += &format!("\nand on other paths because of:{}", list(other_origins));
                }
                text
            }
        }
    }
}
