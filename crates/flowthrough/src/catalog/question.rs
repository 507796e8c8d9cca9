//! Explaining a fact that is given as text.

use std::borrow::Cow;

use super::sink::Sink;
use crate::flow::{FlowResult, Problem, Statistics};
use crate::graph::{DirectedGraph, Skeleton};
use crate::ir::Unit;

/// Why does this fact hold here, or why not? See [`Analysis::explain`](super::Analysis::explain).
#[derive(Clone, Copy, Debug)]
pub struct Question<'a, Node = Unit> {
    /// The statement.
    pub unit: Node,
    /// Whether the point is after it, and not before it.
    pub is_after: bool,
    /// The fact as text or JSON shows it, with any spacing.
    pub fact: &'a str,
}

/// The answer to a [`Question`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Whether the fact holds.
    pub holds: bool,
    /// A few lines that read on from the name of the fact: `holds, because of ...`.
    pub text: String,
    /// All the facts at the point, if control reaches it.
    pub facts: Option<Vec<String>>,
    /// What the solve cost.
    pub statistics: Statistics,
}

impl<Node: Copy> Question<'_, Node> {
    /// `place` names a node in a sentence.
    pub(super) fn answer<Kind, P: Problem<Kind, Point = Node>, G: DirectedGraph<Node = Node>>(
        self,
        place: &dyn Fn(Node) -> String,
        result: &FlowResult<'_, P, G, Kind>,
        describe: &dyn Fn(&P::Fact, Sink<'_>),
    ) -> Answer {
        let lists = |flow: &P::Fact| {
            let mut is_listed = false;
            let take = &mut |text: &str, number| is_listed |= self.is_about(text, number);
            describe(flow, Sink::telling(take));
            is_listed
        };
        // The initial flow of a must-analysis has every fact, whether or not it can list them.
        let (initial, graph) = (result.analysis().identity(), result.graph());
        let is_must = initial != result.analysis().boundary();
        let holds = |flow: &P::Fact| is_must && *flow == initial || lists(flow);
        let (flow, explanation) = match self.is_after {
            true => (result.flow_after(self.unit), result.explain_after(self.unit, holds)),
            false => (result.flow_before(self.unit), result.explain_before(self.unit, holds)),
        };
        let mut cursor = result.cursor();
        let is_listed_at = |unit| {
            cursor.flow_before(unit).is_some_and(lists)
                || cursor.flow_after(unit).is_some_and(lists)
        };
        let text = match lists(&initial) || graph.nodes().any(is_listed_at) {
            true => explanation.describe(&Places { skeleton: graph.skeleton(), graph, place }),
            false => "does not hold, here or anywhere in this method".to_owned(),
        };
        let facts = flow.map(|flow| {
            let mut facts = Vec::new();
            describe(&flow, Sink::telling(&mut |it, _| facts.push(it.to_owned())));
            facts
        });
        Answer { holds: explanation.holds, text, facts, statistics: result.statistics() }
    }

    fn is_about(&self, text: &str, number: Option<usize>) -> bool {
        let is_printed = |character: &char| !character.is_whitespace();
        // Spaces within a string constant are part of it.
        let is_alike = || self.fact.chars().filter(is_printed).eq(text.chars().filter(is_printed));
        is_alike()
            && self.fact.split_once('"').map(|it| it.1.trim_end())
                == text.split_once('"').map(|it| it.1)
            || number.is_some_and(|number| self.fact.parse() == Ok(number))
    }
}

/// A graph that describes its nodes by their statements.
struct Places<'a, G: DirectedGraph> {
    skeleton: Cow<'a, Skeleton>,
    graph: &'a G,
    place: &'a dyn Fn(G::Node) -> String,
}

impl<G: DirectedGraph> DirectedGraph for Places<'_, G> {
    type Node = G::Node;

    crate::edges_from_skeleton!(skeleton);

    fn index_of(&self, node: G::Node) -> usize {
        self.graph.index_of(node)
    }

    fn node_at(&self, index: usize) -> G::Node {
        self.graph.node_at(index)
    }

    fn describe(&self, node: G::Node) -> String {
        (self.place)(node)
    }
}
