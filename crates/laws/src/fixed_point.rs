//! Checking a result against the equations of its analysis, node by node.
//!
//! It reads edges from the graph and facts from the result. All that it takes from the solver's
//! own view is where a loop without an exit gets its virtual one, which is a free choice.

use flowthrough_core::flow::{Direction, FlowResult, Problem};
use flowthrough_core::graph::{DirectedGraph, EdgeKind};

use crate::rules::{Or, Subject};
use crate::{Law, Violation};

/// How a sound result satisfies its equations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixedPoint {
    /// Every fact equals what flows into it.
    Exact,
    /// Every fact covers what flows into it, and some cover more, as widening may leave them.
    Post,
}

/// Confirms that a result is a fixed point, without the solver. It does not say that it is the
/// least one. It holds one fact for each node.
pub fn check_fixed_point<P, G, Kind>(
    result: &FlowResult<'_, P, G, Kind>,
) -> Result<FixedPoint, Violation>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    let (graph, subject) = (result.graph(), Subject::new(result.analysis()));
    let inflows = match P::DIRECTION {
        Direction::Forward => forward_inflows(result, &subject),
        Direction::Backward => backward_inflows(result, &subject),
    };
    let (mut cursor, mut verdict) = (result.cursor(), FixedPoint::Exact);
    for (node, Inflow { normal, from_handlers }) in graph.nodes().zip(inflows) {
        let mut compare = |label, stored: Option<&P::Fact>, due: Option<&P::Fact>| {
            if stored != due {
                verdict = FixedPoint::Post;
            }
            let covers = due.is_none_or(|due| stored.is_some_and(|it| subject.is_at_most(due, it)));
            let (stored, due) = (Or(stored, "unreachable"), Or(due, "nothing"));
            Law::FixedPoint
                .require(covers, &[(label, &stored), ("what flows there", &due)])
                .map_err(|violation| violation.at(Some(graph.describe(node))))
        };
        let mut sides = [
            ("the fact before", cursor.flow_before(node).cloned()),
            ("the fact after", cursor.flow_after(node).cloned()),
        ];
        if P::DIRECTION == Direction::Backward {
            sides.reverse();
        }
        let [(input_label, input), (output_label, output)] = sides;
        compare(input_label, input.as_ref(), normal.as_ref())?;
        let due = input.map(|input| match &from_handlers {
            Some(handlers) => subject.throwing(&input, handlers, node),
            None => subject.through(&input, node),
        });
        compare(output_label, output.as_ref(), due.as_ref())?;
    }
    Ok(verdict)
}

/// What a node's neighbours and the boundary send to it.
#[derive(Clone)]
struct Inflow<Fact> {
    normal: Option<Fact>,
    /// Only going backwards.
    from_handlers: Option<Fact>,
}

fn gather<P: Problem<Kind>, Kind>(problem: &P, into: &mut Option<P::Fact>, fact: Option<P::Fact>) {
    match (into, fact) {
        (_, None) => {}
        (Some(gathered), Some(fact)) => problem.join(gathered, &fact),
        (empty, fact) => *empty = fact,
    }
}

fn forward_inflows<P, G, Kind>(
    result: &FlowResult<'_, P, G, Kind>,
    subject: &Subject<'_, P, Kind>,
) -> Vec<Inflow<P::Fact>>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    let (graph, problem, mut cursor) = (result.graph(), subject.problem, result.cursor());
    let mut inflows = vec![Inflow { normal: None, from_handlers: None }; graph.node_count()];
    let mut send = |to, fact| gather(problem, &mut inflows[graph.index_of(to)].normal, fact);
    graph.heads().for_each(|head| send(head, Some(problem.boundary())));
    for node in graph.nodes() {
        let before = cursor.flow_before(node).cloned();
        let Some((before, after)) = before.zip(cursor.flow_after(node)) else { continue };
        for edge in graph.edges(node) {
            let thrown =
                (edge.kind == EdgeKind::Handler).then(|| subject.throwing(&before, after, node));
            send(edge.to, subject.along(thrown.as_ref().unwrap_or(after), edge));
        }
    }
    inflows
}

fn backward_inflows<P, G, Kind>(
    result: &FlowResult<'_, P, G, Kind>,
    subject: &Subject<'_, P, Kind>,
) -> Vec<Inflow<P::Fact>>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    let (graph, problem, skeleton) = (result.graph(), subject.problem, result.skeleton());
    let mut cursor = result.cursor();
    let mut inflows = vec![Inflow { normal: None, from_handlers: None }; graph.node_count()];
    let mut pending: Vec<_> = graph.heads().collect();
    while let Some(node) = pending.pop() {
        let index = graph.index_of(node);
        let Inflow { normal: normal @ None, from_handlers } = &mut inflows[index] else { continue };
        let segment = skeleton.segment_of(index);
        let is_exit = graph.is_tail(node)
            || skeleton.is_exit(segment) && skeleton.nodes(segment).end == index + 1;
        *normal = Some(if is_exit { problem.boundary() } else { problem.identity() });
        *from_handlers = graph.escapes(node).then(|| problem.boundary());
        for edge in graph.edges(node) {
            let fact = cursor.flow_before(edge.to).and_then(|it| subject.along(it, edge));
            let is_handler = edge.kind == EdgeKind::Handler;
            gather(problem, if is_handler { &mut *from_handlers } else { &mut *normal }, fact);
            pending.push(edge.to);
        }
    }
    inflows
}
