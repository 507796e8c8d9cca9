//! Sparse analysis: one value for each variable, sent along def-use chains.

mod phis;
mod solver;

use std::borrow::Cow;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::Index;

use flowthrough_core::DenseId;
use flowthrough_core::flow::{Feasibility, Options, SolveError, Statistics};
use flowthrough_core::graph::{Edge, EdgeKind, Segment, Skeleton};

use crate::SsaGraph;

/// An analysis that finds one value for each variable of a program in SSA form.
///
/// It is conditional, as in Wegman and Zadeck, "Constant propagation with conditional branches"
/// (1991): a node is evaluated only once a feasible edge leads to it, and a phi merges only what
/// arrives on such edges. The solver evaluates phis itself.
pub trait SparseAnalysis {
    /// The nodes of the graphs that it runs on.
    type Node: Copy;

    /// Their variables.
    type Variable: DenseId;

    /// Their constant operands.
    type Constant: Copy;

    /// What is known of one variable.
    type Value: Clone + Eq + Debug;

    /// The value of a variable whose definition has not run: the identity of [`merge`](Self::merge).
    fn new_initial_value(&self) -> Self::Value;

    /// The value of a variable that no node defines.
    fn entry_value(&self, variable: Self::Variable) -> Self::Value;

    /// The value of a constant operand of a phi.
    fn constant_value(&self, constant: Self::Constant) -> Self::Value;

    /// Combines the values of two paths. It must be commutative, associative and idempotent.
    fn merge(&self, into: &mut Self::Value, other: &Self::Value);

    /// The value of the variable that a node defines. It must be monotone, and look only at the
    /// values of the node's operands.
    fn evaluate(
        &self,
        node: Self::Node,
        values: &Values<Self::Variable, Self::Value>,
    ) -> Self::Value;

    /// Whether control can take an edge, given the values of its source's operands. An edge that
    /// was feasible once stays so. By default all are.
    #[inline]
    fn feasibility(
        &self,
        edge: Edge<Self::Node>,
        values: &Values<Self::Variable, Self::Value>,
    ) -> Feasibility {
        let _ = (edge, values);
        Feasibility::Feasible
    }

    /// Enlarges `next`, which has grown from `previous` on a trip round the loop at `phi`, so that
    /// it cannot grow for ever. A lattice without infinite chains needs none.
    #[inline]
    fn widen(&self, next: &mut Self::Value, previous: &Self::Value, phi: Self::Node) {
        let _ = (next, previous, phi);
    }

    /// Finds the fixed point on a graph.
    fn solve<'g, G>(&self, graph: &'g G) -> Result<SparseResult<'g, G, Self::Value>, SolveError>
    where
        G: SsaGraph<Node = Self::Node, Variable = Self::Variable, Constant = Self::Constant>,
    {
        self.solve_with(graph, &Options::new())
    }

    /// As [`solve`](Self::solve), with another widening delay, visit budget or cancellation. The
    /// other options are the dense solver's alone.
    fn solve_with<'g, G>(
        &self,
        graph: &'g G,
        options: &Options,
    ) -> Result<SparseResult<'g, G, Self::Value>, SolveError>
    where
        G: SsaGraph<Node = Self::Node, Variable = Self::Variable, Constant = Self::Constant>,
    {
        solver::solve(self, graph, options)
    }
}

/// A value for each variable: `values[variable]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Values<Variable, Value>(Vec<Value>, PhantomData<fn(Variable)>);

impl<Variable: DenseId, Value> Index<Variable> for Values<Variable, Value> {
    type Output = Value;

    #[inline]
    fn index(&self, variable: Variable) -> &Value {
        &self.0[variable.index()]
    }
}

/// The fixed point of a [`SparseAnalysis`].
pub struct SparseResult<'g, G: SsaGraph, Value> {
    graph: &'g G,
    skeleton: Cow<'g, Skeleton>,
    values: Values<G::Variable, Value>,
    execution: Execution,
    statistics: Statistics,
}

impl<G: SsaGraph, Value> SparseResult<'_, G, Value> {
    /// The value of a variable; the initial one if its definition cannot run.
    #[inline]
    pub fn value(&self, variable: G::Variable) -> &Value {
        &self.values[variable]
    }

    /// The values of all variables.
    #[inline]
    pub fn values(&self) -> &Values<G::Variable, Value> {
        &self.values
    }

    /// Whether feasible edges lead from a head to the node.
    #[inline]
    pub fn is_executable(&self, node: G::Node) -> bool {
        self.execution.nodes[self.graph.index_of(node)] != NodeState::Unreached
    }

    /// Whether an edge of the graph is feasible, and leaves an executable node.
    pub fn is_edge_executable(&self, edge: Edge<G::Node>) -> bool {
        let from = self.graph.index_of(edge.from);
        let segment = self.skeleton.segment_of(from);
        if from + 1 < self.skeleton.nodes(segment).end {
            return self.is_executable(edge.to);
        }
        let links = self.skeleton.outgoing(segment);
        let skipped = match edge.kind {
            EdgeKind::Handler => links.partition_point(|link| link.kind != EdgeKind::Handler),
            _ => 0,
        };
        self.execution.links[self.execution.first_link(segment) + skipped + edge.index]
    }

    /// What the solve cost. Passes are not counted.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }
}

impl<G: SsaGraph, Value: Debug> Debug for SparseResult<'_, G, Value> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("SparseResult")
            .field("values", &self.values.0)
            .finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum NodeState {
    Unreached,
    Waiting,
    Visited,
}

/// Where control has been found to go.
struct Execution {
    nodes: Vec<NodeState>,
    links: Vec<bool>,
    /// By segment, where its outgoing links start in `links`.
    first_links: Vec<u32>,
}

impl Execution {
    fn new(skeleton: &Skeleton) -> Self {
        let mut count = 0;
        let first = |segment| {
            let next = count + skeleton.outgoing(segment).len() as u32;
            std::mem::replace(&mut count, next)
        };
        let first_links = skeleton.segments().map(first).collect();
        let nodes = vec![NodeState::Unreached; skeleton.node_count()];
        Self { nodes, links: vec![false; count.index()], first_links }
    }

    #[inline]
    fn first_link(&self, segment: Segment) -> usize {
        self.first_links[segment.index()].index()
    }
}
