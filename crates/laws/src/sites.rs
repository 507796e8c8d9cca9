//! Where in a graph each hook can be called. No hook is tested anywhere else, as an analysis may
//! know nothing of, say, widening at a node that heads no loop.

use flowthrough_core::flow::Direction;
use flowthrough_core::graph::DirectedGraph;

use crate::rules::Rule;

/// Every rule at every place, in groups of one law, the more basic laws first. No group is empty.
pub(crate) fn rules<G: DirectedGraph>(graph: &G, direction: Direction) -> Vec<Vec<Rule<G::Node>>> {
    let skeleton = graph.skeleton();
    let is_backward = direction == Direction::Backward;
    let segments = skeleton.reverse_postorder().iter();
    let nodes = segments.clone().flat_map(|&it| skeleton.nodes(it)).map(|it| graph.node_at(it));
    let throwing =
        nodes.clone().filter(|&it| graph.escapes(it) || graph.handlers(it).next().is_some());
    let retreating = segments.flat_map(|&it| skeleton.outgoing(it)).filter(|it| it.is_retreating);
    let loop_heads = retreating
        .map(|link| skeleton.edge(link))
        .map(|edge| graph.node_at(if is_backward { edge.from } else { edge.to }));

    let mut groups = Vec::from(Rule::ALGEBRA.map(|rule| vec![rule]));
    groups.extend([
        nodes.clone().map(Rule::Transfer).collect(),
        nodes.flat_map(|it| graph.edges(it)).map(Rule::Edge).collect(),
        throwing.clone().filter(|_| is_backward).map(Rule::QuietHandlers).collect(),
        throwing.map(Rule::Exception).collect(),
        loop_heads.clone().map(Rule::Widening).collect(),
        loop_heads.map(Rule::Narrowing).collect(),
    ]);
    groups.retain(|group| !group.is_empty());
    groups
}

/// The place of a rule, in the graph's words.
pub(crate) fn describe<G: DirectedGraph>(graph: &G, rule: Rule<G::Node>) -> Option<String> {
    let Rule::Edge(edge) = rule else { return Some(graph.describe(node_of(rule)?)) };
    let (from, to) = (graph.describe(edge.from), graph.describe(edge.to));
    Some(format!("the {:?} edge from {from} to {to}", edge.kind))
}

/// The node of a rule; for an edge, its source.
pub(crate) fn node_of<Node>(rule: Rule<Node>) -> Option<Node> {
    match rule {
        Rule::Copy | Rule::Idempotent | Rule::Commutative | Rule::Identity | Rule::Associative => {
            None
        }
        Rule::Edge(edge) => Some(edge.from),
        Rule::Transfer(node)
        | Rule::Exception(node)
        | Rule::QuietHandlers(node)
        | Rule::Widening(node)
        | Rule::Narrowing(node) => Some(node),
    }
}
