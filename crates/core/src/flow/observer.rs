//! Watching the solver work.

/// Is told each step of a solve; pass one to [`solve`](super::solve) or
/// [`observe`](super::observe). `()` watches nothing, and compiles to nothing.
pub trait Observer<Node, Flow> {
    /// Whether it looks at all. If not, the solver carries no fact through a block that leads
    /// nowhere: no stored fact depends on it, and reading the result replays it in any case.
    const IS_WATCHING: bool = true;

    /// The solver starts on a block. The facts at its nodes follow, in the direction of the
    /// analysis, up to the end of the block or to an infeasible edge.
    #[inline]
    fn visit(&mut self, visit: Visit<Node>) {
        let _ = visit;
    }

    /// The fact that flows into a node: the one before it or, going backwards, after it.
    #[inline]
    fn input(&mut self, node: Node, flow: &Flow) {
        let _ = (node, flow);
    }

    /// The fact that flows out of the node that was last given to [`input`](Self::input).
    #[inline]
    fn output(&mut self, node: Node, flow: &Flow) {
        let _ = (node, flow);
    }
}

impl<Node, Flow> Observer<Node, Flow> for () {
    const IS_WATCHING: bool = false;
}

/// One visit to a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit<Node> {
    /// The pass, counted from 1 as in [`Statistics::passes`](super::Statistics::passes).
    pub pass: u64,
    /// Whether facts are growing or being narrowed.
    pub phase: Phase,
    /// The block's first node, in program order.
    pub first: Node,
    /// Its last node.
    pub last: Node,
}

/// The two phases of a solve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Facts grow until they are stable.
    Ascending,
    /// Facts that were widened are computed again.
    Narrowing,
}

/// An [`Observer`] that keeps every step, with a copy of every fact.
#[derive(Clone, Debug)]
pub struct Trace<Node, Flow> {
    /// The visits, in the order in which they were made.
    pub steps: Vec<Step<Node, Flow>>,
    input: Option<Flow>,
}

/// A visit to a block, with the facts that it computed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step<Node, Flow> {
    /// The block and the pass.
    pub visit: Visit<Node>,
    /// The block's nodes, in the direction of the analysis.
    pub nodes: Vec<NodeFlows<Node, Flow>>,
}

/// The facts on both sides of a node, in the direction of the analysis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeFlows<Node, Flow> {
    /// The node.
    pub node: Node,
    /// What flowed in.
    pub input: Flow,
    /// What flowed out.
    pub output: Flow,
}

impl<Node, Flow> Default for Trace<Node, Flow> {
    fn default() -> Self {
        Self { steps: Vec::new(), input: None }
    }
}

impl<Node, Flow: Clone> Observer<Node, Flow> for Trace<Node, Flow> {
    fn visit(&mut self, visit: Visit<Node>) {
        self.steps.push(Step { visit, nodes: Vec::new() });
    }

    fn input(&mut self, _: Node, flow: &Flow) {
        self.input = Some(flow.clone());
    }

    fn output(&mut self, node: Node, flow: &Flow) {
        if let (Some(step), Some(input)) = (self.steps.last_mut(), self.input.take()) {
            step.nodes.push(NodeFlows { node, input, output: flow.clone() });
        }
    }
}
