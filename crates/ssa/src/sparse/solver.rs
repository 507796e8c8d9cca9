//! The sparse solver. It always visits the waiting node that is first in weak topological order,
//! so a loop is stable before what follows it is looked at, and without loops no node is seen twice.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::marker::PhantomData;

use flowthrough_core::DenseId;
use flowthrough_core::flow::{Divergence, Feasibility, Options, SolveError, Statistics};
use flowthrough_core::graph::{Edge, EdgeKind, Skeleton};

use super::phis::Phis;
use super::{Execution, NodeState, SparseAnalysis, SparseResult, Values};
use crate::{Operand, SsaDefUse, SsaGraph};

pub(super) fn solve<'g, A, G>(
    analysis: &A,
    graph: &'g G,
    options: &Options,
) -> Result<SparseResult<'g, G, A::Value>, SolveError>
where
    A: SparseAnalysis + ?Sized,
    G: SsaGraph<Node = A::Node, Variable = A::Variable, Constant = A::Constant>,
{
    let skeleton = graph.skeleton();
    let chains = skeleton.has_cycle().then(|| SsaDefUse::new(graph));
    let mut ranks = vec![0; skeleton.segment_count()];
    for (rank, segment) in (0..).zip(skeleton.weak_topological_order()) {
        ranks[segment.index()] = rank;
    }
    let mut solver = Solver {
        analysis,
        graph,
        skeleton: &skeleton,
        options,
        chains: chains.as_ref(),
        ranks,
        waiting: BinaryHeap::new(),
        phis: Phis::new(graph, &skeleton, || analysis.new_initial_value()),
        values: initial_values(analysis, graph),
        execution: Execution::new(&skeleton),
        statistics: Statistics::default(),
        last_growth: None,
    };
    solver.run()?;
    let Solver { values, execution, statistics, .. } = solver;
    Ok(SparseResult { graph, skeleton, values, execution, statistics })
}

fn initial_values<A, G>(analysis: &A, graph: &G) -> Values<A::Variable, A::Value>
where
    A: SparseAnalysis + ?Sized,
    G: SsaGraph<Variable = A::Variable>,
{
    let mut is_defined = vec![false; graph.variable_count()];
    for variable in graph.nodes().filter_map(|node| graph.defined_variable(node)) {
        is_defined[variable.index()] = true;
    }
    let value = |(index, is_defined)| match is_defined {
        true => analysis.new_initial_value(),
        false => analysis.entry_value(DenseId::from_index(index)),
    };
    Values(is_defined.into_iter().enumerate().map(value).collect(), PhantomData)
}

struct Solver<'a, A: SparseAnalysis + ?Sized, G: SsaGraph> {
    analysis: &'a A,
    graph: &'a G,
    skeleton: &'a Skeleton,
    options: &'a Options,
    /// Without a cycle a value is final before anything reads it, and they are not needed.
    chains: Option<&'a SsaDefUse<A::Node, A::Variable>>,
    /// By segment, its position in weak topological order.
    ranks: Vec<u32>,
    /// Ranks and nodes.
    waiting: BinaryHeap<Reverse<(u32, u32)>>,
    phis: Phis<G, A::Value>,
    values: Values<A::Variable, A::Value>,
    execution: Execution,
    statistics: Statistics,
    /// The phi that a loop changed last, and its value before that.
    last_growth: Option<(usize, A::Value)>,
}

impl<A, G> Solver<'_, A, G>
where
    A: SparseAnalysis + ?Sized,
    G: SsaGraph<Node = A::Node, Variable = A::Variable, Constant = A::Constant>,
{
    fn run(&mut self) -> Result<(), SolveError> {
        let (skeleton, budget) = (self.skeleton, self.options.budget_for(self.graph.node_count()));
        skeleton.heads().for_each(|head| self.enqueue(head));
        while let Some(Reverse((_, first))) = self.waiting.pop() {
            if self.options.is_cancelled() {
                return Err(SolveError::Cancelled);
            }
            // It runs on through the nodes of the segment that are reached for the first time.
            let end = skeleton.nodes(skeleton.segment_of(first.index())).end;
            for index in first.index()..end {
                if self.statistics.visits == budget {
                    return Err(self.divergence(budget, index));
                }
                self.visit(index);
                if index + 1 == end {
                    self.follow_links(index);
                } else if !self.reaches_next(index) {
                    break;
                }
            }
        }
        Ok(())
    }

    fn enqueue(&mut self, node: usize) {
        let state = std::mem::replace(&mut self.execution.nodes[node], NodeState::Waiting);
        if state != NodeState::Waiting {
            let rank = self.ranks[self.skeleton.segment_of(node).index()];
            self.waiting.push(Reverse((rank, node as u32)));
        }
    }

    fn revisit(&mut self, node: usize) {
        if self.execution.nodes[node] == NodeState::Visited {
            self.enqueue(node);
        }
    }

    #[inline]
    fn visit(&mut self, index: usize) {
        self.statistics.visits += 1;
        self.execution.nodes[index] = NodeState::Visited;
        let node = self.graph.node_at(index);
        let Some(variable) = self.graph.defined_variable(node) else { return };
        let value = match self.graph.phi_predecessors(node) {
            Some(_) => self.evaluate_phi(index, variable),
            None => self.analysis.evaluate(node, &self.values),
        };
        if self.values[variable] != value {
            self.values.0[variable.index()] = value;
            self.statistics.changes += 1;
            self.notify_uses(variable);
        }
    }

    fn evaluate_phi(&mut self, index: usize, variable: A::Variable) -> A::Value {
        let position = self.phis.at(index);
        let (state, previous) = (&mut self.phis.states[position], &self.values[variable]);
        if std::mem::take(&mut state.has_looped) {
            self.last_growth = Some((position, previous.clone()));
            state.growths = state.growths.saturating_add(1);
            if self.options.widens_after(state.growths) {
                let merged = state.merged.clone();
                self.analysis.widen(&mut state.merged, previous, self.graph.node_at(index));
                self.statistics.widenings += u64::from(state.merged != merged);
            }
        }
        state.merged.clone()
    }

    #[inline]
    fn notify_uses(&mut self, variable: A::Variable) {
        for user in self.chains.map_or(&[][..], |chains| chains.uses(variable)) {
            let index = self.graph.index_of(user.node);
            if self.graph.phi_predecessors(user.node).is_none() {
                self.revisit(index);
                continue;
            }
            let input = (self.phis.states[self.phis.at(index)].first_input + user.operand).index();
            if self.phis.inputs[input].is_executable {
                self.merge_input(input);
            }
        }
    }

    fn merge_input(&mut self, input: usize) {
        let input = &self.phis.inputs[input];
        let state = &mut self.phis.states[input.phi.index()];
        let previous = state.merged.clone();
        match input.operand {
            Operand::Variable(it) => self.analysis.merge(&mut state.merged, &self.values[it]),
            Operand::Constant(it) => {
                self.analysis.merge(&mut state.merged, &self.analysis.constant_value(it));
            }
        }
        self.statistics.merges += 1;
        if state.merged != previous {
            state.has_looped |= input.is_retreating;
            let node = state.node.index();
            self.revisit(node);
        }
    }

    /// Whether the edge to the next node of the segment has just become executable.
    #[inline]
    fn reaches_next(&mut self, from: usize) -> bool {
        let edge = Edge { from, to: from + 1, index: 0, kind: EdgeKind::FallThrough };
        self.execution.nodes[edge.to] == NodeState::Unreached && self.try_edge(edge)
    }

    fn follow_links(&mut self, last: usize) {
        let (skeleton, segment) = (self.skeleton, self.skeleton.segment_of(last));
        for (number, link) in (self.execution.first_link(segment)..).zip(skeleton.outgoing(segment))
        {
            let edge = skeleton.edge(link);
            if !self.execution.links[number] && self.try_edge(edge) {
                self.execution.links[number] = true;
                if self.execution.nodes[edge.to] == NodeState::Unreached {
                    self.enqueue(edge.to);
                }
            }
        }
    }

    /// If the edge is feasible, lets the phis at its end have their operands for it.
    #[inline]
    fn try_edge(&mut self, edge: Edge<usize>) -> bool {
        let named = edge.map(|index| self.graph.node_at(index));
        if self.analysis.feasibility(named, &self.values) == Feasibility::Infeasible {
            return false;
        }
        if self.graph.phi_predecessors(named.to).is_some() {
            for entry in self.phis.along(edge.from, edge.to) {
                let input = self.phis.input(entry);
                self.phis.inputs[input].is_executable = true;
                self.merge_input(input);
            }
        }
        true
    }

    #[cold]
    fn divergence(&self, budget: u64, next: usize) -> SolveError {
        let growth = self.last_growth.as_ref().map(|(phi, old)| (&self.phis.states[*phi], old));
        let node = growth.map_or(next, |(state, _)| state.node.index());
        let change = growth.map(|(state, old)| (format!("{old:?}"), format!("{:?}", state.merged)));
        let description = self.graph.describe(self.graph.node_at(node));
        SolveError::NotConverged(Box::new(Divergence { budget, node, description, change }))
    }
}
