//! The dataflow equations, iterated node by node until nothing changes.

use flowthrough_core::flow::ExceptionPolicy;
use flowthrough_core::graph::{AdjacencyGraph, DirectedGraph, Edge, EdgeKind};

use crate::masks::Masks;

/// The facts before and after each node.
pub type Facts = Vec<Option<(u16, u16)>>;

pub fn all_edges(graph: &AdjacencyGraph) -> Vec<Edge<usize>> {
    graph.nodes().flat_map(|node| graph.edges(node)).collect()
}

/// The nodes that paths from `starts` reach, within the nodes that are `allowed`.
pub fn reached(
    graph: &AdjacencyGraph,
    starts: impl IntoIterator<Item = usize>,
    allowed: impl Fn(usize) -> bool,
) -> Vec<bool> {
    let mut is_reached = vec![false; graph.node_count()];
    let mut pending: Vec<_> = starts.into_iter().collect();
    while let Some(node) = pending.pop() {
        if allowed(node) && !std::mem::replace(&mut is_reached[node], true) {
            pending.extend(graph.edges(node).map(|edge| edge.to));
        }
    }
    is_reached
}

/// The nodes to which the skeleton has given a virtual edge to the exit.
pub fn virtual_exits(graph: &AdjacencyGraph) -> Vec<usize> {
    let skeleton = graph.skeleton();
    let exits = skeleton.segments().filter(|&segment| skeleton.is_exit(segment));
    exits.map(|it| skeleton.nodes(it).end - 1).filter(|&node| !graph.is_tail(node)).collect()
}

pub fn thrown(masks: &Masks, (before, after): (u16, u16)) -> u16 {
    match masks.policy {
        ExceptionPolicy::BeforeAndAfter => masks.join(before, after),
        ExceptionPolicy::BeforeOnly => before,
    }
}

fn iterate(
    graph: &AdjacencyGraph,
    equation: impl Fn(&Facts, usize) -> Option<(u16, u16)>,
) -> Facts {
    let mut facts = vec![None; graph.node_count()];
    loop {
        let next: Facts = graph.nodes().map(|node| equation(&facts, node)).collect();
        if next == facts {
            return facts;
        }
        facts = next;
    }
}

pub fn along_forward(
    masks: &Masks,
    facts: &Facts,
    edge: Edge<usize>,
    is_branched: bool,
) -> Option<u16> {
    let source = facts[edge.from]?;
    let flow = if edge.kind == EdgeKind::Handler { thrown(masks, source) } else { source.1 };
    (!is_branched || masks.is_feasible(flow, edge)).then(|| masks.edge(flow, edge))
}

pub fn forward(graph: &AdjacencyGraph, masks: &Masks, is_branched: bool) -> Facts {
    let edges = all_edges(graph);
    iterate(graph, |facts, node| {
        let arriving = edges.iter().filter(|edge| edge.to == node);
        let before = arriving
            .filter_map(|&edge| along_forward(masks, facts, edge, is_branched))
            .chain(graph.heads().any(|head| head == node).then_some(masks.boundary))
            .reduce(|a, b| masks.join(a, b))?;
        Some((before, masks.node(before, node)))
    })
}

pub fn backward(graph: &AdjacencyGraph, masks: &Masks) -> Facts {
    let is_reachable = reached(graph, graph.heads(), |_| true);
    let virtual_exits = virtual_exits(graph);
    iterate(graph, |facts, node| {
        let gather = |from_handlers: bool, leaves: bool| {
            let edges =
                graph.edges(node).filter(|it| (it.kind == EdgeKind::Handler) == from_handlers);
            edges
                .filter_map(|edge| Some(masks.edge(facts[edge.to]?.0, edge)))
                .chain(leaves.then_some(masks.boundary))
                .fold(masks.identity(), |a, b| masks.join(a, b))
        };
        let normal = gather(false, graph.is_tail(node) || virtual_exits.contains(&node));
        let handlers = gather(true, graph.escapes(node));
        let through = match masks.policy {
            ExceptionPolicy::BeforeAndAfter => masks.join(normal, handlers),
            ExceptionPolicy::BeforeOnly => normal,
        };
        is_reachable[node].then(|| (masks.join(masks.node(through, node), handlers), normal))
    })
}
