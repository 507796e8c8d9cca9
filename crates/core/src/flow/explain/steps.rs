//! A solved analysis as a graph of single hook calls, with what each does to one fact.

use super::Cause;
use crate::flow::{Direction, Feasibility, FlowResult, Problem};
use crate::graph::{DirectedGraph, Edge, EdgeKind};

/// A place that has a flow. Each node has three, in the direction of the analysis: its input, its
/// output, and the flow that goes to its handlers or comes from them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Point(pub(super) usize);

impl Point {
    pub(super) const PER_NODE: usize = 3;

    pub(super) fn input(node: usize) -> Self {
        Self(node * Self::PER_NODE)
    }

    pub(super) fn output(node: usize) -> Self {
        Self(node * Self::PER_NODE + 1)
    }

    fn exceptional(node: usize) -> Self {
        Self(node * Self::PER_NODE + 2)
    }

    /// What to blame for a change that the flows into this point make only together.
    pub(super) fn merge(self) -> Cause<usize> {
        let node = self.0 / Self::PER_NODE;
        if self == Self::output(node) { Cause::Node(node) } else { Cause::Merge(node) }
    }
}

/// One way in which a flow comes to a point.
pub(super) struct Step {
    /// `None` for the boundary.
    pub(super) from: Option<Point>,
    pub(super) cause: Cause<usize>,
    /// Whether the solution's flow is marked as it enters the step, and as it leaves.
    pub(super) enters_marked: bool,
    pub(super) leaves_marked: bool,
    /// Whether it marks the initial flow.
    pub(super) marks: bool,
    /// Whether a flow that has little but the mark keeps it.
    pub(super) keeps_mark: bool,
    /// The next step that leads to the same point.
    next: Option<usize>,
}

/// All steps, by the point that they lead to.
pub(super) struct Steps {
    steps: Vec<Step>,
    first: Vec<Option<usize>>,
}

impl Steps {
    pub(super) fn point_count(&self) -> usize {
        self.first.len()
    }

    pub(super) fn to(&self, point: Point) -> impl Iterator<Item = &Step> + Clone {
        let indices = std::iter::successors(self.first[point.0], |&index| self.steps[index].next);
        indices.map(|index| &self.steps[index])
    }
}

/// What is done to a flow in one step.
#[derive(Clone, Copy)]
enum Hook {
    Boundary(usize),
    Node(usize),
    Edge(Edge<usize>),
    /// From a node's input to its handlers or, going backwards, from those to its output.
    Exception(usize),
}

/// Finds what each step does to the mark.
pub(super) fn observe<P, G, Kind>(
    result: &FlowResult<'_, P, G, Kind>,
    is_marked: &dyn Fn(&P::Fact) -> bool,
) -> Steps
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    let (initial, boundary) = (result.analysis().identity(), result.analysis().boundary());
    let marked_in_one_step = |start| {
        let mut found = None;
        for_each_step(result, |_, _, hook, _| {
            found = found.take().or_else(|| apply(result, hook, start).filter(is_marked));
        });
        found
    };
    // Hooks may leave an initial flow that means "unreached" alone, but not the boundary.
    let witness = marked_in_one_step(&initial).or_else(|| marked_in_one_step(&boundary));

    let mut first = vec![None; result.graph().node_count() * Point::PER_NODE];
    let mut steps = Vec::new();
    for_each_step(result, |from, to, hook, flow| {
        let Some(output) = apply(result, hook, flow) else { return };
        let kept = witness.as_ref().and_then(|witness| apply(result, hook, witness));
        steps.push(Step {
            from,
            cause: match hook {
                Hook::Boundary(node) => Cause::Boundary(node),
                Hook::Node(node) | Hook::Exception(node) => Cause::Node(node),
                Hook::Edge(edge) => Cause::Edge(edge),
            },
            enters_marked: is_marked(flow),
            leaves_marked: is_marked(&output),
            marks: apply(result, hook, &initial).is_some_and(|it| is_marked(&it)),
            keeps_mark: kept.is_none_or(|kept| is_marked(&kept)),
            next: first[to.0].replace(steps.len()),
        });
    });
    Steps { steps, first }
}

/// What comes out of a step, unless it is an infeasible edge.
fn apply<P, G, Kind>(
    result: &FlowResult<'_, P, G, Kind>,
    hook: Hook,
    flow: &P::Fact,
) -> Option<P::Fact>
where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    let (problem, node_at) = (result.analysis(), |index| result.graph().node_at(index));
    let mut output = problem.duplicate(flow);
    match hook {
        Hook::Boundary(_) => {}
        Hook::Node(node) => problem.transfer(&mut output, node_at(node)),
        Hook::Edge(edge) => {
            let feasibility = problem.transfer_edge(&mut output, edge.map(node_at));
            return (feasibility == Feasibility::Feasible).then_some(output);
        }
        Hook::Exception(node) if P::DIRECTION == Direction::Forward => {
            let after = apply(result, Hook::Node(node), flow)?;
            problem.transfer_throwing(&mut output, &after, node_at(node));
        }
        Hook::Exception(node) => {
            output = problem.identity();
            problem.transfer_throwing(&mut output, flow, node_at(node));
        }
    }
    Some(output)
}

/// Gives `visit` both ends of each step at a reachable node, and the flow that enters it. It goes
/// against the order of the nodes, so that [`Steps::to`] lists them in order.
fn for_each_step<P, G, Kind>(
    result: &FlowResult<'_, P, G, Kind>,
    mut visit: impl FnMut(Option<Point>, Point, Hook, &P::Fact),
) where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    match P::DIRECTION {
        Direction::Forward => forward_steps(result, &mut visit),
        Direction::Backward => backward_steps(result, &mut visit),
    }
}

fn forward_steps<P, G, Kind>(
    result: &FlowResult<'_, P, G, Kind>,
    visit: &mut impl FnMut(Option<Point>, Point, Hook, &P::Fact),
) where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    let (skeleton, mut cursor) = (result.skeleton(), result.cursor());
    for (index, node) in result.graph().nodes().enumerate().rev() {
        let Some(before) = cursor.flow_before(node) else { continue };
        let input = Some(Point::input(index));
        visit(input, Point::output(index), Hook::Node(index), before);
        let mut thrown = None;
        if skeleton.edges_from(index).any(|edge| edge.kind == EdgeKind::Handler) {
            visit(input, Point::exceptional(index), Hook::Exception(index), before);
            thrown = apply(result, Hook::Exception(index), before);
        }
        let Some(after) = cursor.flow_after(node) else { continue };
        for edge in skeleton.edges_from(index) {
            let (from, flow) = match (edge.kind, &thrown) {
                (EdgeKind::Handler, Some(thrown)) => (Point::exceptional(index), thrown),
                _ => (Point::output(index), after),
            };
            visit(Some(from), Point::input(edge.to), Hook::Edge(edge), flow);
        }
    }
    let boundary = result.analysis().boundary();
    skeleton.heads().for_each(|it| visit(None, Point::input(it), Hook::Boundary(it), &boundary));
}

fn backward_steps<P, G, Kind>(
    result: &FlowResult<'_, P, G, Kind>,
    visit: &mut impl FnMut(Option<Point>, Point, Hook, &P::Fact),
) where
    P: Problem<Kind>,
    G: DirectedGraph<Node = P::Point>,
{
    let (problem, skeleton) = (result.analysis(), result.skeleton());
    let (mut cursor, mut targets, boundary) =
        (result.cursor(), result.cursor(), problem.boundary());
    for (index, node) in result.graph().nodes().enumerate().rev() {
        let Some(after) = cursor.flow_after(node) else { continue };
        let (input, exceptional) = (Point::input(index), Point::exceptional(index));
        let mut handlers = None;
        for edge in skeleton.edges_from(index) {
            let Some(flow) = targets.flow_before(result.graph().node_at(edge.to)) else { continue };
            let to = if edge.kind == EdgeKind::Handler { exceptional } else { input };
            visit(Some(Point::output(edge.to)), to, Hook::Edge(edge), flow);
            if to == exceptional
                && let Some(caught) = apply(result, Hook::Edge(edge), flow)
            {
                problem.join(handlers.get_or_insert_with(|| problem.identity()), &caught);
            }
        }
        if skeleton.escapes(index) {
            visit(None, exceptional, Hook::Boundary(index), &boundary);
            problem.join(handlers.get_or_insert_with(|| problem.identity()), &boundary);
        }
        let segment = skeleton.segment_of(index);
        if skeleton.is_exit(segment) && skeleton.nodes(segment).end == index + 1 {
            visit(None, input, Hook::Boundary(index), &boundary);
        }
        if let Some(handlers) = handlers {
            visit(Some(exceptional), Point::output(index), Hook::Exception(index), &handlers);
        }
        visit(Some(input), Point::output(index), Hook::Node(index), after);
    }
}
